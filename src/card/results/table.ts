import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { standIns } from '../../files/write/names.js';
import type { OutputTable } from '../../files/write/table.js';
import type { Home } from '../../store/home.js';
import { inputOf, type Parsed, rowCount, scanOf } from './input.js';

export interface NamedValue {
  name: string;
  value: Sql;
}

// Enough to repay a query. A slice must skip the start of a stored row group, so there are no more slices than groups.
const SLICE_CELLS = 3_200_000;
const ROW_GROUP_ROWS = 122_880;

/** Rows whose columns may have any names. `source` is all that follows `FROM`. */
function namedRows(columns: readonly NamedValue[], source: Sql): Relation {
  const values = joinSql(columns.map(({ value }) => value));
  const names = standIns(columns.map(({ name }) => name)).map(identifier);
  // Named from outside, so that a user's name cannot shadow one of the source's.
  return sql`FROM (SELECT ${values} FROM ${source}) AS named(${joinSql(names)})`;
}

export function namedTable(name: string, count: number, columns: readonly NamedValue[], source: Sql): OutputTable {
  return { name, count, names: columns.map((column) => column.name), rows: namedRows(columns, source) };
}

/**
 * The input's rows beside their adjustments. Both are stored in input order, so the user's columns stream through with
 * no sort and no hash table: half the memory of a join on `position`.
 */
export async function transactionsTable(home: Home, run: string, columns: readonly NamedValue[]): Promise<OutputTable> {
  const input = inputOf(home, run);
  const rows = await scanOf(home, input, 'rows');
  const adjustments = await scanOf(home, home.steps.checkpoint(run, 'adjust'), 'adjustments');
  const paired = (kept: Sql): Sql =>
    sql`(FROM ${rows} WHERE ${kept}) AS input POSITIONAL JOIN (FROM ${adjustments} WHERE ${kept}) AS adjusted`;
  const count = rowCount(input);
  const sliceCount = Math.max(1, Math.ceil(count / Math.max(SLICE_CELLS / columns.length, ROW_GROUP_ROWS)));
  const startOf = (slice: number): number => Math.floor((count * slice) / sliceCount);
  const slices = Array.from({ length: sliceCount }, (_, slice) =>
    namedRows(columns, paired(sql`file_row_number >= ${startOf(slice)} AND file_row_number < ${startOf(slice + 1)}`)),
  );
  return { ...namedTable('transactions', count, columns, paired(sql`true`)), streams: true, slices };
}

/** How the input spells a column that the settings name. */
export const spellingOf = ({ facts }: Parsed, key: string): string =>
  facts.columns.find((column) => column.key === key)?.name ?? key;
