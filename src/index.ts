import * as audit from './audit/index.js';
import {
  BUNDLE_OPTIONS,
  DIFF_OPTIONS,
  EXPLAIN_OPTIONS,
  OPEN_OPTIONS,
  PRUNE_OPTIONS,
  QUERY_OPTIONS,
  REPLAY_OPTIONS,
  SAMPLE_OPTIONS,
  VERIFY_OPTIONS,
} from './audit/options.js';
import { CHECK_OPTIONS, CLOSE_OPTIONS, PERIODS_OPTIONS, REOPEN_OPTIONS } from './close/options.js';
import * as checks from './doctor/index.js';
import { checking, onDemand } from './library/callers.js';
import { FORGET_OPTIONS } from './library/forget-options.js';
import * as keptFiles from './library/kept-files.js';
import * as runs from './library/runs.js';
import { EXECUTE_OPTIONS, EXPORT_OPTIONS, HOME_OPTIONS, LIST_RUNS_OPTIONS, WORK_OPTIONS } from './runs/job-options.js';
import { BACKFILL_OPTIONS, CONFIG_OPTIONS, NAMED_JOB_OPTIONS, PULL_OPTIONS } from './schedule/options.js';
import { SERVE_OPTIONS } from './server/options.js';

export type * from './audit/index.js';
export type { CardLagSummary, CardRedateSummary } from './card/results/index.js';
export type { LagCurveCell, LagTransaction } from './card/rows.js';
export type { CardProfile } from './card/rules/profiles.js';
export type * from './close/types.js';
export { formatMoney } from './core/currencies.js';
export { CancelledError, DaybookError, type Fault, InputError, InvariantError } from './core/errors.js';
export type { Source } from './core/options/paths.js';
export type { Finding } from './doctor/finding.js';
export type { Diagnosis } from './doctor/index.js';
export type { Mapping } from './files/mapping/mapping.js';
export type { ReadOptions } from './files/read/options.js';
export type { Format } from './files/write/format.js';
export { type FailOn, failedChecks } from './jobs/checks.js';
export * from './library/breaks/index.js';
export type * from './library/inspect.js';
export type { ForgetOptions, ForgottenFile } from './library/kept-files.js';
export type {
  CardLagOptions,
  CardLagResult,
  CardRedateOptions,
  CardRedateResult,
  NormalizeOptions,
  NormalizeResult,
  ReconcileOptions,
  ReconcileResult,
} from './library/public-jobs.js';
export { cardLag, cardRedate, inspect, normalize, reconcile } from './library/public-jobs.js';
export type { ExportOptions } from './library/runs.js';
export type { NormalizeSummary } from './normalize/results.js';
export type * from './normalize/rows.js';
export type { ReconcileSummary } from './reconcile/results/index.js';
export type * from './reconcile/rows.js';
export type { RunListing, RunReport } from './runs/report.js';
export type { JobOptions, JobResult } from './runs/run-job.js';
export type { BackfillOptions, DayOutcome, JobStatus, NamedJobOptions } from './schedule/named-jobs.js';
export type { PullOptions, SourcePull } from './schedule/pull-job.js';
export type { ServiceEvent } from './schedule/service/events.js';
export type { ServeOptions } from './server/serve.js';
export type { LayoutFile } from './sources/own/layout-file.js';
export type { StepProgress, StepRecord } from './store/steps.js';

/** Lists the runs, newest first. */
export const listRuns = checking(runs.listRuns, 0, LIST_RUNS_OPTIONS);

/** Gives a run's steps and its summary, or why it failed. */
export const showRun = checking(runs.showRun, 1, HOME_OPTIONS);

/** Continues a failed or cancelled run from its checkpoints and its stored evidence. */
export const retryRun = checking(runs.retryRun, 1, EXECUTE_OPTIONS);

/** Stops a run, in whichever process it is. */
export const cancelRun = checking(runs.cancelRun, 1, HOME_OPTIONS);

/** Writes a completed run's results to a folder. */
export const exportRun = checking(runs.exportRun, 1, EXPORT_OPTIONS);

