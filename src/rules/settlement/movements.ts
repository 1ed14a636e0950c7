import { LAYOUTS } from '../../formats/processors/recognise.js';
import { type Relation, sql, timestamp } from '../../tables/sql.js';
import { isCurrency } from '../reconcile/deliveries.js';
import { isOneOf } from '../reconcile/exports/entries.js';
import { STAGE } from '../reconcile/exports/revisions.js';
import { DISAGREES_WITH_LEDGER } from './checks.js';

const PAYOUT_FAILED = sql`coalesce(payout_status IN ('failed', 'canceled', 'cancelled'), false)`;

/** The reports whose rows are left out of the settlement, because another of their processor has the batches. */
function outranked(reports: readonly string[]): string[] {
  const given = LAYOUTS.filter(({ report }) => reports.includes(report));
  const batched = given.filter(({ fields }) => fields.batch).map(({ processor }) => processor);
  return given
    .filter(({ isUnbatched, processor }) => isUnbatched && batched.includes(processor))
    .map(({ report }) => report);
}

/**
 * What moved a processor's balance before the cutoff, each once however many downloads list it.
 * A later download knows more: the payout of a row, or that a withdrawal failed.
 */
export const movements = (entries: Relation, reports: readonly string[], cutoff: bigint): Relation => sql`
  WITH listed AS NOT MATERIALIZED (
    SELECT *, coalesce(alias, concat(kind, coalesce(record_id, record_number::VARCHAR), date_trunc('minute', state_at)))
      AS movement_id
    FROM ${entries}
    WHERE posted_at < ${timestamp(cutoff)} AND received_at < ${timestamp(cutoff)}
      AND gross_minor + fee_minor + net_minor IS NOT NULL AND ${isCurrency(sql`settled_currency`)}
      AND kind <> 'test' AND NOT ${isOneOf(sql`report`, ['', ...outranked(reports)])}
  ),
  repeated_hash AS MATERIALIZED (SELECT hash(movement_id) AS id_hash FROM listed GROUP BY id_hash HAVING count(*) > 1),
  fullest AS (
    FROM listed SEMI JOIN repeated_hash ON hash(movement_id) = id_hash
    QUALIFY 1 = row_number() OVER (
      PARTITION BY processor, movement_id
      ORDER BY ${STAGE} DESC, batch IS NULL, batch GLOB '????-??-??', precedence, abs(net_minor) DESC,
        due_on DESC NULLS LAST, ${PAYOUT_FAILED} DESC, batch, posted_at, settled_currency, net_minor, gross_minor, fee_minor, kind,
        record_id, reference, account, payment_id, order_ref, undoes, state, currency, amount_minor, buyer_currency
    )
  )
  FROM (FROM listed ANTI JOIN repeated_hash ON hash(movement_id) = id_hash UNION ALL FROM fullest)
  WHERE state IS NULL`;

/**
 * Movements summed within each batch, currency and kind. Payouts, their reversals and disputes stay apart, under their
 * `item`. Everything after this is small.
 */
export const movementSums = (moved: Relation): Relation => sql`
  SELECT processor, report, account, batch, settled_currency AS currency, kind,
    CASE WHEN kind = 'payout' THEN record_id WHEN kind = 'payout_reversal' THEN undoes
      WHEN kind IN ('dispute', 'dispute_reversal') THEN coalesce(payment_id, order_ref, record_id) END AS item,
    if(kind = 'payout_reversal', record_id, NULL) AS reversal_id,
    min(if(kind = 'dispute', order_ref, NULL)) AS order_ref, list(record_id) FILTER (kind = 'dispute') AS dispute_ids,
    sum(gross_minor)::BIGINT AS gross_minor, sum(fee_minor)::BIGINT AS fee_minor, sum(net_minor)::BIGINT AS net_minor,
    max(posted_at) AS posted_at, max(due_on) AS due_on, min(reference) AS reference, min(precedence) AS precedence,
    bool_or(${PAYOUT_FAILED}) AS has_failed, bool_or(kind = 'payout' AND record_id <> alias) AS has_own_id,
    min(record_id) FILTER (${DISAGREES_WITH_LEDGER}) AS disagreeing_id
  FROM ${moved} AS moved GROUP BY ALL`;

/** The money that each disputed payment has lost, net of what was won back. A reversal may name the dispute instead. */
export const disputes = (sums: Relation): Relation => sql`
  WITH named AS (
    SELECT processor, dispute_id AS item, min(payment) AS payment
    FROM (SELECT processor, item AS payment, unnest(dispute_ids) AS dispute_id FROM ${sums}) GROUP BY processor, dispute_id
  )
  SELECT processor, coalesce(payment, item) AS payment_id, min(order_ref) AS order_ref, currency,
    -sum(gross_minor)::BIGINT AS lost_minor, sum(fee_minor)::BIGINT AS fees_minor, min(posted_at) AS posted_at
  FROM ${sums} LEFT JOIN named USING (processor, item) WHERE kind IN ('dispute', 'dispute_reversal')
  GROUP BY processor, payment_id, currency`;

/** Adds the disputes that only Stripe's objects tell of. An object moves no balance, and is a loss until it is won. */
export const withDisputeObjects = (reported: Relation, aside: Relation, cutoff: bigint): Relation => sql`
  WITH reported AS (${reported}),
  dispute AS (
    SELECT processor, record_id, coalesce(min(payment_id), record_id) AS charge_id, min(order_ref) AS order_ref, currency,
      max(amount_minor) AS amount_minor, min(posted_at) AS posted_at
    FROM ${aside}
    WHERE report = 'stripe-objects' AND kind = 'dispute' AND greatest(posted_at, received_at) < ${timestamp(cutoff)}
    GROUP BY processor, record_id, currency
    HAVING bool_or(state IS NULL) AND count(*) FILTER (state = 'won') = 0
  )
  FROM reported
  UNION ALL
  SELECT processor, charge_id, min(order_ref), currency, sum(amount_minor)::BIGINT, 0, min(posted_at)
  FROM dispute
  ANTI JOIN reported ON reported.processor = dispute.processor AND reported.payment_id IN (charge_id, record_id)
  GROUP BY processor, charge_id, currency`;
