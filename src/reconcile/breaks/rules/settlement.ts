import { type Relation, type Sql, sql } from '../../../core/sql.js';

// Adyen numbers each account's batches from 1, and one payout can be in several currencies.
const PAYOUT = sql`concat_ws(':', processor, account, payout_id, currency)`;

export const batchBreaks = (batches: Relation): Relation => sql`
  SELECT 'batch', ${PAYOUT}, 'batch_differs', payout_id, currency, abs(difference_minor), last_posted_at,
    concat_ws(' ', net_minor, paid_out_minor)
  FROM ${batches} WHERE status = 'differs'`;

/** A payout that is still in transit is no break. Several payouts of one batch are one. */
export function payoutBreaks(deposits: Relation, cutoff: Sql, timezone: string): Relation {
  // A payout can be credited, wrongly, before the day on which it is due.
  const startOf = (day: Sql): Sql => sql`least(timezone('UTC', timezone(${timezone}, ${day}::TIMESTAMP)), ${cutoff})`;
  return sql`
    SELECT 'payout', ${PAYOUT} AS subject, max('payout_' || if(status = 'matched', 'differs', status)), min(payout_id),
      min(currency), sum(coalesce(abs(difference_minor), amount_minor))::BIGINT, ${startOf(sql`min(due_on)`)},
      concat_ws(' ', sum(amount_minor), sum(credited_minor), sum(candidates))
    FROM ${deposits} WHERE status IN ('missing', 'ambiguous', 'failed') OR difference_minor <> 0 GROUP BY subject`;
}

/** A dispute's parent is its order, or its payment if no row names one. */
export const disputeBreaks = (disputes: Relation): Relation => sql`
  SELECT 'dispute', concat_ws(':', processor, payment_id, currency), 'dispute_' || status, coalesce(order_ref, payment_id),
    currency, out_minor, posted_at, fees_minor::VARCHAR
  FROM ${disputes} WHERE status <> 'won'`;
