import { identifier, integers, parquetFiles, type Relation, sql } from '../core/sql.js';

/** A table's rows in a cached part: all of them, or in a pool those whose `member` column has this value. */
export interface CachedTable {
  path: string;
  member?: number | undefined;
}

/** The rows of all the tables, of which there must be one at least. */
export function scanOf(tables: readonly CachedTable[]): Relation {
  if (tables.some(isPooled)) return sql`SELECT * EXCLUDE piece FROM ${numberedScanOf(tables)}`;
  return sql`FROM ${parquetFiles(tables.map(({ path }) => path))}`;
}

/** The same, with each row's `piece`: the index of its table. With `columnsDiffer`, absent columns are null. */
export function numberedScanOf(tables: readonly CachedTable[], { columnsDiffer = false } = {}): Relation {
  const pieces = tables.map((table, piece) => ({ ...table, piece }));
  const whole = pieces.filter((table) => !isPooled(table));
  const pooled = pieces.filter(isPooled);
  if (pooled.length === 0) return wholeParts(whole, columnsDiffer);
  if (whole.length === 0) return poolMembers(pooled, columnsDiffer);
  return sql`FROM (${wholeParts(whole, columnsDiffer)} UNION ALL BY NAME ${poolMembers(pooled, columnsDiffer)})`;
}

/** The rows of a table that was stored whole in the first part, and then revised by each of the others. */
export function revisedScanOf(paths: readonly string[], key: string): Relation {
  const revisions = sql`SELECT *, file_index + 1 AS depth FROM ${parquetFiles(paths.slice(1))}`;
  return sql`
    SELECT own.* EXCLUDE depth
    FROM (
      SELECT *, 0 AS depth FROM ${parquetFiles(paths.slice(0, 1))}
      UNION ALL
      SELECT * EXCLUDE is_removal FROM ${revisions} WHERE NOT is_removal
    ) AS own
    ANTI JOIN (FROM ${revisions} WHERE is_removal) AS removal
      ON removal.${identifier(key)} IS NOT DISTINCT FROM own.${identifier(key)} AND removal.depth > own.depth`;
}

type Piece = CachedTable & { piece: number };

const isPooled = ({ member }: CachedTable): boolean => member !== undefined;

function wholeParts(pieces: readonly Piece[], columnsDiffer: boolean): Relation {
  const paths = pieces.map(({ path }) => path);
  return sql`
    SELECT *, ${integers(pieces.map(({ piece }) => piece))}[file_index::BIGINT + 1] AS piece
    FROM ${parquetFiles(paths, { columnsDiffer })}`;
}

/** A join, since a run may take only some of a pool's members, and one of them twice. */
function poolMembers(pieces: readonly Piece[], columnsDiffer: boolean): Relation {
  const paths = [...new Set(pieces.map(({ path }) => path))];
  const wanted = sql`
    SELECT unnest(${integers(pieces.map(({ path }) => paths.indexOf(path)))}) AS pool,
      unnest(${integers(pieces.map(({ member = 0 }) => member))}) AS member,
      unnest(${integers(pieces.map(({ piece }) => piece))}) AS piece`;
  return sql`
    SELECT * EXCLUDE (pool, member)
    FROM (SELECT *, file_index::INTEGER AS pool FROM ${parquetFiles(paths, { columnsDiffer })})
    JOIN ${wanted} USING (pool, member)`;
}
