import { type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import { together } from '../../../core/together.js';
import type { Books } from '../../rules/books.js';
import { BREAK_COLUMNS } from './model.js';
import { type Evidence, ordersInQuestion, refundsOfOrders, statedByShop } from './refund-evidence.js';
import { missingReports, type ReportSpan, shopKnownUntil } from './refund-reports.js';

// The shop's word on refunds is a claim, and the processor's rows are the facts. Whether a difference between them is a
// break depends on how far all the files reach, which is no matter of one family. So every run finds all of these.

/** Each order in question, with what the shop says and what the processors did. */
const compared = (books: Books, evidence: Evidence): Relation => sql`
  WITH sent AS (
    SELECT order_id,
      sum(amount_minor) FILTER (standing = 'sent') AS sent_minor,
      sum(amount_minor) FILTER (standing = 'sent' AND posted_at <= known_until) AS sent_in_time_minor,
      sum(amount_minor) FILTER (standing = 'pending') AS pending_minor,
      sum(amount_minor) FILTER (standing = 'later') AS later_minor,
      sum(amount_minor) FILTER (standing = 'failed') AS failed_minor,
      sum(amount_minor) FILTER (standing = 'claimed') AS claimed_minor,
      sum(amount_minor) FILTER (is_shops_own) AS listed_minor,
      max(amount_minor - sent_since_minor) FILTER (standing = 'failed') AS not_sent_again_minor,
      count(*) FILTER (standing = 'sent') > count(DISTINCT amount_minor) FILTER (standing = 'sent') AS has_twins,
      bool_or(standing = 'in_doubt') AS is_in_doubt,
      max(posted_at) FILTER (standing = 'sent') AS sent_at,
      max(posted_at) FILTER (standing = 'failed') AS failed_at,
      max(posted_at) FILTER (standing = 'claimed') AS claimed_at
    FROM (
      SELECT *, coalesce(sum(amount_minor) FILTER (standing IN ('sent', 'pending')) OVER from_then_on, 0) AS sent_since_minor
      FROM ${evidence.refunds}
      WINDOW from_then_on AS (PARTITION BY order_id ORDER BY posted_at DESC)
    )
    LEFT JOIN (SELECT order_id, known_until FROM ${evidence.stated}) USING (order_id)
    GROUP BY order_id
  )
  SELECT "order".*, stated.* EXCLUDE order_id,
    coalesce(COLUMNS('^(sent|sent_in_time|pending|later|failed|claimed|listed|not_sent_again)_minor$'), 0), has_twins, sent_at, failed_at, claimed_at,
    greatest(captured_minor - expected_minor, 0) AS excess_minor,
    greatest(expected_minor - captured_minor, 0) AS shortfall_minor
  FROM ${evidence.orders} AS "order"
  LEFT JOIN ${evidence.stated} AS stated USING (order_id)
  LEFT JOIN sent USING (order_id)
  -- A refund or a capture that is a break of its own may be the very difference.
  WHERE is_in_doubt IS NOT TRUE AND net_minor >= 0
    AND order_id NOT IN (SELECT parent_id FROM ${books.exceptions} WHERE reason = 'over_refunded')`;

/**
 * Every way in which an order's refunds can be wrong, with its amount. Where that rests on a refund being absent, the
 * processor's reports must be whole up to `needs_until`.
 */
const differences = (cutoff: bigint): Relation => sql`
  WITH measured AS (
    SELECT *, sent_minor + pending_minor + later_minor AS on_its_way_minor,
      captured_minor - sent_minor - pending_minor AS kept_minor
    FROM compared
  ),
  difference AS (
    SELECT order_id, 1 AS rank, kept_minor AS minor, cancelled_at AS since,
      CASE WHEN failed_minor > 0 THEN 'refund_failed' ELSE 'cancelled_not_refunded' END AS kind,
      CASE WHEN failed_minor > 0 THEN failed_at ELSE greatest(cancelled_at, stated_at, claimed_at) END AS needs_until
    FROM measured WHERE expected_minor = 0
    UNION ALL
    -- A shop that states its refunds says whether the one that failed was meant, even in a later export.
    SELECT order_id, 2,
      if(ever_stated_minor > 0, least(ever_stated_minor - sent_minor - pending_minor, failed_minor), not_sent_again_minor),
      failed_at, 'refund_failed', failed_at
    FROM measured WHERE failed_minor > 0
    UNION ALL
    SELECT order_id, 3, claimed_minor - pending_minor - later_minor, claimed_at, 'refund_not_sent', claimed_at + INTERVAL 1 DAY
    FROM measured WHERE claimed_minor > 0
    UNION ALL
    -- A payment that no file shows may have been refunded where no file shows it either.
    SELECT order_id, 4, stated_minor - on_its_way_minor - shortfall_minor, placed_at, 'refund_not_sent', stated_at
    FROM measured WHERE stated_minor > 0
    UNION ALL
    SELECT order_id, 5, due_minor - greatest(on_its_way_minor, excess_minor) - shortfall_minor, placed_at, 'refund_owed', due_at
    FROM measured WHERE due_minor > 0
    UNION ALL
    -- Returning a second charge, or the money of a cancelled order, is right whether or not the shop knows.
    SELECT order_id, 6, sent_in_time_minor - greatest(ever_stated_minor, listed_minor) - excess_minor, sent_at,
      if(has_twins AND ever_stated_minor > 0, 'refund_sent_twice', 'refund_not_in_shop'), NULL
    FROM measured WHERE ever_stated_minor IS NOT NULL
  )
  SELECT order_id, rank, kind, currency, placed_at, needs_until, least(since, ${timestamp(cutoff)}) AS since,
    if(needs_until IS NULL, minor, least(minor, kept_minor))::BIGINT AS amount_minor,
    concat_ws(' ', captured_minor, refunded_minor) AS figures
  FROM difference JOIN measured USING (order_id)`;

/** A refund that names no payment is a break already, and may be the one that seems not to have been sent. */
const namelessRefunds = ({ exceptions }: Books): Relation => sql`
  SELECT currency, amount_minor FROM ${exceptions}
  WHERE source = 'refund' AND reason = 'missing_capture' AND parent_id IS NULL`;

/** A dispute has taken the money back to the customer, or holds it, and is reported itself. */
const disputedOrders = (disputes: Relation, { orders, captures }: Evidence): Relation => sql`
  WITH disputed AS (SELECT unnest([order_ref, payment_id]) FROM ${disputes} WHERE status <> 'won')
  SELECT order_id FROM ${orders} WHERE order_id IN (FROM disputed) OR alias IN (FROM disputed)
  UNION
  SELECT order_id FROM ${captures} WHERE capture_id IN (FROM disputed) OR payment_id IN (FROM disputed)`;

export interface RefundSources {
  /** All the books, with the details that exports add to deliveries. */
  books: Books;
  disputes: Relation;
  spans: readonly ReportSpan[];
  /** Whether refunds were given in daybook's own layout, or through a mapping. */
  hasRefundsFeed: boolean;
  /** The orders that are pulled, each with the time `until` which its latest statement is known to hold. */
  followed?: Relation | undefined;
  materialize(rows: Relation): Promise<Relation>;
}

/** The largest difference of each order among those that are `wanted`, which may test `lacks_report`. */
async function largestDifferences(sources: RefundSources, wanted: (captures: Relation) => Sql): Promise<Relation> {
  const { books, materialize } = sources;
  const orders = await materialize(ordersInQuestion(books));
  const [{ captures, refunds }, stated] = await together([
    refundsOfOrders(books, orders, materialize),
    materialize(statedByShop(books, orders, shopKnownUntil(books), sources.followed)),
  ]);
  const evidence = { orders, captures, refunds, stated };
  return sql`
    WITH compared AS MATERIALIZED (${compared(books, evidence)}),
    found AS MATERIALIZED (FROM ${differences(books.cutoff)} WHERE amount_minor > 0),
    unproven AS (SELECT DISTINCT *, true AS lacks_report FROM ${missingReports(sources, sql`FROM found`, captures)})
    SELECT *, 'refunds' AS source, order_id AS subject FROM found LEFT JOIN unproven USING (order_id, rank)
    WHERE ${wanted(captures)} AND (needs_until IS NULL OR (
      order_id NOT IN (${disputedOrders(sources.disputes, evidence)})
      AND (currency, amount_minor) NOT IN (SELECT (currency, amount_minor) FROM ${namelessRefunds(books)})
    ))
    QUALIFY 1 = row_number() OVER (PARTITION BY order_id ORDER BY amount_minor DESC, rank)`;
}

/** The orders whose refunds are not what the shop says, or whose customer is owed money. Each has one break at most. */
export async function refundBreaks(sources: RefundSources): Promise<Relation> {
  const proven = await largestDifferences(sources, () => sql`lacks_report IS NULL`);
  return sql`SELECT ${BREAK_COLUMNS} FROM (SELECT *, NULL::VARCHAR AS parent_id FROM ${proven})`;
}

/** The refunds that a processor may have sent after its files end at `endsAt`. Their parent is that processor. */
export async function unconfirmedRefunds(sources: RefundSources, processor: string, endsAt: Sql): Promise<Relation> {
  const unproven = await largestDifferences(
    sources,
    (captures) => sql`
      lacks_report AND needs_until > ${endsAt} AND order_id IN (SELECT order_id FROM ${captures} WHERE processor = ${processor})`,
  );
  return sql`
    SELECT ${BREAK_COLUMNS} FROM (SELECT * REPLACE ('refund_unconfirmed' AS kind), ${processor} AS parent_id FROM ${unproven})`;
}
