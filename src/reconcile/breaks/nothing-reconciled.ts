import type { Home } from '../../store/home.js';
import { settlementOf } from '../settlement/stored.js';
import { parsedFiles } from '../stored/deliveries.js';
import { layerOf } from '../stored/layers.js';

function causeOf(home: Home, run: string): string {
  if (layerOf(home, run).facts.noUsableOrders) return 'every order was left out as faulty.';
  const files = parsedFiles(home, run);
  if (files.some(({ tables }) => 'order' in tables)) {
    return 'no order in the files counts as of the cutoff. Check the cutoff, and that the orders are of the right period.';
  }
  const isBankAlone = files.length > 0 && files.every(({ tables }) => 'bank_lines' in tables);
  if (isBankAlone) return "only bank statements were given. Add the shop's orders and the processors' reports.";
  return "no file lists any orders. Add the shop's export of its orders.";
}

/** A warning, if a run has no order. It may well have no break either, which must not pass for books that agree. */
export function nothingReconciledIn(home: Home, run: string): string | undefined {
  if (Object.keys(layerOf(home, run).facts.tally.orders).length > 0) return undefined;
  const hasPayouts = Object.keys(settlementOf(home, run)?.facts.batches ?? {}).length > 0;
  return `${hasPayouts ? 'No order' : 'Nothing'} was reconciled: ${causeOf(home, run)}`;
}
