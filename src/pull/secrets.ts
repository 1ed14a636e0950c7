import { InputError } from '../core/errors.js';

/** The secrets that one source has used. Whatever a server says passes through here before it is shown or kept. */
export class Secrets {
  readonly #source: string;
  readonly #values = new Set<string>();

  constructor(source: string) {
    this.#source = source;
  }

  fromEnvironment(variable: string): string {
    const value = process.env[variable]?.trim();
    // The error with which `fetch` refuses such a header would quote it.
    if (value && !/\p{Cc}/u.test(value)) return this.add(value);
    throw new InputError({
      code: 'missing_credential',
      problem: `${this.#source}: the environment variable ${variable} ${value ? 'has more than one line' : 'is not set'}`,
      remedy:
        'Set it for the process that runs the job. While "daybook serve" or a worker is running, that is the one.',
    });
  }

  add(value: string): string {
    if (value !== '') this.#values.add(value);
    return value;
  }

  areIn(bytes: Buffer): boolean {
    return [...this.#values].some((value) => bytes.includes(value));
  }

  hiddenIn(text: string): string {
    return [...this.#values].reduce((rest, value) => rest.replaceAll(value, '[hidden]'), text);
  }
}
