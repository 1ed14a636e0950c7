import { setImmediate } from 'node:timers/promises';
import type { AuditOptions } from '../../runs/options.js';
import { listingOf, type RunListing } from '../../runs/report.js';
import { withExistingHome } from '../../runs/with-home.js';
import { keptByCloses } from '../../store/closes.js';
import { damaged } from '../../store/damaged.js';
import type { Home } from '../../store/home.js';
import { readOnlyHome } from '../../store/opened.js';
import type { Run } from '../../store/runs.js';
import { jobIdOf } from '../../store/series.js';
import { nowMicros } from '../../store/store.js';
import { bytesOf, type Unused, unusedWithout } from './plan.js';
import { whenQuiet } from './quiet.js';
import { expiredRuns, type Retention } from './retention.js';

export interface PruneOptions extends AuditOptions, Retention {
  /** Says what would go, and removes nothing. */
  dryRun?: boolean | undefined;
}

export interface Pruning {
  dryRun: boolean;
  /** The rules that were given. With none, nothing is removed. */
  retention: Retention;
  removed: RunListing[];
  kept: number;
  checkpoints: number;
  evidence: number;
  bytes: number;
}

// Other commands wait while a transaction lasts, so each deletes only so much.
const BYTES_AT_ONCE = 256 * 1024 * 1024;

/** Removes the runs that no rule keeps, and then all that no remaining run needs. Their seals stay in the chain. */
export async function prune(options: PruneOptions = {}): Promise<Pruning> {
  const retention = retentionOf(options);
  const dryRun = options.dryRun ?? false;
  return withExistingHome(options, async (home) => {
    const report = (runs: Run[], unused: Unused): Pruning => ({
      dryRun,
      retention,
      removed: runs.map(listingOf),
      kept: home.runs.list().length - runs.length,
      checkpoints: unused.checkpoints.length,
      evidence: unused.evidence.length,
      bytes: bytesOf(home, unused),
    });
    if (Object.keys(retention).length === 0) return report([], { checkpoints: [], parts: [], evidence: [] });

    if (home.store.opened) throw readOnlyHome(home.store.opened);
    await assertSealed(home);
    const plan = (): { runs: Run[]; unused: Unused; pruning: Pruning } => {
      const closed = keptByCloses(home.decisions).runs;
      const runs = expiredRuns(home.runs.list(), retention, nowMicros()).filter(({ id }) => !closed.has(id));
      const unused = unusedWithout(home, [...runs.map((run) => run.id), ...home.runs.rebuildIds()]);
      return { runs, unused, pruning: report(runs, unused) };
    };
    if (dryRun) return home.store.snapshot(plan).pruning;

    const pruning = await whenQuiet(home, options, () => {
      const planned = plan();
      removeReferences(home, planned.runs, planned.unused, retention);
      return planned.pruning;
    });
    while (await whenQuiet(home, options, () => removeSomeData(home))) await setImmediate();
    await home.store.shrink();
    return pruning;
  });
}

function retentionOf(options: Retention): Retention {
  const retention: Retention = {};
  for (const rule of ['keepLast', 'keepDays', 'keepMonthly'] as const) {
    if (options[rule] !== undefined) retention[rule] = options[rule];
  }
  return retention;
}

/** A damaged record could hide what a kept run needs, and pruning a changed one would hide the change. */
async function assertSealed(home: Home): Promise<void> {
  const refusal = (what: string): Error => damaged(`${what} is damaged, so nothing was pruned`);
  for (const run of home.runs.completedIds()) {
    await setImmediate();
    const condition = home.store.snapshot(() => home.runs.exists(run) && home.runSeals.condition(run));
    if (condition && condition !== 'intact') throw refusal(`the record of run ${run}`);
  }
  const unreadable = home.store.snapshot(() => home.checkpoints.ids().find((id) => !home.checkpoints.lookUp(id)));
  if (unreadable !== undefined) throw refusal(`checkpoint ${unreadable}`);
}

function removeReferences(home: Home, runs: readonly Run[], unused: Unused, retention: Retention): void {
  for (const run of runs.toReversed()) {
    const { job, name, cutoff } = listingOf(run);
    const content = { job, name, jobId: jobIdOf(run.series), cutoff, startedAt: run.startedAt, retention };
    if (run.status === 'completed') home.seals.append('prune', run.id, content);
    home.runs.remove(run.id);
  }
  // A rebuild holds off pruning, so these were left by processes that died.
  for (const id of home.runs.rebuildIds()) home.runs.remove(id);
  home.manifests.removeUnlisted();
  home.reusedParses.removeUnlisted();
  for (const id of unused.checkpoints) home.checkpoints.remove(id);
}

/** True if more is left. What is unused is found afresh, since a job may have run after the last call. */
function removeSomeData(home: Home): boolean {
  const { checkpoints, parts, evidence } = unusedWithout(home, []);
  for (const id of checkpoints) home.checkpoints.remove(id);
  for (const sha256 of evidence) home.evidence.remove(sha256);
  let bytes = 0;
  for (const sha256 of parts) {
    if (bytes > BYTES_AT_ONCE) return true;
    bytes += home.parts.storedBytes(sha256);
    home.parts.remove(sha256);
  }
  return false;
}
