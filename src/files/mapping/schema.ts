import { createRequire } from 'node:module';
import type { ZodObject, ZodType } from 'zod';
import { InputError, type Place } from '../../core/errors.js';
import { checkTimezone } from '../../core/time.js';
import { DATE_ORDERS, DECIMAL_MARKS, READ_OPTIONS } from '../read/options.js';
import type { Mapping } from './mapping.js';

/** Zod takes long to load, so only a run that has a mapping loads it. */
export function mappingSchema(): ZodObject {
  const { z }: typeof import('zod') = createRequire(import.meta.url)('zod');
  const name = z.string().min(1);
  const texts = z.union([z.string(), z.array(z.string()).min(1)]);

  const source: ZodType = z.lazy(() =>
    z.union(
      [
        name,
        z.strictObject({ column: name, path: name.optional() }),
        z.strictObject({ value: z.string() }),
        z.strictObject({ first: z.array(source).min(1) }),
        z.strictObject({ join: z.array(source).min(1), with: z.string().optional() }),
      ],
      "expected a column's name, {column, path}, {value}, {first} or {join, with}",
    ),
  );

  const condition = z.union([texts, z.strictObject({ not: texts })], 'expected a value, a list of values or {not}');

  return z.strictObject({
    columns: z
      .record(name, source)
      .optional()
      .describe(
        'Give the column of each field. A field that is left out comes from the column of its own name. Use `amount` in place of `amount_minor` for major units, and `received_at: posted_at` if the file has only one time.',
      ),
    ignore: z
      .union([z.literal('others'), z.array(name)], 'expected a list of columns, or "others"')
      .optional()
      .describe(
        'List the columns that are not used, or write `others` for all of them. Any other unused column is an error.',
      ),
    where: z
      .record(name, condition)
      .optional()
      .describe(
        'Give each column a value, a list of values or `{ not: … }`. Only the rows that meet all are read, and a note counts the rest. Case is ignored, and `""` is an empty cell.',
      ),
    sign: z
      .enum(['keep', 'flip', 'drop'])
      .optional()
      .describe(
        'Write `keep`, `flip`, or `drop` to accept either sign. Without it the sign is kept, but a file of refunds that are all negative is flipped, with a note.',
      ),
    epoch: z
      .enum(['seconds', 'milliseconds'])
      .optional()
      .describe('Write `seconds` or `milliseconds` if times are a count since 1970.'),
    timezone: name.optional().describe(READ_OPTIONS.inputTimezone.help),
    dateOrder: z.enum(DATE_ORDERS).optional().describe(READ_OPTIONS.dateOrder.help),
    decimalMark: z.enum(DECIMAL_MARKS).optional().describe(READ_OPTIONS.decimalMark.help),
    sheet: name.optional().describe(READ_OPTIONS.sheet.help),
  });
}

export function checkMapping(value: unknown, at: Place | undefined): Mapping {
  const schema = mappingSchema();
  const checked = schema.safeParse(value);
  if (!checked.success) {
    const faults = checked.error.issues.map(({ path, message }) => `${path.join('.') || 'the mapping'}: ${message}`);
    throw new InputError({
      code: 'bad_mapping',
      at,
      problem: faults.join('; '),
      remedy: `A mapping's settings are ${Object.keys(schema.shape).join(', ')}; see docs/reference/layouts.md.`,
    });
  }
  const mapping = checked.data as Mapping;
  if (mapping.timezone) checkTimezone(mapping.timezone, `the timezone in ${at?.file ?? 'the mapping'}`);
  return mapping;
}
