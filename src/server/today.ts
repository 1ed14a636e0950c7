import { hasCode } from '../core/errors.js';
import { describeFailure, type Failure } from '../core/failure.js';
import { type JobName, jobOf } from '../jobs/index.js';
import type { TrendFigures } from '../reconcile/results/trend.js';
import { listingOf, type RunListing, titleOf } from '../runs/report.js';
import type { JobStatus } from '../schedule/status.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { namedSeries } from '../store/series.js';
import { jobKeyOf, runsByJob } from './results.js';
import { type RunView, viewOf } from './run-view.js';

/** A job's figures at one cutoff, as they stood when it ran. */
export interface TrendPoint extends TrendFigures {
  run: string;
  cutoff: string;
}

/** Where one job stands. */
export interface JobToday {
  /** What an address calls it. */
  key: string;
  /** Its name, or else the paths that it reads. */
  title: string;
  job: JobName;
  /** Null for a job that is not in `daybook.yaml`. */
  named: JobStatus | null;
  /** The run that started last, whatever became of it. */
  lastRun: RunListing | null;
  /** The completed run with the greatest cutoff that has come. */
  result: RunView | null;
  /** Oldest first. */
  trend: TrendPoint[];
  /** Why its results cannot be read. One job's damage must not hide the others. */
  damage: Failure | null;
}

const UNNAMED_JOBS_SHOWN = 8;
const TREND_CUTOFFS = 30;

/** The job's results, the current one first, with only the newest run of each cutoff. */
function resultsOf(home: Home, run: Run): RunListing[] {
  const results = new Map<number | null, Run>();
  for (const result of home.runs.results(run)) {
    if (!results.has(result.cutoff)) results.set(result.cutoff, result);
  }
  return [...results.values()].slice(0, TREND_CUTOFFS).map(listingOf);
}

function trendPoint(home: Home, listing: RunListing): TrendPoint[] {
  const { id, cutoff } = listing;
  const figures = jobOf(listing).trend?.(home, id) as TrendFigures | undefined;
  return figures && cutoff ? [{ run: id, cutoff, ...figures }] : [];
}

function standingOf(home: Home, runs: readonly Run[]): Omit<JobToday, 'key' | 'title' | 'job' | 'named'> {
  const lastRun = runs[0] ? listingOf(runs[0]) : null;
  const results = runs[0] ? resultsOf(home, runs[0]) : [];
  try {
    const result = results[0] ? viewOf(home, home.runs.get(results[0].id)) : null;
    const trend = results.flatMap((listing) => trendPoint(home, listing)).reverse();
    return { lastRun, result, trend, damage: null };
  } catch (error) {
    if (!hasCode(error, 'damaged')) throw error;
    return { lastRun, result: null, trend: [], damage: describeFailure(error) };
  }
}

/** The jobs of `daybook.yaml`, and then those others that ran last. */
export function jobsToday(home: Home, namedJobs: readonly JobStatus[]): JobToday[] {
  const jobs = runsByJob(home.runs.list());
  const named = namedJobs.map((status): JobToday => {
    const key = jobKeyOf({ job: status.job, series: namedSeries(status.name) });
    const runs = jobs.get(key) ?? [];
    jobs.delete(key);
    return { key, title: status.name, job: status.job, named: status, ...standingOf(home, runs) };
  });
  const others = [...jobs].slice(0, UNNAMED_JOBS_SHOWN).map(([key, runs]): JobToday => {
    return { key, title: titleOf(runs[0]), job: runs[0].job as JobName, named: null, ...standingOf(home, runs) };
  });
  return [...named, ...others];
}
