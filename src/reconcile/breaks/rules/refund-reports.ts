import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { type Books, ledgerOf } from '../../rules/books.js';

// No download says which days it was asked for, and a quiet week looks like a missing one. So a file is taken to be
// whole and up to date, unless another file shows a sale that it would have had to list.

/** The times of the first and the last payment or refund in one of a processor's files, in ISO 8601. */
export interface ReportSpan {
  processor: string;
  first: string;
  last: string;
}

/** How far apart a shop and a processor may time one sale. */
const SLACK = sql`INTERVAL 1 HOUR`;

/** The time up to which an export of the shop, which shows nothing later than `asOf`, has every refund. */
export function shopKnownUntil({ deliveries, exceptions }: Books): (asOf: Sql) => Sql {
  // A payment for a known order is no new sale, however long after the order it comes.
  const lastSale = sql`
    SELECT max(posted_at) FROM (
      SELECT posted_at FROM ${deliveries.order} WHERE fault IS NULL AND kind = 'order'
      UNION ALL
      SELECT posted_at FROM ${exceptions}
      WHERE source = 'capture' AND reason IN ('missing_order', 'not_yet_received', 'not_yet_posted')
    )`;
  return (asOf) => sql`if((${lastSale}) > ${asOf} + ${SLACK}, ${asOf}, 'infinity'::TIMESTAMP)`;
}

const spansAsRows = (spans: readonly ReportSpan[]): Relation => {
  const column = (name: keyof ReportSpan): Sql => sql`unnest(${spans.map((span) => span[name])}::VARCHAR[])`;
  return sql`
    SELECT ${column('processor')} AS processor,
      ${column('first')}::TIMESTAMP - ${SLACK} AS begins, ${column('last')}::TIMESTAMP + ${SLACK} AS ends`;
};

/**
 * The times at which each `channel`, a processor's reports on one gateway, is known to have a gap: the shop shows an
 * order as paid through that gateway, and the reports have neither that order nor that time.
 */
const gapsIn = (channels: Relation, books: Books, spans: readonly ReportSpan[]): Relation => sql`
  WITH unpaid AS (SELECT order_id FROM ${books.orders} WHERE status = 'unpaid'),
  sale AS (
    SELECT DISTINCT record_id AS order_id, gateway AS method, posted_at FROM ${books.deliveries.order}
    WHERE kind = 'order' AND as_of IS NOT NULL AND fault IS NULL AND (outstanding_minor > 0) IS NOT TRUE
      AND record_id IN (SELECT order_id FROM ${books.orders} WHERE expected_minor > 0)
  ),
  outside AS MATERIALIZED (
    SELECT processor, gateway, order_id, posted_at
    FROM (
      FROM ${channels} JOIN sale ON method = gateway
      UNION ALL
      FROM ${channels}, (FROM sale SEMI JOIN unpaid USING (order_id) WHERE method = '')
    ) AS expected
    ANTI JOIN ${spansAsRows(spans)} AS span ON span.processor = expected.processor AND posted_at BETWEEN begins AND ends
  ),
  listed AS (
    SELECT capture.parent_id AS order_id, processor
    FROM (FROM ${ledgerOf(books, 'capture')} WHERE parent_id IN (SELECT order_id FROM outside)) AS capture
    JOIN ${books.deliveries.capture} USING (record_id)
  )
  SELECT processor, gateway, posted_at FROM outside ANTI JOIN listed USING (order_id, processor)`;

/** The differences for which some report that could show the refund was not given, or lacks the days that matter. */
export function missingReports(
  { books, spans, hasRefundsFeed }: { books: Books; spans: readonly ReportSpan[]; hasRefundsFeed: boolean },
  differences: Relation,
  captures: Relation,
): Relation {
  return sql`
    WITH needed AS MATERIALIZED (
      SELECT DISTINCT order_id, rank, placed_at, needs_until, processor, gateway
      FROM ${differences} JOIN ${captures} USING (order_id) WHERE needs_until IS NOT NULL
    ),
    gap AS (${gapsIn(sql`SELECT DISTINCT processor, gateway FROM needed`, books, spans)})
    SELECT order_id, rank FROM needed WHERE processor IS NULL AND ${!hasRefundsFeed}
    UNION ALL
    SELECT order_id, rank FROM needed SEMI JOIN gap
      ON gap.processor = needed.processor AND gap.gateway = needed.gateway AND posted_at BETWEEN placed_at AND needs_until`;
}
