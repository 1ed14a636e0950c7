import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { JobOptions } from '../../runs/run-job.js';
import { type ReconcileResult, reconcile } from './index.js';

const FOLDER = fileURLToPath(new URL('../../../examples/demo', import.meta.url));
const FEEDS = { orders: 'orders.csv', captures: 'captures.csv', refunds: 'refunds.csv' };

/** Reconciles a month of a small shop that has every status and every reason. */
export function reconcileDemo(options: JobOptions): Promise<ReconcileResult> {
  const out = options.out && resolve(options.out);
  return reconcile({ ...options, ...FEEDS, cwd: FOLDER, out, name: 'demo', cutoff: '2026-02-01' });
}
