import { z } from 'zod';
import { MAX_FILES } from '../../activities/manifest/file-limit.js';
import { checkOptions } from '../../core/options/schema.js';
import { JOBS } from '../../jobs/index.js';
import type { Job } from '../../steps/job.js';
import type { SealEntry } from '../../store/seals.js';
import { BUNDLE_FORMAT, type BundledRun } from './layout.js';

const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const label = z.string().max(4096);
const size = z.int().nonnegative();

const runOf = (job: string, { roles, settings }: Job['stored']): z.ZodObject =>
  z.strictObject({
    id: z.string().regex(/^[0-9a-f]{12}$/),
    job: z.literal(job),
    name: label.nullable(),
    version: label,
    rules: z.record(label, label),
    settings: z.unknown().transform((value) => checkOptions(settings, value, 'store')),
    // A file's name is only ever shown.
    files: z.array(z.strictObject({ role: z.enum(roles), name: label, sha256, bytes: size })).max(MAX_FILES),
  });

const runs = Object.entries(JOBS).map(([job, { stored }]) => runOf(job, stored));

const sealEntry = z.strictObject({
  position: size,
  kind: label,
  subject: label,
  content: z.string(),
  sealedAt: size,
  previous: sha256,
  seal: sha256,
});

const bundledRun = z.strictObject({
  format: z.literal(BUNDLE_FORMAT, 'a newer daybook made this bundle'),
  run: z.discriminatedUnion('job', runs as [z.ZodObject, ...z.ZodObject[]]),
  entry: sealEntry.extend({ kind: z.literal('run'), content: label }),
});

/** Throws unless the value is exactly what `run.json` may hold. */
export const checkBundledRun = (value: unknown): BundledRun => check(bundledRun, value) as BundledRun;

/** The same for `chain.json`. */
export const checkChain = (value: unknown): SealEntry[] => check(z.array(sealEntry), value) as SealEntry[];

function check(schema: z.ZodType, value: unknown): unknown {
  const checked = schema.safeParse(value);
  if (checked.success) return checked.data;
  const [fault] = checked.error.issues;
  throw new Error(`${fault?.path.join('.')}: ${fault?.message}`);
}
