import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import type { FeedReading } from '../../sources/feeds/read.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { type ByFeed, byFeed, byFeedTogether, DELIVERY, type Feed } from '../rules/deliveries.js';
import type { Span } from '../rules/exports/coverage.js';
import {
  columnsOf,
  DETAILED_DELIVERY,
  DETAILS,
  type Destination,
  ENTRY,
  plainDetails,
} from '../rules/exports/entries.js';
import type { FeedRows } from '../rules/links.js';
import { versionOf } from '../rules/versions.js';
import { reportIn, type StoredReport } from './reports.js';

export interface ParseFacts extends FeedReading {
  export?: StoredReport & { rows: number; spans: Span[] };
}

/**
 * One parsed file. It has a table for each feed that it delivers to, named after the feed. An export's tables hold
 * entries, and it may also have `aside`. A bank statement has `bank_lines` and
 * `bank_statements`, or `credits` if daybook 0.1.0 read it.
 */
export type ParsedFile = Checkpoint<ParseFacts>;

export const isExport = (file: Checkpoint): boolean => (file as ParsedFile).facts.export !== undefined;

/** An export in which a shop shows its orders as they were on the day of the download. */
export const isShopExport = (file: Checkpoint): boolean => reportIn(file)?.isSnapshot === true;

export const hasSettlement = (file: Checkpoint): boolean =>
  isExport(file) || 'bank_lines' in file.tables || 'credits' in file.tables;

export const parsedFiles = (home: Home, run: string): ParsedFile[] => home.steps.checkpoints(run, 'parse');

/** The match step delivers records too: transfers from and to customers, and the shares of payments that it split. */
export const isMatchStep = ({ step }: Checkpoint): boolean => step === 'match';

export const isDetailed = (file: Checkpoint): boolean => isExport(file) || isMatchStep(file);

export const DELIVERY_COLUMNS = columnsOf(DELIVERY);

/**
 * One table of some exports, which must all have it, with the columns of `ENTRY` in order. Adding those that an older
 * daybook did not store makes every query slower to plan, so it is done only for files that need it.
 */
export async function storedEntries(home: Home, exports: readonly Checkpoint[], table: Destination): Promise<Relation> {
  const areCurrent = exports.every(({ version }) => version === versionOf('parse'));
  if (areCurrent) return home.checkpoints.read(exports, table);
  return sql`SELECT ${columnsOf(ENTRY)} FROM ${await home.checkpoints.readAs(exports, table, ENTRY)}`;
}

/** The files' deliveries to a feed, in a set for each way in which they are stored. */
export async function storedDeliveries(home: Home, files: readonly Checkpoint[], feed: Feed): Promise<FeedRows[]> {
  const feeding = files.filter((file) => feed in file.tables);
  const [exports, plain] = [feeding.filter(isExport), feeding.filter((file) => !isDetailed(file))];
  const sets: FeedRows[] = [];
  for (const step of feeding.filter(isMatchStep)) {
    sets.push({ feed, rows: await home.checkpoints.read(step, feed), columns: DETAILED_DELIVERY });
  }
  if (exports.length > 0) {
    const rows = sql`SELECT ${columnsOf(DETAILED_DELIVERY)} FROM ${await storedEntries(home, exports, feed)}`;
    sets.push({ feed, rows, columns: DETAILED_DELIVERY });
  }
  if (plain.length > 0) {
    const rows = sql`SELECT ${DELIVERY_COLUMNS} FROM ${await home.checkpoints.read(plain, feed)}`;
    sets.push({ feed, rows, columns: DELIVERY });
  }
  return sets;
}

/** The files' deliveries to a feed, all with the details that exports add. Plain feeds alone may take fewer `details`. */
export async function feedDeliveries(
  home: Home,
  files: readonly Checkpoint[],
  feed: Feed,
  details = DETAILS,
): Promise<Relation> {
  const sets = await storedDeliveries(home, files, feed);
  if (sets.length === 0) return emptyRelation({ ...DELIVERY, ...details });
  const detailed = ({ rows, columns }: FeedRows): Relation =>
    columns === DELIVERY ? sql`SELECT *, ${plainDetails(feed, details)} FROM ${rows}` : rows;
  return unionAll(sets.map(detailed));
}

export const allDeliveries = (home: Home, files: readonly Checkpoint[], details = DETAILS): Promise<ByFeed<Relation>> =>
  byFeedTogether((feed) => feedDeliveries(home, files, feed, details));

export const deliveryCounts = (files: readonly Checkpoint[]): ByFeed<number> =>
  byFeed((feed) => files.reduce((rows, file) => rows + (file.tables[feed]?.rows ?? 0), 0));

export const deliveryCount = (files: readonly Checkpoint[]): number =>
  Object.values(deliveryCounts(files)).reduce((sum, rows) => sum + rows);
