import type { Failure } from '../core/failure.js';
import { formatInstant } from '../core/time.js';
import { someOf } from '../core/words.js';
import type { JobName } from '../jobs/index.js';
import { outcomeOf } from '../jobs/index.js';
import type { Outcome } from '../steps/job.js';
import type { Home } from '../store/home.js';
import type { Engine } from '../store/request.js';
import type { Run, RunStatus } from '../store/runs.js';
import { jobIdOf } from '../store/series.js';
import type { StepRecord } from '../store/steps.js';

/** A run in brief. Times are ISO 8601, in UTC. */
export interface RunListing {
  id: string;
  job: JobName;
  /** The job's name, if it has one. */
  name: string | null;
  /** The same for all the runs of one job: its name, or else a short id. */
  jobId: string;
  status: RunStatus;
  engine: Engine;
  /** A reconciliation's cutoff. */
  cutoff: string | null;
  /** The zone in which the cutoff was given. */
  timezone: string | null;
  /** The offset of a cutoff that was given with no zone, such as `+01:00`. */
  offset?: string;
  startedAt: string;
  ms: number | null;
  failure: Failure | null;
}

/** A run in full. */
export interface RunReport<Summary = unknown> extends RunListing {
  /** True if it continues no earlier run, so that nothing is compared or accepted yet. */
  isNewJob: boolean;
  /** The version of daybook that started it. */
  version: string;
  /** The version of each step's rules. Empty until the run completes. */
  rules: Record<string, string>;
  /** Covers this run and all that was sealed before it. Keep it elsewhere, and give it to `verify`. */
  seal: string | null;
  settings: unknown;
  files: { role: string; name: string; sha256: string; bytes: number }[];
  steps: StepRecord[];
  /** The folder that the results were written to. */
  out: string | null;
  /** The number of rows in each table. Empty until the run completes, like `notices`. */
  counts: Record<string, number>;
  summary: Summary | null;
  notices: string[];
}

export function listingOf(run: Run): RunListing {
  const { id, job, status, engine, startedAt, finishedAt, failure, request } = run;
  const {
    cutoff,
    timezone = null,
    offset,
  } = request.settings as Partial<Record<'cutoff' | 'timezone' | 'offset', string>>;
  return {
    id,
    job: job as JobName,
    name: request.name ?? null,
    jobId: jobIdOf(run.series),
    status,
    engine,
    cutoff: cutoff === undefined ? null : formatInstant(BigInt(cutoff)),
    timezone,
    ...(offset && { offset }),
    startedAt: formatInstant(BigInt(startedAt)),
    ms: finishedAt === null ? null : Math.round((finishedAt - startedAt) / 1000),
    failure,
  };
}

/** What to call a run's job: its name, or else the paths that it reads. */
export function titleOf({ request }: Run): string {
  return request.name ?? someOf(request.inputs.map(({ name, path }) => name ?? path));
}

export function reportOf(home: Home, run: Run): RunReport {
  // A step that was running when its run ended did not finish.
  const settled = (step: StepRecord): StepRecord =>
    step.status === 'running' && run.status !== 'running' ? { ...step, status: 'failed' } : step;
  return {
    ...listingOf(run),
    isNewJob: home.runs.isFirstOfJob(run),
    version: run.version,
    rules: run.rules,
    seal: home.seals.find('run', run.id)?.seal ?? null,
    settings: run.request.settings,
    files: home.manifests.files(run.id).map(({ role, name, sha256, bytes }) => ({ role, name, sha256, bytes })),
    steps: home.steps.list(run.id).map(settled),
    out: run.request.out?.folder ?? null,
    ...(run.status === 'completed' ? checkedOutcome(home, run) : { counts: {}, summary: null, notices: [] }),
  };
}

/** A damaged run can still be looked at, but never without a word. */
function checkedOutcome(home: Home, run: Run): Outcome {
  const outcome = outcomeOf(home, run);
  if (home.runSeals.condition(run.id) === 'intact') return outcome;
  return { ...outcome, notices: ['This run does not match its seal. Run "daybook verify".', ...outcome.notices] };
}
