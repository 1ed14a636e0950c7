// All that the console knows about each job. Pages go by these traits, never by a job's name.
import type { JobName } from '../jobs/index.js';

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
  /** A sentence about each table. */
  tables?: Record<string, string>;
}

const RECONCILIATION_TABLES: Record<string, string> = {
  orders: 'A row for each order: what was ordered, captured and refunded, and the balance that is left.',
  ledger: 'Every order, capture and refund that counts. A capture or refund is attributed if it matches its order.',
  exceptions: 'Every row that was refused, conflicts with another or matches no order, with the reason.',
  accounting: 'The proof that no money was lost: each total is what was attributed plus what was not matched.',
  breaks: 'The breaks as they stood when the run finished. The page Breaks also has the decisions made since.',
  set_aside: 'Rows of the exports that are no sale or refund, or that did not go through.',
  settlement: "A row for each of a processor's payouts, from gross to net.",
  deposits: 'Whether each payout reached the bank.',
  bank: 'Every line of the bank statements, and what it was taken for.',
};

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
  'card-lag': { title: 'Card lag', steps: ['manifest', 'parse', 'curve', 'adjust', 'publish'] },
  'card-redate': { title: 'Card dates', steps: ['manifest', 'parse', 'spread', 'adjust', 'publish'] },
};

export const DEFAULT_JOB: JobName = 'reconcile';

export const isReconciliation = ({ job }: { job: JobName }): boolean => JOBS[job].isReconciliation === true;
