import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { badOption } from '../../core/errors.js';
import type { NormalizeSummary } from '../../normalize/results.js';
import type { NormalizeTables } from '../../normalize/rows.js';
import { assertDistinctBaseNames } from '../../normalize/rules/sources.js';
import { type JobOptions, type JobResult, runJob } from '../../runs/run-job.js';
import type { Source, Sources } from '../../runs/sources.js';
import type { Destination } from '../../store/request.js';
import { exampleFiles } from './example.js';

export type * from '../../normalize/rows.js';
export type { NormalizeSummary };

export interface NormalizeOptions extends JobOptions {
  /** JSON Lines files, or the events themselves. Default: a built-in example of 15 records. */
  input?: Source | undefined;
  /** In place of `input`: this many copies of the example, from 1 to 1000. */
  copies?: number | undefined;
  /** In place of `out`: a new folder for the Parquet datasets `orders/`, `lines/` and `rejects/`. */
  outputDir?: string | undefined;
}

export type NormalizeResult = JobResult<NormalizeTables, NormalizeSummary>;

/** Splits order events into orders and their lines, and keeps each rejected record with its bytes and its reasons. */
export async function normalize(options: NormalizeOptions = {}): Promise<NormalizeResult> {
  const destination = datasetsOf(options);
  return runJob({ job: 'normalize', sources: { events: await eventsOf(options) }, settings: {}, destination }, options);
}

async function eventsOf({ input, copies, cwd = '.' }: NormalizeOptions): Promise<Sources[string]> {
  if (input === undefined) return { generated: await exampleFiles(copies ?? 1) };
  if (copies !== undefined) {
    throw badOption(
      '--input and --copies cannot be combined',
      '--copies repeats the built-in example. Drop one of them.',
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
  if (outputDir === '') throw badOption('--output-dir is empty', 'Name a folder.');
  if (out !== undefined) throw badOption('--out and --output-dir cannot be combined', 'Drop one of them.');
  if (format !== 'parquet') throw badOption('--output-dir writes only Parquet', `Use --out for ${format}.`);
  return { folder: resolve(cwd, outputDir), format, datasets: true };
}
