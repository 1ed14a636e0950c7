import { isDeepStrictEqual } from 'node:util';
import { identifier, joinSql, type Relation, sql } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { withTimesAsText } from './write/text.js';

export type Row = Record<string, unknown>;

/** How one table differs between two results. A changed row counts once as removed and once as added. */
export interface TableDifference {
  table: string;
  /** The number of rows in each. Null where there is no such table. */
  before: number | null;
  after: number | null;
  removed: number;
  added: number;
  /** The first of the rows that differ, in order. Integers are `bigint`; times are ISO text. */
  rows: { change: 'removed' | 'added'; row: Row }[];
}

export interface NamedRows {
  name: string;
  rows: Relation;
  count: number;
}

export const isSame = ({ before, after, removed, added }: TableDifference): boolean =>
  before === after && removed + added === 0;

export const unchanged = (table: string, count: number): TableDifference => ({
  table,
  before: count,
  after: count,
  removed: 0,
  added: 0,
  rows: [],
});

export async function haveSameRows(session: Session, before: Relation, after: Relation): Promise<boolean> {
  return (await compareRows(session, before, after, 1)).rows.length === 0;
}

/** Compares tables of the same name, row for row. Rows that only moved are not a difference. */
export async function compareTables(
  session: Session,
  before: readonly NamedRows[],
  after: readonly NamedRows[],
  limit: number,
): Promise<TableDifference[]> {
  const differences: TableDifference[] = [];
  for (const table of new Set([...before, ...after].map(({ name }) => name))) {
    const [old, fresh] = [before, after].map((tables) => tables.find(({ name }) => name === table));
    if (old && fresh && (await areEqualInOrder(session, old, fresh))) {
      differences.push(unchanged(table, old.count));
      continue;
    }
    const changes = await compareRows(session, old?.rows, fresh?.rows, limit);
    differences.push({ table, before: old?.count ?? null, after: fresh?.count ?? null, ...changes });
  }
  return differences;
}

/** The usual answer, for two thirds of what it costs to find out which rows differ. */
async function areEqualInOrder(session: Session, before: NamedRows, after: NamedRows): Promise<boolean> {
  if (before.count !== after.count) return false;
  if (!isDeepStrictEqual(await session.columns(before.rows), await session.columns(after.rows))) return false;
  const unequal = sql`
    SELECT 1 FROM ${before.rows} AS "#before" POSITIONAL JOIN ${after.rows} AS "#after"
    WHERE "#before" IS DISTINCT FROM "#after" LIMIT 1`;
  return (await session.all(unequal)).length === 0;
}

async function compareRows(
  session: Session,
  before: Relation | undefined,
  after: Relation | undefined,
  limit: number,
): Promise<Pick<TableDifference, 'removed' | 'added' | 'rows'>> {
  const sides = [
    ...(before ? [sql`SELECT *, -1 AS "#side" FROM ${before}`] : []),
    ...(after ? [sql`SELECT *, 1 AS "#side" FROM ${after}`] : []),
  ];
  const both = sql`FROM (${joinSql(sides, ' UNION ALL BY NAME ')})`;
  const names = (await session.columns(both)).map(({ name }) => name).filter((name) => name !== '#side');
  const columns = joinSql(names.map(identifier));
  const surplus = await session.materialize(sql`
    SELECT ${columns}, sum("#side")::BIGINT AS "#surplus" FROM ${both} GROUP BY ${columns} HAVING "#surplus" <> 0`);
  const { removed, added } = await session.one<Record<'removed' | 'added', bigint>>(sql`
    SELECT coalesce(sum(greatest(-"#surplus", 0)), 0) AS removed, coalesce(sum(greatest("#surplus", 0)), 0) AS added
    FROM ${surplus}`);
  const first = await withTimesAsText(session, sql`FROM ${surplus} ORDER BY ALL LIMIT ${limit}`);
  const rows = await session.all<Row & { '#surplus': bigint }>(first);
  return {
    removed: Number(removed),
    added: Number(added),
    rows: rows.map(({ '#surplus': copies, ...row }) => ({ change: copies < 0n ? 'removed' : 'added', row })),
  };
}
