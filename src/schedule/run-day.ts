import { resolve } from 'node:path';
import { CancelledError, reworded, withOptionsRenamed } from '../core/errors.js';
import { discreetMessage } from '../core/failure.js';
import { silencesOf } from '../jobs/index.js';
import { retryRun } from '../library/runs.js';
import type { ExecuteOptions } from '../runs/execute.js';
import { type RunReport, reportOf } from '../runs/report.js';
import type { JobOptions, OutputOptions } from '../runs/run-job.js';
import type { Home } from '../store/home.js';
import { hasLaterCutoff } from '../store/later-results.js';
import { waitForLock } from '../store/locks.js';
import { namedSeries } from '../store/series.js';
import { announceIfNoResult } from './alerts/announce.js';
import { OwedAlerts } from './alerts/owed.js';
import { dayAt, instantText, withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';
import { inYaml } from './config/schema.js';
import { type DayRecord, type DayReport, type DayStatus, hasResult, JobDays, runOf } from './days.js';
import { missingFiles } from './expected-files.js';
import { startJob } from './start.js';

/** What a caller may set, over what the file says. */
export interface RunOverrides extends ExecuteOptions, OutputOptions, Pick<JobOptions, 'full'> {}

export interface DayRequest extends RunOverrides {
  cutoff: number;
  /** Whether a result that the day has already will do. */
  keeps?(earlier: DayRecord): boolean;
  /** Continues the day's interrupted run, with the files that it had, if it started at this instant or later. */
  resumesFrom?: number;
  /** A pull that began at this instant or later will do, so that a backfill pulls once. */
  pulledSince?: number;
  /** The caller may try again, and raises the alert itself if the day ends without a result. */
  mayBeTriedAgain?: boolean;
}

export interface DayOutcome extends DayReport {
  /** Absent unless this call completed a run. */
  report?: RunReport;
  /** Present if this call failed or was cancelled. */
  error?: unknown;
}

export function outcomeFrom(job: NamedJob, { cutoff, status, run, problem }: DayRecord): DayOutcome {
  return { job: job.name, day: dayAt(cutoff, job.timezone), cutoff: instantText(cutoff), status, run, problem };
}

export const jobLock = (home: Home, job: NamedJob): string => home.lockPath(`job-${job.name}`);

/** Runs a named job at one cutoff, and records what became of it. A job does one day at a time, in any process. */
export async function runDay(home: Home, job: NamedJob, request: DayRequest): Promise<DayOutcome> {
  const { cutoff, signal } = request;
  const days = new JobDays(home, job.name);
  const recorded = (): DayOutcome => outcomeFrom(job, days.get(cutoff) as DayRecord);
  const lock = await waitForLock(jobLock(home, job), 'exclusive', signal);
  let run: string | null = null;
  let problems: string[] = [];
  function onStart(id: string): void {
    run = id;
    days.record(cutoff, 'running', { run, problem: problems.join('\n') || null });
    request.onStart?.(id);
  }
  function endWithoutResult(status: DayStatus, problem: string): DayOutcome {
    return home.store.durableTransaction(() => {
      days.record(cutoff, status, { run, problem });
      if (!request.mayBeTriedAgain) announceIfNoResult(home, recorded());
      return recorded();
    });
  }

  try {
    new OwedAlerts(home, job.name).follow(job);
    const earlier = days.get(cutoff);
    if (earlier && hasResult(earlier) && request.keeps?.(earlier)) return recorded();
    const missing = await missingFiles(job, dayAt(cutoff, job.timezone));
    problems = missing.map((path) => `The expected file ${path} has not arrived.`);
    if (missing.length > 0 && job.whenMissing === 'skip') return endWithoutResult('missed', problems.join('\n'));

    const watched = { ...request, onStart };
    const report = await (continued(home, earlier, watched) ?? started(home, job, watched));
    const problem = [...problems, ...silencesOf(home, report.id)].join('\n') || null;
    days.record(cutoff, problem ? 'silent' : 'completed', { run: report.id, problem });
    return { ...recorded(), report };
  } catch (thrown) {
    const error = reworded(thrown, (fault) => withOptionsRenamed(fault, (mention) => inYaml(job, mention)));
    const status = error instanceof CancelledError ? 'cancelled' : 'failed';
    return { ...endWithoutResult(status, discreetMessage(error)), error };
  } finally {
    lock.release();
  }
}

function continued(home: Home, earlier: DayRecord | undefined, request: DayRequest): Promise<RunReport> | undefined {
  const run = earlier && !hasResult(earlier) ? runOf(home, earlier) : undefined;
  if (!run || run.startedAt / 1000 < (request.resumesFrom ?? Infinity)) return undefined;
  if (run.status === 'completed') return Promise.resolve(reportOf(home, run));
  // A bad file may have been put right since, and only a new run would read it again.
  return run.failure?.name === 'InputError' ? undefined : retryRun(run.id, { ...request, home: home.path });
}

function started(home: Home, job: NamedJob, request: DayRequest): Promise<RunReport> {
  const { cutoff, engine, signal, onStart, onProgress, onNotice, format = job.format, full = job.full } = request;
  const day = dayAt(cutoff, job.timezone);
  const out = request.out ? resolve(request.out) : outputFolder(home, job, request);
  const options = { home: home.path, engine, signal, onStart, onProgress, onNotice, out, format, full };
  return startJob(job, day, cutoff, options, request.pulledSince);
}

/** A folder without a date in its name holds the job's current result: that of its latest day that has come. */
function outputFolder(home: Home, job: NamedJob, { cutoff, onNotice }: DayRequest): string | undefined {
  if (job.out === undefined) return undefined;
  const folder = withDay(job.out, dayAt(cutoff, job.timezone));
  if (folder !== job.out) return folder;
  const isFuture = cutoff > Date.now();
  if (!isFuture && !hasLaterCutoff(home.store, namedSeries(job.name), BigInt(cutoff) * 1000n)) return folder;
  const why = isFuture ? 'takes no result for a cutoff in the future' : 'keeps its later result';
  onNotice?.(`${job.out} ${why}, so this one stays in the store.`);
  return undefined;
}
