import { silencesOf } from '../jobs/index.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { nowMicros } from '../store/store.js';

/** `silent`: it ran, but a feed had stopped. `missed`: it did not run, because an expected file never came. */
export type DayStatus = 'waiting' | 'running' | 'completed' | 'silent' | 'missed' | 'failed' | 'cancelled';

/** What became of a named job at one cutoff. Instants are milliseconds since 1970. */
export interface DayRecord {
  cutoff: number;
  status: DayStatus;
  run: string | null;
  problem: string | null;
  changedAt: number;
  /** Whether the schedule has dealt with it. */
  fired: boolean;
}

type DayRow = Omit<DayRecord, 'fired'> & { fired: number; runStatus: string | null };

const SELECT = `
  SELECT day.cutoff / 1000 AS cutoff, day.status, day.run, day.problem, day.changed_at / 1000 AS changedAt, day.fired,
    run.status AS runStatus
  FROM job_days AS day LEFT JOIN runs AS run ON run.id = day.run`;

export const hasResult = (day: { status: DayStatus } | undefined): boolean =>
  day?.status === 'completed' || day?.status === 'silent';

/** Nothing if the day has no run, or it was pruned. */
export const runOf = (home: Home, { run }: { run: string | null }): Run | undefined =>
  run && home.runs.exists(run) ? home.runs.get(run) : undefined;

/** A named job's lasting memory. Temporal forgets a workflow a day after it closes. */
export class JobDays {
  constructor(
    private readonly home: Home,
    private readonly job: string,
  ) {}

  get(cutoff: number): DayRecord | undefined {
    const row = this.home.store.get<DayRow>(`${SELECT} WHERE day.job = ? AND day.cutoff = ?`, this.job, cutoff * 1000);
    return row && fromRow(this.home, row);
  }

  /** The greatest cutoffs first. One in the future is left out, or it would pass for the latest day until then. */
  list(limit = -1): DayRecord[] {
    const query = `${SELECT} WHERE day.job = ? AND day.cutoff <= ? ORDER BY day.cutoff DESC LIMIT ?`;
    return this.home.store.all<DayRow>(query, this.job, nowMicros(), limit).map((row) => fromRow(this.home, row));
  }

  record(cutoff: number, status: DayStatus, { run, problem }: Partial<Pick<DayRecord, 'run' | 'problem'>> = {}): void {
    const upsert = `
      INSERT INTO job_days (job, cutoff, status, run, problem, changed_at) VALUES (?, ?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET
        status = excluded.status, run = excluded.run, problem = excluded.problem, changed_at = excluded.changed_at`;
    this.home.store.run(upsert, this.job, cutoff * 1000, status, run ?? null, problem ?? null, nowMicros());
  }

  /** The first day that the schedule still owes, if the job has a schedule. */
  nextDay(): string | undefined {
    return this.home.store.get<{ day: string }>('SELECT next_day AS day FROM job_schedules WHERE job = ?', this.job)
      ?.day;
  }

  beginSchedule(firstDay: string): void {
    this.home.store.run('INSERT OR IGNORE INTO job_schedules (job, next_day) VALUES (?, ?)', this.job, firstDay);
  }

  /** A job that is scheduled again later starts afresh, and does not owe the days between. */
  endSchedule(): void {
    this.home.store.run('DELETE FROM job_schedules WHERE job = ?', this.job);
  }

  /** Whether the service last saw the job's schedule paused in Temporal. */
  isPaused(): boolean {
    return this.home.store.get('SELECT 1 FROM job_schedules WHERE job = ? AND paused', this.job) !== undefined;
  }

  setPaused(isPaused: boolean): void {
    this.home.store.run('UPDATE job_schedules SET paused = ? WHERE job = ?', Number(isPaused), this.job);
  }

  markFired(cutoff: number, nextDay: string): void {
    const { store } = this.home;
    store.transaction(() => {
      store.run('UPDATE job_days SET fired = 1 WHERE job = ? AND cutoff = ?', this.job, cutoff * 1000);
      store.run('UPDATE job_schedules SET next_day = max(next_day, ?) WHERE job = ?', nextDay, this.job);
    });
  }
}

/** The jobs that this home has made a schedule for. */
export const scheduledJobs = (home: Home): string[] => home.store.column('SELECT job FROM job_schedules');

function fromRow(home: Home, { runStatus, fired, ...row }: DayRow): DayRecord {
  const day = { ...row, fired: fired === 1 };
  // A day whose process was killed is still recorded as running.
  const wasRetriedByHand = runStatus === 'completed' && ['failed', 'cancelled', 'running'].includes(day.status);
  if (!wasRetriedByHand || day.run === null) return day;
  // While a day runs, its problem names the expected files that it runs without.
  const missing = day.status === 'running' && day.problem ? [day.problem] : [];
  const problem = [...missing, ...silencesOf(home, day.run)].join('\n') || null;
  return { ...day, status: problem ? 'silent' : 'completed', problem };
}

/** What became of a day, as users are told it. */
export interface DayReport {
  job: string;
  /** The local date of the cutoff. */
  day: string;
  /** ISO 8601, in UTC. */
  cutoff: string;
  status: DayStatus;
  run: string | null;
  /** Why the status is not `completed`. */
  problem: string | null;
}
