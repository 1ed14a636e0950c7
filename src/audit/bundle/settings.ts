import { z } from 'zod';
import { resolveProfile } from '../../card/rules/profiles.js';
import {
  ADJUSTMENT_TYPES,
  type LagSettings,
  type RedateSettings,
  TRANSACTION_TYPES,
} from '../../card/rules/settings.js';
import { checkMapping } from '../../files/mapping/schema.js';
import { checkReadOptions } from '../../files/read/options.js';
import { FEEDS } from '../../reconcile/rules/deliveries.js';
import { MAX_BANK_WINDOW, type ReconcileSettings, ROLES } from '../../reconcile/settings.js';
import type { JobName } from '../../store/request.js';

/** A schema for every key of a type, so that a new setting does not compile until a bundle can carry it. */
const exactly = <Settings>(shape: Record<keyof Settings, z.ZodType>): z.ZodType => z.strictObject(shape);

const text = z.string().max(1024);
const micros = z.string().regex(/^-?[0-9]{1,18}$/);
const zone = z.string().regex(/^[\w+:/-]{1,64}$/);

const reading = z.looseObject({}).transform((value) => checkReadOptions(value));

// The mapping itself, never the path of one.
const mapping = z.looseObject({}).transform((value) => checkMapping(value, undefined));

const reconcile = exactly<ReconcileSettings>({
  cutoff: micros,
  policy: z
    .strictObject({
      tolerance: z.record(z.string().regex(/^[A-Z]{3}$/), z.string().regex(/^[0-9]{1,18}$/)),
      graceDays: z.int().min(0).max(36_500),
    })
    .optional(),
  timezone: zone,
  reading,
  mappings: z.partialRecord(z.enum([...FEEDS, 'bank']), mapping),
  orderKeys: z.array(text).max(100).optional(),
  quietDays: z.record(text, z.union([z.literal('any'), z.int().min(0)])).optional(),
  bankWindow: z.int().min(0).max(MAX_BANK_WINDOW).optional(),
});

const card = {
  profile: z.looseObject({}).transform((value) => resolveProfile(undefined, value)),
  groups: z.array(text).max(50),
  reading,
};

const cardLag = exactly<LagSettings>({
  ...card,
  threshold: z.int().min(1).max(1000),
  transactionType: z.enum(TRANSACTION_TYPES),
  maxAdjustment: z.number().min(1),
  central: z.boolean(),
  hasPanel: z.boolean(),
});

const cardRedate = exactly<RedateSettings>({
  ...card,
  adjustmentType: z.enum(ADJUSTMENT_TYPES),
  correctJan24: z.boolean(),
  countries: z.array(text).max(50).nullable(),
});

/** What a bundle may ask of each job. No setting is a path. */
export const JOB_SCHEMAS: Record<JobName, { roles: readonly string[]; settings: z.ZodType }> = {
  reconcile: { roles: ROLES, settings: reconcile },
  normalize: { roles: ['events'], settings: z.strictObject({}) },
  'card-lag': { roles: ['input', 'panel'], settings: cardLag },
  'card-redate': { roles: ['input', 'calendar'], settings: cardRedate },
};
