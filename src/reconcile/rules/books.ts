import { joinSql, type Relation, type Sql, sql, unionAll } from '../../core/sql.js';
import { UNMATCHED_STATUSES, withStatus } from './classify.js';
import { type ByFeed, eligible, FEEDS, type Feed, PAYLOAD } from './deliveries.js';
import { IS_EXCEPTION } from './exports/set-aside.js';
import { acceptedRecords } from './identity.js';

/** What reconciling finds. With the deliveries, it gives every result. Each row belongs to one record. */
export interface Findings {
  orders: Relation;
  exceptions: Relation;
  /** The records that are not simply their one delivery: repeated ids, and all that the rules for exports amend. */
  repeated: Relation;
}

export const FINDINGS: readonly (keyof Findings)[] = ['orders', 'exceptions', 'repeated'];

export interface Books extends Findings {
  cutoff: bigint;
  deliveries: ByFeed<Relation>;
}

export const allFeeds = (rowsOf: (feed: Feed) => Relation): Relation =>
  unionAll(FEEDS.map((feed) => sql`SELECT ${feed} AS source, * FROM ${rowsOf(feed)}`));

const ofFeed = (rows: Relation, feed: Feed): Relation =>
  sql`SELECT * EXCLUDE source FROM ${rows} WHERE source = ${feed}`;

interface Leftovers {
  refused: ByFeed<Relation>;
  repeated: ByFeed<Relation>;
  unmatchedCaptures: Relation;
  unmatchedRefunds: Relation;
  overRefunded: Relation;
}

export function exceptions(leftovers: Leftovers): Relation {
  const flagged = (source: Feed, records: Relation, reason: Sql): Relation =>
    sql`SELECT ${source} AS source, ${PAYLOAD}, received_at, deliveries, ${reason} AS reason FROM ${records}`;
  return unionAll([
    allFeeds((feed) => leftovers.refused[feed]),
    ...FEEDS.map((feed) => flagged(feed, sql`FROM ${leftovers.repeated[feed]} WHERE ${IS_EXCEPTION}`, sql`left_out`)),
    flagged('capture', leftovers.unmatchedCaptures, sql`status`),
    flagged('refund', leftovers.unmatchedRefunds, sql`status`),
    flagged('capture', leftovers.overRefunded, sql`'over_refunded'`),
  ]);
}

const recordsOf = (books: Books, feed: Feed): Relation =>
  acceptedRecords(eligible(books.deliveries[feed], books.cutoff), ofFeed(books.repeated, feed));

const asActiveOrders = (records: Relation): Relation => sql`SELECT *, 'active_order' AS status FROM ${records}`;

/** One feed's accepted records, each with its status. */
export function ledgerOf(books: Books, feed: Feed): Relation {
  const records = recordsOf(books, feed);
  if (feed === 'order') return asActiveOrders(records);
  const unmatched = sql`SELECT record_id, reason AS status FROM ${ofFeed(books.exceptions, feed)} WHERE ${IS_UNMATCHED}`;
  return withStatus(records, unmatched);
}

export const ledger = (books: Books): Relation => allFeeds((feed) => ledgerOf(books, feed));

/** As text, the source would fill the first bytes of every sort key, and the sort would take a third longer. */
export const sortedLedger = (books: Books): Relation => sql`
  SELECT * REPLACE (source::VARCHAR AS source)
  FROM (
    FROM (SELECT * REPLACE (source::ENUM('capture', 'order', 'refund') AS source) FROM ${ledger(books)})
    ORDER BY source, record_id
  )`;

/**
 * The same rows, a feed at a time. Three sorts take half the memory of one, and less time. What all the rows of a feed
 * share is added after the sort, which would copy it twice.
 */
export const ledgerSlices = (books: Books): Relation[] =>
  FEEDS.toSorted().map((feed) => {
    const sorted = (rows: Relation): Relation => sql`FROM ${rows} ORDER BY record_id`;
    const rows = feed === 'order' ? asActiveOrders(sorted(recordsOf(books, feed))) : sorted(ledgerOf(books, feed));
    return sql`SELECT ${feed} AS source, * FROM ${rows}`;
  });

/** Whether an exception is a ledger record that found no parent. */
export const IS_UNMATCHED = sql`reason IN (${joinSql(UNMATCHED_STATUSES)})`;

/** The (source, record_id) that a row of findings belongs to. */
export const recordOf = (table: keyof Findings, row: Sql): { source: Sql; id: Sql } =>
  table === 'orders'
    ? { source: sql`'order'`, id: sql`${row}.order_id` }
    : { source: sql`${row}.source`, id: sql`${row}.record_id` };

export const mapFindings = (of: (table: keyof Findings) => Relation): Findings => ({
  orders: of('orders'),
  exceptions: of('exceptions'),
  repeated: of('repeated'),
});
