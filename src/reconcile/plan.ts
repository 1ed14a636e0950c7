import { fileURLToPath } from 'node:url';
import { badOption } from '../core/errors.js';
import type { Checked } from '../core/options/schema.js';
import { option, words } from '../core/phrases.js';
import type { Demo, RunPlan, Whereabouts } from '../steps/plan.js';
import { withDeliveryTypes } from './given-rows.js';
import type { RECONCILE_OPTIONS } from './options.js';
import { checkQuietLayouts } from './quiet-days.js';
import { byFeed } from './rules/deliveries.js';
import { type ReconcileSettings, reconcileSettings } from './settings.js';

export async function planReconciliation(
  options: Checked<typeof RECONCILE_OPTIONS> & Whereabouts,
): Promise<RunPlan<ReconcileSettings>> {
  const inputs = {
    ...byFeed((feed) => withDeliveryTypes(options[`${feed}s`])),
    input: options.input,
    bank: options.bank,
  };
  if (!options.isPulling && Object.values(inputs).every((input) => input === undefined)) {
    const feeds = words`${option('orders')}, ${option('captures')} and ${option('refunds')}`;
    throw badOption('there is nothing to reconcile', words`Give at least one of ${option('input')}, ${feeds}.`);
  }
  const settings = await reconcileSettings(options, options.cwd ?? '.');
  checkQuietLayouts(settings.quietDays, settings.layouts);
  return { inputs, settings };
}

/** A month of a small shop that has every status and every reason. */
export async function reconcileDemo(): Promise<Demo> {
  const cwd = fileURLToPath(new URL('../../examples/demo', import.meta.url));
  const feeds = { orders: 'orders.csv', captures: 'captures.csv', refunds: 'refunds.csv' };
  return { options: { ...feeds, cwd, name: 'demo', cutoff: '2026-02-01' } };
}
