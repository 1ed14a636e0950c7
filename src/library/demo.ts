import { fileURLToPath } from 'node:url';
import { type ReconcileResult, reconcile } from './reconcile.js';
import type { JobOptions } from './run-job.js';

const demoFile = (name: string): string => fileURLToPath(new URL(`../../examples/demo/${name}.csv`, import.meta.url));

/** Reconciles a month of a small shop that has every status and every reason. */
export function reconcileDemo(options: JobOptions): Promise<ReconcileResult> {
  const feeds = { orders: demoFile('orders'), captures: demoFile('captures'), refunds: demoFile('refunds') };
  return reconcile({ ...options, ...feeds, name: 'demo', cutoff: '2026-02-01' });
}
