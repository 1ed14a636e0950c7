import ky, { HTTPError, isForceRetryError, type Options } from 'ky';
import { DaybookError, InputError, messageOf } from '../core/errors.js';
import { VERSION } from '../core/version.js';
import { MAX_PAGE_BYTES } from '../files/read/pages.js';
import { isoTime } from './connector.js';
import type { Answer } from './journal.js';
import { Secrets } from './secrets.js';

const TIMEOUT_MS = 120_000;
const PASSING_STATUSES = [408, 409, 429, 500, 502, 503, 504];
/** PayPal shuts a client out for five minutes. */
const LONGEST_WAIT_MS = 6 * 60_000;
const MAX_QUOTED_LENGTH = 300;

// Every request only reads, so a POST may be repeated too. The engine tries again after these, from the last page.
const RETRY = {
  limit: 5,
  methods: ['get', 'post'],
  statusCodes: PASSING_STATUSES,
  maxRetryAfter: LONGEST_WAIT_MS,
  retryOnTimeout: true,
} satisfies Options['retry'];

export type Call = Pick<Options, 'method' | 'headers' | 'json' | 'body' | 'hooks'>;

/** One vendor's host. Nothing is sent to any other. */
export class Api {
  readonly secrets: Secrets;
  readonly #source: string;
  readonly #origin: string;
  readonly #signal: AbortSignal;

  constructor({ name, host }: { name: string; host: string }, signal: AbortSignal) {
    this.secrets = new Secrets(name);
    this.#source = name;
    this.#origin = new URL(host).origin;
    this.#signal = signal;
  }

  /** Waits out rate limits and passing faults. Any other status is the caller's to judge. */
  async send(path: string, call: Call): Promise<Answer> {
    const response = await ky(this.#origin + path, {
      ...call,
      headers: { accept: 'application/json', 'user-agent': `daybook/${VERSION}`, ...call.headers },
      fetch: fetchWhole,
      // `fetch` would carry a body, and any header but Authorization, along to another host.
      redirect: 'manual',
      retry: RETRY,
      timeout: TIMEOUT_MS,
      throwHttpErrors: (status) => PASSING_STATUSES.includes(status),
      signal: this.#signal,
    }).catch((error: unknown) => {
      this.#signal.throwIfAborted();
      throw this.#unavailable(error);
    });
    if (response.status >= 300 && response.status < 400) throw this.#redirected(response);
    const answeredAt = isoTime(Date.parse(response.headers.get('date') ?? '') || Date.now());
    return { status: response.status, answeredAt, body: Buffer.from(await response.arrayBuffer()) };
  }

  /** The answer's JSON. Nothing that is not JSON, or that repeats a secret, may become evidence. */
  json<Body>(answer: Answer): Partial<Body> {
    if (answer.status === 200 && this.secrets.areIn(answer.body)) throw this.unexpected(answer, 'it repeats a secret');
    try {
      return Object(JSON.parse(answer.body.toString()));
    } catch {
      throw this.unexpected(answer, 'it is not JSON');
    }
  }

  /** Trying again will not help. */
  refused(problem: string, remedy: string): InputError {
    return new InputError({ code: 'refused_credential', problem: `${this.#source}: ${problem}`, remedy });
  }

  unexpected({ status }: Pick<Answer, 'status'>, detail = 'no reason is given'): DaybookError {
    return new DaybookError({
      code: 'bad_answer',
      problem: `${this.#source}: ${this.#origin} gave an answer that cannot be used (HTTP ${status}): ${this.#shown(detail)}`,
      remedy: 'Check the source\'s "host", and run again.',
    });
  }

  #unavailable(error: unknown): DaybookError {
    const cause = error instanceof Error && error.cause instanceof Error ? error.cause : error;
    let detail = this.#shown(messageOf(cause));
    if (error instanceof HTTPError) detail = `HTTP ${error.response.status}`;
    if (isForceRetryError(error)) detail = 'it goes on throttling';
    return new DaybookError({
      code: 'source_unavailable',
      problem: `${this.#source}: ${this.#origin} cannot be reached (${detail})`,
      remedy: 'Run again later. The pages that have arrived are kept.',
    });
  }

  #redirected({ headers }: Response): InputError {
    const target = URL.parse(headers.get('location') ?? '', this.#origin)?.origin ?? 'another address';
    return new InputError({
      code: 'redirected',
      problem: `${this.#source}: ${this.#origin} redirects to ${this.#shown(target)}, and daybook follows no redirect`,
      remedy: 'If that is the right address, give it as the source\'s "host".',
    });
  }

  #shown(text: string): string {
    return this.secrets.hiddenIn(text).slice(0, MAX_QUOTED_LENGTH);
  }
}

/** Reads the body too, so that the timeout and the retries also cover one that stalls or breaks off. */
async function fetchWhole(input: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetch(input, init);
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_PAGE_BYTES) throw new Error(`its answer is over the limit of ${MAX_PAGE_BYTES >> 20} MiB`);
    chunks.push(chunk);
  }
  return new Response(bytes === 0 ? null : Buffer.concat(chunks), response);
}
