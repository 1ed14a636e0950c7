import { JOBS } from '../jobs/index.js';
import type { RunReport } from '../runs/report.js';
import { type JobOptions, runJob } from '../runs/run-job.js';
import { withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';
import { optionsInYaml } from './config/schema.js';

/** The options of the job's own, with the day in their paths. */
function ownOptions(job: NamedJob, day: string, hasOut: boolean): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  for (const [key, { kind, isDestination, defaultInYaml }] of Object.entries(optionsInYaml(job.job))) {
    const value: unknown = Reflect.get(job, key) ?? defaultInYaml;
    if (value === undefined || (isDestination && hasOut)) continue;
    if (kind.isInput) options[key] = (value as string[]).map((path) => withDay(path, day));
    else options[key] = isDestination ? withDay(value as string, day) : value;
  }
  return options;
}

/** The options are checked again as the run starts. */
export async function startJob(
  job: NamedJob,
  day: string,
  cutoff: number,
  options: JobOptions,
  freshSince?: number,
): Promise<RunReport> {
  const all = {
    ...ownOptions(job, day, Boolean(options.out)),
    ...('cutoff' in JOBS[job.job].options && { cutoff: new Date(cutoff) }),
    ...options,
    name: job.name,
    keepFiles: job.keepFiles ?? false,
    cwd: job.folder,
  };
  const pull = job.pull && { sources: job.pull, timezone: job.timezone, cutoff, freshSince };
  return runJob(job.job, all, { pull });
}
