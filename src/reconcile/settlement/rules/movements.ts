import { type Relation, sql, timestamp } from '../../../core/sql.js';
import type { Report } from '../../../sources/layouts/source.js';
import { isCurrency } from '../../rules/deliveries.js';
import { isOneOf } from '../../rules/exports/entries.js';
import { STAGE } from '../../rules/exports/revisions.js';
import { DISAGREES_WITH_LEDGER } from './checks.js';

const PAYOUT_FAILED = sql`coalesce(payout_status IN ('failed', 'canceled', 'cancelled'), false)`;

/** The reports whose rows are left out of the settlement, because another of their processor has the batches. */
function outranked(reports: readonly Report[]): string[] {
  const batched = reports.filter(({ hasBatches }) => hasBatches).map(({ processor }) => processor);
  return reports
    .filter(({ isUnbatched, processor }) => isUnbatched && batched.includes(processor))
    .map(({ report }) => report);
}

/**
 * What moved a processor's balance before the cutoff, each once however many downloads list it.
 * A later download knows more: the payout of a row, that a withdrawal failed, or that a dispute was lost.
 */
export const movements = (entries: Relation, reports: readonly Report[], cutoff: bigint): Relation => sql`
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
        due_on DESC NULLS LAST, ${PAYOUT_FAILED} DESC, dispute_status IS DISTINCT FROM 'lost',
        batch, posted_at, settled_currency, net_minor, gross_minor, fee_minor, kind,
        record_id, reference, account, payment_id, order_ref, undoes, state, currency, amount_minor, buyer_currency
    )
  )
  FROM (FROM listed ANTI JOIN repeated_hash ON hash(movement_id) = id_hash UNION ALL FROM fullest)
  WHERE state IS NULL`;

/**
 * Movements summed within each batch, currency and kind. Payouts and their reversals stay apart, under their
 * `item`. Everything after this is small.
 */
export const movementSums = (moved: Relation): Relation => sql`
  SELECT processor, report, account, batch, settled_currency AS currency, kind,
    CASE WHEN kind = 'payout' THEN record_id WHEN kind = 'payout_reversal' THEN undoes END AS item,
    if(kind = 'payout_reversal', record_id, NULL) AS reversal_id,
    sum(gross_minor)::BIGINT AS gross_minor, sum(fee_minor)::BIGINT AS fee_minor, sum(net_minor)::BIGINT AS net_minor,
    max(posted_at) AS posted_at, max(due_on) AS due_on, min(reference) AS reference, min(precedence) AS precedence,
    bool_or(${PAYOUT_FAILED}) AS has_failed, bool_or(kind = 'payout' AND record_id <> alias) AS has_own_id,
    min(record_id) FILTER (${DISAGREES_WITH_LEDGER}) AS disagreeing_id
  FROM ${moved} AS moved GROUP BY ALL`;
