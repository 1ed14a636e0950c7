import * as audit from './audit/index.js';
import { namingOptions, refusingOthers } from './library/callers.js';
import * as keptFiles from './library/kept-files.js';

export * from './audit/index.js';
export { formatMoney } from './core/currencies.js';
export { CancelledError, DaybookError, type Fault, InputError, InvariantError } from './core/errors.js';
export type { Source } from './core/options/paths.js';
export type { Finding } from './doctor/finding.js';
export { type Diagnosis, doctor } from './doctor/index.js';
export type { Mapping } from './files/mapping/mapping.js';
export type { ReadOptions } from './files/read/options.js';
export type { Format } from './files/write/format.js';
export { type FailOn, failedChecks } from './jobs/checks.js';
export * from './library/breaks/index.js';
export type * from './library/card/index.js';
export type * from './library/inspect.js';
export type { ForgetOptions, ForgottenFile } from './library/kept-files.js';
export type * from './library/normalize/index.js';
export { cardLag, cardRedate, inspect, normalize, reconcile } from './library/public-jobs.js';
export type { ReconcileOptions, ReconcileResult } from './library/reconcile/index.js';
export { cancelRun, type ExportOptions, exportRun, listRuns, retryRun, showRun } from './library/runs.js';
export type { ReconcileSummary } from './reconcile/results/index.js';
export type * from './reconcile/rows.js';
export type { RunListing, RunReport } from './runs/report.js';
export type { JobOptions, JobResult } from './runs/run-job.js';
export type { BackfillOptions, DayOutcome, JobStatus, NamedJobOptions } from './schedule/named-jobs.js';
export type { ServiceEvent } from './schedule/service/events.js';
export type { ServeOptions } from './server/serve.js';
export type { StepProgress, StepRecord } from './store/steps.js';

/** Runs one SELECT over a run's result and intermediate tables. */
export const query = namingOptions(audit.query, { '--timeout': 'timeoutSeconds' });

const AUDIT_OPTIONS = { home: true, signal: true, onNotice: true } as const;

/** Computes a run or a bundle again from its evidence, and compares. */
export const replay = refusingOthers(namingOptions(audit.replay, { '--max-size': 'maxBytes' }), {
  cutoff: true,
  seal: true,
  limit: true,
  maxBytes: true,
  out: true,
  format: true,
  ...AUDIT_OPTIONS,
});

/** Checks the chain of seals, the SQLite file, and every byte of evidence and checkpoints. Jobs may run meanwhile. */
export const verify = refusingOthers(audit.verify, { seals: true, repair: true, ...AUDIT_OPTIONS });

/** Removes the runs that no rule keeps, and then all that no remaining run needs. */
export const prune = refusingOthers(audit.prune, {
  keepLast: true,
  keepDays: true,
  keepMonthly: true,
  dryRun: true,
  ...AUDIT_OPTIONS,
});

/** Stops a job from counting a file that has left its inputs, and records who decided that and why. */
export const forgetFile = refusingOthers(keptFiles.forgetFile, { job: true, reason: true, by: true, home: true });

// The rest load when they are called. What they need, such as YAML and HTTP, would slow every import down.
type NamedJobs = typeof import('./schedule/named-jobs.js');
const namedJobs = (): Promise<NamedJobs> => import('./schedule/named-jobs.js');

/** Checks `daybook.yaml`, and lists its jobs with their latest days and next run. */
export const listJobs: NamedJobs['listJobs'] = async (...args) => (await namedJobs()).listJobs(...args);

/** Runs a job of `daybook.yaml` once, and sends its alerts. */
export const runNamedJob: NamedJobs['runNamedJob'] = async (...args) => (await namedJobs()).runNamedJob(...args);

/** Runs a job of `daybook.yaml` for each day of a span that has no result. */
export const backfill: NamedJobs['backfill'] = async (...args) => (await namedJobs()).backfill(...args);

/** Writes a commented `daybook.yaml`, and gives its path. */
export const initConfig: typeof import('./schedule/init.js').initConfig = async (...args) =>
  (await import('./schedule/init.js')).initConfig(...args);

/** Serves the schedules and the console. */
export const serve: typeof import('./server/serve.js').serve = async (...args) =>
  (await import('./server/serve.js')).serve(...args);
