// The tables that the match step stores.
import { type Relation, relationOf, type Schema, sql, timestamp, withAllColumns } from '../../../core/sql.js';
import type { ByFeed } from '../../rules/deliveries.js';
import { columnsOf, DETAILED_DELIVERY } from '../../rules/exports/entries.js';
import { FROM_A_SPLIT, FROM_THE_BANK } from '../../rules/exports/matched.js';
import { type Link, type Suggestion, sourceOf } from './model.js';

/** A row of the result table `matches`: some or all of a payment, and its order. */
export const MATCH: Schema = {
  /** The id of the capture, or of the bank's line. */
  payment_id: 'VARCHAR',
  order_id: 'VARCHAR',
  currency: 'VARCHAR',
  amount_minor: 'BIGINT',
  method: 'VARCHAR',
  reason: 'VARCHAR',
  /** `capture` or `bank`. */
  source: 'VARCHAR',
  /** Its `record_id` in the ledger. Only a capture that is linked whole keeps its own. */
  capture_id: 'VARCHAR',
};

/** An order that a payment is likely to be for. `source` and `subject` are those of the payment's break. */
export const SUGGESTION: Schema = {
  source: 'VARCHAR',
  subject: 'VARCHAR',
  rank: 'INTEGER',
  order_id: 'VARCHAR',
  reasons: 'VARCHAR[]',
  /** The order's lack of this money is no break of its own. */
  covers_order: 'BOOLEAN',
};

/** A link as the rules of matching hand it back to DuckDB. */
export const LINK_ROW: Schema = {
  id: 'VARCHAR',
  source: 'VARCHAR',
  order_id: 'VARCHAR',
  share_minor: 'BIGINT',
  method: 'VARCHAR',
  reason: 'VARCHAR',
};

export const linkRow = ({ payment, order, amount, method, reasons }: Link): object => ({
  id: payment.id,
  source: sourceOf(payment),
  order_id: order.id,
  share_minor: String(amount),
  method,
  reason: reasons.join('; '),
});

export const matchRows = (links: Relation, payments: Relation): Relation => sql`
  SELECT id AS payment_id, order_id, currency, share_minor AS amount_minor, method, reason, source,
    concat(if(source = 'bank', 'bank:', ''), id, if(share_minor = payment.amount_minor, '', ':for:' || order_id)) AS capture_id
  FROM ${links} JOIN ${payments} AS payment USING (source, id)
  ORDER BY payment_id, order_id, source`;

const asDeliveries = (rows: Relation): Relation =>
  sql`SELECT ${columnsOf(DETAILED_DELIVERY)} FROM ${withAllColumns(rows, DETAILED_DELIVERY)} ORDER BY record_id`;

/**
 * The captures that no file delivers: each customer's transfer, and each share of a payment that was split. What a person
 * left of a payment is a capture without an order. A transfer has no gateway, so a refund on any may draw on it.
 */
export function derivedCaptures(matches: Relation, payments: Relation): Relation {
  const captures = sql`
    WITH share AS (
      SELECT source, payment_id AS id, capture_id, order_id, amount_minor FROM ${matches}
      WHERE capture_id <> payment_id AND amount_minor > 0
    ),
    rest AS (
      SELECT source, id, concat(if(source = 'bank', 'bank:', ''), id, ':rest'), NULL, amount_minor - shared_minor
      FROM (SELECT source, id, sum(amount_minor)::BIGINT AS shared_minor FROM share GROUP BY ALL)
      JOIN ${payments} USING (source, id) WHERE shared_minor < amount_minor
    )
    SELECT 0::BIGINT AS record_number, capture_id AS record_id, order_id AS parent_id, currency, part.amount_minor,
      posted_at, received_at, processor, if(source = 'bank', ${FROM_THE_BANK}, ${FROM_A_SPLIT}) AS report,
      0 AS precedence, 'capture' AS kind, id AS undoes, if(source = 'bank', NULL, gateway) AS gateway
    FROM (FROM share UNION ALL FROM rest) AS part JOIN ${payments} USING (source, id)`;
  return asDeliveries(captures);
}

/**
 * The refunds that were sent from the bank. A line has no time, so each is put at the end of its day, after any payment
 * of that day; but before the cutoff, since the line counts.
 */
