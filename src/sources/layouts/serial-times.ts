import { type Sql, sql } from '../../core/sql.js';
import { namesIn } from '../../files/mapping/find.js';
import type { ColumnRef } from '../../files/mapping/mapping.js';
import { nameKey } from '../../files/read/columns.js';
import type { Table, TableColumn } from '../../files/read/model.js';
import type { Layout } from './layout.js';

/** What a spreadsheet writes for a date or a time of day that lost its format: days since 1899-12-30. */
const SERIAL = /^(?:[2-6][0-9]{4}|0)(?:[.,][0-9]+)?$/;

function spelledOut(text: Sql): Sql {
  const days = sql`replace(${text}, ',', '.')::DOUBLE`;
  const time = sql`TIMESTAMP '1899-12-30' + to_seconds(round(${days} * 86400))`;
  return sql`
    CASE WHEN NOT regexp_matches(${text}, ${SERIAL.source}) THEN ${text}
      WHEN ${days} < 1              THEN strftime(${time}, '%H:%M:%S')
      WHEN ${days} = floor(${days}) THEN strftime(${time}, '%Y-%m-%d')
      ELSE strftime(${time}, '%Y-%m-%d %H:%M:%S') END`;
}

function joinedNames(source: ColumnRef | undefined): string[] {
  if (source === undefined || typeof source === 'string') return [];
  if ('first' in source) return source.first.flatMap(joinedNames);
  return 'join' in source ? namesIn(source) : [];
}

/** A serial date is read as a cell of its own, but no longer once it is joined to the columns of its time and zone. */
export function withSerialsSpelledOut(table: Table, { fields }: Layout): Table {
  const joined = [fields.postedAt, fields.receivedAt].flatMap(joinedNames).map(nameKey);
  const spelled = (column: TableColumn): TableColumn => {
    if (!joined.includes(nameKey(column.name)) || !column.sample?.some((cell) => SERIAL.test(cell))) return column;
    return { ...column, text: spelledOut(column.text), sample: undefined };
  };
  return { ...table, columns: table.columns.map(spelled) };
}
