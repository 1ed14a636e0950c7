// The kinds of single values.
import { isDay } from '../days.js';
import { InputError } from '../errors.js';
import { isTimezone, unknownZone } from '../time.js';
import { BadValue, isTyped, type JsonSchema, type Kind, mentionAt, refusal, type Spot } from './schema.js';

interface Single<Value> {
  /** Ends the sentence "Give…". */
  expected: string;
  holds(value: unknown, spot: Spot): boolean;
  /** Reads what was typed after a flag or in YAML. */
  fromText?(text: string): Value | undefined;
  json?: JsonSchema;
}

export function single<Value>({ expected, holds, fromText, json = {} }: Single<Value>): Kind<Value> {
  return {
    json,
    check(given, spot) {
      const value = typeof given === 'string' && isTyped(spot.origin) ? (fromText?.(given) ?? given) : given;
      if (holds(value, spot)) return value as Value;
      throw refusal(spot, value, expected);
    },
  };
}

/** Lets a function that throws an `InputError` judge a value, and adds where the value stands. */
export function judged<Result>(spot: Spot, judge: () => Result): Result {
  try {
    return judge();
  } catch (error) {
    throw error instanceof InputError ? BadValue.at(spot, error.fault) : error;
  }
}

export const textThat = (holds: (text: string) => boolean, expected: string, json?: JsonSchema): Kind<string> =>
  single({ expected, holds: (value) => typeof value === 'string' && holds(value), json: { type: 'string', ...json } });

export const matching = (pattern: RegExp, expected: string): Kind<string> =>
  textThat((value) => pattern.test(value), expected, { pattern: pattern.source });

/** Text that may be empty, and of any length. */
export const anyText = textThat(() => true, 'text');

const MAX_TEXT_LENGTH = 1024;

/** A name, such as that of a column. An empty one is refused, unless a run has stored it already. */
export const text = single<string>({
  expected: `text of at most ${MAX_TEXT_LENGTH} characters`,
  holds: (value, { origin }) =>
    typeof value === 'string' && value.length <= MAX_TEXT_LENGTH && (value !== '' || origin === 'store'),
  // YAML is read as text, but an editor takes 2026 for a number.
  json: { type: ['string', 'number'] },
});

const YES = /^(true|yes|y|on|1|enabled)$/i;
const NO = /^(false|no|n|off|0|disabled)$/i;

export const yesOrNo = single<boolean>({
  expected: 'true or false',
  holds: (value) => typeof value === 'boolean',
  fromText: (word) => (YES.test(word) || NO.test(word) ? YES.test(word) : undefined),
  json: { anyOf: [{ type: 'boolean' }, { enum: ['yes', 'no', 'on', 'off'] }] },
});

/** `Number` alone would take an empty word for 0, and `0x54` for 84. */
const numberFrom = (typed: string): number | undefined =>
  /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(typed) ? Number(typed) : undefined;

export const wholeNumber = (least: number, most?: number, unit?: string): Kind<number> =>
  single({
    expected: `a whole number${unit ? ` of ${unit}` : ''} from ${least} ${most === undefined ? 'up' : `to ${most}`}`,
    holds: (value) => Number.isSafeInteger(value) && Number(value) >= least && Number(value) <= (most ?? Infinity),
    fromText: numberFrom,
    json: { type: 'integer', minimum: least, maximum: most },
  });

export const numberOfAtLeast = (least: number): Kind<number> =>
  single({
    expected: `a finite number of at least ${least}`,
    holds: (value) => Number.isFinite(value) && Number(value) >= least,
    fromText: numberFrom,
    json: { type: 'number', minimum: least },
  });

export const oneOf = <const Choices extends readonly string[]>(choices: Choices): Kind<Choices[number]> => ({
  ...single<Choices[number]>({
    expected: `one of ${choices.join(', ')}`,
    holds: (value) => choices.includes(value as string),
    json: { enum: choices },
  }),
  choices,
});

export const timezone: Kind<string> = {
  json: { type: 'string', examples: ['UTC', 'Europe/Berlin', 'America/New_York'] },
  check(value, spot) {
    const zone = anyText.check(value, spot);
    if (isTimezone(zone)) return zone;
    throw BadValue.at(
      spot,
      { code: 'bad_option', ...unknownZone(zone, mentionAt(spot)) },
      'expected the IANA name of a zone, such as Europe/Berlin or UTC',
    );
  },
};

export const date = textThat(isDay, 'a date, such as 2026-01-01');

/** A date or a time. Which instant it means depends on a zone, so `parseCutoff` reads it. */
export const moment = single<string | Date>({
  expected: 'a date or a time, such as 2026-02-01',
  holds: (value) => typeof value === 'string' || value instanceof Date,
});

export const callback = <Call extends (...args: never[]) => unknown>(): Kind<Call> =>
  single({ expected: 'a function', holds: (value) => typeof value === 'function' });

export const abortSignal = single<AbortSignal>({
  expected: 'an AbortSignal',
  holds: (value) => typeof value === 'object' && value !== null && 'aborted' in value,
});
