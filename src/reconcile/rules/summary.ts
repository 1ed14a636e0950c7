import { EXPLAINED } from './exports/set-aside.js';
import { ORDER_STATUSES } from './orders.js';
import { sumOf, type Total, totalsByCurrency } from './totals.js';

/** Minor units as text, since JSON numbers lose digits. */
export interface CurrencyTotals {
  currency: string;
  expected: string;
  captured: string;
  refunded: string;
  net: string;
  unmatchedCaptures: string;
  unmatchedRefunds: string;
}

export interface Tally {
  /** The number of orders with each status. */
  orders: Record<string, number>;
  /** The number of exceptions with each reason. */
  exceptions: Record<string, number>;
  money: CurrencyTotals[];
}

function recordsByLabel(totals: readonly Total[], topic: Total['topic'], labels: readonly string[]): Tally['orders'] {
  const counts = labels.map((label) => [label, Number(sumOf(totals, 'records', { topic, label }))] as const);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

function currencyTotals(currency: string, lines: readonly Total[]): CurrencyTotals {
  const money = (match: Partial<Total>): string => String(sumOf(lines, 'amount_minor', match));
  return {
    currency,
    expected: money({ topic: 'ledger', source: 'order' }),
    captured: money({ topic: 'ledger', source: 'capture', label: 'attributed' }),
    refunded: money({ topic: 'ledger', source: 'refund', label: 'attributed' }),
    net: money({ topic: 'orders' }),
    unmatchedCaptures: money({ topic: 'exceptions', source: 'capture' }),
    unmatchedRefunds: money({ topic: 'exceptions', source: 'refund' }),
  };
}

/** The number of records of each kind that exports list and that do not count. */
export function recordsSetAsideByKind(totals: readonly Total[]): Record<string, number> {
  const kinds = totals.filter(({ topic, label }) => topic === 'set_aside' && label !== EXPLAINED);
  return recordsByLabel(totals, 'set_aside', kinds.map(({ label }) => label).sort());
}

export function tally(totals: readonly Total[]): Tally {
  const labels = [...new Set(totals.map((total) => total.label))].sort();
  return {
    orders: recordsByLabel(totals, 'orders', ORDER_STATUSES),
    exceptions: recordsByLabel(totals, 'exceptions', labels),
    money: totalsByCurrency(totals).map(([currency, lines]) => currencyTotals(currency, lines)),
  };
}
