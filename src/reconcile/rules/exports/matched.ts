// Applies what the match step found. `matches` has every link of the run, and each rule takes those of its records.
import { type Relation, sql } from '../../../core/sql.js';
import { NO_TRANSFER } from '../../../sources/payment-methods.js';
import { coveredByGateway, IS_SECOND_HAND } from './overlap.js';
import { counted } from './revisions.js';

/** The `report` of the records that the match step delivers. Each has its payment's id in `undoes`. */
export const FROM_THE_BANK = 'bank-transfer';
export const FROM_A_SPLIT = 'split-payment';

/** A payment that is linked whole gets its order. One that is split gives way to its shares. */
export const withMatchedOrders = (captures: Relation, matches: Relation): Relation => sql`
  WITH match AS (
    SELECT payment_id AS record_id, min(order_id) FILTER (capture_id = payment_id) AS order_id
    FROM ${matches} WHERE source = 'capture' GROUP BY ALL
  )
  SELECT capture.* REPLACE (coalesce(order_id, parent_id) AS parent_id, if(order_id IS NULL, 'split', NULL) AS left_out)
  FROM ${counted(captures)} AS capture JOIN match USING (record_id)`;

/**
 * A shop lists a transfer when somebody marks its order as paid or refunded, which can be any time from the bank's day.
 * `records` has the column `order_id`.
 */
export function coveredByTransfer(records: Relation, kind: 'capture' | 'refund'): Relation {
  const alike = sql`
    SELECT * REPLACE (if(report = ${FROM_THE_BANK}, 'bank', 'shop') AS processor, 'bank' AS gateway, DATE '2000-01-01' AS posted_at)
    FROM ${records} WHERE report = ${FROM_THE_BANK} OR ${IS_SECOND_HAND} AND NOT regexp_matches(gateway, ${NO_TRANSFER.source})`;
  return sql`
    SELECT * EXCLUDE order_id REPLACE ('covered' AS left_out) FROM ${records}
    SEMI JOIN ${coveredByGateway(alike, [kind], [])} USING (record_id)`;
}

/** The refunds that know their order only by the unknown name that a linked payment gave it too. */
export const refundsOfMatchedNames = (refunds: Relation, deliveries: Relation, matches: Relation): Relation => sql`
  WITH renamed AS (
    SELECT parent_id AS order_ref, min(order_id) AS order_id
    FROM ${deliveries} AS capture LEFT JOIN ${matches} AS match ON match.capture_id = capture.record_id
    WHERE kind = 'capture' AND (parent_id IN (SELECT order_ref FROM ${refunds})) IS TRUE
    GROUP BY ALL HAVING count(order_id) = count(*) AND min(order_id) = max(order_id) AND NOT bool_or(method = 'decision')
  )
  SELECT refund.* REPLACE (order_id AS order_ref) FROM ${counted(refunds)} AS refund JOIN renamed USING (order_ref)
  WHERE order_id <> order_ref`;

/** A full refund of a split payment gives way to its shares. They count only while it would, so not if it has failed. */
export const refundsInShares = (refunds: Relation): Relation => sql`
  WITH share AS (FROM ${counted(refunds, ['refund'])} WHERE report = ${FROM_A_SPLIT}),
  whole AS (FROM ${counted(refunds, ['refund'])} WHERE record_id IN (SELECT undoes FROM share))
  SELECT * REPLACE ('split' AS left_out) FROM whole
  UNION ALL
  SELECT * REPLACE ('not_split' AS left_out) FROM share WHERE undoes NOT IN (SELECT record_id FROM whole)`;

/**
 * A smaller refund of a split payment follows the one share whose order the shop shows as refunded by that much, or else
 * the one share that has its amount. Any other is left to a person.
 */
export const refundsOfShares = (refunds: Relation, captures: Relation): Relation => sql`
  WITH stated AS (
    SELECT order_ref, max(amount_minor) AS stated_minor FROM ${counted(refunds, ['order_refund_check'])} GROUP BY ALL
  ),
  share AS (
    SELECT unnest(list_distinct([whole.record_id, whole.payment_id])) AS parent_id, share.record_id AS share_id,
      share.amount_minor AS share_minor, coalesce(stated_minor, 0) AS stated_minor
    FROM ${counted(captures)} AS share JOIN ${captures} AS whole ON whole.record_id = share.undoes
    LEFT JOIN stated ON stated.order_ref = share.parent_id
    WHERE share.report = ${FROM_A_SPLIT}
  ),
  candidate AS (
    SELECT record_id, share_id,
      [stated_minor = amount_minor, stated_minor >= amount_minor, share_minor = amount_minor] AS fit
    FROM ${counted(refunds, ['refund'])} JOIN share USING (parent_id) WHERE amount_minor <= share_minor
    QUALIFY fit = max(fit) OVER (PARTITION BY record_id) AND list_bool_or(fit)
  )
  SELECT refund.* REPLACE (share_id AS parent_id) FROM ${counted(refunds, ['refund'])} AS refund JOIN candidate USING (record_id)
  QUALIFY count(*) OVER (PARTITION BY refund.record_id) = 1`;
