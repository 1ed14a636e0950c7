import { badOption } from '../../core/errors.js';
import { checkOptions, type Given } from '../../core/options/schema.js';
import { option, words } from '../../core/phrases.js';
import { RECONCILE_OPTIONS } from '../../reconcile/options.js';
import type { ReconcileSummary } from '../../reconcile/results/index.js';
import type { ReconcileTables } from '../../reconcile/rows.js';
import { byFeed } from '../../reconcile/rules/deliveries.js';
import { reconcileSettings } from '../../reconcile/settings.js';
import { JOB_OPTIONS } from '../../runs/job-options.js';
import { type JobOptions, type JobResult, runJob } from '../../runs/run-job.js';

export interface ReconcileOptions extends JobOptions, Given<typeof RECONCILE_OPTIONS> {}

export type ReconcileResult = JobResult<ReconcileTables, ReconcileSummary>;

/** Tells, as of a cutoff, which orders were paid, refunded or wrong. */
export async function reconcile(given: ReconcileOptions): Promise<ReconcileResult> {
  const options = checkOptions({ ...RECONCILE_OPTIONS, ...JOB_OPTIONS }, given);
  const sources = { ...byFeed((feed) => options[`${feed}s`]), input: options.input, bank: options.bank };
  if (Object.values(sources).every((source) => source === undefined)) {
    const feeds = words`${option('orders')}, ${option('captures')} and ${option('refunds')}`;
    throw badOption('there is nothing to reconcile', words`Give at least one of ${option('input')}, ${feeds}.`);
  }
  const settings = await reconcileSettings(options, options.cwd ?? '.');
  return runJob({ job: 'reconcile', sources, settings }, options);
}
