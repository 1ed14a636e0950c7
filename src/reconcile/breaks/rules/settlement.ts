import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { startOf } from '../../bank/rules/days.js';

// Adyen numbers each account's batches from 1, and one payout can be in several currencies.
export const PAYOUT_SUBJECT = sql`concat_ws(':', processor, account, payout_id, currency)`;

export const batchBreaks = (batches: Relation): Relation => sql`
  SELECT 'batch', ${PAYOUT_SUBJECT}, 'batch_differs', payout_id, currency, abs(difference_minor), last_posted_at,
    concat_ws(' ', net_minor, paid_out_minor)
  FROM ${batches} WHERE status = 'differs'`;

/**
 * A payout that is in transit is no break. Nor is one that shares its cause with a later
 * payout, which holds the whole difference. Several payouts of one batch are one break.
 */
export const payoutBreaks = (deposits: Relation, cutoff: Sql, timezone: string): Relation => sql`
  SELECT 'payout', ${PAYOUT_SUBJECT} AS subject, max('payout_' || if(status = 'matched', 'differs', status)), min(payout_id),
    min(currency), sum(abs(coalesce(difference_minor, amount_minor)))::BIGINT, ${startOf(sql`min(due_on)`, cutoff, timezone)},
    concat_ws(' ', sum(amount_minor), sum(credited_minor), sum(candidates))
  FROM ${deposits} WHERE coalesce(difference_minor <> 0, status NOT IN ('matched', 'in_transit'))
  GROUP BY subject`;

/** A dispute's parent is its order, or its payment if no row names one. */
export const disputeBreaks = (disputes: Relation): Relation => sql`
  SELECT 'dispute', concat_ws(':', processor, payment_id, currency), 'dispute_' || status, coalesce(order_ref, payment_id),
    currency, out_minor, posted_at, fees_minor::VARCHAR
  FROM ${disputes} WHERE status <> 'won'`;
