import { formatMoney } from '../../formats/currencies.js';
import type { ReconcileSummary } from '../../results/reconcile/index.js';
import type { CurrencyTotals } from '../../rules/reconcile/summary.js';
import type { SettledMoney } from '../../rules/settlement/summary.js';
import { count, plural, style, table } from '../text.js';
import { describeBreakSummary } from './breaks.js';

function moneyRow({ currency, expected, captured, refunded, net, ...unmatched }: CurrencyTotals): string[] {
  const amounts = [expected, captured, refunded, net, unmatched.unmatchedCaptures, unmatched.unmatchedRefunds];
  return [currency, ...amounts.map((minor) => formatMoney(BigInt(minor), currency))];
}

function countsTable(title: string, counts: Record<string, number>): string {
  const rows = Object.entries(counts).map(([label, records]) => [label, count(records)]);
  return rows.length > 0 ? table([title, 'Count'], rows) : '';
}

const total = (counts: Record<string, number>): number => Object.values(counts).reduce((sum, value) => sum + value, 0);

function settledRow({ processor, currency, gross, refunds, fees, disputes, other, net }: SettledMoney): string[] {
  const amounts = [gross, refunds, fees, disputes, other, net];
  return [processor, currency, ...amounts.map((minor) => formatMoney(BigInt(minor), currency))];
}

function describeSettlement({ setAside = {}, settled = [], batches = {}, deposits = {} }: ReconcileSummary): string[] {
  const header = ['Processor', 'Currency', 'Gross', 'Refunds', 'Fees', 'Disputes', 'Other', 'Net'];
  return [
    countsTable('Set aside', setAside),
    settled.length > 0 ? table(header, settled.map(settledRow)) : '',
    countsTable('Batches', batches),
    countsTable('Payouts at the bank', deposits),
  ];
}

export function describeReconciliation(summary: ReconcileSummary): string[] {
  const { cutoff, timezone, orders, exceptions, money } = summary;
  const zone = timezone === 'UTC' ? '' : ` (given in ${timezone})`;
  const header = ['Currency', 'Ordered', 'Captured', 'Refunded', 'Net', 'Unmatched captures', 'Unmatched refunds'];
  return [
    style(
      'bold',
      `${plural(total(orders), 'order')} and ${plural(total(exceptions), 'exception')} as of ${cutoff}${zone}`,
    ),
    countsTable('Orders', orders),
    countsTable('Exceptions', exceptions),
    money.length > 0 ? table(header, money.map(moneyRow)) : '',
    ...describeSettlement(summary),
    ...describeBreakSummary(summary.breaks),
  ];
}
