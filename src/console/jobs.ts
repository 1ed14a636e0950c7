// All that the console knows about each job. Pages go by these traits, never by a job's name.
import type { JobName } from '../jobs/index.js';
import { RECONCILIATION_TABLES, type TableTraits } from './tables.js';

interface JobTraits {
  title: string;
  /** Only for drawing the steps that have yet to start. Those that have are drawn from the run's record. */
  steps: string[];
  /** How the page for a new run offers it. Without this, it cannot be run on uploaded files. */
  uploadLabel?: string;
  /** Its runs have a cutoff, breaks and a report, and suit the pages that show those. */
  isReconciliation?: boolean;
  /** It splits its records into `orders` and `rejects`. */
  hasRejects?: boolean;
  /** The columns of its tables are the user's own, so their names and values are shown as they are. */
  isVerbatim?: boolean;
  tables?: Record<string, TableTraits>;
}

export const JOBS: Record<JobName, JobTraits> = {
  reconcile: {
    title: 'Reconciliation',
    steps: ['manifest', 'parse', 'scope', 'stage', 'classify', 'aggregate', 'breaks', 'publish'],
    uploadLabel: 'Reconcile orders and payments',
    isReconciliation: true,
    tables: RECONCILIATION_TABLES,
  },
  normalize: {
    title: 'Order events',
    steps: ['manifest', 'parse', 'repeats', 'check', 'publish'],
    uploadLabel: 'Normalize order events',
    hasRejects: true,
  },
  'card-lag': { title: 'Card lag', steps: ['manifest', 'parse', 'curve', 'adjust', 'publish'], isVerbatim: true },
  'card-redate': { title: 'Card dates', steps: ['manifest', 'parse', 'spread', 'adjust', 'publish'], isVerbatim: true },
};

export const DEFAULT_JOB: JobName = 'reconcile';

export const isReconciliation = ({ job }: { job: JobName }): boolean => JOBS[job].isReconciliation === true;
