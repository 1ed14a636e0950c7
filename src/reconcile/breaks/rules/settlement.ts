import { emptyRelation, type Relation, type Sql, sql, unionAll } from '../../../core/sql.js';
import { BREAK } from './model.js';

/** A run's settlement tables. It has none without an export, and no `deposits` without a bank statement. */
export type Settled = Record<'settlement' | 'deposits' | 'disputes', Relation | undefined>;

// Adyen numbers each account's batches from 1, and one payout can be in several currencies.
const PAYOUT = sql`concat_ws(':', processor, account, payout_id, currency)`;

const batchBreaks = (batches: Relation): Relation => sql`
  SELECT 'batch', ${PAYOUT}, 'batch_differs', payout_id, currency, abs(difference_minor), last_posted_at,
    concat_ws(' ', net_minor, paid_out_minor)
  FROM ${batches} WHERE status = 'differs'`;

/** A payout that is still in transit is no break. Several payouts of one batch are one. */
function payoutBreaks(deposits: Relation, startOf: (day: Sql) => Sql): Relation {
  return sql`
    SELECT 'payout', ${PAYOUT} AS subject, max('payout_' || if(status = 'matched', 'differs', status)), min(payout_id),
      min(currency), sum(coalesce(abs(difference_minor), amount_minor))::BIGINT, ${startOf(sql`min(due_on)`)},
      concat_ws(' ', sum(amount_minor), sum(credited_minor), sum(candidates))
    FROM ${deposits} WHERE status IN ('missing', 'ambiguous', 'failed') OR difference_minor <> 0 GROUP BY subject`;
}

/** A dispute's parent is its order, or its payment if no row names one. */
const disputeBreaks = (disputes: Relation): Relation => sql`
  SELECT 'dispute', concat_ws(':', processor, payment_id, currency), 'dispute_' || status, coalesce(order_ref, payment_id),
    currency, out_minor, posted_at, fees_minor::VARCHAR
  FROM ${disputes} WHERE status <> 'won'`;

export function settlementBreaks({ settlement, deposits, disputes }: Settled, cutoff: Sql, timezone: string): Relation {
  // A payout can be credited, wrongly, before the day on which it is due.
  const startOf = (day: Sql): Sql => sql`least(timezone('UTC', timezone(${timezone}, ${day}::TIMESTAMP)), ${cutoff})`;
  const found = [
    settlement && batchBreaks(settlement),
    deposits && payoutBreaks(deposits, startOf),
    disputes && disputeBreaks(disputes),
  ];
  return unionAll([emptyRelation(BREAK), ...found.filter((breaks) => breaks !== undefined)]);
}

/** These cut across families, so every run finds them all. */
export const amongSettlement = (breaks: Relation): Relation =>
  sql`FROM ${breaks} WHERE source IN ('batch', 'payout', 'dispute')`;
