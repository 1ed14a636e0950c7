// What only a program that calls the library needs. On the command line, the parser does it.
import { DaybookError, spelledError } from '../core/errors.js';
import { asKey } from '../core/phrases.js';
import { checkOptionNames } from '../runs/options.js';

type Call = (...args: never[]) => Promise<unknown>;

/** The option that stands for each flag, where it is not simply the flag in camel case. */
export type OptionsByFlag = Readonly<Record<string, string>>;

/** Has a function's errors name options by their keys, as a program gives them. */
export function namingKeys<Wrapped extends Call>(call: Wrapped): Wrapped {
  const spelled: Call = (...args) =>
    call(...args).catch((error: unknown) => {
      throw spelledError(error, asKey);
    });
  return spelled as Wrapped;
}

/** Messages are written once, for the command line. This adds what their flags are called here. */
export function namingOptions<Wrapped extends Call>(call: Wrapped, options: OptionsByFlag): Wrapped {
  const explained: Call = (...args) =>
    call(...args).catch((error: unknown) => {
      if (!(error instanceof DaybookError)) throw error;
      const flags = [...new Set(error.message.match(/--[a-z-]+/g))].filter((flag) => flag in options);
      const names = flags.map((flag) => `${flag} is the option ${options[flag]}`);
      if (names.length === 0) throw error;
      const remedy = `${error.fault.remedy}\nIn the library, ${names.join(', and ')}.`;
      const Kind = error.constructor as typeof DaybookError;
      throw new Kind({ ...error.fault, remedy }, { cause: error.cause });
    });
  return explained as Wrapped;
}

type OptionsOf<Wrapped extends Call> = Required<Parameters<Wrapped>> extends [...unknown[], infer Last] ? Last : never;

/** A misspelt option must not pass for one that was left out: `capture` would make every order unpaid. */
export function refusingOthers<Wrapped extends Call>(
  call: Wrapped,
  known: Record<keyof OptionsOf<Wrapped>, true>,
): Wrapped {
  const checked: Call = async (...args) => {
    const options = args.find((argument) => typeof argument === 'object');
    checkOptionNames(Object.keys(options ?? {}), Object.keys(known));
    return call(...args);
  };
  return checked as Wrapped;
}
