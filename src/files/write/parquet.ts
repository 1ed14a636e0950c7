import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';

export type Compression = 'uncompressed' | 'snappy' | 'zstd';

/** DuckDB holds a row group whole while it writes it, and reads each on one thread. Its own have three times as many. */
const PART_GROUP_ROWS = 40_960;

/** Writes the rows in their order, and gives their number. */
export function writeParquet(
  session: Session,
  rows: Relation,
  path: string,
  compression: Compression,
  maxGroupBytes?: number,
): Promise<number> {
  return copy(session, rows, path, compression, maxGroupBytes ? sql`, ROW_GROUP_SIZE_BYTES ${maxGroupBytes}` : sql``);
}

/** The same for a table of a checkpoint, which only daybook reads. */
export const writePart = (session: Session, rows: Relation, path: string, compression: Compression): Promise<number> =>
  copy(session, rows, path, compression, sql`, ROW_GROUP_SIZE ${PART_GROUP_ROWS}`);

function copy(session: Session, rows: Relation, path: string, compression: Compression, groups: Sql): Promise<number> {
  // Ids never repeat enough to repay a large dictionary or a Bloom filter: without them, writing is a third faster.
  const level = compression === 'zstd' ? sql`, COMPRESSION_LEVEL 1` : sql``;
  return session.run(sql`
    COPY ${rows} TO ${path} (
      FORMAT parquet, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 1024, WRITE_BLOOM_FILTER false,
      USE_TMP_FILE false, COMPRESSION ${compression} ${level} ${groups}
    )`);
}
