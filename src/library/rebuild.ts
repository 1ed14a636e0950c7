import { isDeepStrictEqual } from 'node:util';
import { invariant } from '../errors.js';
import { outcomeOf } from '../results/index.js';
import { damaged } from '../store/damaged.js';
import type { Home } from '../store/home.js';
import { waitForLock } from '../store/locks.js';
import { withoutPruning } from '../store/pruning-lock.js';
import type { Run } from '../store/runs.js';
import { hasIntactCheckpoints } from './readable-run.js';
import { changedRules, recompute } from './recompute.js';

/**
 * Computes a run's damaged checkpoints again from its evidence. Where that gives the same bytes, nothing else changes.
 * Otherwise the run is pointed at the new checkpoints, and the chain records it.
 */
export async function rebuild(home: Home, run: Run, signal?: AbortSignal): Promise<void> {
  const lock = await waitForLock(home.lockPath('rebuild'), 'exclusive', signal);
  try {
    await withoutPruning(home, () => rebuildAlone(home, run, signal), signal);
  } finally {
    lock.release();
  }
}

async function rebuildAlone(home: Home, run: Run, signal?: AbortSignal): Promise<void> {
  const isSealed = home.runSeals.condition(run.id) === 'intact';
  const isWhole = async (): Promise<boolean> => isSealed && hasIntactCheckpoints(home, run.id);
  if (await isWhole()) return;

  // Checkpoints that no longer match the seal may have been forged, so then none is reused.
  const fresh = await recompute(home, home.runSeals.basis(run.id), { full: !isSealed, rebuilds: run.id, signal });
  try {
    if (await isWhole()) return;
    assertSameRules(run, fresh);
    if (isSealed) assertSameTotals(home, run, fresh);
    home.store.durableTransaction(() => {
      home.steps.adopt(run.id, fresh.id);
      home.runSeals.sealRebuild(run.id);
    });
  } finally {
    home.runs.remove(fresh.id);
    dropUnusedDamage(home);
  }
}

function assertSameRules(run: Run, fresh: Run): void {
  if (changedRules(run.rules, fresh.rules).length === 0) return;
  throw damaged(
    `a checkpoint of run ${run.id} is damaged, and this daybook has other rules than those that made it`,
    `Restore a backup, or rebuild it with "daybook verify --repair" in daybook ${run.version}.`,
  );
}

function assertSameTotals(home: Home, run: Run, fresh: Run): void {
  const steps = home.steps.checkpointed(run.id);
  if (steps.some((step) => !home.checkpoints.lookUp(step.checkpoint))) return;
  const [sealed, rebuilt] = [run, fresh].map((each) => outcomeOf(home, each).counts);
  invariant(isDeepStrictEqual(sealed, rebuilt), `the rebuilt run ${run.id} has the rows that it was sealed with`);
}

/** Removes the damaged checkpoints that no completed run reads. A retry finds them absent and computes them. */
export function dropUnusedDamage(home: Home): void {
  const isDamaged = (id: number): boolean => {
    const checkpoint = home.checkpoints.lookUp(id);
    return !checkpoint || Object.values(checkpoint.tables).some(({ sha256 }) => !home.parts.has(sha256));
  };
  home.store.transaction(() => {
    const used = home.checkpoints.reachableFrom(home.steps.checkpointsOfCompletedRuns());
    for (const id of home.checkpoints.ids()) {
      if (!used.has(id) && isDamaged(id)) home.checkpoints.remove(id);
    }
  });
}
