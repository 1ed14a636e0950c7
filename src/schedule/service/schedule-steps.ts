import { addDays } from '../../core/days.js';
import { InvariantError } from '../../core/errors.js';
import { loggedNotices } from '../../runs/logged-notices.js';
import { reportOf } from '../../runs/report.js';
import type { Home } from '../../store/home.js';
import type { ScheduleSteps } from '../../workflows/schedule.js';
import { announceIfNoResult } from '../alerts/announce.js';
import { daysBetween, instantOn, lastDueDay, startOfDay } from '../calendar.js';
import { type DayRecord, hasResult, JobDays, runOf } from '../days.js';
import { waitForFiles } from '../expected-files.js';
import { type DayOutcome, outcomeFrom, runDay } from '../run-day.js';
import { dailyOf, type ScheduledJob } from '../scheduled.js';
import type { Courier } from './courier.js';
import type { Log } from './events.js';

export interface ScheduleContext {
  home: Home;
  log: Log;
  courier: Courier;
  /** The job as the file has it now. */
  findJob(name: string): ScheduledJob | undefined;
  /** The running activity's signal to stop. */
  signal(): AbortSignal;
}

interface Turn extends ScheduleContext {
  job: ScheduledJob;
  day: string;
  cutoff: number;
  days: JobDays;
}

/** Keeps one workflow's history within Temporal's limits. The next firing carries on. */
const MAX_DAYS_PER_FIRING = 100;
/** The server's clock may be ahead of this one, but a backfill into the future must not use up days to come. */
const CLOCK_SKEW_MS = 3_600_000;
const LEVELS: Record<string, 'info' | 'error'> = { completed: 'info', failed: 'error' };

export function createScheduleSteps(context: ScheduleContext): ScheduleSteps {
  /** Nothing, once the job has lost its schedule. */
  function turnOf(name: string, day: string): Turn | undefined {
    const job = context.findJob(name);
    const days = new JobDays(context.home, name);
    return job && { ...context, job, day, cutoff: startOfDay(day, job.timezone), days };
  }
  return {
    async findDueDays(name, firedAt) {
      const job = context.findJob(name);
      return job ? dueDays(context.home, job, firedAt) : [];
    },
    async awaitFiles(name, day) {
      const turn = turnOf(name, day);
      if (turn) await awaitFiles(turn);
    },
    async attemptDay(name, day, attempt) {
      const turn = turnOf(name, day);
      return turn ? attemptDay(turn, attempt) : null;
    },
    async closeDay(name, day) {
      const turn = turnOf(name, day);
      if (turn) await closeDay(turn);
    },
  };
}

/**
 * The firing's own day and any that the schedule still owes, less those that it has dealt with. So a time that the
 * clocks repeat gives one run, and a firing that Temporal lost loses no day.
 */
function dueDays(home: Home, job: ScheduledJob, firedAt: number): string[] {
  const days = new JobDays(home, job.name);
  const last = lastDueDay(Math.min(firedAt, Date.now() + CLOCK_SKEW_MS), dailyOf(job));
  const owed = days.nextDay();
  const first = owed !== undefined && owed < last ? owed : last;
  const isOpen = (day: string): boolean => !days.get(startOfDay(day, job.timezone))?.fired;
  return daysBetween(first, last).filter(isOpen).slice(0, MAX_DAYS_PER_FIRING);
}

async function awaitFiles({ job, day, cutoff, days, log, findJob, signal }: Turn): Promise<void> {
  function onWait(message: string): void {
    if (!days.get(cutoff)?.run) days.record(cutoff, 'waiting', { problem: message });
    log({ level: 'info', event: 'day_waiting', message, job: job.name, day });
  }
  await waitForFiles(() => findJob(job.name) ?? { ...job, expect: [] }, day, { signal: signal(), onWait });
}

async function attemptDay({ home, job, day, cutoff, log, signal }: Turn, attempt: number): Promise<number | null> {
  const about = { job: job.name, day, attempt };
  // A run made by hand before this may have lacked the night's files.
  const due = instantOn(day, dailyOf(job));
  const { status, run, problem, error } = await runDay(home, job, {
    cutoff,
    engine: 'temporal',
    signal: signal(),
    resumesFrom: due,
    mayBeTriedAgain: true,
    keeps: (earlier) => earlier.status === 'completed' && earlier.changedAt >= due,
    onStart: (id) =>
      log({ level: 'info', event: 'run_started', message: `${job.name} is running.`, ...about, run: id }),
    onNotice: (message) => log({ level: 'info', event: 'notice', message, ...about }),
  });
  // The service is stopping. Temporal gives this attempt to the next one.
  signal().throwIfAborted();
  if (status !== 'failed' || error instanceof InvariantError || attempt > job.retries) return null;
  log({ level: 'warn', event: 'day_retrying', message: problem ?? '', ...about, run, waitMs: job.retryAfter });
  return job.retryAfter;
}

async function closeDay(turn: Turn): Promise<void> {
  const { home, job, day, cutoff, days, log, courier } = turn;
  const outcome = finalOutcome(turn);
  home.store.durableTransaction(() => {
    // Temporal repeats this step if its answer is lost.
    if (!days.get(cutoff)?.fired) announceIfNoResult(home, outcome);
    days.markFired(cutoff, addDays(day, 1));
  });
  await courier.sendNow(job.name);

  const { status, run, problem, report } = outcome;
  const message = problem ?? `${job.name} completed for ${day}.`;
  const figures = { ms: report?.ms, counts: report?.counts, notices: report && loggedNotices(report) };
  log({ level: LEVELS[status] ?? 'warn', event: 'day_closed', message, job: job.name, day, status, run, ...figures });
}

function finalOutcome({ home, job, cutoff, days }: Turn): DayOutcome {
  const { status = 'waiting', run = null } = days.get(cutoff) ?? {};
  if (status === 'waiting' || status === 'running') {
    days.record(cutoff, 'failed', { run, problem: 'The service stopped each time that it tried this day.' });
  }
  const record = days.get(cutoff) as DayRecord;
  const outcome = outcomeFrom(job, record);
  const completed = hasResult(record) && runOf(home, record);
  return completed ? { ...outcome, report: reportOf(home, completed) } : outcome;
}
