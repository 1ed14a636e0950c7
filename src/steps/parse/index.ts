import type { Checkpoint } from '../../store/checkpoints.js';
import type { ManifestFile } from '../../store/manifests.js';
import { eachItem } from '../each-item.js';
import { runStep, type StepContext } from '../step.js';
import { reuseAll } from './many-steps.js';
import type { FileParser } from './parser.js';
import { FEWEST_FILES, parseInPools } from './pooling.js';

/** Gives each file a checkpoint of its own. They are given back in no order. */
export async function parseAll<Facts>(
  context: StepContext,
  files: readonly ManifestFile[],
  parser: FileParser<Facts>,
): Promise<Checkpoint<Facts>[]> {
  const parsed: Checkpoint<Facts>[] = [];
  let alone = files;
  // Other machines are given their steps one by one.
  if (!context.runner) {
    const earlier = await reuseAll<Facts>(context, files.map(parser.stepOf));
    parsed.push(...earlier.filter((checkpoint) => checkpoint !== undefined));
    const fresh = files.filter((_file, index) => !earlier[index]);
    const pooled = await parseInPools(context, fresh, parser);
    parsed.push(...pooled.values());
    alone = fresh.filter((file) => !pooled.has(file));
  }

  const threads = alone.length < FEWEST_FILES ? 'all' : 'one';
  await eachItem(alone, async (file) => {
    parsed.push(await runStep(context, { ...parser.stepOf(file), threads }, (work) => parser.parse(work, file)));
  });
  return parsed;
}
