import { parquetFiles, type Relation, sql } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { writeParquet } from '../files/write/parquet.js';
import type { Home } from '../store/home.js';

/** Hands some rows back to the session that is waiting for them. */
export type HandOver = (rows: Relation) => Promise<Relation>;

/**
 * Does some of a step's work on a connection of its own, while `session` does the rest. A query on one day's rows keeps
 * only one core busy. Connections share no tables, so the results go through scratch files, and should be small.
 */
export function alongside<Result>(
  home: Home,
  session: Session,
  work: (own: Session, handOver: HandOver) => Promise<Result>,
): Promise<Result> {
  return home.tables.withSession((own) => {
    return work(own, async (rows) => {
      const path = session.scratchFile('parquet');
      await writeParquet(own, rows, path, 'uncompressed');
      return sql`FROM ${parquetFiles([path])}`;
    });
  }, session.signal);
}
