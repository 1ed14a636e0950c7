import { type Relation, sql, timestamp, unionAll } from '../../../core/sql.js';
import { allFeeds, type Books, ledgerOf } from '../../rules/books.js';
import { eligible, isAmount, isCurrency } from '../../rules/deliveries.js';
import { BREAK_COLUMNS } from './model.js';

// Where one fault leaves two records out, the break is the cause, so that no currency's total has the same money twice.
// No rule here looks outside a family, so a daily run can apply them to the families that it recomputed.

const withReason = (exceptions: Relation, source: string, reason: string): Relation =>
  sql`FROM ${exceptions} WHERE source = ${source} AND reason = ${reason}`;

/**
 * The orders whose money is short or over. A refund hides neither, unless it returns the excess or everything. What is
 * kept of a cancelled order is a matter for `refundBreaks`.
 */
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
          WHEN expected_minor = 0         THEN NULL
          WHEN net_minor > expected_minor THEN 'over_captured'
          WHEN net_minor > 0 AND captured_minor < expected_minor THEN 'under_captured'
        END AS kind
      FROM ${orders} WHERE captured_minor <> expected_minor OR net_minor < 0
    ),
    measured AS MATERIALIZED (
      SELECT order_id, kind, currency, expected_minor, captured_minor, refunded_minor,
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
      concat_ws(' ', expected_minor, captured_minor, refunded_minor) AS figures
    FROM measured LEFT JOIN placed USING (order_id) WHERE amount_minor > 0`;
}

/** The captures that were refunded for more than they took, unless their whole order was. */
function overRefundedCaptures(books: Books, ofOrders: Relation): Relation {
  const refunds = sql`FROM ${books.deliveries.refund} SEMI JOIN capture ON capture.subject = parent_id`;
  const ledger = ledgerOf({ ...books, deliveries: { ...books.deliveries, refund: refunds } }, 'refund');
  return sql`
    WITH capture AS MATERIALIZED (
      SELECT record_id AS subject, parent_id AS order_id, currency, amount_minor
      FROM ${withReason(books.exceptions, 'capture', 'over_refunded')}
      ANTI JOIN (SELECT subject AS order_id FROM ${ofOrders} WHERE kind = 'over_refunded') ON order_id = parent_id
    )
    SELECT 'capture' AS source, subject, 'over_refunded' AS reason, order_id AS parent_id, capture.currency,
      (sum(refund.amount_minor) - capture.amount_minor)::BIGINT AS excess_minor, max(refund.posted_at) AS posted_at,
      NULL::TIMESTAMP AS received_at
    FROM capture JOIN ${ledger} AS refund ON refund.parent_id = subject AND refund.status = 'attributed'
    GROUP BY subject, order_id, capture.currency, capture.amount_minor`;
}

/** A row with no id is known by its content, after a mark that no valid id has. */
const MADE_UP_ID = sql`'?' || md5(json_array(parent_id, currency, amount_minor, posted_at))[:12]`;
const HAS_MADE_UP_ID = sql`starts_with(subject, '?') AND regexp_full_match(subject, '[?][0-9a-f]{12}')`;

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
      SEMI JOIN (FROM unreadable WHERE source = ${feed}) AS broken USING (record_id)`,
  );
  const hasMoney = sql`${isCurrency(sql`currency`)} AND ${isAmount(sql`amount_minor`)}`;
  return sql`
    WITH unreadable AS MATERIALIZED (
      FROM ${exceptions}
      WHERE ${IS_UNREADABLE} AND (greatest(posted_at, received_at) >= ${timestamp(cutoff)}) IS NOT TRUE
    )
    SELECT source, coalesce(record_id, ${MADE_UP_ID}) AS subject, reason, parent_id,
      if(${hasMoney}, currency, NULL) AS currency,
      if(${hasMoney}, amount_minor, NULL) AS amount_minor, posted_at, received_at
    FROM unreadable ANTI JOIN ${valid} AS valid
      ON valid.source = unreadable.source AND valid.record_id = unreadable.record_id AND reason <> 'unknown_kind'`;
}

/** One break for all the variants of a record. It takes after the largest. */
const onePerRecord = (exceptions: Relation): Relation => sql`
  WITH record AS (
    SELECT source, subject, min(coalesce(posted_at, received_at)) AS since, max(epoch_us(posted_at)) AS micros,
      list(concat_ws(' ', reason, parent_id, currency, amount_minor, epoch_us(posted_at))) AS variants,
      max({size: coalesce(amount_minor, 0), kind: reason, parent_id: parent_id, currency: currency}) AS largest
    FROM ${exceptions} GROUP BY ALL
  )
  SELECT source, subject, largest.kind, largest.parent_id, largest.currency, nullif(largest.size, 0), since,
    -- A lone variant's other facts are the break's own, and most breaks are spared the hash.
    CASE WHEN len(variants) = 1 OR list_unique(variants) = 1 THEN micros::VARCHAR
      ELSE md5(list_sort(list_distinct(variants))::VARCHAR) END AS figures
  FROM record`;

const exceptionBreaks = (books: Books, ofOrders: Relation): Relation[] => [
  unplacedRecords(books.exceptions),
  overRefundedCaptures(books, ofOrders),
  unreadableRows(books),
];

/** The breaks among orders, captures and refunds. */
export const recordBreaks = (books: Books): Relation => sql`
  WITH order_break AS MATERIALIZED (${orderBreaks(books)})
  SELECT ${BREAK_COLUMNS} FROM order_break
  UNION ALL
  FROM ${onePerRecord(unionAll(exceptionBreaks(books, sql`FROM order_break`)))}`;

/** The breaks that belong to some (source, record_id). The rows that have no id are all one record. */
export const breaksOfRecords = (breaks: Relation, records: Relation): Relation => sql`
  SELECT break.* FROM ${breaks} AS break SEMI JOIN ${records} AS record
    ON record.source = break.source AND record_id IS NOT DISTINCT FROM if(${HAS_MADE_UP_ID}, NULL, subject)`;
