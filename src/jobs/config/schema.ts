import { z } from 'zod';
import { FORMATS } from '../../formats/write/format.js';
import { WEEKDAYS } from '../calendar.js';
import {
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

export const ALERT_KINDS = ['failed', 'feed', 'breaks'] as const;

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

const quietDays = z.union([z.literal('any').transform(() => Infinity), wholeNumber], 'expected a whole number, or any');

const reconcile = settings({
  job: z.literal('reconcile'),
  orders: paths.optional(),
  captures: paths.optional(),
  refunds: paths.optional(),
  mappings: settings({ orders: mapping, captures: mapping, refunds: mapping }).partial().optional(),
  reading: reading.optional(),
  quietDays: settings({ orders: quietDays, captures: quietDays, refunds: quietDays }).partial().optional(),
  ...operation,
}).refine((job) => job.orders ?? job.captures ?? job.refunds, 'it has nothing to read; give orders, captures or refunds');

const job = z
  .discriminatedUnion('job', [reconcile], 'expected "job:" with one of reconcile, normalize, card-lag, card-redate')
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
