import { isDeepStrictEqual } from 'node:util';
import { hasCode, InputError } from '../core/errors.js';
import { jobOf } from '../jobs/index.js';
import type { Checkpoint } from '../store/checkpoints.js';
import { damaged } from '../store/damaged.js';
import type { Home } from '../store/home.js';
import { waitForLock } from '../store/locks.js';
import { withoutPruning } from '../store/pruning-lock.js';
import type { Run } from '../store/runs.js';
import { hasIntactCheckpoints } from './intact.js';
import { changedRules, recompute } from './recompute.js';

/**
 * Computes a run's damaged checkpoints again from its evidence. Where that gives the same bytes, nothing else changes.
 * Otherwise, as under another DuckDB, they must agree with all that is left of the sealed ones. The run is then pointed
 * at them, and the chain records it.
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

  const { ruleHistory } = await jobOf(run).audit();
  // Checkpoints that no longer match the seal may have been forged, so then none is reused.
  const how = { full: !isSealed, rebuilds: run.id, signal };
  const fresh = await recompute(home, home.runSeals.basis(run.id), how).catch((error) => {
    const isOlder = ruleHistory !== undefined && ruleHistory.since(run.rules).length > 0;
    throw isOlder && error instanceof InputError ? underOtherRules(run) : error;
  });
  try {
    if (await isWhole()) return;
    if (changedRules(run.rules, fresh.rules).length > 0) throw underOtherRules(run);
    if (isSealed && !(await agreesWithSeal(home, run, fresh, signal))) {
      discard(home, fresh);
      throw cannotRebuild(run, 'its evidence now gives other results than those that were sealed');
    }
    home.store.durableTransaction(() => {
      home.steps.adopt(run.id, fresh.id);
      home.runSeals.sealRebuild(run.id);
    });
  } finally {
    home.runs.remove(fresh.id);
    dropUnusedDamage(home);
  }
}

const cannotRebuild = (run: Run, reason: string): Error =>
  damaged(
    `a checkpoint of run ${run.id} is damaged, and ${reason}`,
    `Restore a backup, or rebuild it with "daybook verify --repair" in daybook ${run.version}.`,
  );

const underOtherRules = (run: Run): Error =>
  damaged(
    `a checkpoint of run ${run.id} is damaged, and this daybook has other rules than daybook ${run.version}, which made it`,
    "Restore a backup. A rebuild would put the results of today's rules under the run's seal, so none was made.",
  );

async function agreesWithSeal(home: Home, run: Run, fresh: Run, signal?: AbortSignal): Promise<boolean> {
  const comparisons = [async () => isDeepStrictEqual(totalsOf(home, run), totalsOf(home, fresh))];
  const { agreesWithSealed } = await jobOf(run).audit();
  if (agreesWithSealed) comparisons.push(() => agreesWithSealed(home, run, fresh, signal));
  for (const compare of comparisons) {
    try {
      if (!(await compare())) return false;
    } catch (error) {
      // A damaged checkpoint cannot be compared, so skip it.
      if (!hasCode(error, 'damaged')) throw error;
    }
  }
  return true;
}

/** Every count and sum but those of the breaks, which depend on what other runs are left. */
function totalsOf(home: Home, run: Run): object {
  const { counts, summary } = jobOf(run).results.outcome(home, run);
  return { counts, ...(summary as object), breaks: null };
}

/** Left in the store, its checkpoints would be reused by the next try, even under the DuckDB that made the run. */
function discard(home: Home, fresh: Run): void {
  home.store.transaction(() => {
    const own = home.steps.checkpointed(fresh.id).map(({ checkpoint }) => home.checkpoints.get(checkpoint));
    home.runs.remove(fresh.id);
    const isUnused = ({ id }: Checkpoint): boolean => home.steps.runsWith(id).length === 0;
    for (const { id } of own.filter(({ madeBy }) => madeBy === fresh.id).filter(isUnused)) home.checkpoints.remove(id);
  });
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
