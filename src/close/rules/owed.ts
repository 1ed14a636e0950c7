// What the shop owes its customers at the month's end.
import { type Relation, sql } from '../../core/sql.js';
import type { Facts } from './facts.js';
import { date, transfers } from './transfers.js';

const UNSENT_REFUNDS = ['refund_not_sent', 'refund_failed', 'refund_owed'];

/** An order that was paid too much is a debt, not a negative receivable. So is a refund that was promised and not sent. */
export function owedToCustomers({ breaks, period }: Facts, lines: Relation): Relation[] {
  const inCredit = sql`
    SELECT order_id, currency, -sum(amount_minor) AS credit_minor FROM ${lines} WHERE role = 'receivable'
    GROUP BY ALL HAVING credit_minor > 0`;
  const unsent = sql`
    SELECT subject AS order_id, break.currency, amount_minor - coalesce(credit_minor, 0) AS unsent_minor
    FROM ${breaks} AS break LEFT JOIN ${inCredit} ON order_id = subject
    WHERE kind IN ${UNSENT_REFUNDS} AND standing NOT IN ('accepted', 'waiting') AND unsent_minor > 0`;
  const owed = {
    event: 'owed',
    credit: 'owed_to_customers',
    day: date(period.lastDay),
    record: sql`('order:' || order_id)`,
    order: sql`order_id`,
    hasNoRow: true,
  } as const;
  return [
    transfers(inCredit, { ...owed, debit: 'receivable', amount: sql`credit_minor` }),
    transfers(unsent, { ...owed, debit: 'refunds', amount: sql`unsent_minor` }),
  ];
}
