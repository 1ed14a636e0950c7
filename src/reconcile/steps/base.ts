import type { StepContext } from '../../steps/step.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import { versionOf } from '../rules/versions.js';
import { deliveryCount } from '../stored/deliveries.js';
import { filesOf, type Layer } from '../stored/layers.js';

/** An earlier result to build on, and how this run's files differ from its files. */
export interface Base {
  layer: Layer;
  kept: Checkpoint[];
  added: Checkpoint[];
  removed: Checkpoint[];
}

const RUNS_CONSIDERED = 10;

function compareFiles(earlier: readonly Checkpoint[], files: readonly Checkpoint[]): Omit<Base, 'layer'> {
  // The same bytes may be delivered several times, so each earlier file pairs with one at most.
  const unpaired = new Map<string, Checkpoint[]>(earlier.map((file) => [file.key, []]));
  for (const file of earlier) unpaired.get(file.key)?.push(file);
  const kept: Checkpoint[] = [];
  const added: Checkpoint[] = [];
  for (const file of files) (unpaired.get(file.key)?.pop() ? kept : added).push(file);
  return { kept, added, removed: [...unpaired.values()].flat() };
}

const sharesMost = ({ kept, added, removed }: Base): boolean =>
  deliveryCount([...added, ...removed]) < deliveryCount(kept);

/** The latest intact result, under the same rules, that shares most of this run's deliveries. */
export async function chooseBase({ home, run }: StepContext, files: readonly Checkpoint[]): Promise<Base | undefined> {
  if (run.request.full) return undefined;
  const recent = (series?: string): string[] =>
    home.runs.list({ job: run.job, series, status: 'completed', limit: RUNS_CONSIDERED }).map(({ id }) => id);

  // Parsing has just found these whole.
  const unpacked = new Set(files.flatMap(({ tables }) => Object.values(tables).map(({ sha256 }) => sha256)));
  for (const earlier of new Set([...recent(run.series), ...recent()])) {
    const layer: Layer | undefined = home.steps.lookUp(earlier, 'aggregate');
    if (layer?.version !== versionOf('aggregate') || home.runSeals.condition(earlier) !== 'intact') continue;
    if (!(await home.checkpoints.isIntact(layer, unpacked))) continue;
    const base = { layer, ...compareFiles(filesOf(home, layer), files) };
    if (sharesMost(base)) return base;
  }
  return undefined;
}
