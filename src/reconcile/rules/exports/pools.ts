import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { attributed, overRefundedCaptures } from '../classify.js';
import { counted } from './revisions.js';

// A refund that names a payment or an order draws on a pool: all its captures in one currency, on one gateway. It is
// attributed to the earliest of them, the pool's anchor, and tested against their sum.

export interface Pools {
  /** A row for each capture in each pool that some refund names. */
  members: Relation;
  /** The `anchor_id` of each refund that draws on a pool. */
  draws: Relation;
}

const naming = (refunds: Relation): Relation => sql`
  SELECT record_id, currency, gateway, if(parent_id IS NULL, 'order', 'payment') AS via,
    coalesce(parent_id, order_ref) AS name
  FROM ${refunds} WHERE kind = 'refund' AND report IS NOT NULL`;

/** `IS TRUE` keeps DuckDB from indexing all captures to look up the few refunds. */
const isNamed = (name: Sql, via: string, refunds: Relation): Sql =>
  sql`(${name} IN (SELECT name FROM ${naming(refunds)} WHERE via = ${via})) IS TRUE`;

export const poolMembers = (captures: Relation, refunds: Relation): Relation => sql`
  WITH member AS (
    SELECT 'payment' AS via, payment_id AS name, * FROM ${counted(captures)} WHERE ${isNamed(sql`payment_id`, 'payment', refunds)}
    UNION ALL
    SELECT 'order', parent_id, * FROM ${counted(captures)} WHERE ${isNamed(sql`parent_id`, 'order', refunds)}
  )
  SELECT via, name, gateway, currency, record_id AS capture_id, amount_minor,
    first_value(record_id) OVER (PARTITION BY via, name, gateway, currency ORDER BY posted_at, record_id) AS anchor_id
  FROM member`;

/** A plain capture has no gateway, and serves where none of the refund's own gateway does. */
export const poolDraws = (members: Relation, refunds: Relation): Relation => sql`
  SELECT refund.record_id, pool.anchor_id
  FROM ${naming(refunds)} AS refund
  JOIN (FROM ${members} WHERE capture_id = anchor_id) AS pool USING (via, name)
  WHERE pool.gateway IS NULL OR pool.gateway = refund.gateway
  QUALIFY 1 = row_number() OVER (
    PARTITION BY refund.record_id ORDER BY pool.currency <> refund.currency, pool.gateway NULLS LAST, pool.anchor_id
  )`;

export const anchored = (refunds: Relation, { draws }: Pools): Relation => sql`
  SELECT refund.* REPLACE (anchor_id AS parent_id) FROM ${refunds} AS refund JOIN ${draws} USING (record_id)`;

/** The captures that their own refunds exceed, and the anchors of the pools that all their refunds exceed. */
export const overRefundedWithPools = (
  captures: Relation,
  refunds: Relation,
  { members, draws }: Pools,
): Relation => sql`
  WITH refunded AS (
    SELECT parent_id AS capture_id, sum(amount_minor) AS refunded_minor FROM ${attributed(refunds)} GROUP BY ALL
  ),
  overdrawn AS (
    SELECT anchor_id FROM ${members} LEFT JOIN refunded USING (capture_id)
    GROUP BY via, anchor_id HAVING sum(refunded_minor) > sum(amount_minor)
  )
  FROM ${overRefundedCaptures(captures, sql`FROM ${refunds} ANTI JOIN ${draws} USING (record_id)`)}
  UNION
  FROM ${captures} SEMI JOIN overdrawn ON anchor_id = record_id`;
