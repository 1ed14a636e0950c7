import { discreetMessage } from '../../core/failure.js';
import type { Home } from '../../store/home.js';
import { announceRuns } from '../alerts/announce.js';
import { OwedAlerts } from '../alerts/owed.js';
import { sendOwedAlerts } from '../alerts/send.js';
import type { Log } from './events.js';

const FIRST_PAUSE_MS = 10_000;
const LONGEST_PAUSE_MS = 600_000;

/** After a failed delivery. */
interface Pause {
  ms: number;
  until: number;
  /** An alert that is newer than this one does not wait for the pause to end. */
  newestTried: number;
}

/** Delivers the alerts that jobs owe while the service runs, whichever command left them. */
export class Courier {
  private readonly pauses = new Map<string, Pause>();
  private readonly sending = new Map<string, Promise<void>>();

  constructor(
    private readonly home: Home,
    private readonly log: Log,
    private readonly signal: AbortSignal,
  ) {}

  /** Starts a delivery if the job has one that is due. A slow webhook holds up nothing else. */
  sendIfDue(job: string): void {
    if (this.sending.has(job)) return;
    const delivery = this.send(job).finally(() => this.sending.delete(job));
    this.sending.set(job, delivery);
  }

  /** Ends when the job's alerts have been delivered, or tried. */
  async sendNow(job: string): Promise<void> {
    await this.sending.get(job);
    this.sendIfDue(job);
    await this.sending.get(job);
  }

  async finish(): Promise<void> {
    await Promise.all(this.sending.values());
  }

  private async send(job: string): Promise<void> {
    const { home, log, signal } = this;
    const pause = this.pauses.get(job);
    const isPaused = pause !== undefined && Date.now() < pause.until;
    let newestTried = pause?.newestTried ?? 0;
    try {
      announceRuns(home, job);
      const newest = new OwedAlerts(home, job).list().at(-1)?.id ?? 0;
      if (isPaused && newest <= newestTried) return;
      newestTried = newest;
      const deliveries = await sendOwedAlerts(home, job, signal);
      for (const { kind: alert, day, problem } of deliveries) {
        if (problem) log({ level: 'error', event: 'alert_failed', message: problem, job, day, alert });
        else log({ level: 'info', event: 'alert_sent', message: 'The webhook took the alert.', job, day, alert });
      }
      if (deliveries.every(({ problem }) => !problem)) return void this.pauses.delete(job);
    } catch (error) {
      if (isPaused || signal.aborted) return;
      log({ level: 'error', event: 'alert_failed', message: discreetMessage(error), job });
    }
    const ms = Math.min(pause ? pause.ms * 2 : FIRST_PAUSE_MS, LONGEST_PAUSE_MS);
    this.pauses.set(job, { ms, until: Date.now() + ms, newestTried });
  }
}
