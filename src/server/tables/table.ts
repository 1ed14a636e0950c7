import { collect } from '../../core/collect.js';
import { badOption } from '../../core/errors.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Column, Session } from '../../duckdb/session.js';
import { searchedId } from '../../files/read/values/ids.js';
import { objectBatches } from '../../files/write/objects.js';
import { jobOf } from '../../jobs/index.js';
import { listingOf } from '../../runs/report.js';
import { resultTable } from '../../runs/tables.js';
import type { Home } from '../../store/home.js';

export interface Table {
  /** In published order. The columns go by number, since a user's own names can be anything. */
  rows: Relation;
  columns: Column[];
  count: number;
  isWide: boolean;
  /** The rows from last to first, where the job has a quick way to them. */
  reversed?: Relation | undefined;
  /** The zone of the run's cutoff, in which its days are counted. */
  timezone: string;
  /** Each `order_id` with its `order_number`, if the run's files give any. */
  orderNumbers: Relation | undefined;
}

export const columnAt = (index: number): Sql => identifier(`c${index}`);

export function columnNamed({ columns }: Table, name: string): Sql {
  const index = columns.findIndex((column) => column.name === name);
  if (index >= 0) return columnAt(index);
  const remedy = `It has ${columns.map((column) => column.name).join(', ')}.`;
  throw badOption(`the table has no column named "${name}"`, remedy);
}

export const holds = (column: Sql, text: string): Sql =>
  sql`contains(lower(${column}::VARCHAR), lower(${searchedId(text)}))`;

/** One of a run's tables, computed from its checkpoints each time that it is read. */
export async function derivedTable(home: Home, session: Session, run: string, name: string): Promise<Table> {
  const { rows, reversed, names, count, streams = false } = await resultTable(home, run, name);
  const found = await session.columns(rows);
  const numbered = found.map(({ name, type }, index) => {
    // Parquet would hold a HUGEINT as a float.
    const cast = type === 'HUGEINT' ? sql`::DECIMAL(38, 0)` : sql``;
    return sql`${identifier(name)}${cast} AS ${columnAt(index)}`;
  });
  const columns = found.map(({ name, type }, index) => ({ name: names?.[index] ?? name, type }));
  const renamed = (some: Relation): Relation => sql`SELECT ${joinSql(numbered)} FROM ${some}`;
  const stored = home.runs.get(run);
  return {
    rows: renamed(rows),
    reversed: reversed && renamed(reversed),
    columns,
    count,
    isWide: streams,
    timezone: listingOf(stored).timezone ?? 'UTC',
    orderNumbers: await jobOf(stored).orderNumbers?.(home, stored),
  };
}

/** Each row as a list of its values. */
export async function cellsOf(session: Session, rows: Relation): Promise<unknown[][]> {
  const batches = await collect(objectBatches<object>(session, rows));
  return batches.flat().map(Object.values);
}
