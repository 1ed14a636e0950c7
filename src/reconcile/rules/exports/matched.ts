// Applies what the match step found. `matches` has every link of the run, and each rule takes those of its records.
import { type Relation, sql } from '../../../core/sql.js';
import { NO_TRANSFER } from '../../../sources/payment-methods.js';
import { coveredByGateway, IS_SECOND_HAND } from './overlap.js';
import { counted } from './revisions.js';

/** The `report` of the captures that the match step delivers. Each has its payment's id in `undoes`. */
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

/** A shop lists a transfer when somebody marks its order as paid, which can be any time after it came. */
export function coveredByTransfer(captures: Relation): Relation {
  const alike = sql`
    SELECT * REPLACE (if(report = ${FROM_THE_BANK}, 'bank', 'shop') AS processor, 'bank' AS gateway, DATE '2000-01-01' AS posted_at),
      parent_id AS order_id
    FROM ${captures} WHERE report = ${FROM_THE_BANK} OR ${IS_SECOND_HAND} AND NOT regexp_matches(gateway, ${NO_TRANSFER.source})`;
  return sql`
    SELECT * REPLACE ('covered' AS left_out) FROM ${captures}
    SEMI JOIN ${coveredByGateway(alike, ['capture'], [])} USING (record_id)`;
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

/** A refund of a payment that was split follows the one share that has its amount. Any other is left to a person. */
export const refundsOfShares = (refunds: Relation, captures: Relation): Relation => sql`
  WITH share AS (
    SELECT unnest(list_distinct([whole.record_id, whole.payment_id])) AS parent_id, share.record_id AS share_id, share.amount_minor
    FROM ${counted(captures)} AS share JOIN ${captures} AS whole ON whole.record_id = share.undoes
    WHERE share.report = ${FROM_A_SPLIT}
  )
  SELECT refund.* REPLACE (share_id AS parent_id)
  FROM ${counted(refunds, ['refund'])} AS refund JOIN share USING (parent_id, amount_minor)
  QUALIFY count(*) OVER (PARTITION BY refund.record_id) = 1`;
