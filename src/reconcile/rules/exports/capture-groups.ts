import { emptyRelation, type Relation, type Sql, sql } from '../../../core/sql.js';
import { attributed, overRefundedCaptures } from '../classify.js';
import { FROM_THE_BANK } from './matched.js';
import { counted } from './revisions.js';

// An export's refund may name a payment or an order instead of one capture. It then belongs to a group: all the captures
// of that payment or order in one currency, on one gateway. The refund is attributed to the group's first capture, and
// is too large only if the refunds exceed the group's sum.

export interface CaptureGroups {
  /** A row for each capture in each group that some refund names. */
  members: Relation;
  /** Each refund that belongs to a group, with the `first_id` of that group's first capture. */
  refunds: Relation;
}

export const NO_GROUPS: CaptureGroups = {
  members: emptyRelation({ via: 'VARCHAR', capture_id: 'VARCHAR', amount_minor: 'BIGINT', first_id: 'VARCHAR' }),
  refunds: emptyRelation({ record_id: 'VARCHAR', first_id: 'VARCHAR' }),
};

/** The `name` that each refund gives, and whether that is a payment's or an order's. */
const namesGiven = (refunds: Relation): Relation => sql`
  SELECT record_id, currency, gateway, report, if(parent_id IS NULL, 'order', 'payment') AS via,
    coalesce(parent_id, order_ref) AS name
  FROM ${refunds} WHERE kind = 'refund' AND report IS NOT NULL`;

/** `IS TRUE` keeps DuckDB from indexing all captures to look up the few refunds. */
const isNamed = (name: Sql, via: string, refunds: Relation): Sql =>
  sql`(${name} IN (SELECT name FROM ${namesGiven(refunds)} WHERE via = ${via})) IS TRUE`;

export const groupMembers = (captures: Relation, refunds: Relation): Relation => sql`
  WITH member AS (
    SELECT 'payment' AS via, payment_id AS name, * FROM ${counted(captures)} WHERE ${isNamed(sql`payment_id`, 'payment', refunds)}
    UNION ALL
    SELECT 'order', parent_id, * FROM ${counted(captures)} WHERE ${isNamed(sql`parent_id`, 'order', refunds)}
  )
  SELECT via, name, gateway, currency, record_id AS capture_id, amount_minor,
    first_value(record_id) OVER (PARTITION BY via, name, gateway, currency ORDER BY posted_at, record_id) AS first_id
  FROM member`;

/** A shop may refund an order as store credit or by transfer, however it was paid. */
const TAKES_ANY = sql`(regexp_matches(refund.gateway, 'store.credit$') OR refund.report = ${FROM_THE_BANK})`;

/**
 * A refund belongs with the captures on its own gateway. Failing those, it takes a capture from daybook's own feed, which
 * has no gateway. Store credit and a transfer take any.
 */
export const groupedRefunds = (members: Relation, refunds: Relation): Relation => sql`
  SELECT refund.record_id, first.first_id
  FROM ${namesGiven(refunds)} AS refund
  JOIN (FROM ${members} WHERE capture_id = first_id) AS first USING (via, name)
  WHERE first.gateway IS NULL OR first.gateway = refund.gateway OR ${TAKES_ANY}
  QUALIFY 1 = row_number() OVER (
    PARTITION BY refund.record_id
    ORDER BY first.currency <> refund.currency, first.gateway IS DISTINCT FROM refund.gateway, first.first_id
  )`;

export const underFirstCapture = (refunds: Relation, groups: CaptureGroups): Relation => sql`
  SELECT refund.* REPLACE (first_id AS parent_id) FROM ${refunds} AS refund JOIN ${groups.refunds} USING (record_id)`;

/** The captures that their own refunds exceed, and the first capture of each group that all its refunds exceed. */
export const overRefunded = (captures: Relation, refunds: Relation, groups: CaptureGroups): Relation => sql`
  WITH refunded AS (
    SELECT parent_id AS capture_id, sum(amount_minor) AS refunded_minor FROM ${attributed(refunds)} GROUP BY ALL
  ),
  exceeded AS (
    SELECT first_id FROM ${groups.members} LEFT JOIN refunded USING (capture_id)
    GROUP BY via, first_id HAVING sum(refunded_minor) > sum(amount_minor)
  )
  FROM ${overRefundedCaptures(captures, sql`FROM ${refunds} ANTI JOIN ${groups.refunds} USING (record_id)`)}
  UNION
  FROM ${captures} SEMI JOIN exceeded ON first_id = record_id`;
