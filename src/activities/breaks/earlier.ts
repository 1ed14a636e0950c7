import type { StoredBreaks, StoredMoment } from '../../results/breaks/stored.js';
import type { Layer } from '../../results/reconcile/layers.js';
import { BREAK_RULES, type BreakPolicy, NO_POLICY } from '../../rules/breaks/model.js';
import type { ReconcileSettings } from '../../rules/reconcile/settings.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';

type Reconciliation = Run<ReconcileSettings>;

/** The run that another is compared with. */
export interface Earlier {
  run: Reconciliation;
  layer: Layer;
  /** Nothing if they are damaged or from other rules. They are then found again from the layer. */
  breaks: StoredBreaks | undefined;
}

export function momentOfRun(run: Run<{ cutoff: string; policy?: BreakPolicy | undefined }>): StoredMoment {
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

/** The checkpoints in which a run's breaks are found. Each is nothing if it is damaged. */
const resultsOf = (home: Home, run: Run): (Checkpoint | undefined)[] =>
  home.steps
    .checkpointed(run.id)
    .filter(({ name }) => name === 'aggregate' || name === 'settle')
    .map(({ checkpoint }) => home.checkpoints.lookUp(checkpoint));

export const resultKeys = (home: Home, run: Run): unknown => resultsOf(home, run).map((result) => result?.key);

async function hasIntactResults(home: Home, run: Run): Promise<boolean> {
  for (const checkpoint of resultsOf(home, run)) {
    if (!checkpoint || !(await home.checkpoints.isIntact(checkpoint))) return false;
  }
  return true;
}

/** The job's greatest earlier completed cutoff. Of several runs for it, the latest counts. */
export async function findEarlier(home: Home, run: Reconciliation): Promise<Earlier | undefined> {
  const cutoffOf = (each: Reconciliation): bigint => BigInt(each.request.settings.cutoff);
  const candidates = home.runs
    .list<ReconcileSettings>({ job: run.job, series: run.series, status: 'completed' })
    .filter((other) => cutoffOf(other) < cutoffOf(run) && wasKnownTo(run, other.finishedAt))
    .sort((one, other) => Number(cutoffOf(other) - cutoffOf(one)));

  for (const candidate of candidates) {
    const steps = home.steps.checkpointed(candidate.id);
    const lookUp = <Facts>(name: string): Checkpoint<Facts> | undefined =>
      home.checkpoints.lookUp(steps.find((step) => step.name === name)?.checkpoint ?? -1);
    const layer: Layer | undefined = lookUp('aggregate');
    const breaks: StoredBreaks | undefined = lookUp('breaks');
    if (!layer) continue;
    const found = { run: candidate, layer };
    if (breaks?.version === BREAK_RULES && (await home.checkpoints.isIntact(breaks))) return { ...found, breaks };
    if (await hasIntactResults(home, candidate)) return { ...found, breaks: undefined };
  }
  return undefined;
}
