import { type Relation, type Sql, sql, timestamp, unionAll } from '../../tables/sql.js';
import { allFeeds, type Books, ledgerOf } from '../reconcile/books.js';
import { eligible } from '../reconcile/deliveries.js';
import { BREAK_COLUMNS } from './model.js';

// Where one fault leaves two records out, the break is the cause, so that no currency's total has the same money twice.
// No rule here looks outside a family, so a daily run can apply them to the families that it recomputed.

const withReason = (exceptions: Relation, source: string, reason: string): Relation =>
  sql`FROM ${exceptions} WHERE source = ${source} AND reason = ${reason}`;

/** The orders whose money is short or over. A refund hides neither, unless it returns the excess or everything. */
function orderBreaks({ orders, exceptions, deliveries, cutoff }: Books): Relation {
  const conflictingCaptures = sql`
    SELECT parent_id AS order_id, currency, max(amount_minor) AS amount_minor
    FROM ${withReason(exceptions, 'capture', 'conflicting_id')} GROUP BY record_id, parent_id, currency`;
  return sql`
    WITH held_up AS (SELECT order_id, currency, sum(amount_minor) AS minor FROM ${conflictingCaptures} GROUP BY ALL),
    unequal AS (
      SELECT *,
        CASE
          WHEN captured_minor = 0         THEN 'unpaid'
          WHEN net_minor < 0              THEN 'over_refunded'
          WHEN net_minor > expected_minor THEN 'over_captured'
          WHEN net_minor > 0 AND captured_minor < expected_minor THEN 'under_captured'
        END AS kind
      FROM ${orders} WHERE captured_minor <> expected_minor OR net_minor < 0
    ),
    measured AS MATERIALIZED (
      SELECT order_id, kind, currency, concat_ws(' ', expected_minor, captured_minor, refunded_minor) AS figures,
        CASE kind
          WHEN 'over_refunded' THEN -net_minor
          WHEN 'over_captured' THEN net_minor - expected_minor
          ELSE expected_minor - captured_minor - coalesce(held_up.minor, 0)
        END::BIGINT AS amount_minor
      FROM unequal LEFT JOIN held_up USING (order_id, currency) WHERE kind IS NOT NULL
    ),
    placed AS (
      SELECT record_id AS order_id, min(posted_at) AS since FROM ${eligible(deliveries.order, cutoff)}
      WHERE (record_id IN (SELECT order_id FROM measured)) IS TRUE GROUP BY ALL
    )
    SELECT 'order' AS source, order_id AS subject, kind, NULL::VARCHAR AS parent_id, currency, amount_minor, since,
      figures
    FROM measured LEFT JOIN placed USING (order_id) WHERE amount_minor > 0`;
}

/** The captures that were refunded for more than they took, unless their whole order was. */
function overRefundedCaptures(books: Books): Relation {
  const overRefundedOrders = sql`SELECT order_id FROM ${books.orders} WHERE net_minor < 0`;
  return sql`
    SELECT 'capture' AS source, capture.record_id AS subject, 'over_refunded' AS kind, capture.parent_id,
      capture.currency, (sum(refund.amount_minor) - capture.amount_minor)::BIGINT AS excess_minor,
      max(refund.posted_at) AS since, capture.amount_minor::VARCHAR AS figures
    FROM ${withReason(books.exceptions, 'capture', 'over_refunded')} AS capture
    ANTI JOIN ${overRefundedOrders} ON order_id = capture.parent_id
    JOIN ${ledgerOf(books, 'refund')} AS refund ON refund.parent_id = capture.record_id AND refund.status = 'attributed'
    GROUP BY capture.record_id, capture.parent_id, capture.currency, capture.amount_minor`;
}

/** Starts the subject of a row that has no id, and is known by its content. No valid id has it. */
const NO_ID = '?';

const IS_UNREADABLE = sql`(starts_with(reason, 'invalid_') OR reason = 'unknown_kind')`;

