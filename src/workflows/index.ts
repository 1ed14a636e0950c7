import type { Steps } from '../activities/index.js';
import type { JobName } from '../jobs/index.js';
import { cardLag, cardRedate } from './card.js';
import { normalize } from './normalize.js';
import { reconcile } from './reconcile.js';

/** A job's DAG. It is deterministic and does no I/O, so Temporal and the direct engine can both run it. */
export type Workflow = (steps: Steps, run: string, partitionDeliveries?: number) => Promise<void>;

export const workflows: Record<JobName, Workflow> = {
  reconcile,
  normalize,
  'card-lag': cardLag,
  'card-redate': cardRedate,
};
