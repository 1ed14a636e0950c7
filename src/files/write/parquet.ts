import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';

export type Compression = 'uncompressed' | 'snappy' | 'zstd';

/** Writes the rows in their order, and gives their number. */
export function writeParquet(
  session: Session,
  rows: Relation,
  path: string,
  compression: Compression,
  maxGroupBytes?: number,
): Promise<number> {
  // Ids never repeat enough to repay a large dictionary or a Bloom filter: without them, writing is a third faster.
  const level = compression === 'zstd' ? sql`, COMPRESSION_LEVEL 1` : sql``;
  const groups = maxGroupBytes ? sql`, ROW_GROUP_SIZE_BYTES ${maxGroupBytes}` : sql``;
  return session.run(sql`
    COPY ${rows} TO ${path} (
      FORMAT parquet, PARQUET_VERSION v2, DICTIONARY_SIZE_LIMIT 1024, WRITE_BLOOM_FILTER false,
      USE_TMP_FILE false, COMPRESSION ${compression} ${level} ${groups}
    )`);
}
