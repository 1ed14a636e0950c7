import type { Overview } from '../files/write/overview.js';
import type { Chart } from '../files/write/plot.js';
import { jobOf, overviewOf } from '../jobs/index.js';
import { wholeFailure } from '../runs/recent-failures.js';
import { type RunReport, reportOf, titleOf } from '../runs/report.js';
import type { Operator } from '../schedule/service/operator.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { StepProgress } from '../store/steps.js';
import { jobKeyOf, type TitledRun } from './results.js';
import { apiFault } from './wording.js';

/** A run in full, with its findings laid out for a reader. */
export interface RunView extends RunReport {
  /** Null until the run completes. */
  overview: Overview | null;
  charts: Chart[];
}

export interface LiveRun extends RunView, TitledRun {
  fileCount: number;
  /** Each step's totals over all its pieces. */
  progress: StepProgress[];
  temporalLink: string | null;
}

const MAX_LISTED = 200;

export function viewOf(home: Home, run: Run): RunView {
  const report = reportOf(home, run);
  if (run.status !== 'completed') return { ...report, overview: null, charts: [] };
  return { ...report, overview: overviewOf(run, report), charts: jobOf(run).charts?.(report.summary) ?? [] };
}

/** A run can have 100,000 files, and a page that follows it asks for it several times a second. */
export function abridged(view: RunView): RunView {
  const seen = new Map<string, number>();
  const steps = view.steps.filter(({ name, status }) => {
    const earlier = seen.get(`${name} ${status}`) ?? 0;
    seen.set(`${name} ${status}`, earlier + 1);
    return earlier < MAX_LISTED;
  });
  return { ...view, files: view.files.slice(0, MAX_LISTED), steps };
}

export function liveRun({ home, temporalLink }: Operator, run: Run): LiveRun {
  const view = viewOf(home, run);
  const failure = wholeFailure(run);
  // Whoever uploaded the files has no command to repeat.
  const isUploaded = run.request.uploadOptions !== undefined;
  return {
    ...abridged(view),
    title: titleOf(run),
    jobKey: jobKeyOf(run),
    failure: failure?.fault && isUploaded ? { ...failure, fault: apiFault(failure.fault) } : failure,
    fileCount: view.files.length,
    progress: home.steps.progress(run.id),
    temporalLink: temporalLink(run.id),
  };
}