export function refundsByTransfer(matches: Relation, payments: Relation, cutoff: bigint, timezone: string): Relation {
  const nextDay = sql`timezone('UTC', timezone(${timezone}, timezone(${timezone}, timezone('UTC', posted_at)) + INTERVAL 1 DAY))`;
  const sentAt = sql`least(${nextDay}, ${timestamp(cutoff)}) - INTERVAL 1 SECOND`;
  const refunds = sql`
    SELECT 0::BIGINT AS record_number, capture_id AS record_id, order_id AS order_ref, match.currency,
      -match.amount_minor AS amount_minor, ${sentAt} AS posted_at, ${sentAt} AS received_at, processor,
      ${FROM_THE_BANK} AS report, 0 AS precedence, 'refund' AS kind, id AS undoes
    FROM ${matches} AS match JOIN ${payments} AS debit ON debit.source = match.source AND id = payment_id
    WHERE match.amount_minor < 0`;
  return asDeliveries(refunds);
}

/** A share of each refund that returns all of a split payment, for each of the `shares` of that payment. */
export function refundsOfSplits(shares: Relation, deliveries: ByFeed<Relation>): Relation {
  const refunds = sql`
    WITH share AS (FROM ${shares} WHERE report = ${FROM_A_SPLIT}),
    payment AS (
      SELECT record_id AS payment, unnest([record_id, payment_id]) AS parent_id, currency, amount_minor
      FROM ${deliveries.capture} WHERE kind = 'capture' AND record_id IN (SELECT undoes FROM share)
    ),
    whole AS (
      SELECT record_id AS refund, min(payment) AS payment, min(posted_at) AS sent_at, min(received_at) AS known_at
      FROM ${deliveries.refund} JOIN payment USING (parent_id, currency, amount_minor) WHERE kind = 'refund' GROUP BY ALL
    )
    SELECT share.* REPLACE (
      refund || substring(record_id, length(payment) + 1) AS record_id, record_id AS parent_id, 'refund' AS kind,
      refund AS undoes, sent_at AS posted_at, known_at AS received_at
    )
    FROM share JOIN whole ON payment = undoes`;
  return asDeliveries(refunds);
}

export function suggestionRows(suggestions: readonly Suggestion[]): Relation {
  const rows = suggestions.map(({ payment, order, rank, reasons, coversOrder }) => ({
    source: sourceOf(payment),
    subject: payment.id,
    rank,
    order_id: order.id,
    reasons,
    covers_order: coversOrder,
  }));
  return sql`FROM ${relationOf(SUGGESTION, rows)} ORDER BY source, subject, rank`;
}

/** The table `bank`, with each customer's transfer in its place. */
export const bankWithTransfers = (bank: Relation, matches: Relation): Relation => sql`
  WITH transfer AS (
    SELECT payment_id AS line_id, string_agg(order_id, ' ' ORDER BY order_id) AS orders, min(method) AS method
    FROM ${matches} WHERE source = 'bank' GROUP BY ALL
  )
  SELECT line.* REPLACE (
    if(orders IS NULL, status, 'customer_payment') AS status, if(orders IS NULL, processor, NULL) AS processor,
    coalesce(orders, matched_to) AS matched_to, coalesce(method, matched_by) AS matched_by
  )
  FROM ${bank} AS line LEFT JOIN transfer USING (line_id)`;

/** The table `disputes`, with the order that each disputed payment was linked to. */
export const disputesWithOrders = (disputes: Relation, matches: Relation, captures: Relation): Relation => sql`
  WITH linked AS (
    SELECT processor, unnest([record_id, capture.payment_id]) AS payment_id, order_id
    FROM ${captures} AS capture JOIN ${matches} AS match ON match.capture_id = capture.record_id
  ),
  sole AS (
    SELECT processor, payment_id, min(order_id) AS order_id FROM linked SEMI JOIN ${disputes} USING (processor, payment_id)
    GROUP BY ALL HAVING min(order_id) = max(order_id)
  )
  SELECT dispute.* REPLACE (coalesce(order_id, order_ref) AS order_ref)
  FROM ${disputes} AS dispute LEFT JOIN sole USING (processor, payment_id)`;
