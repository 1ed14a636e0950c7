import { TZDate } from '@date-fns/tz';
import { DAY_MICROS } from '../../core/days.js';
import { hasFutureCutoff, isUploadOfItsOwn, type Run } from '../../store/runs.js';

/** A run is kept if any rule keeps it. Each rule applies to each job on its own. */
export interface Retention {
  /** The last so many completed runs. */
  keepLast?: number | undefined;
  /** Every run that started within so many days. */
  keepDays?: number | undefined;
  /** The closing run of each of the last so many months that have one. */
  keepMonthly?: number | undefined;
}

interface Dated {
  timezone?: string;
}

/** The last instant that a run covers, so that a cutoff of 1 February closes January. */
function reach({ cutoff, startedAt }: Run): number {
  return cutoff === null ? startedAt : Math.min(cutoff - 1, startedAt);
}

function monthOf(run: Run<Dated>): number {
  const date = new TZDate(Math.floor(reach(run) / 1000), run.request.settings.timezone ?? 'UTC');
  return date.getFullYear() * 12 + date.getMonth();
}

/** The run that reaches furthest in each month, latest month first. Of equals, the newest. */
function monthEnds(completed: readonly Run<Dated>[]): Run[] {
  const ends = new Map<number, Run>();
  for (const run of completed.toSorted((a, b) => reach(b) - reach(a))) {
    if (!ends.has(monthOf(run))) ends.set(monthOf(run), run);
  }
  return [...ends.values()];
}

/** `runs` are one job's, newest first. */
function keptOfJob(runs: readonly Run<Dated>[], { keepLast, keepDays, keepMonthly }: Retention, now: number): Run[] {
  const completed = runs.filter((run) => run.status === 'completed');
  const [newest] = completed;
  // A cutoff that is still to come takes no real result's place, and is kept only while the job has none.
  const real = completed.filter((run) => !hasFutureCutoff(run, now));
  const results = real.length > 0 ? real : completed;
  const ends = monthEnds(results);
  // A standing job's next run takes its kept files from the newest, and compares with the one that reaches furthest.
  const request = (newest ?? runs[0])?.request;
  const isStanding = request?.name !== undefined || request?.keepFiles;
  const isWorthRetrying = (run: Run): boolean =>
    (isStanding || keepDays === undefined) && run.position > (newest?.position ?? 0);
  const isRecent = (run: Run): boolean => keepDays !== undefined && now - run.startedAt < keepDays * Number(DAY_MICROS);
  return [
    ...completed.slice(0, request?.keepFiles ? 1 : 0),
    ...completed.filter(isUploadOfItsOwn).slice(0, 1),
    ...results.slice(0, Math.max(keepLast ?? 0, isStanding ? 1 : 0)),
    ...ends.slice(0, Math.max(keepMonthly ?? 0, isStanding ? 1 : 0)),
    ...runs.filter((run) => run.status === 'running' || isRecent(run) || isWorthRetrying(run)),
  ];
}

/** The runs that the rules do not keep. `runs` are newest first. */
export function expiredRuns(runs: readonly Run<Dated>[], retention: Retention, now: number): Run[] {
  const jobs = new Map<string, Run<Dated>[]>(runs.map((run) => [run.series, []]));
  for (const run of runs) jobs.get(run.series)?.push(run);
  const kept = new Set([...jobs.values()].flatMap((ofJob) => keptOfJob(ofJob, retention, now)));
  return runs.filter((run) => !kept.has(run));
}
