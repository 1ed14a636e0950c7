import { createRequire } from 'node:module';
import type { ZodObject, ZodType } from 'zod';
import { InputError, type Place } from '../../core/errors.js';
import { checkTimezone } from '../../core/time.js';
import { DATE_ORDERS, DECIMAL_MARKS } from '../read/options.js';
import type { Mapping } from './mapping.js';

/** Zod takes long to load, so only a run that has a mapping loads it. */
function mappingSchema(): ZodObject {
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
    columns: z.record(name, source).optional(),
    ignore: z.union([z.literal('others'), z.array(name)], 'expected a list of columns, or "others"').optional(),
    where: z.record(name, condition).optional(),
    sign: z.enum(['keep', 'flip', 'drop']).optional(),
    epoch: z.enum(['seconds', 'milliseconds']).optional(),
    timezone: name.optional(),
    dateOrder: z.enum(DATE_ORDERS).optional(),
    decimalMark: z.enum(DECIMAL_MARKS).optional(),
    sheet: name.optional(),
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
      remedy: `A mapping's settings are ${Object.keys(schema.shape).join(', ')}; see docs/mappings.md.`,
    });
  }
  const mapping = checked.data as Mapping;
  if (mapping.timezone) checkTimezone(mapping.timezone, `the timezone in ${at?.file ?? 'the mapping'}`);
  return mapping;
}
