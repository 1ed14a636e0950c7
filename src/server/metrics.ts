import { Counter, collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { reportOf } from '../runs/report.js';
import { hasResult, runOf } from '../schedule/days.js';
import type { ServiceEvent } from '../schedule/service/events.js';
import { type Operator, SERVICE_PARTS } from '../schedule/service/operator.js';
import type { JobStatus } from '../schedule/status.js';
import type { Home } from '../store/home.js';

const STATUSES = ['waiting', 'running', 'completed', 'silent', 'missed', 'failed', 'cancelled'];

const seconds = (instant: string): number => Date.parse(instant) / 1000;

/** Prometheus metrics. Gauges are read from the store, so they outlast a restart and cover other commands' runs. */
export class Metrics {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;

  // Prometheus keeps the label `job` for the scrape itself.
  readonly #days = this.#counter('days_total', 'Scheduled days closed since the start.', ['name', 'status']);
  readonly #alerts = this.#counter('alerts_total', 'Tries to deliver an alert since the start.', ['name', 'result']);
  readonly #restored = this.#counter('schedules_restored_total', 'Deleted schedules restored since the start.', [
    'name',
  ]);
  readonly #gauges = {
    healthy: this.#gauge('healthy', 'Whether a part of the service is in order.', ['part']),
    runs: this.#gauge('runs', 'Runs in the store.', ['status']),
    status: this.#gauge('job_status', "1 for the status of a job's latest day.", ['name', 'status']),
    nextRun: this.#gauge('job_next_run_timestamp_seconds', "When a job's schedule next fires."),
    paused: this.#gauge('job_schedule_paused', "1 while a job's schedule is paused in Temporal."),
    undelivered: this.#gauge('job_undelivered_alerts', 'Alerts that the webhook has not taken yet.'),
    cutoff: this.#gauge('job_last_cutoff_timestamp_seconds', "The cutoff of a job's latest result."),
    duration: this.#gauge('job_last_duration_seconds', 'How long that run took.'),
    rows: this.#gauge('job_last_rows', 'The rows in each of its tables.', ['name', 'table']),
  };

  constructor() {
    collectDefaultMetrics({ register: this.#registry });
  }

  observe({ event, job: name = '', status = '' }: ServiceEvent): void {
    if (event === 'day_closed') this.#days.inc({ name, status });
    if (event === 'schedule_restored') this.#restored.inc({ name });
    if (event === 'alert_sent') this.#alerts.inc({ name, result: 'sent' });
    if (event === 'alert_failed') this.#alerts.inc({ name, result: 'failed' });
  }

  async render(operator: Operator): Promise<string> {
    const problems = await operator.problems();
    const { healthy, runs } = this.#gauges;
    for (const gauge of Object.values(this.#gauges)) gauge.reset();
    for (const part of SERVICE_PARTS) healthy.set({ part }, problems[part] ? 0 : 1);
    for (const status of ['running', 'completed', 'failed', 'cancelled']) runs.set({ status }, 0);
    for (const { status } of operator.home.runs.list()) runs.inc({ status });
    for (const job of operator.jobs()) this.#setJob(operator.home, job);
    return this.#registry.metrics();
  }

  #setJob(home: Home, { name, nextRun, paused, undeliveredAlerts, days }: JobStatus): void {
    const gauges = this.#gauges;
    for (const status of STATUSES) gauges.status.set({ name, status }, days[0]?.status === status ? 1 : 0);
    if (nextRun) gauges.nextRun.set({ name }, seconds(nextRun));
    gauges.paused.set({ name }, paused ? 1 : 0);
    gauges.undelivered.set({ name }, undeliveredAlerts.length);
    const latest = days.find(hasResult);
    if (!latest) return;
    gauges.cutoff.set({ name }, seconds(latest.cutoff));
    const run = runOf(home, latest);
    if (!run) return;
    const { ms, counts } = reportOf(home, run);
    gauges.duration.set({ name }, (ms ?? 0) / 1000);
    for (const [table, rows] of Object.entries(counts)) gauges.rows.set({ name, table }, rows);
  }

  #counter(name: string, help: string, labelNames: string[]): Counter {
    return new Counter({ name: `daybook_${name}`, help, labelNames, registers: [this.#registry] });
  }

  #gauge(name: string, help: string, labelNames = ['name']): Gauge {
    return new Gauge({ name: `daybook_${name}`, help, labelNames, registers: [this.#registry] });
  }
}
