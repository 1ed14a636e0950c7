import { groupedBy } from '../core/groups.js';
import { DEFAULT_JOB, type JobName } from '../jobs/index.js';
import { listingOf, type RunListing, titleOf } from '../runs/report.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { jobIdOf } from '../store/series.js';

export interface TitledRun extends RunListing {
  title: string;
  /** What an address calls its job. */
  jobKey: string;
}

/** A job that has something to show. */
export interface JobResults {
  key: string;
  title: string;
  job: JobName;
  /** Its completed runs, latest cutoff first. The first is the job's current result. */
  runs: [TitledRun, ...TitledRun[]];
}

const MAX_RUNS_LISTED = 400;

/** The examples of different kinds of job share a name, so the name alone is not enough. */
export const jobKeyOf = ({ job, series }: Pick<Run, 'job' | 'series'>): string =>
  job === DEFAULT_JOB ? jobIdOf(series) : `${jobIdOf(series)}/${job}`;

export const titled = (run: Run): TitledRun => ({ ...listingOf(run), title: titleOf(run), jobKey: jobKeyOf(run) });

/** Each job's runs, newest first. The job that ran last comes first. */
export const runsByJob = (runs: readonly Run[]): Map<string, [Run, ...Run[]]> =>
  groupedBy(runs, (run) => [jobKeyOf(run)]);

/** Every job that has a result, in the order of `runsByJob`. */
export function jobResults(home: Home): JobResults[] {
  return [...runsByJob(home.runs.list({ status: 'completed' }))].map(([key, all]) => {
    const come = home.runs.results(all[0]);
    const ids = new Set(come.map(({ id }) => id));
    // A run whose cutoff is still to come is current only if its job has no other.
    const [current = all[0], ...others] = [...come, ...all.filter(({ id }) => !ids.has(id))].slice(0, MAX_RUNS_LISTED);
    return {
      key,
      title: titleOf(current),
      job: current.job as JobName,
      runs: [titled(current), ...others.map(titled)],
    };
  });
}
