import { type Relation, type Schema, sql } from '../../core/sql.js';
import { allFeeds } from './books.js';
import { type ByFeed, DELIVERY, eligible, type Feed } from './deliveries.js';

// The rules give the same rows on a part as on the whole, if the part has all the deliveries of each of its records, and
// of each accepted record's parent. So deliveries first meet by their own id. Then each refund goes to its capture, and
// each capture takes its refunds to its order. No step sees more than a partition.

/** A delivery on its way to a partition. It goes where all those with its `anchor` go. */
export const TRAVELLER: Schema = { source: 'VARCHAR', ...DELIVERY, anchor: 'VARCHAR' };

export const anchoredToThemselves = (deliveries: ByFeed<Relation>): Relation =>
  sql`SELECT *, coalesce(record_id, '') AS anchor FROM ${allFeeds((feed) => deliveries[feed])}`;

export const ofSource = (travellers: Relation, feed: Feed): Relation => sql`FROM ${travellers} WHERE source = ${feed}`;

/**
 * Anchors a feed's records, and what has followed them here, to their parents. A record with several parents or none
 * is not accepted, so any place will do for it.
 */
export const anchoredToParents = (travellers: Relation, feed: Feed, cutoff: bigint): Relation => sql`
  WITH record AS (
    SELECT record_id, min(parent_id) AS parent_id FROM ${eligible(ofSource(travellers, feed), cutoff)} GROUP BY ALL
  )
  SELECT traveller.* REPLACE (coalesce(record.parent_id, anchor) AS anchor)
  FROM ${travellers} AS traveller LEFT JOIN record ON record.record_id = anchor`;

/** DuckDB's own `hash` is quicker, but nothing promises that two machines or versions agree on it. */
export const withDestination = (travellers: Relation, partitions: number): Relation =>
  sql`SELECT *, (md5_number_lower(anchor) % ${partitions})::INTEGER AS destination FROM ${travellers}`;

export const summedTotals = (totals: Relation): Relation => sql`
  SELECT topic, source, currency, label,
    sum(records)::BIGINT AS records, sum(deliveries)::BIGINT AS deliveries, sum(amount_minor)::BIGINT AS amount_minor
  FROM ${totals} GROUP BY ALL`;