/** The valid records that were left out or found no parent, other than through their parent's break. */
const unplacedRecords = (exceptions: Relation): Relation => sql`
  SELECT source, record_id AS subject, reason, parent_id, currency, amount_minor, posted_at, received_at
  FROM ${exceptions} AS exception
  ANTI JOIN (
    SELECT record_id AS parent, if(source = 'order', 'missing_order', 'missing_capture') AS consequence
    FROM ${exceptions} WHERE reason = 'conflicting_id' AND source <> 'refund'
  ) ON parent = parent_id AND consequence = reason
  WHERE NOT ${IS_UNREADABLE}
    AND reason NOT IN ('not_yet_received', 'not_yet_posted', 'unmatched_capture_order', 'over_refunded')`;

/** The rows from before the cutoff that cannot be read, and that no valid delivery has put right. */
function unreadableRows({ exceptions, deliveries, cutoff }: Books): Relation {
  const valid = allFeeds(
    (feed) => sql`
      SELECT record_id FROM ${eligible(deliveries[feed], cutoff)}
      WHERE (record_id IN (SELECT record_id FROM unreadable WHERE source = ${feed})) IS TRUE`,
  );
  const content = sql`md5(json_array(parent_id, currency, amount_minor, posted_at))`;
  const hasMoney = sql`currency GLOB '[A-Z][A-Z][A-Z]' AND reason NOT IN ('invalid_amount', 'invalid_currency')`;
  return sql`
    WITH unreadable AS MATERIALIZED (
      FROM ${exceptions}
      WHERE ${IS_UNREADABLE} AND (greatest(posted_at, received_at) >= ${timestamp(cutoff)}) IS NOT TRUE
    )
    SELECT source, coalesce(record_id, ${NO_ID} || ${content}[:12]) AS subject, reason, parent_id,
      if(${hasMoney}, currency, NULL) AS currency,
      if(${hasMoney} AND amount_minor > 0, amount_minor, NULL) AS amount_minor, posted_at, received_at
    FROM unreadable ANTI JOIN ${valid} USING (source, record_id)`;
}

/** One break for all the variants of a record. It takes after the largest. */
const onePerRecord = (exceptions: Relation): Relation => sql`
  WITH variant AS (
    SELECT source, subject, min(coalesce(posted_at, received_at)) AS since,
      {amount_minor: coalesce(amount_minor, 0), currency: currency, reason: reason, parent_id: parent_id,
        posted_at: posted_at} AS payload
    FROM ${exceptions} GROUP BY ALL
  ),
  record AS (
    SELECT source, subject, min(since) AS since, list_sort(list(payload), 'DESC') AS variants FROM variant GROUP BY ALL
  )
  SELECT source, subject, variants[1].reason AS kind, variants[1].parent_id AS parent_id,
    variants[1].currency AS currency, nullif(variants[1].amount_minor, 0) AS amount_minor, since,
    md5(to_json(variants))[:16] AS figures
  FROM record`;

/** The breaks among orders, captures and refunds. */
export const recordBreaks = (books: Books): Relation => sql`
  SELECT ${BREAK_COLUMNS} FROM ${unionAll([
    orderBreaks(books),
    overRefundedCaptures(books),
    onePerRecord(unionAll([unplacedRecords(books.exceptions), unreadableRows(books)])),
  ])}`;

/** The breaks that belong to some (source, record_id). The rows that have no id are all one record. */
export function breaksOfRecords(breaks: Relation, records: Relation): Relation {
  const key = (id: Sql): Sql => sql`CASE WHEN NOT starts_with(${id}, ${NO_ID}) THEN ${id} END`;
  return sql`
    SELECT break.* FROM ${breaks} AS break SEMI JOIN ${records} AS record
      ON record.source = break.source AND ${key(sql`record_id`)} IS NOT DISTINCT FROM ${key(sql`subject`)}`;
}
