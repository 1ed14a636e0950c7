import { cardLagResults, cardRedateResults } from '../card/results/index.js';
import type { Output } from '../files/write/output.js';
import { normalizeResults } from '../normalize/results.js';
import { type ReconcileSummary, reconcileResults } from '../reconcile/results/index.js';
import { reconciliationReport } from '../reconcile/results/report.js';
import type { JobResults, Outcome } from '../steps/job-results.js';
import type { Home } from '../store/home.js';
import type { JobName } from '../store/request.js';
import type { Run } from '../store/runs.js';
import { overviewOf } from './overviews.js';

const RESULTS: Record<JobName, JobResults> = {
  reconcile: reconcileResults,
  normalize: normalizeResults,
  'card-lag': cardLagResults,
  'card-redate': cardRedateResults,
};

export function outcomeOf(home: Home, run: Run): Outcome {
  const outcome = RESULTS[run.job].outcome(home, run);
  return { ...outcome, notices: [...home.manifests.notices(run.id), ...outcome.notices] };
}

export async function outputOf(home: Home, run: Run): Promise<Output> {
  const outcome = outcomeOf(home, run);
  const { tables, attachments } = await RESULTS[run.job].output(home, run);
  const report = run.job === 'reconcile' ? [reconciliationReport(home, run, outcome as Outcome<ReconcileSummary>)] : [];
  return { tables, attachments: [...attachments, ...report], overview: overviewOf(run.job, outcome) };
}
