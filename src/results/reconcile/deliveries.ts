import type { FeedReading } from '../../formats/read/feed.js';
import { type ByFeed, byFeed, byFeedInTurn, DELIVERY, type Feed } from '../../rules/reconcile/deliveries.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { emptyRelation, identifier, joinSql, type Relation, sql } from '../../tables/sql.js';

/** One parsed file. It has a table for each feed that it delivers to, named after the feed. */
export type ParsedFile = Checkpoint<FeedReading>;

export const parsedFiles = (home: Home, run: string): ParsedFile[] => home.steps.checkpoints(run, 'parse');

export const DELIVERY_COLUMNS = joinSql(Object.keys(DELIVERY).map(identifier));

export async function feedDeliveries(home: Home, files: readonly Checkpoint[], feed: Feed): Promise<Relation> {
  const feeding = files.filter((file) => feed in file.tables);
  if (feeding.length === 0) return emptyRelation(DELIVERY);
  return sql`SELECT ${DELIVERY_COLUMNS} FROM ${await home.checkpoints.read(feeding, feed)}`;
}

export const allDeliveries = (home: Home, files: readonly Checkpoint[]): Promise<ByFeed<Relation>> =>
  byFeedInTurn((feed) => feedDeliveries(home, files, feed));

export const deliveryCounts = (files: readonly Checkpoint[]): ByFeed<number> =>
  byFeed((feed) => files.reduce((rows, file) => rows + (file.tables[feed]?.rows ?? 0), 0));

export const deliveryCount = (files: readonly Checkpoint[]): number =>
  Object.values(deliveryCounts(files)).reduce((sum, rows) => sum + rows);
