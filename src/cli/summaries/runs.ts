import { cutoffInZone } from '../../core/time.js';
import type { RunListing } from '../../runs/report.js';
import type { StepRecord } from '../../store/steps.js';
import { count, duration, table } from '../text.js';

const STEPS_LISTED = 40;

export function describeListings(runs: readonly RunListing[]): string {
  const rows = runs.map(({ id, job, name, jobId, status, cutoff, timezone, offset, startedAt, ms, engine }) => [
    id,
    name ?? `${job} ${jobId}`,
    status,
    cutoff ? cutoffInZone(cutoff, offset ?? timezone) : '',
    startedAt.slice(0, 19).replace('T', ' '),
    ms === null ? '' : duration(ms),
    engine,
  ]);
  return table(['Run', 'Job', 'Status', 'Cutoff', 'Started (UTC)', 'Took', 'Engine'], rows);
}

/** A long run's files are summed, apart from those that did not finish. */
function condensed(steps: readonly StepRecord[]): readonly StepRecord[] {
  if (steps.length <= STEPS_LISTED) return steps;
  const groups = new Map<string, StepRecord & { size: number }>();
  for (const [index, step] of steps.entries()) {
    const key = step.status === 'completed' ? `${step.name}:${step.reused}` : String(index);
    const group = groups.get(key);
    if (!group) {
      groups.set(key, { ...step, size: 1 });
      continue;
    }
    group.size++;
    group.item = `${count(group.size)} items`;
    group.attempts = Math.max(group.attempts, step.attempts);
    group.rows += step.rows;
    group.ms += step.ms;
  }
  return [...groups.values()];
}

export function describeSteps(steps: readonly StepRecord[]): string {
  const rows = condensed(steps).map(({ name, item, status, reused, attempts, rows, ms }) => [
    name,
    item ?? '',
    reused ? 'reused' : status,
    count(attempts),
    count(rows),
    reused ? '' : duration(ms),
  ]);
  return rows.length > 0 ? table(['Step', 'On', 'Status', 'Attempts', 'Rows stored', 'Took'], rows) : '';
}
