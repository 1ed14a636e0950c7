import { wholeFailure } from '../../runs/recent-failures.js';
import { titleOf } from '../../runs/report.js';
import type { Operator } from '../../schedule/service/operator.js';
import type { Run } from '../../store/runs.js';
import type { StepProgress } from '../../store/steps.js';
import { jobKeyOf, type TitledRun } from '../results.js';
import { abridged, type RunView, viewOf } from '../today.js';
import { apiFault } from '../wording.js';

export interface LiveRun extends RunView, TitledRun {
  fileCount: number;
  /** Each step's totals over all its pieces. */
  progress: StepProgress[];
  temporalLink: string | null;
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
