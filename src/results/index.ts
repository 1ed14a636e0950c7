import type { Output } from '../formats/write/output.js';
import type { Home } from '../store/home.js';
import type { JobName } from '../store/request.js';
import type { Run } from '../store/runs.js';
import { cardLagResults, cardRedateResults } from './card.js';
import type { JobResults, Outcome } from './job-results.js';
import { normalizeResults } from './normalize.js';
import { overviewOf } from './overviews.js';
import { reconcileResults } from './reconcile/index.js';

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
  return { ...(await RESULTS[run.job].output(home, run)), overview: overviewOf(run.job, outcomeOf(home, run)) };
}
