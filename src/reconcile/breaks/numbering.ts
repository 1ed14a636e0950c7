import { emptyRelation, type Relation, relationOf, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import { entriesOf } from '../settlement/stored.js';
import { feedDeliveries, isExport, type ParsedFile, parsedFiles } from '../stored/deliveries.js';
import type { Earlier } from './history/earlier.js';
import { MOST_RANGES, MOST_SEQUENCES, rangesOf, type Sequence, sequences } from './rules/numbering.js';

const RANGE = { prefix: 'VARCHAR', suffix: 'VARCHAR', digits: 'INTEGER', first: 'BIGINT', last: 'BIGINT' };

/** The numbers by which the shop knows its orders. A free order and a test order have one too. */
async function orderNumbers(home: Home, files: readonly ParsedFile[]): Promise<Relation> {
  const [exports, feeds] = [files.filter(isExport), files.filter((file) => !isExport(file))];
  const parts = [sql`SELECT record_id AS id FROM ${await feedDeliveries(home, feeds, 'order')}`];
  if (exports.length > 0) {
    const entries = await entriesOf(home, exports, ['order', 'aside']);
    parts.push(sql`SELECT coalesce(alias, record_id) FROM ${entries} WHERE kind IN ('order', 'free_order')`);
  }
  return unionAll(parts);
}

const withOrders = (home: Home, run: string): ParsedFile[] =>
  parsedFiles(home, run).filter(({ tables }) => 'order' in tables);

const rowsIn = (files: readonly ParsedFile[]): number =>
  files.reduce((sum, { tables }) => sum + (tables.order?.rows ?? 0) + (tables.aside?.rows ?? 0), 0);

const SAMPLED_IDS = 5000;

/** Random ids show too many sequences within the first few, and then the rest need not be read. */
async function readSequences(
  home: Home,
  session: Session,
  files: readonly ParsedFile[],
  known: Relation = emptyRelation(RANGE),
): Promise<Sequence[]> {
  const ids = await orderNumbers(home, files);
  const among = (some: Relation): Promise<Sequence[]> => session.all(sequences(unionAll([known, rangesOf(some)])));
  if (rowsIn(files) > SAMPLED_IDS) {
    const first = await among(sql`FROM ${ids} LIMIT ${SAMPLED_IDS}`);
    if (first.length > MOST_SEQUENCES) return first;
  }
  return among(ids);
}

/** The sequences of a run's order numbers. Null if they are too many for the ids to be numbers. */
export async function findSequences(
  home: Home,
  session: Session,
  run: string,
  earlier?: Earlier,
): Promise<Sequence[] | null> {
  const found = await sequencesSince(home, session, run, earlier);
  return found && found.length <= MOST_SEQUENCES ? found : null;
}

/** A daily run reads only the files that the earlier cutoff lacked. */
async function sequencesSince(
  home: Home,
  session: Session,
  run: string,
  earlier?: Earlier,
): Promise<Sequence[] | null> {
  const files = withOrders(home, run);
  if (files.length === 0) return [];
  const read = (some: readonly ParsedFile[], known?: Relation): Promise<Sequence[]> =>
    readSequences(home, session, some, known);

  const before = earlier?.breaks?.facts.sequences;
  if (!earlier || before === undefined) return read(files);
  const oldKeys = new Set(withOrders(home, earlier.run.id).map(({ key }) => key));
  const added = files.filter(({ key }) => !oldKeys.has(key));
  if (new Set(files.map(({ key }) => key).filter((key) => oldKeys.has(key))).size < oldKeys.size) return read(files);
  if (added.length === 0 || before === null) return before;

  // A new number joins two ranges at most, so scattered numbers mostly stay scattered, and need not be read again.
  const newRows = rowsIn(added);
  const scattered = before.filter(({ ranges }) => !ranges).map((each) => ({ ...each, count: each.count - newRows }));
  if (scattered.some(({ count }) => count <= MOST_RANGES)) return read(files);

  const known = before.flatMap(
    ({ ranges, ...sequence }) => ranges?.map(([first, last]) => ({ ...sequence, first, last })) ?? [],
  );
  const found = await read(added, relationOf(RANGE, known));
  const isScattered = (one: Sequence): boolean =>
    scattered.some((other) => other.prefix === one.prefix && other.suffix === one.suffix);
  return [...found.filter((each) => !isScattered(each)), ...scattered];
}
