import { z } from 'zod';
import { checkMapping } from '../../formats/mapping/schema.js';
import { DATE_ORDERS, DECIMAL_MARKS, type ReadOptions } from '../../formats/read/options.js';
import { FEEDS } from '../../rules/reconcile/deliveries.js';
import { MAX_BANK_WINDOW, type ReconcileSettings, ROLES } from '../../rules/reconcile/settings.js';
import type { JobName } from '../../store/request.js';

/** A schema for every key of a type, so that a new setting does not compile until a bundle can carry it. */
const exactly = <Settings>(shape: Record<keyof Settings, z.ZodType>): z.ZodType => z.strictObject(shape);

const text = z.string().max(1024);
const micros = z.string().regex(/^-?[0-9]{1,18}$/);
const zone = z.string().regex(/^[\w+:/-]{1,64}$/);

const reading = exactly<ReadOptions>({
  strict: z.boolean().optional(),
  encoding: text.optional(),
  sheet: text.optional(),
  dateOrder: z.enum(DATE_ORDERS).optional(),
  decimalMark: z.enum(DECIMAL_MARKS).optional(),
  inputTimezone: zone.optional(),
});

// The mapping itself, never the path of one.
const mapping = z.looseObject({}).transform((value) => checkMapping(value, undefined));

const reconcile = exactly<ReconcileSettings>({
  cutoff: micros,
  timezone: zone,
  reading,
  mappings: z.partialRecord(z.enum([...FEEDS, 'bank']), mapping),
  orderKeys: z.array(text).max(100).optional(),
  bankWindow: z.int().min(0).max(MAX_BANK_WINDOW).optional(),
});

/** What a bundle may ask of each job. No setting is a path. */
export const JOB_SCHEMAS: Partial<Record<JobName, { roles: readonly string[]; settings: z.ZodType }>> = {
  reconcile: { roles: ROLES, settings: reconcile },
  normalize: { roles: ['events'], settings: z.strictObject({}) },
};