/** Stops a job from counting a file that has left its inputs, and records who decided that and why. */
export const forgetFile = checking(keptFiles.forgetFile, 1, FORGET_OPTIONS);

/** Traces an order, capture, refund, payout or break to its source rows. */
export const explain = checking(audit.explain, 1, EXPLAIN_OPTIONS);

/** Shows what changed between two runs, and why. */
export const diff = checking(audit.diff, 2, DIFF_OPTIONS);

/** Runs one SELECT over a run's result and intermediate tables. */
export const query = checking(audit.query, 1, QUERY_OPTIONS);

/** Computes a run or a bundle again from its evidence, and compares. */
export const replay = checking(audit.replay, 1, REPLAY_OPTIONS);

/** Checks the chain of seals, the SQLite file, and every byte of evidence and checkpoints. Jobs may run meanwhile. */
export const verify = checking(audit.verify, 0, VERIFY_OPTIONS);

/** Writes one zip from which anyone can check a run. */
export const bundle = checking(audit.bundle, 1, BUNDLE_OPTIONS);

/** Checks a bundle, and makes a read-only home of it. */
export const open = checking(audit.open, 1, OPEN_OPTIONS);

/** Draws a repeatable sample from a run, and traces each item to its files and lines. */
export const sample = checking(audit.sample, 0, SAMPLE_OPTIONS);

/** Removes the runs that no rule keeps, and then all that no remaining run needs. */
export const prune = checking(audit.prune, 0, PRUNE_OPTIONS);

/** Copies the home as of one moment, even while jobs run. */
export const backup = checking(audit.backup, 1, WORK_OPTIONS);

/** Checks the installation, the store, disk space, Temporal and the sources that jobs pull from. */
export const doctor = checking(checks.doctor, 0, CONFIG_OPTIONS);

// The rest load when they are called. What they need, such as YAML and HTTP, would slow every import down.
const namedJobs = (): Promise<typeof import('./schedule/named-jobs.js')> => import('./schedule/named-jobs.js');

/** Checks `daybook.yaml`, and lists its jobs with their latest days and next run. */
export const listJobs = checking(
  onDemand(async () => (await namedJobs()).listJobs),
  0,
  CONFIG_OPTIONS,
);

/** Runs a job of `daybook.yaml` once, and sends its alerts. */
export const runNamedJob = checking(
  onDemand(async () => (await namedJobs()).runNamedJob),
  1,
  NAMED_JOB_OPTIONS,
);

/** Runs a job of `daybook.yaml` for each day of a span that has no result. */
export const backfill = checking(
  onDemand(async () => (await namedJobs()).backfill),
  1,
  BACKFILL_OPTIONS,
);

/** Fetches what is new from the sources of a job of `daybook.yaml`, without running it. */
export const pull = checking(
  onDemand(async () => (await import('./schedule/pull-job.js')).pullJob),
  1,
  PULL_OPTIONS,
);

/** Writes a commented `daybook.yaml`, and gives its path. */
export const initConfig = checking(
  onDemand(async () => (await import('./schedule/init.js')).initConfig),
  0,
  CONFIG_OPTIONS,
);

const months = (): Promise<typeof import('./close/index.js')> => import('./close/index.js');

/** Closes a month, and writes its journal and its accountant's pack. A closed month gives the same files again. */
export const closePeriod = checking(
  onDemand(async () => (await months()).closePeriod),
  1,
  CLOSE_OPTIONS,
);

/** Says what stands between a month and its close. It changes nothing. */
export const checkPeriod = checking(
  onDemand(async () => (await months()).checkPeriod),
  1,
  CHECK_OPTIONS,
);

/** Lists a job's months, with who closed each and when. */
export const listPeriods = checking(
  onDemand(async () => (await months()).listPeriods),
  0,
  PERIODS_OPTIONS,
);

/** Opens the last closed month again, and keeps its close. */
export const reopenPeriod = checking(
  onDemand(async () => (await months()).reopenPeriod),
  1,
  REOPEN_OPTIONS,
);

/** Serves the schedules and the console. */
export const serve = checking(
  onDemand(async () => (await import('./server/serve.js')).serve),
  0,
  SERVE_OPTIONS,
);
