import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { badOption } from '../../core/errors.js';
import { checkOptions, type Given } from '../../core/options/schema.js';
import { option, words } from '../../core/phrases.js';
import { NORMALIZE_OPTIONS } from '../../normalize/options.js';
import type { NormalizeSummary } from '../../normalize/results.js';
import type { NormalizeTables } from '../../normalize/rows.js';
import { assertDistinctBaseNames } from '../../normalize/rules/sources.js';
import { JOB_OPTIONS } from '../../runs/job-options.js';
import { type JobOptions, type JobResult, runJob } from '../../runs/run-job.js';
import type { Sources } from '../../runs/sources.js';
import type { Destination } from '../../store/request.js';
import { exampleFiles } from './example.js';

export type * from '../../normalize/rows.js';
export type { NormalizeSummary };

export interface NormalizeOptions extends JobOptions, Given<typeof NORMALIZE_OPTIONS> {}

export type NormalizeResult = JobResult<NormalizeTables, NormalizeSummary>;

/** Splits order events into orders and their lines, and keeps each rejected record with its bytes and its reasons. */
export async function normalize(given: NormalizeOptions = {}): Promise<NormalizeResult> {
  const options = checkOptions({ ...NORMALIZE_OPTIONS, ...JOB_OPTIONS }, given);
  const destination = datasetsOf(options);
  return runJob({ job: 'normalize', sources: { events: await eventsOf(options) }, settings: {}, destination }, options);
}

async function eventsOf({ input, copies, cwd = '.' }: NormalizeOptions): Promise<Sources[string]> {
  if (input === undefined) return { generated: await exampleFiles(copies ?? 1) };
  if (copies !== undefined) {
    throw badOption(
      words`${option('input')} and ${option('copies')} cannot be combined`,
      words`${option('copies')} repeats the built-in example. Drop one of them.`,
    );
  }
  // The run checks again, with folders and globs expanded. This spares copying large files only to refuse them.
  assertDistinctBaseNames([input].flat().filter((item) => namesFile(item, cwd)));
  return input;
}

function namesFile(item: unknown, cwd: string): item is string {
  try {
    return typeof item === 'string' && statSync(resolve(cwd, item)).isFile();
  } catch {
    // The manifest step explains a path that cannot be read.
    return false;
  }
}

function datasetsOf({ outputDir, out, format = 'parquet', cwd = '.' }: NormalizeOptions): Destination | undefined {
  if (outputDir === undefined) return undefined;
  const datasets = option('outputDir');
  if (out !== undefined)
    throw badOption(words`${option('out')} and ${datasets} cannot be combined`, 'Drop one of them.');
  if (format !== 'parquet')
    throw badOption(words`${datasets} writes only Parquet`, words`Use ${option('out')} for ${format}.`);
  return { folder: resolve(cwd, outputDir), format, datasets: true };
}
