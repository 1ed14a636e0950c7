// What only a program that calls the library needs.
import { type Fault, reworded, spelledFault } from '../core/errors.js';
import { checkOptions, type Option } from '../core/options/schema.js';
import { asKey } from '../core/phrases.js';

type Call = (...args: never[]) => Promise<unknown>;

export const withKeys = (fault: Fault): Fault => spelledFault(fault, asKey);

/** Has a function's errors name options by their keys, as a program gives them. */
export function namingKeys<Wrapped extends Call>(call: Wrapped): Wrapped {
  const spelled: Call = (...args) =>
    call(...args).catch((error: unknown) => {
      throw reworded(error, withKeys);
    });
  return spelled as Wrapped;
}

type Arguments<Wrapped extends Call> = Required<Parameters<Wrapped>>;
type OptionsOf<Wrapped extends Call> = Arguments<Wrapped> extends [...unknown[], infer Last] ? Last : never;
type PositionOf<Wrapped extends Call> =
  Arguments<Wrapped> extends [...infer Before, unknown] ? Before['length'] : never;

/**
 * The same, for a function that leaves it to its caller to check the options. They are its last argument, at `position`.
 * This does not compile if the schema lacks one of them.
 */
export function checking<Wrapped extends Call>(
  call: Wrapped,
  position: PositionOf<Wrapped> & number,
  schema: Record<keyof OptionsOf<Wrapped>, Option>,
): Wrapped {
  const checked: Call = async (...args: unknown[]) => {
    const before = Array.from({ length: position }, (_, index) => args[index]);
    return call(...([...before, checkOptions(schema, args[position] ?? {})] as never[]));
  };
  return namingKeys(checked as Wrapped);
}

/** A function whose code is loaded when it is first called. */
export function onDemand<Wrapped extends Call>(load: () => Promise<Wrapped>): Wrapped {
  const call: Call = async (...args) => (await load())(...args);
  return call as Wrapped;
}
