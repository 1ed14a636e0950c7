import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { DELIVERED_KINDS } from '../../../sources/layouts/layout.js';
import { type Report, reportsThat } from '../../../sources/layouts/source.js';
import { localDate } from '../../bank/rules/days.js';
import { isOneOf } from '../../rules/exports/entries.js';

export const BATCH_STATUSES = ['closed', 'differs', 'open', 'unstated'] as const;

const sumOf = (value: Sql, kinds: readonly string[]): Sql =>
  sql`coalesce(sum(${value}) FILTER (${isOneOf(sql`kind`, kinds)}), 0)::BIGINT`;

/** A list of payouts may lack the id by which its rows are known as the same movements as another report's. */
const withEachPayoutOnce = (sums: Relation): Relation => sql`
  FROM ${sums}
  QUALIFY kind NOT IN ('payout', 'payout_reversal') OR item IS NULL
    OR rank() OVER (PARTITION BY processor, account, kind, item ORDER BY precedence, report) = 1`;

/**
 * An instant or manual payout stands among the rows of the automatic payout that it lessens. It has an id of its own, and
 * does not pay the whole batch. Its money is moved from there to a batch of its own, which it closes.
 */
const withEarlyPayoutsApart = (sums: Relation): Relation => sql`
  WITH judged AS (
    SELECT *, sum(net_minor) FILTER (kind <> 'payout') OVER (PARTITION BY processor, account, batch, currency) AS due_minor,
      kind = 'payout' AND has_own_id AND item <> batch AND abs(net_minor) IS DISTINCT FROM due_minor AS is_early
    FROM ${sums}
  ),
  early AS (SELECT * EXCLUDE (due_minor, is_early) FROM judged WHERE is_early),
  apart AS (
    SELECT * REPLACE (item AS batch, NULL::DATE AS due_on, 0::BIGINT AS fee_minor, net_minor + fee_minor AS net_minor) FROM early
  )
  SELECT * EXCLUDE (due_minor, is_early) REPLACE (if(is_early, 'transfer', kind) AS kind) FROM judged
  UNION ALL
  FROM apart
  UNION ALL
  SELECT * REPLACE ('transfer' AS kind, -net_minor AS gross_minor, -net_minor AS net_minor) FROM apart`;

/**
 * Puts each payout in the batch that names it, and gives it `paid_minor`. A batch with money to pay cannot draw on the
 * bank, so there the payout's sign is not trusted.
 */
export const batched = (sums: Relation): Relation => sql`
  WITH placed AS (
    SELECT line.* REPLACE (coalesce(line.batch, named.batch) AS batch)
    FROM ${withEarlyPayoutsApart(withEachPayoutOnce(sums))} AS line
    LEFT JOIN (SELECT DISTINCT processor, batch FROM ${sums}) AS named
      ON line.kind = 'payout' AND named.processor = line.processor AND named.batch = line.item
  )
  SELECT *,
    CASE WHEN kind <> 'payout' THEN 0
      WHEN batch IS NOT NULL AND sum(net_minor) FILTER (kind <> 'payout') OVER own_batch > 0 THEN abs(net_minor + fee_minor)
      ELSE -(net_minor + fee_minor)
    END AS paid_minor
  FROM placed WINDOW own_batch AS (PARTITION BY processor, account, batch, currency)`;

