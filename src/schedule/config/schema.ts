import { z } from 'zod';
import { type CardProfile, resolveProfile } from '../../card/rules/profiles.js';
import {
  ADJUSTMENT_TYPES,
  LAG_DATASETS,
  REDATE_DATASETS,
  SOURCE_COUNTRIES,
  TRANSACTION_TYPES,
} from '../../card/rules/settings.js';
import { FORMATS } from '../../files/write/format.js';
import { failOnWords } from '../../jobs/checks.js';
import type { CardLagOptions, CardRedateOptions } from '../../library/card/index.js';
import type { NormalizeOptions } from '../../library/normalize/index.js';
import type { ReconcileOptions } from '../../library/reconcile/index.js';
import { policyOf } from '../../reconcile/breaks/policy.js';
import { SENDERS } from '../../reconcile/settings.js';
import type { JobOptions } from '../../runs/run-job.js';
import { WEEKDAYS } from '../calendar.js';
import {
  checkedBy,
  decimalText,
  duration,
  listOf,
  mapping,
  oneOf,
  path,
  paths,
  reading,
  settings,
  text,
  timeOfDay,
  timezone,
  wholeNumber,
  yesOrNo,
} from './values.js';

const ALERT_KINDS = ['failed', 'feed', 'breaks'] as const;

/** Stops compiling when a job's library function gains an option that the file cannot set. */
type Covering<Options> = z.ZodRawShape &
  Record<Exclude<keyof Options, keyof JobOptions | 'cutoff' | 'copies'>, z.ZodType>;

const expectedFile = z.preprocess(
  (value) => (typeof value === 'string' ? { path: value } : value),
  settings({ path, on: listOf(oneOf(WEEKDAYS)).optional() }),
);

/** When a job runs, where it writes and whom it tells. */
const operation = {
  timezone: timezone.optional(),
  schedule: timeOfDay.optional(),
  expect: listOf(expectedFile).default([]),
  waitUntil: timeOfDay.optional(),
  whenMissing: oneOf(['skip', 'run']).default('skip'),
  retries: wholeNumber.pipe(z.number().max(20, 'the most is 20')).default(2),
  retryAfter: duration.prefault('5m'),
  notify: listOf(oneOf(ALERT_KINDS)).default([...ALERT_KINDS]),
  webhookEnv: text.regex(/^[A-Z_]\w*$/i, 'expected the name of an environment variable, never the URL').optional(),
  out: path.optional(),
  format: oneOf(FORMATS).optional(),
  full: yesOrNo.optional(),
  keepFiles: yesOrNo.optional(),
};

const quietDays = z.union([z.literal('any'), wholeNumber], 'expected a whole number, or any');

const tolerance = z.record(text, decimalText, 'expected an amount under each currency').transform(
  checkedBy((amounts) => {
    policyOf({ tolerance: amounts });
    return amounts;
  }),
);

const reconcile = settings({
  job: z.literal('reconcile'),
  orders: paths.optional(),
  captures: paths.optional(),
  refunds: paths.optional(),
  input: paths.optional(),
  bank: paths.optional(),
  orderKey: listOf(text).optional(),
  bankWindow: wholeNumber.optional(),
  mappings: settings({ orders: mapping, captures: mapping, refunds: mapping, bank: mapping }).partial().optional(),
  reading: reading.optional(),
  tolerance: tolerance.optional(),
  graceDays: wholeNumber.optional(),
  failOn: listOf(oneOf(failOnWords('reconcile'))).optional(),
  quietDays: settings(Object.fromEntries(SENDERS.map((sender) => [sender, quietDays.optional()]))).optional(),
  ...operation,
} satisfies Covering<ReconcileOptions>).refine(
  ({ input, orders, captures, refunds, bank }) => input ?? orders ?? captures ?? refunds ?? bank,
  'it has nothing to read; give input, orders, captures or refunds',
);

const normalize = settings({
  job: z.literal('normalize'),
  input: paths,
  outputDir: path.optional(),
  failOn: listOf(oneOf(failOnWords('normalize'))).optional(),
  ...operation,
} satisfies Covering<NormalizeOptions>);

const withNulls = (profile: unknown): unknown =>
  JSON.parse(JSON.stringify(profile), (_key, value) => (value === 'null' || value === '~' ? null : value));

/** The path of a profile, or the profile itself. */
const profile = z.unknown().transform(
  checkedBy((value): string | Partial<CardProfile> => {
    if (typeof value === 'string') return value;
    resolveProfile(undefined, withNulls(value));
    return withNulls(value) as Partial<CardProfile>;
  }),
);

const card = {
  input: paths,
  profile: profile.optional(),
  groups: listOf(text).optional(),
  reading: reading.optional(),
};

const cardLag = settings({
  job: z.literal('card-lag'),
  ...card,
  dataset: oneOf(LAG_DATASETS).optional(),
  threshold: wholeNumber.optional(),
  transactionType: oneOf(TRANSACTION_TYPES).optional(),
  maxAdjustment: decimalText.transform(Number).optional(),
  central: yesOrNo.optional(),
  panel: paths.optional(),
  ...operation,
} satisfies Covering<CardLagOptions>);

const cardRedate = settings({
  job: z.literal('card-redate'),
  ...card,
  dataset: oneOf(REDATE_DATASETS).optional(),
  dateColumn: text.optional(),
  amountColumn: text.optional(),
  adjustmentType: oneOf(ADJUSTMENT_TYPES).optional(),
  correctJan24: yesOrNo.optional(),
  sourceCountries: listOf(oneOf(SOURCE_COUNTRIES)).optional(),
  calendar: paths.optional(),
  ...operation,
} satisfies Covering<CardRedateOptions>);

const job = z
  .discriminatedUnion(
    'job',
    [reconcile, normalize, cardLag, cardRedate],
    'expected "job:" with one of reconcile, normalize, card-lag, card-redate',
  )
  .refine(({ waitUntil, expect }) => !waitUntil || expect.length > 0, {
    path: ['waitUntil'],
    message: 'there is nothing to wait for; list the files under expect',
  });

// A name becomes part of a lock's file name and of a schedule's id.
const jobName = text.regex(/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,59}$/u);

export const configSchema = settings({
  timezone: timezone.default('UTC'),
  jobs: z.record(jobName, job, {
    error: ({ code }) =>
      code === 'invalid_key'
        ? "a job's name is up to 60 letters, digits, dots, dashes and underscores"
        : 'expected each job under its name, or {} for none',
  }),
});

export type JobSettings = z.output<typeof job>;
