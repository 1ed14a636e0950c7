// Lists a job's months, and reopens one.
import { InputError } from '../core/errors.js';
import { formatInstant } from '../core/time.js';
import { whoAndWhy } from '../library/decider.js';
import { dayAt } from '../schedule/calendar.js';
import { type Close, closesOf, standingCloses } from '../store/closes.js';
import type { Decision } from '../store/decisions.js';
import type { Home } from '../store/home.js';
import { type ClosingJob, withJob } from './job.js';
import { firstMonthOf } from './obstacles.js';
import type { PeriodsOptions, ReopenOptions } from './options.js';
import { addMonths, checkedMonth } from './period.js';

/** Who did something, when and why. */
export interface Signature {
  by: string;
  /** ISO 8601, in UTC. */
  at: string;
  reason: string;
  seal: string;
}

export interface CloseRecord extends Signature {
  /** Counts the month's closes, from 1. */
  number: number;
  run: string;
  /** How many were carried forward. */
  openBreaks: number;
  reopened: Signature | null;
}

export interface PeriodStatus {
  /** Such as `2026-01`. */
  period: string;
  status: 'closed' | 'reopened' | 'open';
  /** Oldest first. Only the last can be one that was not reopened. */
  closes: CloseRecord[];
}

export interface PeriodList {
  /** The job's name, or else its id. */
  job: string;
  timezone: string;
  /** Oldest first: each month that was ever closed, and each that has ended and that the job's runs reach. */
  periods: PeriodStatus[];
  /** The month to close next, if there is one. */
  next: string | null;
}

const signatureOf = ({ by, decidedAt, reason, seal }: Decision): Signature => ({
  by,
  at: formatInstant(BigInt(decidedAt)),
  reason,
  seal,
});

export const closesOfMonth = (home: Home, series: string, month: string): ReturnType<typeof closesOf> =>
  closesOf(home.decisions, series).filter(({ close }) => close.subject === month);

export function statusOf(home: Home, series: string, period: string): PeriodStatus {
  const closes = closesOfMonth(home, series, period).map(({ close, reopening }, index) => ({
    number: index + 1,
    ...signatureOf(close),
    run: close.run,
    openBreaks: close.details.openBreaks,
    reopened: reopening ? signatureOf(reopening) : null,
  }));
  const last = closes.at(-1);
  if (!last) return { period, status: 'open', closes };
  return { period, status: last.reopened ? 'reopened' : 'closed', closes };
}

/** The months from the first of the books to the last that has ended and that a run reaches into. */
async function reachedMonths(
  home: Home,
  job: ClosingJob,
  first: Close | undefined,
  signal?: AbortSignal,
): Promise<string[]> {
  const [furthest] = job.runs.toSorted((one, other) => (other.cutoff ?? 0) - (one.cutoff ?? 0));
  if (!furthest) return [];
  const monthAt = (instant: number): string => dayAt(instant, job.timezone).slice(0, 7);
  const reached = monthAt((furthest.cutoff ?? 0) / 1000 - 1);
  const booksBegin =
    first?.subject ?? (await home.tables.withSession((session) => firstMonthOf(home, session, furthest), signal));
  // Orders from a month's last days alone may be strays of the next, but they are a month to close while no run is later.
  const start = booksBegin !== null && booksBegin < reached ? booksBegin : reached;
  const months: string[] = [];
  for (let month = start; month <= reached && month < monthAt(Date.now()); month = addMonths(month, 1)) {
    months.push(month);
  }
  return months;
}

export function listPeriods(options: PeriodsOptions = {}): Promise<PeriodList> {
  return withJob(options, async (home, job) => {
    const standing = standingCloses(home.decisions, job.series);
    const everClosed = closesOf(home.decisions, job.series).map(({ close }) => close.subject);
    const months = new Set([...everClosed, ...(await reachedMonths(home, job, standing[0], options.signal))]);
    const periods = [...months].sort().map((month) => statusOf(home, job.series, month));
    const next = periods.find(({ period }) => period > (standing.at(-1)?.subject ?? ''))?.period ?? null;
    return { job: job.id, timezone: job.timezone, periods, next };
  });
}

function lastClose(home: Home, series: string, month: string): Close {
  const standing = standingCloses(home.decisions, series);
  const last = standing.at(-1);
  if (last?.subject === month) return last;
  if (!last || !standing.some(({ subject }) => subject === month)) {
    throw new InputError({ code: 'not_closed', problem: `${month} is not closed`, remedy: 'Nothing was reopened.' });
  }
  throw new InputError({
    code: 'out_of_order',
    problem: `the close of ${last.subject} rests on ${month}`,
    remedy: `Reopen ${last.subject} first. Or leave both closed: what has changed becomes a correction in the next month.`,
  });
}

export function reopenPeriod(period: string, options: ReopenOptions): Promise<PeriodStatus> {
  const month = checkedMonth(period);
  const decider = whoAndWhy(options, 'the month must be opened again');
  return withJob(options, async (home, { series }) => {
    const { position, run } = lastClose(home, series, month);
    const entry = { kind: 'reopen', series, subject: month, details: { close: position }, run, ...decider } as const;
    // Asked again under the write lock, in case somebody has just closed the next month or reopened this one.
    home.decisions.addAll([entry], () => lastClose(home, series, month));
    return statusOf(home, series, month);
  });
}
