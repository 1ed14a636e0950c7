import { isDay } from '../core/days.js';
import { badOption } from '../core/errors.js';
import { TemporalUnavailableError } from '../core/failure.js';
import { option, words } from '../core/phrases.js';
import { parseCutoff } from '../core/time.js';
import { type ExecuteOptions, engineFor } from '../runs/execute.js';
import { type HomeOptions, withHome } from '../runs/with-home.js';
import type { Home } from '../store/home.js';
import type { Server } from '../worker/temporal/server.js';
import { sendAndTell } from './alerts/send.js';
import { dayAt, daysBetween, startOfDay } from './calendar.js';
import { type ConfigOptions, homeFor, loadJob, loadJobs, type NamedJob } from './config/load.js';
import { waitForFiles } from './expected-files.js';
import { type DayOutcome, type RunOverrides, runDay } from './run-day.js';
import { type JobStatus, statusOf } from './status.js';

export type { DayOutcome, JobStatus };

export interface NamedJobOptions extends ConfigOptions, RunOverrides {
  /** A date or a time in the job's zone. Default: the start of today. */
  cutoff?: string | undefined;
  /** Whether to wait for expected files until the job's deadline. Default: true. */
  wait?: boolean | undefined;
}

export interface BackfillOptions extends ConfigOptions, Omit<RunOverrides, 'out'> {
  /** The first and the last cutoff, as dates in the job's zone. */
  from: string;
  to: string;
  /** Also runs the days that have a result. */
  again?: boolean | undefined;
  onDay?: ((outcome: DayOutcome) => void) | undefined;
}

const MAX_BACKFILL_DAYS = 3660;

/** Checks `daybook.yaml`, and gives each job with its latest days. */
export async function listJobs(options: ConfigOptions = {}): Promise<JobStatus[]> {
  const jobs = loadJobs(options);
  return withHome({ home: homeFor(options) }, (home) => jobs.map((job) => statusOf(home, job)));
}

/** Runs a job of `daybook.yaml` once, and sends the alerts that it owes. It throws if the run fails. */
export async function runNamedJob(name: string, options: NamedJobOptions = {}): Promise<DayOutcome> {
  const job = loadJob(name, options);
  // A bad --engine is the caller's mistake, and must not be recorded as a failed day.
  engineFor(options);
  return withHome({ home: homeFor(options) }, async (home) => {
    const outcome = await runChosenDay(home, job, options);
    await sendAndTell(home, job.name, options);
    if (outcome.error) throw outcome.error;
    return outcome;
  });
}

/** Runs the day that the options name, once its files are there. */
async function runChosenDay(home: Home, job: NamedJob, options: NamedJobOptions): Promise<DayOutcome> {
  const { signal, onNotice = () => {}, wait = true } = options;
  const today = dayAt(Date.now(), job.timezone);
  const cutoff = cutoffOf(options.cutoff ?? today, job);
  if (wait && dayAt(cutoff, job.timezone) === today) await waitForFiles(() => job, today, { signal, onWait: onNotice });

  return runDay(home, job, { ...options, cutoff });
}

/** Sends what a job of `daybook.yaml` owes, for a command that has not read that file. Any other job owes nothing. */
export function sendAlertsOf(name: string, options: HomeOptions & ExecuteOptions): Promise<void> {
  return withHome(options, (home) => sendAndTell(home, name, options));
}

export function cutoffOf(text: string, { timezone }: NamedJob): number {
  const micros = parseCutoff(text, timezone);
  if (micros % 1000n === 0n) return Number(micros / 1000n);
  throw badOption(
    words`${option('cutoff')} "${text}" is finer than a millisecond`,
    'Give a named job a date, or a rounder time.',
  );
}

/** Runs a job for each day of a span that has no result yet, oldest first. It stops at a failure, and alerts at the end. */
export async function backfill(name: string, options: BackfillOptions): Promise<DayOutcome[]> {
  const job = loadJob(name, options);
  const days = backfillDays(job, options);
  const keeps = (): boolean => !options.again;
  const pulledSince = Date.now();
  return withHome({ home: homeFor(options) }, async (home) => {
    const server = await serverForAllDays(home, options);
    const outcomes: DayOutcome[] = [];
    try {
      for (const day of days) {
        const outcome = await runDay(home, job, {
          ...options,
          cutoff: startOfDay(day, job.timezone),
          keeps,
          pulledSince,
        });
        options.onDay?.(outcome);
        if (outcome.error) throw outcome.error;
        outcomes.push(outcome);
      }
      return outcomes;
    } finally {
      await server?.release();
      await sendAndTell(home, job.name, options);
    }
  });
}

function backfillDays({ timezone }: NamedJob, { from, to }: BackfillOptions): string[] {
  for (const [key, day] of Object.entries({ from, to })) {
    if (isDay(day)) continue;
    throw badOption(words`${option(key)} "${day}" is not a date`, 'Write it like 2026-02-01.');
  }
  const today = dayAt(Date.now(), timezone);
  if (to > today) throw badOption(words`${option('to', to)} has not begun in ${timezone}`, `Give ${today} or earlier.`);
  if (from > to) throw badOption(words`${option('from', from)} is after ${option('to', to)}`, 'Swap them.');
  const days = daysBetween(from, to);
  if (days.length <= MAX_BACKFILL_DAYS) return days;
  throw badOption(`a backfill takes at most ${MAX_BACKFILL_DAYS} days, not ${days.length}`, 'Give a shorter span.');
}

/** Otherwise each day would start and stop the embedded server. */
async function serverForAllDays(home: Home, options: ExecuteOptions): Promise<Server | undefined> {
  if (engineFor(options) !== 'temporal') return undefined;
  const { holdServer } = await import('../worker/temporal/server.js');
  const { signal = new AbortController().signal, onNotice: notify = () => {} } = options;
  return holdServer(home, { signal, notify }).catch((error: unknown) => {
    if (options.engine === 'auto' && error instanceof TemporalUnavailableError) return undefined;
    throw error;
  });
}
