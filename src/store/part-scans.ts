import { identifier, integers, parquetFiles, type Relation, type Sql, sql } from '../core/sql.js';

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

/** Members of one pool that follow one another, as their pieces do. */
interface Stretch {
  path: string;
  member: number;
  piece: number;
  length: number;
}

/** A query repeats its scans many times, so naming each of thousands of files would make it slow to plan. */
function stretchesOf(pieces: readonly Piece[]): Stretch[] {
  const stretches: Stretch[] = [];
  for (const { path, member = 0, piece } of pieces) {
    const last = stretches.at(-1);
    if (last?.path === path && member === last.member + last.length && piece === last.piece + last.length)
      last.length++;
    else stretches.push({ path, member, piece, length: 1 });
  }
  return stretches;
}

/** A join, since a run may take only some of a pool's members, and one of them twice. */
function poolMembers(pieces: readonly Piece[], columnsDiffer: boolean): Relation {
  const stretches = stretchesOf(pieces);
  const paths = [...new Set(stretches.map(({ path }) => path))];
  const each = (value: (stretch: Stretch) => number): Sql => sql`unnest(${integers(stretches.map(value))})`;
  const listed = sql`
    SELECT ${each(({ path }) => paths.indexOf(path))} AS pool, ${each(({ member }) => member)} AS member,
      ${each(({ piece }) => piece)} AS piece, ${each(({ length }) => length)} AS length`;
  const wanted = sql`
    SELECT pool, member + step AS member, piece + step AS piece
    FROM (SELECT *, unnest(range(length))::INTEGER AS step FROM ${listed})`;
  return sql`
    SELECT * EXCLUDE (pool, member)
    FROM (SELECT *, file_index::INTEGER AS pool FROM ${parquetFiles(paths, { columnsDiffer })})
    JOIN ${wanted} USING (pool, member)`;
}
