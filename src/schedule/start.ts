import { JOBS, type JobName } from '../jobs/index.js';
import type { RunReport } from '../runs/report.js';
import type { JobOptions } from '../runs/run-job.js';
import { withDay } from './calendar.js';
import type { NamedJob } from './config/load.js';
import { optionsInYaml } from './config/schema.js';

const FUNCTIONS: Record<JobName, () => Promise<(options: never) => Promise<RunReport>>> = {
  reconcile: async () => (await import('../library/reconcile/index.js')).reconcile,
  normalize: async () => (await import('../library/normalize/index.js')).normalize,
  'card-lag': async () => (await import('../library/card/index.js')).cardLag,
  'card-redate': async () => (await import('../library/card/index.js')).cardRedate,
};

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

/** Calls the job's library function, which checks these options again. */
export async function startJob(job: NamedJob, day: string, cutoff: number, options: JobOptions): Promise<RunReport> {
  const start = await FUNCTIONS[job.job]();
  const all = {
    ...ownOptions(job, day, Boolean(options.out)),
    ...('cutoff' in JOBS[job.job].options && { cutoff: new Date(cutoff) }),
    ...options,
    name: job.name,
    keepFiles: job.keepFiles ?? false,
    cwd: job.folder,
  };
  return start(all as never);
}
