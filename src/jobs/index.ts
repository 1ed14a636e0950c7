import { cardLagJob, cardRedateJob } from '../card/job.js';
import { InputError } from '../core/errors.js';
import type { Output } from '../files/write/output.js';
import type { Overview } from '../files/write/overview.js';
import { normalizeJob } from '../normalize/job.js';
import { reconcileJob } from '../reconcile/job.js';
import type { Job, Outcome } from '../steps/job.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';

/** Every job, by the name under which its runs are stored. */
export const JOBS = {
  reconcile: reconcileJob,
  normalize: normalizeJob,
  'card-lag': cardLagJob,
  'card-redate': cardRedateJob,
};

export type JobName = keyof typeof JOBS;

export const JOB_NAMES = Object.keys(JOBS) as JobName[];

/** Where a demo or a request names no job. */
export const DEFAULT_JOB: JobName = 'reconcile';

/** The job of a run, or of a report on one. */
export function jobOf({ job }: { job: string }): Job {
  if (Object.hasOwn(JOBS, job)) return JOBS[job as JobName];
  const remedy = 'Use the release of daybook that made the run, or a later one.';
  throw new InputError({ code: 'unknown_job', problem: `this daybook has no job named "${job}"`, remedy });
}

export function outcomeOf(home: Home, run: Run): Outcome {
  const outcome = jobOf(run).results.outcome(home, run);
  const { historyTable } = jobOf(run);
  const rows = historyTable?.count(home, run);
  const counts = historyTable && rows !== undefined ? { ...outcome.counts, [historyTable.name]: rows } : outcome.counts;
  return { ...outcome, counts, notices: [...home.manifests.notices(run.id), ...outcome.notices] };
}

export function overviewOf(run: Run, { summary, notices }: Outcome): Overview {
  return { ...jobOf(run).overview(summary), notes: notices };
}

/** What follows from a run's evidence and settings alone, which is what a bundle holds and a replay compares. */
export async function replayableOutputOf(home: Home, run: Run): Promise<Output> {
  const job = jobOf(run);
  const outcome = outcomeOf(home, run);
  const { tables, attachments } = await job.results.output(home, run);
  const report = job.report ? [job.report(home, run, outcome)] : [];
  return { tables, attachments: [...attachments, ...report], overview: overviewOf(run, outcome) };
}

/** All that a run publishes. */
export async function outputOf(home: Home, run: Run): Promise<Output> {
  const output = await replayableOutputOf(home, run);
  const { historyTable } = jobOf(run);
  const count = historyTable?.count(home, run);
  if (!historyTable || count === undefined) return output;
  const table = { name: historyTable.name, count, rows: await historyTable.rows(home, run) };
  return { ...output, tables: [...output.tables, table] };
}

/** A sentence for each feed that had stopped by the run's cutoff. Nothing for a run that has been pruned. */
export function silencesOf(home: Home, id: string): string[] {
  const run = home.runs.exists(id) ? home.runs.get(id) : undefined;
  return (run && jobOf(run).silences?.(home, id)) ?? [];
}

export const hasBreaks = (run: { job: string }): boolean => jobOf(run).breakAlert !== undefined;
