import { existsSync } from 'node:fs';
import type { Client } from '@temporalio/client';
import { addDays, HOUR_MS } from '../../core/days.js';
import { messageOf } from '../../core/errors.js';
import type { Home } from '../../store/home.js';
import { deleteSchedule, nudgeSchedule, putSchedule, scheduleState } from '../../worker/temporal/schedules.js';
import { OwedAlerts } from '../alerts/owed.js';
import { lastDueDay, standIns } from '../calendar.js';
import { type NamedJob, parseJobs, readConfig } from '../config/load.js';
import { JobDays, scheduledJobs } from '../days.js';
import { dailyOf, isScheduled, type ScheduledJob } from '../scheduled.js';
import type { Log } from './events.js';

const SYNC_TIMEOUT_MS = 30_000;
/** Also without a change, which renews the stand-in times. */
const SYNC_EVERY_MS = 6 * HOUR_MS;
/** Temporal tells nobody when a schedule is paused or deleted. */
const CHECK_EVERY_MS = 2000;
const CHECK_TIMEOUT_MS = 5000;

/** Keeps a home's Temporal Schedules in step with `daybook.yaml`. */
export class Scheduler {
  /** As the file last had them while it was valid. */
  jobs: NamedJob[] = [];
  /** Why the schedules do not match the file. */
  problem: string | undefined;
  private lastRead: string | undefined;
  private applied: string | undefined;
  private syncedAt = 0;
  private checkedAt = 0;

  /** Throws if the file is there and is not valid. */
  constructor(
    private readonly home: Home,
    private readonly file: string,
    private readonly log: Log,
  ) {
    if (!existsSync(file)) return;
    this.lastRead = readConfig(file);
    this.jobs = parseJobs(this.lastRead, file);
  }

  /** Looks for changes to the file, and for changes that somebody has made in Temporal. */
  async refresh(client: Client): Promise<void> {
    await this.applyFile(client);
    if (Date.now() - this.checkedAt < CHECK_EVERY_MS) return;
    const check = (job: ScheduledJob): Promise<void> =>
      client.withDeadline(Date.now() + CHECK_TIMEOUT_MS, () => this.check(client, job));
    // A server that does not answer is reported as such, and the next check tries again.
    await Promise.allSettled(this.jobs.filter(isScheduled).map(check));
    this.checkedAt = Date.now();
  }

  /** A bad file leaves the last good jobs running. */
  private async applyFile(client: Client): Promise<void> {
    // Without a file nothing is deleted: the service may just have been started in the wrong folder.
    if (this.lastRead === undefined && !existsSync(this.file)) return;
    try {
      const [earlier, source] = [this.lastRead, readConfig(this.file)];
      this.lastRead = source;
      // Half of a file that is being saved may be valid too, so it must read the same twice.
      if (source !== earlier) return;
      if (source !== this.applied || Date.now() - this.syncedAt > SYNC_EVERY_MS) {
        this.jobs = parseJobs(source, this.file);
        this.applied = undefined;
        for (const job of this.jobs) new OwedAlerts(this.home, job.name).follow(job);
        await client.withDeadline(Date.now() + SYNC_TIMEOUT_MS, () => this.sync(client));
        this.applied = source;
        this.syncedAt = Date.now();
      }
      this.problem = undefined;
    } catch (error) {
      const message = messageOf(error);
      if (message !== this.problem) this.log({ level: 'error', event: 'config_not_applied', message });
      this.problem = message;
    }
  }

  private async sync(client: Client): Promise<void> {
    const wanted = this.jobs.filter(isScheduled);
    for (const job of wanted) await this.put(client, job);
    for (const name of scheduledJobs(this.home)) {
      if (wanted.some((job) => job.name === name)) continue;
      await deleteSchedule(client, this.home, name);
      new JobDays(this.home, name).endSchedule();
      this.log({ level: 'info', event: 'schedule_deleted', message: `${name} has no schedule any more.`, job: name });
    }
  }

  /** Restores a schedule that was deleted. Pausing one may be meant, so that is only reported. */
  private async check(client: Client, job: ScheduledJob): Promise<void> {
    const { name } = job;
    const state = await scheduleState(client, this.home, name);
    if (state === 'deleted') {
      await this.put(client, job);
      const message = `The schedule of ${name} was deleted in Temporal, and has been restored.`;
      this.log({ level: 'warn', event: 'schedule_restored', message, job: name });
    }

    const days = new JobDays(this.home, name);
    const isPaused = state === 'paused';
    if (isPaused === days.isPaused()) return;
    if (state === 'active') await this.catchUp(client, job);
    days.setPaused(isPaused);
    if (isPaused) {
      const message = `The schedule of ${name} is paused in Temporal, so the job does not run.`;
      this.log({ level: 'warn', event: 'schedule_paused', message, job: name });
    } else {
      this.log({ level: 'info', event: 'schedule_resumed', message: `${name} runs on schedule again.`, job: name });
    }
  }

  /** Temporal does so by itself, but not after a pause, with a new database, or if the time was moved to one gone by. */
  private async catchUp(client: Client, job: ScheduledJob): Promise<void> {
    const owed = new JobDays(this.home, job.name).nextDay() as string;
    if (owed <= lastDueDay(Date.now(), dailyOf(job))) await nudgeSchedule(client, this.home, job.name);
  }

  private async put(client: Client, job: ScheduledJob): Promise<void> {
    const daily = dailyOf(job);
    const due = lastDueDay(Date.now(), daily);
    const days = new JobDays(this.home, job.name);
    days.beginSchedule(addDays(due, 1));
    const skipped = standIns(daily, addDays(due, -366), addDays(due, 2 * 366));
    await putSchedule(client, this.home, { job: job.name, ...daily, standIns: skipped });
    await this.catchUp(client, job);

    const note = skipped.length > 0 ? `, or ${skipped[0]?.slice(11)} when the clocks skip that time` : '';
    const message = `${job.name} runs each day at ${daily.time} ${daily.timezone}${note}.`;
    this.log({ level: 'info', event: 'schedule_set', message, job: job.name });
  }
}
