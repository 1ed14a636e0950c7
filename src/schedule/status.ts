import { addDays } from '../core/days.js';
import { ifPossible } from '../core/system-errors.js';
import type { JobName } from '../jobs/index.js';
import type { Home } from '../store/home.js';
import { isLocked } from '../store/locks.js';
import { announceRuns } from './alerts/announce.js';
import { OwedAlerts } from './alerts/owed.js';
import type { AlertKind } from './alerts/wording.js';
import { instantOn, instantText, lastDueDay } from './calendar.js';
import type { NamedJob } from './config/load.js';
import { type DayRecord, JobDays } from './days.js';
import { type DayOutcome, jobLock, outcomeFrom } from './run-day.js';
import { dailyOf, isScheduled } from './scheduled.js';

/** An alert that the job's webhook has not taken yet. */
export interface UndeliveredAlert {
  kind: AlertKind;
  day: string;
  /** ISO 8601, in UTC. */
  owedSince: string;
  /** Why the latest try failed. Null if there has been none. */
  problem: string | null;
}

export interface JobStatus {
  name: string;
  job: JobName;
  timezone: string;
  /** The local time of day, if it has a schedule. */
  schedule: string | null;
  /** When the schedule next fires: ISO 8601, in UTC. Null while it is paused. */
  nextRun: string | null;
  /** Whether the service last saw its schedule paused in Temporal. */
  paused: boolean;
  /** Oldest first. */
  undeliveredAlerts: UndeliveredAlert[];
  /** Its latest days, the greatest cutoff first. */
  days: DayOutcome[];
}

const DAYS_SHOWN = 31;

export function statusOf(home: Home, job: NamedJob): JobStatus {
  const isAtWork = isLocked(jobLock(home, job));
  const settled = (day: DayRecord): DayRecord =>
    day.status === 'running' && !isAtWork ? { ...day, status: 'failed', problem: 'Its process ended early.' } : day;
  const days = new JobDays(home, job.name).list(DAYS_SHOWN).map((day) => outcomeFrom(job, settled(day)));
  const { name, timezone, schedule = null } = job;
  const paused = isSchedulePaused(home, job);
  const nextRun = paused ? null : nextRunOf(job);
  return {
    name,
    job: job.job,
    timezone,
    schedule,
    nextRun,
    paused,
    undeliveredAlerts: undeliveredAlerts(home, job),
    days,
  };
}

export const isSchedulePaused = (home: Home, job: NamedJob): boolean =>
  isScheduled(job) && new JobDays(home, job.name).isPaused();

export function undeliveredAlerts(home: Home, { name, notify }: NamedJob): UndeliveredAlert[] {
  const owed = new OwedAlerts(home, name);
  if (!owed.settings()?.hasWebhook) return [];
  // A command may have been killed between completing its run and writing the alerts.
  ifPossible(() => announceRuns(home, name));
  return owed
    .list()
    .filter(({ kind }) => notify.includes(kind))
    .map(({ kind, day, owedAt, problem }) => ({ kind, day, owedSince: instantText(owedAt), problem }));
}

function nextRunOf(job: NamedJob): string | null {
  if (!isScheduled(job)) return null;
  const daily = dailyOf(job);
  const nextDay = addDays(lastDueDay(Date.now(), daily), 1);
  return instantText(instantOn(nextDay, daily));
}
