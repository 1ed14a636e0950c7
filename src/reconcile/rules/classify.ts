import { type Relation, sql } from '../../core/sql.js';

export const UNMATCHED_STATUSES = [
  'missing_order',
  'missing_capture',
  'currency_mismatch',
  'refund_before_capture',
  'unmatched_capture_order',
] as const;

/** Each capture with its status. The first rule that applies decides. */
export const classifiedCaptures = (captures: Relation, orders: Relation): Relation => sql`
  SELECT capture.*,
    CASE
      WHEN "order".currency IS NULL             THEN 'missing_order'
      WHEN capture.currency <> "order".currency THEN 'currency_mismatch'
      ELSE 'attributed'
    END AS status
  FROM ${captures} AS capture
  LEFT JOIN ${orders} AS "order" ON "order".record_id = capture.parent_id`;

/** The captures that some refund names. `IS TRUE` keeps DuckDB from indexing all captures to look up the few refunds. */
export const refundedCaptures = (captures: Relation, refunds: Relation): Relation =>
  sql`FROM ${captures} WHERE (record_id IN (SELECT parent_id FROM ${refunds})) IS TRUE`;

/** Each refund with its order and its status. The first rule that applies decides. */
export const classifiedRefunds = (refunds: Relation, captures: Relation): Relation => sql`
  SELECT refund.*, capture.parent_id AS order_id,
    CASE
      WHEN capture.record_id IS NULL            THEN 'missing_capture'
      WHEN refund.currency <> capture.currency  THEN 'currency_mismatch'
      WHEN refund.posted_at < capture.posted_at THEN 'refund_before_capture'
      WHEN capture.status <> 'attributed'       THEN 'unmatched_capture_order'
      ELSE 'attributed'
    END AS status
  FROM ${refunds} AS refund
  LEFT JOIN ${captures} AS capture ON capture.record_id = refund.parent_id`;

export const attributed = (classified: Relation): Relation => sql`FROM ${classified} WHERE status = 'attributed'`;

export const unmatched = (classified: Relation): Relation => sql`FROM ${classified} WHERE status <> 'attributed'`;

/** Gives records their statuses back from the unmatched few, which are all that a checkpoint needs to keep. */
export const withStatus = (records: Relation, unmatched: Relation): Relation => sql`
  SELECT record.*, coalesce(unmatched.status, 'attributed') AS status
  FROM ${records} AS record
  LEFT JOIN ${unmatched} AS unmatched USING (record_id)`;

/** The captures whose attributed refunds come to more than they took. */
export const overRefundedCaptures = (captures: Relation, refunds: Relation): Relation => sql`
  WITH refunded AS (
    SELECT parent_id AS capture_id, sum(amount_minor) AS refunded_minor FROM ${attributed(refunds)} GROUP BY ALL
  )
  SELECT capture.*
  FROM ${captures} AS capture
  JOIN refunded ON refunded.capture_id = capture.record_id
  WHERE refunded.refunded_minor > capture.amount_minor`;
