import type { Checkpoint } from '../../../store/checkpoints.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { changesSince } from '../../rules/versions.js';
import type { ReconcileSettings } from '../../settings.js';
import { type Layer, layerOf } from '../../stored/layers.js';
import { NO_POLICY } from '../rules/model.js';
import type { StoredBreaks, StoredMoment } from '../stored.js';

type Reconciliation = Run<ReconcileSettings>;

/** The run that another is compared with. */
export interface Earlier {
  run: Reconciliation;
  layer: Layer;
  /** As that run reported them. Nothing if they are damaged: they are then found again from the layer. */
  breaks: StoredBreaks | undefined;
}

export const cutoffOf = (run: Run<ReconcileSettings>): bigint => BigInt(run.request.settings.cutoff);

export function momentOfRun(run: Reconciliation): StoredMoment {
  const { cutoff, policy = NO_POLICY } = run.request.settings;
  return { cutoff, policy };
}

/** Whether something had happened when a run finished. A run that is rebuilt must not learn of what came after it. */
export const wasKnownTo = (run: Run, time: number | null): boolean =>
  run.finishedAt === null || (time !== null && time < run.finishedAt);

/** The run itself or, if it only rebuilds another's checkpoints, that other. */
export function originalOf(home: Home, run: Reconciliation): Reconciliation {
  const [rebuilds] = home.store.column<string | null>('SELECT rebuilds FROM runs WHERE id = ?', run.id);
  return rebuilds ? home.runs.get(rebuilds) : run;
}

/** The checkpoints in which a run's breaks are found. */
export const resultsOf = (home: Home, run: Run): Checkpoint[] =>
  ['aggregate', 'settle', 'match'].flatMap((step) => home.steps.checkpoints(run.id, step));

/** Nothing, if the run does not match its seal or is too damaged to read. */
async function recall(home: Home, run: Reconciliation): Promise<Earlier | undefined> {
  const isReadable = (step: { checkpoint: number }): boolean => Boolean(home.checkpoints.lookUp(step.checkpoint));
  const steps = home.steps.checkpointed(run.id).filter(({ name }) => name !== 'parse');
  if (home.runSeals.condition(run.id) !== 'intact' || !steps.every(isReadable)) return undefined;

  const layer = layerOf(home, run.id);
  const breaks: StoredBreaks | undefined = home.steps.lookUp(run.id, 'breaks');
  if (breaks && (await home.checkpoints.isIntact(breaks))) return { run, layer, breaks };
  // Today's rules would find other breaks in it than it reported.
  if (changesSince(run.rules).length > 0) return undefined;
  for (const result of resultsOf(home, run)) {
    if (!(await home.checkpoints.isIntact(result))) return undefined;
  }
  return { run, layer, breaks: undefined };
}

/** The job's greatest earlier completed cutoff. Of several runs for it, the latest counts. */
export async function findEarlier(home: Home, run: Reconciliation): Promise<Earlier | undefined> {
  const candidates = home.runs
    .results<ReconcileSettings>(run, { asOf: run.startedAt, before: run.cutoff })
    .filter((other) => wasKnownTo(run, other.finishedAt));

  for (const candidate of candidates) {
    const earlier = await recall(home, candidate);
    if (earlier) return earlier;
  }
  return undefined;
}
