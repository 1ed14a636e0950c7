import { type Relation, type Schema, sql } from '../../core/sql.js';
import { allFeeds } from './books.js';
import { type ByFeed, DELIVERY, eligible, type Feed } from './deliveries.js';
import { columnsOf } from './exports/entries.js';

// The rules give the same rows on a part as on the whole, if the part has all the deliveries of each of its records, and
// of each accepted record's parent. So deliveries first meet by their own id. Then each refund goes to its capture, and
// each capture takes its refunds to its order. No step sees more than a partition.

/** A delivery on its way to a partition. All deliveries with the same `route_id` go to the same one. */
export const ROUTED_DELIVERY: Schema = { source: 'VARCHAR', ...DELIVERY, route_id: 'VARCHAR' };

export const routedByOwnId = (deliveries: ByFeed<Relation>): Relation =>
  sql`SELECT *, coalesce(record_id, '') AS route_id FROM ${allFeeds((feed) => sql`SELECT ${columnsOf(DELIVERY)} FROM ${deliveries[feed]}`)}`;

export const ofSource = (routed: Relation, feed: Feed): Relation => sql`FROM ${routed} WHERE source = ${feed}`;

/**
 * Routes a feed's records, and the children that followed them here, by their parents' ids. A record with several parents or none
 * is not accepted, so any place will do for it.
 */
export const routedByParent = (routed: Relation, feed: Feed, cutoff: bigint): Relation => sql`
  WITH record AS (
    SELECT record_id, min(parent_id) AS parent_id FROM ${eligible(ofSource(routed, feed), cutoff)} GROUP BY ALL
  )
  SELECT delivery.* REPLACE (coalesce(record.parent_id, route_id) AS route_id)
  FROM ${routed} AS delivery LEFT JOIN record ON record.record_id = route_id`;

/** DuckDB's own `hash` is quicker, but nothing promises that two machines or versions agree on it. */
export const withDestination = (routed: Relation, partitions: number): Relation =>
  sql`SELECT *, (md5_number_lower(route_id) % ${partitions})::INTEGER AS destination FROM ${routed}`;

export const summedTotals = (totals: Relation): Relation => sql`
  SELECT topic, source, currency, label,
    sum(records)::BIGINT AS records, sum(deliveries)::BIGINT AS deliveries, sum(amount_minor)::BIGINT AS amount_minor
  FROM ${totals} GROUP BY ALL`;
