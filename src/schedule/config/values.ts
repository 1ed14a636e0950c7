import { z } from 'zod';
import { InputError } from '../../core/errors.js';
import { isTimezone } from '../../core/time.js';
import type { Mapping } from '../../files/mapping/mapping.js';
import { checkMapping } from '../../files/mapping/schema.js';
import { checkReadOptions, DATE_ORDERS, DECIMAL_MARKS, type ReadOptions } from '../../files/read/options.js';

// Every scalar arrives as text, so that 007, NO, 06:00 and 0.10 mean what was typed.

export const text = z.string('expected text').min(1, 'it is empty');

export const yesOrNo = z.stringbool('expected true or false');

export const wholeNumber = text.regex(/^\d{1,9}$/, 'expected a whole number').transform(Number);

export const decimalText = text.regex(/^\d+(\.\d+)?$/, 'expected a number such as 0.05');

export const oneOf = <const Choices extends readonly string[]>(choices: Choices): z.ZodType<Choices[number]> =>
  z.enum(choices, `expected one of ${choices.join(', ')}`);

/** A list, or its only item. */
export const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.preprocess((value) => (Array.isArray(value) || value === undefined ? value : [value]), z.array(item));

export const path = z
  .string('put quotes around a path that starts with { or [')
  .min(1, 'it is empty')
  .refine((value) => !/\{(?!date\}|yesterday\})[\w-]*\}/.test(value), 'the placeholders are {date} and {yesterday}')
  .refine((value) => !/^~[/\\]/.test(value), 'only a shell expands ~; write the path in full');

export const paths = listOf(path).refine((list) => list.length > 0, 'it is empty');

export const timezone = text.refine(isTimezone, 'expected the IANA name of a zone, such as Europe/Berlin or UTC');

/** Gives `HH:MM`. */
export const timeOfDay = text
  .regex(/^([01]?\d|2[0-3]):[0-5]\d$/, 'expected a time of day from 00:00 to 23:59')
  .transform((time) => time.padStart(5, '0'));

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000 };

/** Gives milliseconds. */
export const duration = text
  .regex(/^[1-9]\d{0,3} ?[smh]$/, 'expected a length of time such as 30s, 5m or 1h')
  .transform((value) => Number.parseInt(value, 10) * UNIT_MS[value.at(-1) as keyof typeof UNIT_MS]);

/** Lets one of the library's own checks judge a value, so that its fault gets a line too. */
export function checkedBy<Value, Checked>(
  check: (value: Value) => Checked,
): (value: Value, context: z.RefinementCtx) => Checked {
  return (value, context) => {
    try {
      return check(value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      context.addIssue({ code: 'custom', message: error.fault.problem, params: { remedy: error.fault.remedy } });
      return z.NEVER;
    }
  };
}

/** A group of settings that names its keys when it meets another. */
export function settings<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = `the settings here are ${Object.keys(shape).join(', ')}`;
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? `no such setting; ${known}` : `expected settings; ${known}`),
  });
}

export const reading = settings({
  strict: yesOrNo,
  encoding: text,
  sheet: text,
  dateOrder: oneOf(DATE_ORDERS),
  decimalMark: oneOf(DECIMAL_MARKS),
  inputTimezone: timezone,
} satisfies Record<keyof ReadOptions, z.ZodType>)
  .partial()
  .transform(checkedBy((options) => checkReadOptions(options as ReadOptions)));

/** The path of a mapping, or the mapping itself. */
export const mapping = z
  .unknown()
  .transform(
    checkedBy((value): string | Mapping => (typeof value === 'string' ? value : checkMapping(value, undefined))),
  );
