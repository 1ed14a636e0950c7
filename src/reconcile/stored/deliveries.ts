import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import type { FeedReading } from '../../sources/feeds/read.js';
import { reportsThat } from '../../sources/recognise.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type ByFeed, byFeed, byFeedInTurn, DELIVERY, type Feed } from '../rules/deliveries.js';
import type { Span } from '../rules/exports/coverage.js';
import { columnsOf, DETAILS, plainDetails } from '../rules/exports/entries.js';

export interface ParseFacts extends FeedReading {
  export?: { report: string; processor: string; rows: number; spans: Span[] };
}

/**
 * One parsed file. It has a table for each feed that it delivers to, named after the feed. An export's tables hold
 * entries, and it may have one named `aside`. A bank statement has `credits`.
 */
export type ParsedFile = Checkpoint<ParseFacts>;

export const isExport = (file: Checkpoint): boolean => (file as ParsedFile).facts.export !== undefined;

/** An export in which a shop shows its orders as they were on the day of the download. */
export const isShopExport = (file: Checkpoint): boolean =>
  reportsThat('snapshotTimes').includes((file as ParsedFile).facts.export?.report ?? '');

export const hasSettlement = (file: Checkpoint): boolean => isExport(file) || 'credits' in file.tables;

export const parsedFiles = (home: Home, run: string): ParsedFile[] => home.steps.checkpoints(run, 'parse');

export const DELIVERY_COLUMNS = columnsOf(DELIVERY);

/** With `isDetailed`, each delivery has the details that exports add. A plain one has only its kind. */
export async function feedDeliveries(
  home: Home,
  files: readonly Checkpoint[],
  feed: Feed,
  isDetailed = false,
): Promise<Relation> {
  const schema = isDetailed ? { ...DELIVERY, ...DETAILS } : DELIVERY;
  const feeding = files.filter((file) => feed in file.tables);
  const groups = [
    { files: feeding.filter(isExport), stored: schema, columns: columnsOf(schema) },
    {
      files: feeding.filter((file) => !isExport(file)),
      stored: DELIVERY,
      columns: isDetailed ? sql`${DELIVERY_COLUMNS}, ${plainDetails(feed)}` : DELIVERY_COLUMNS,
    },
  ];
  const parts: Relation[] = [];
  for (const group of groups.filter(({ files }) => files.length > 0)) {
    parts.push(sql`SELECT ${group.columns} FROM ${await home.checkpoints.readAs(group.files, feed, group.stored)}`);
  }
  return parts.length === 0 ? emptyRelation(schema) : unionAll(parts);
}

export const allDeliveries = (
  home: Home,
  files: readonly Checkpoint[],
  isDetailed = false,
): Promise<ByFeed<Relation>> => byFeedInTurn((feed) => feedDeliveries(home, files, feed, isDetailed));

export const deliveryCounts = (files: readonly Checkpoint[]): ByFeed<number> =>
  byFeed((feed) => files.reduce((rows, file) => rows + (file.tables[feed]?.rows ?? 0), 0));

export const deliveryCount = (files: readonly Checkpoint[]): number =>
  Object.values(deliveryCounts(files)).reduce((sum, rows) => sum + rows);
