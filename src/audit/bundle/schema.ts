import { z } from 'zod';
import { MAX_FILES } from '../../activities/manifest/file-limit.js';
import { checkOptions } from '../../core/options/schema.js';
import { JOBS } from '../../jobs/index.js';
import type { Job } from '../../steps/job.js';
import type { DecisionRow } from '../../store/decisions.js';
import type { SealEntry } from '../../store/seals.js';
import type { RunHistory } from './history.js';
import { BUNDLE_FORMAT, type BundledRun, type CloseManifest } from './layout.js';

const sha256 = z.string().regex(/^[0-9a-f]{64}$/);
const label = z.string().max(4096);
const size = z.int().nonnegative();

/** Text that holds JSON of a shape. It stays text, since a hash covers it as it is written. */
const jsonOf = (shape: z.ZodType): z.ZodType =>
  z.string().refine((text) => {
    try {
      return shape.safeParse(JSON.parse(text)).success;
    } catch {
      return false;
    }
  }, 'this is not the JSON that belongs here');

const json = jsonOf(z.looseObject({}));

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
  content: json,
  sealedAt: size,
  previous: sha256,
  seal: sha256,
});

const bundledRun = z.strictObject({
  format: z.literal([1, BUNDLE_FORMAT], 'a newer daybook made this bundle'),
  run: z.discriminatedUnion('job', runs as [z.ZodObject, ...z.ZodObject[]]),
  entry: sealEntry.extend({ kind: z.literal('run'), content: json }),
});

const checkpoint = z.strictObject({
  id: size,
  key: label,
  step: label,
  version: label,
  madeBy: label,
  tables: jsonOf(z.record(label, z.looseObject({ sha256 }))),
  facts: json,
  needs: jsonOf(z.array(size)),
  digest: sha256,
});

const runHistory = z.strictObject({
  series: label,
  folder: label,
  startedAt: size,
  notices: z.array(z.string()),
  results: z.tuple([z.array(z.tuple([label, size, size.nullable()])), z.array(z.tuple([size, sha256]))]),
  checkpoints: z.array(checkpoint),
});

const decision = z.strictObject({
  position: size,
  kind: label,
  series: label,
  subject: z.string(),
  details: json,
  by: z.string(),
  reason: z.string(),
  run: label,
  decidedAt: size,
});

/** Throws unless the value is exactly what `run.json` may hold. */
export const checkBundledRun = (value: unknown): BundledRun => check(bundledRun, value) as BundledRun;

/** The same for `chain.json`. */
export const checkChain = (value: unknown): SealEntry[] => check(z.array(sealEntry), value) as SealEntry[];

export const checkHistory = (value: unknown): RunHistory => check(runHistory, value) as RunHistory;

export const checkDecisions = (value: unknown): DecisionRow[] => check(z.array(decision), value) as DecisionRow[];

const closeManifest = z.strictObject({
  decision: size,
  earlier: bundledRun.extend({ history: runHistory }).optional(),
});

export const checkClose = (value: unknown): CloseManifest => check(closeManifest, value) as CloseManifest;

function check(schema: z.ZodType, value: unknown): unknown {
  const checked = schema.safeParse(value);
  if (checked.success) return checked.data;
  const [fault] = checked.error.issues;
  throw new Error(`${fault?.path.join('.')}: ${fault?.message}`);
}
