// Which job's months are meant. It may be one of `daybook.yaml`, or one that was only ever run by hand.
import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { JOB_NAMES, JOBS } from '../jobs/index.js';
import { reconcileJob } from '../reconcile/job.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { readingHome, withHome } from '../runs/with-home.js';
import { configPath, homeFor, loadJobs, type NamedJob } from '../schedule/config/load.js';
import type { Home } from '../store/home.js';
import { withoutPruning } from '../store/pruning-lock.js';
import { listingOfFiles, type Run } from '../store/runs.js';
import { jobIdOf, namedSeries } from '../store/series.js';
import type { PeriodsOptions } from './options.js';

export interface ClosingJob {
  series: string;
  /** Its name, or else its id. */
  id: string;
  timezone: string;
  /** Its completed runs, newest first. One that only took in decisions is as old as the run that it repeats. */
  runs: Run<ReconcileSettings>[];
  /** Set if `daybook.yaml` has it. */
  named: NamedJob | undefined;
}

const KIND = JOB_NAMES.find((name) => JOBS[name] === reconcileJob);

function jobsOfTheFile(options: PeriodsOptions): NamedJob[] {
  if (options.config === undefined && !existsSync(configPath(options))) return [];
  return loadJobs(options).filter(({ job }) => job === KIND);
}

function chooseJob(home: Home, inFile: readonly NamedJob[], name: string | undefined): ClosingJob {
  const latest = name === undefined ? home.runs.list({ job: KIND, status: 'completed', limit: 1 })[0] : undefined;
  const wanted = name ?? (inFile.length === 1 ? inFile[0]?.name : undefined);
  const series = latest?.series ?? (wanted && (home.runs.latestOfJob(wanted)?.series ?? namedSeries(wanted)));
  const completed = series ? home.runs.list<ReconcileSettings>({ job: KIND, series, status: 'completed' }) : [];
  const runs = completed.toSorted((one, other) => listingOfFiles(other).position - listingOfFiles(one).position);
  const named = inFile.find((job) => namedSeries(job.name) === series);
  const timezone = named?.timezone ?? runs[0]?.request.settings.timezone;
  if (series && timezone) return { series, id: jobIdOf(series), timezone, runs, named };
  throw new InputError({
    code: 'no_results',
    problem: `no reconciliation ${name === undefined ? '' : `named "${name}" `}has completed in this home`,
    remedy: words`Run "daybook reconcile" on your downloads first, or name a job of daybook.yaml with ${option('job')}.`,
  });
}

/** Opens the job's home, and keeps a prune away while the work lasts. */
export function withJob<Result>(
  options: PeriodsOptions,
  work: (home: Home, job: ClosingJob) => Promise<Result>,
): Promise<Result> {
  const inFile = jobsOfTheFile(options);
  const place = { home: homeFor(options), signal: options.signal };
  const start = (home: Home): Promise<Result> => work(home, chooseJob(home, inFile, options.job));
  if (inFile.length === 0) return readingHome(place, start);
  // A job of the file need not have run yet.
  return withHome(place, (home) => withoutPruning(home, () => start(home), options.signal));
}
