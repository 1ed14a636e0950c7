import { invariant } from '../../core/errors.js';
import { type ByFeed, FEEDS } from './deliveries.js';
import { sumOf, type Total, totalsByCurrency } from './totals.js';

/** Holds the result tables against each other, and against the number of deliveries that were read. */
export function checkTotals(totals: readonly Total[], delivered: ByFeed<number>): void {
  // Unmatched records and over-refund alerts are in the ledger too.
  const leftOut = totals.filter(
    ({ topic, currency, label }) =>
      topic === 'set_aside' || (topic === 'exceptions' && currency === null && label !== 'over_refunded'),
  );
  for (const source of FEEDS) {
    const counted = sumOf(totals, 'deliveries', { topic: 'ledger', source }) + sumOf(leftOut, 'deliveries', { source });
    invariant(counted === BigInt(delivered[source]), `each ${source} delivery is accounted for once`);
  }
  for (const [currency, lines] of totalsByCurrency(totals)) checkCurrency(currency, lines);
}

function checkCurrency(currency: string, lines: readonly Total[]): void {
  const money = (match: Partial<Total>): bigint => sumOf(lines, 'amount_minor', match);
  const attributed = (source: string): bigint => money({ topic: 'ledger', source, label: 'attributed' });

  const orders = sumOf(lines, 'records', { topic: 'ledger', source: 'order' });
  invariant(sumOf(lines, 'records', { topic: 'orders' }) === orders, `no join multiplied ${currency} orders`);

  const net = attributed('capture') - attributed('refund');
  invariant(money({ topic: 'orders' }) === net, `${currency} orders hold exactly the attributed money`);

  for (const source of ['capture', 'refund']) {
    const parts = attributed(source) + money({ topic: 'exceptions', source });
    invariant(money({ topic: 'ledger', source }) === parts, `${currency} ${source}s are attributed plus unmatched`);
  }
}
