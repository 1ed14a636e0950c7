import {
  emptyRelation,
  integers,
  parquetFiles,
  type Relation,
  type Sql,
  sql,
  unionAll,
  withAllColumns,
} from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { writeParquet } from '../../files/write/parquet.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { Index } from '../../store/indexes.js';
import { DELIVERY, FEEDS } from '../rules/deliveries.js';
import { DETAILED_DELIVERY } from '../rules/exports/entries.js';
import { KEY_SAMPLE, linksIn, REFERENCES } from '../rules/links.js';
import { isExport, isMatchStep, storedDeliveries } from './deliveries.js';
import { linksOfMatches } from './matches.js';

/** A link, with its file's checkpoint, and the later of the days on which its delivery was posted and received. */
const INDEXED_LINK = { child: 'UBIGINT', parent: 'UBIGINT', is_valid: 'BOOLEAN', file: 'INTEGER', last_day: 'DATE' };

const idsOf = (files: readonly Checkpoint[]): number[] => [...new Set(files.map(({ id }) => id))];

async function indexRows(home: Home, files: readonly Checkpoint[]): Promise<Relation> {
  const parts = [emptyRelation(INDEXED_LINK)];
  for (const feed of FEEDS) {
    for (const areExports of [true, false]) {
      const alike = files.filter((file) => feed in file.tables && isExport(file) === areExports);
      if (alike.length === 0) continue;
      const stored = await home.checkpoints.readNumbered(alike, feed, { columnsDiffer: areExports });
      const columns = areExports ? DETAILED_DELIVERY : DELIVERY;
      const rows = areExports ? withAllColumns(stored, columns) : stored;
      const file = sql`${integers(alike.map(({ id }) => id))}[piece + 1]`;
      parts.push(linksIn({ feed, rows, columns }, [file, sql`greatest(posted_at, received_at)::DATE`]));
    }
  }
  return unionAll(parts);
}

/**
 * The links of parsed files, as integers. A file's ids are hashed once, by the first daily run or `explain` that needs
 * them, so a first run pays nothing for this.
 */
export class LinkIndex {
  readonly #session: Session;
  readonly #indexes: readonly Index[];

  private constructor(session: Session, indexes: readonly Index[]) {
    this.#session = session;
    this.#indexes = indexes;
  }

  /** Adds the files that the cache has no links for. The other methods take some of these files. */
  static async of(home: Home, session: Session, files: readonly Checkpoint[]): Promise<LinkIndex> {
    const recipe = [await session.one(KEY_SAMPLE), REFERENCES, INDEXED_LINK];
    const indexes = await home.indexes.find(recipe, idsOf(files));
    const covered = new Set(indexes.flatMap(({ checkpoints }) => checkpoints));
    const fresh = files.filter(({ id }) => !covered.has(id));
    if (fresh.length > 0) {
      const path = session.scratchFile('parquet');
      await writeParquet(session, await indexRows(home, fresh), path, 'uncompressed');
      indexes.push(await home.indexes.add(recipe, idsOf(fresh), path));
    }
    return new LinkIndex(session, indexes);
  }

  linksOf(files: readonly Checkpoint[]): Relation {
    const wanted = sql`SELECT unnest(${integers(idsOf(files))}) AS file`;
    return sql`SELECT child, parent, is_valid FROM ${this.#scan(files)} SEMI JOIN ${wanted} USING (file)`;
  }

  /** The files that deliver or name a record with one of these keys. */
  mentioning(files: readonly Checkpoint[], keys: Relation): Promise<Checkpoint[]> {
    const sides = [sql`child`, sql`parent`];
    const found = sides.map((side) => sql`SELECT file FROM ${this.#scan(files)} SEMI JOIN ${keys} ON key = ${side}`);
    return this.#among(files, unionAll(found));
  }

  /** The files with a delivery that was posted or received on the day of a time, or later. */
  reaching(files: readonly Checkpoint[], time: Sql): Promise<Checkpoint[]> {
    return this.#among(files, sql`FROM ${this.#scan(files)} WHERE last_day >= ${time}::DATE`);
  }

  async #among(files: readonly Checkpoint[], links: Relation): Promise<Checkpoint[]> {
    const found = await this.#session.all<{ file: number }>(sql`SELECT DISTINCT file FROM ${links}`);
    const ids = new Set(found.map(({ file }) => file));
    return files.filter(({ id }) => ids.has(id));
  }

  /** The links of these files, and of any that were indexed along with them. */
  #scan(files: readonly Checkpoint[]): Relation {
    const wanted = new Set(idsOf(files));
    const holding = this.#indexes.filter(({ checkpoints }) => checkpoints.some((id) => wanted.has(id)));
    if (holding.length === 0) return emptyRelation(INDEXED_LINK);
    return sql`FROM ${parquetFiles(holding.map(({ path }) => path))}`;
  }
}

/** The links that match steps make, and those of the records that they deliver. */
export async function linksOfLinking(home: Home, linking: readonly Checkpoint[]): Promise<Relation[]> {
  if (linking.length === 0) return [];
  const delivered = [
    ...(await storedDeliveries(home, linking, 'capture')),
    ...(await storedDeliveries(home, linking, 'refund')),
  ];
  return [await linksOfMatches(home, linking), ...delivered.map((records) => linksIn(records))];
}

/** All the links among the records of some parsed files and match steps. */
export async function linksOf(home: Home, session: Session, deliverers: readonly Checkpoint[]): Promise<Relation> {
  const files = deliverers.filter((deliverer) => !isMatchStep(deliverer));
  const index = await LinkIndex.of(home, session, files);
  return unionAll([index.linksOf(files), ...(await linksOfLinking(home, deliverers.filter(isMatchStep)))]);
}
