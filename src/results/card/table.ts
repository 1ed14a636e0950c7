import { standIns } from '../../formats/write/names.js';
import type { OutputTable } from '../../formats/write/table.js';
import { identifier, joinSql, type Sql, sql } from '../../tables/sql.js';
import type { Parsed } from './input.js';

export interface NamedValue {
  name: string;
  value: Sql;
}

/** A table whose columns may have any names. `source` is all that follows `FROM`. */
export function namedTable(name: string, count: number, columns: readonly NamedValue[], source: Sql): OutputTable {
  const names = columns.map((column) => column.name);
  const values = joinSql(columns.map(({ value }) => value));
  // Named from outside, so that a user's name cannot shadow one of the source's.
  const rows = sql`FROM (SELECT ${values} FROM ${source}) AS named(${joinSql(standIns(names).map(identifier))})`;
  return { name, count, names, rows };
}

/** How the input spells a column that the settings name. */
export const spellingOf = ({ facts }: Parsed, key: string): string =>
  facts.columns.find((column) => column.key === key)?.name ?? key;
