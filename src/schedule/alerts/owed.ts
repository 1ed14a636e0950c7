import { DAY_MS } from '../../core/days.js';
import type { Home } from '../../store/home.js';
import { nowMicros } from '../../store/store.js';
import type { NamedJob } from '../config/load.js';
import type { DayReport } from '../days.js';
import type { AlertKind, Wording } from './wording.js';

export interface AlertSettings {
  timezone: string;
  notify: AlertKind[];
  /** The environment variable that holds the webhook's URL. */
  variable: string;
  /** Whether the job has ever had a webhook. A person's shell often lacks the URL that cron or the service has. */
  hasWebhook: boolean;
}

export interface Alert extends Wording, Pick<DayReport, 'day' | 'cutoff' | 'status' | 'run'> {
  /** The run's seal or, for a day without a result, the newest that the home has. */
  seal: string | null;
}

export interface OwedAlert extends Alert {
  id: number;
  /** Milliseconds since 1970. */
  owedAt: number;
  /** Why the latest try failed. It never holds the URL. */
  problem: string | null;
}

const DEFAULT_VARIABLE = 'DAYBOOK_WEBHOOK_URL';
/** A job's first webhook hears of the backfill just before it, and not of all history. */
const KEPT_WITHOUT_WEBHOOK_MS = 7 * DAY_MS;

export const webhookIn = (variable: string): string | undefined => process.env[variable]?.trim() || undefined;

/** The alerts that a named job has not delivered yet. */
export class OwedAlerts {
  constructor(
    private readonly home: Home,
    private readonly job: string,
  ) {}

  /** Nothing, until a command has read the job from `daybook.yaml`. */
  settings(): AlertSettings | undefined {
    const query = 'SELECT timezone, notify, variable, has_webhook AS hasWebhook FROM alert_settings WHERE job = ?';
    const row = this.home.store.get<Record<keyof AlertSettings, string>>(query, this.job);
    return row && { ...row, notify: JSON.parse(row.notify), hasWebhook: Boolean(row.hasWebhook) };
  }

  /** Takes the job's settings as they are now, and drops the alerts that it no longer wants. */
  follow({ timezone, notify, webhookEnv }: NamedJob): void {
    const { store } = this.home;
    const variable = webhookEnv ?? DEFAULT_VARIABLE;
    const upsert = `
      INSERT INTO alert_settings VALUES (?, ?, ?, ?, ?)
      ON CONFLICT DO UPDATE SET timezone = excluded.timezone, notify = excluded.notify, variable = excluded.variable,
        has_webhook = excluded.has_webhook`;
    store.transaction(() => {
      const hadWebhook = this.settings()?.hasWebhook ?? false;
      const hasWebhook = hadWebhook || webhookEnv !== undefined || webhookIn(variable) !== undefined;
      store.run(upsert, this.job, timezone, JSON.stringify(notify), variable, Number(hasWebhook));
      const oldest = hadWebhook ? 0 : Date.now() - KEPT_WITHOUT_WEBHOOK_MS;
      this.remove(this.list().filter(({ kind, owedAt }) => !notify.includes(kind) || owedAt < oldest));
    });
  }

  /** Call it in the transaction that records what the alerts are about. */
  add({ day, cutoff, status, run }: DayReport, wordings: readonly Wording[]): void {
    const { store, seals } = this.home;
    const wanted = wordings.filter(({ kind }) => this.settings()?.notify.includes(kind) ?? true);
    for (const wording of wanted) {
      const entry = (run && seals.find('run', run)) || seals.newest();
      const alert: Alert = { ...wording, day, cutoff, status, run, seal: entry?.seal ?? null };
      const insert = 'INSERT INTO owed_alerts (job, alert, owed_at) VALUES (?, ?, ?)';
      store.run(insert, this.job, JSON.stringify(alert), nowMicros());
    }
  }

  /** Oldest first. */
  list(): OwedAlert[] {
    const query = 'SELECT id, alert, owed_at / 1000 AS owedAt, problem FROM owed_alerts WHERE job = ? ORDER BY id';
    return this.home.store
      .all<Omit<OwedAlert, keyof Alert> & { alert: string }>(query, this.job)
      .map(({ alert, ...row }) => ({ ...(JSON.parse(alert) as Alert), ...row }));
  }

  markUndelivered(alerts: readonly OwedAlert[], problem: string): void {
    this.home.store.run(
      'UPDATE owed_alerts SET problem = ? WHERE id IN (SELECT value FROM json_each(?))',
      problem,
      idsOf(alerts),
    );
  }

  remove(alerts: readonly OwedAlert[]): void {
    if (alerts.length === 0) return;
    this.home.store.run('DELETE FROM owed_alerts WHERE id IN (SELECT value FROM json_each(?))', idsOf(alerts));
  }
}

const idsOf = (alerts: readonly OwedAlert[]): string => JSON.stringify(alerts.map(({ id }) => id));
