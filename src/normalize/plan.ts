import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { badOption } from '../core/errors.js';
import type { Checked } from '../core/options/schema.js';
import { option, words } from '../core/phrases.js';
import type { Inputs, RunPlan, Whereabouts } from '../steps/plan.js';
import type { Destination } from '../store/request.js';
import { exampleFiles } from './example.js';
import type { NORMALIZE_OPTIONS } from './options.js';
import { assertDistinctBaseNames } from './rules/sources.js';

type Options = Checked<typeof NORMALIZE_OPTIONS> & Whereabouts;

export async function planNormalization(options: Options): Promise<RunPlan> {
  const destination = datasetsOf(options);
  return { inputs: { events: await eventsOf(options) }, settings: {}, destination };
}

async function eventsOf({ input, copies, cwd = '.' }: Options): Promise<Inputs[string]> {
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

function datasetsOf({ outputDir, out, format = 'parquet', cwd = '.' }: Options): Destination | undefined {
  if (outputDir === undefined) return undefined;
  const datasets = option('outputDir');
  if (out !== undefined)
    throw badOption(words`${option('out')} and ${datasets} cannot be combined`, 'Drop one of them.');
  if (format !== 'parquet')
    throw badOption(words`${datasets} writes only Parquet`, words`Use ${option('out')} for ${format}.`);
  return { folder: resolve(cwd, outputDir), format, datasets: true };
}