/** One row for each processor, batch and currency. Rows that no batch has yet share one without a `payout_id`. */
export const settlement = (lines: Relation, reports: readonly Report[]): Relation => sql`
  WITH batch AS (
    SELECT processor, account, batch AS payout_id, currency,
      ${sumOf(sql`line.gross_minor`, DELIVERED_KINDS.capture)} AS gross_minor,
      -${sumOf(sql`line.gross_minor`, DELIVERED_KINDS.refund)} AS refunds_minor,
      (sum(fee_minor) - ${sumOf(sql`line.gross_minor`, ['fee'])})::BIGINT AS fees_minor,
      -${sumOf(sql`line.gross_minor`, ['dispute', 'dispute_reversal'])} AS disputes_minor,
      sum(if(kind = 'payout', -fee_minor, line.net_minor))::BIGINT AS net_minor,
      sum(paid_minor)::BIGINT AS paid_minor,
      bool_or(kind = 'payout') AS has_payout,
      batch IS NOT NULL AND NOT has_payout AND bool_or(${isOneOf(sql`report`, reportsThat(reports, 'namesPayouts'))}) AS is_unstated,
      max(posted_at) AS last_posted_at
    FROM ${lines} AS line GROUP BY processor, account, batch, currency
  )
  SELECT processor, account, payout_id, currency, gross_minor, refunds_minor, fees_minor, disputes_minor,
    net_minor - (gross_minor - refunds_minor - fees_minor - disputes_minor) AS other_minor, net_minor,
    if(is_unstated, NULL, paid_minor) AS paid_out_minor, net_minor - paid_out_minor AS difference_minor,
    CASE
      WHEN is_unstated                          THEN 'unstated'
      WHEN difference_minor = 0                 THEN 'closed'
      WHEN payout_id IS NOT NULL AND has_payout THEN 'differs'
      ELSE 'open'
    END AS status,
    last_posted_at
  FROM batch`;

/**
 * Adyen and Shopify do not say which payout came back, so it is the last one of that amount that is still out.
 * Count those that are out as time goes by: a payout has come back if the count later falls below its own.
 */
function returnedByAmount(payouts: Relation, reversals: Relation): Relation {
  const inTurn = sql`PARTITION BY processor, account, currency, amount_minor ORDER BY made_at, change, own_id`;
  return sql`
    WITH event AS (
      SELECT processor, account, currency, amount_minor, made_at, own_id, 1 AS change FROM ${payouts}
      UNION ALL
      SELECT processor, account, currency, gross_minor, posted_at, NULL, -1 FROM ${reversals}
    ),
    counted AS (SELECT *, sum(change) OVER (${inTurn} ROWS UNBOUNDED PRECEDING) AS still_out FROM event)
    SELECT processor, own_id FROM counted
    QUALIFY min(still_out) OVER (${inTurn} ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) < still_out`;
}

/**
 * The payouts that the bank should show: those that a report states, and those that its rows only name.
 * A negative one is debited. `sent_on` is the first day on which one can arrive, and `due_on` the day from which the wait is counted.
 * One `has_failed` if its rows say so, or if its money came back to the balance.
 */
export function payouts(lines: Relation, batches: Relation, timezone: string): Relation {
  const dayOf = (time: Sql): Sql => localDate(time, timezone);
  return sql`
    WITH payout AS MATERIALIZED (
      SELECT processor, account, coalesce(batch, item) AS payout_id, min(reference) AS reference, currency,
        sum(paid_minor)::BIGINT AS amount_minor, ${dayOf(sql`max(posted_at)`)} AS sent_on, max(due_on) AS due_on,
        item AS own_id, max(posted_at) AS made_at, bool_or(has_failed) AS has_failed
      FROM ${lines} WHERE kind = 'payout' GROUP BY processor, account, batch, item, currency
      UNION ALL
      SELECT batch.processor, batch.account, payout_id, min(reference), batch.currency, batch.net_minor,
        coalesce(max(due_on), ${dayOf(sql`last_posted_at`)}), max(due_on), payout_id, last_posted_at, bool_or(has_failed)
      FROM ${batches} AS batch
      JOIN ${lines} AS line
        ON line.processor = batch.processor AND line.batch = payout_id AND line.currency = batch.currency
      WHERE status = 'unstated'
      GROUP BY batch.processor, batch.account, payout_id, batch.currency, batch.net_minor, last_posted_at
    ),
    reversal AS (FROM ${lines} WHERE kind = 'payout_reversal'),
    returned AS (
      SELECT processor, item AS own_id FROM reversal WHERE item IS NOT NULL
      UNION ALL
      ${returnedByAmount(sql`FROM payout`, sql`FROM reversal WHERE item IS NULL`)}
    )
    SELECT * EXCLUDE (own_id, made_at) REPLACE (
      greatest(due_on, sent_on) AS due_on,
      has_failed
        OR EXISTS (FROM returned WHERE returned.processor = payout.processor AND returned.own_id = payout.own_id) AS has_failed
    )
    FROM payout WHERE amount_minor <> 0`;
}
