// Files joined with `cat` repeat their header, byte order mark and all. Such a row is no record.
// DuckDB's scan and our count of records must pass over the same rows, so both tests stand here.
import { InputError } from '../../errors.js';
import { joinSql, type Sql, sql } from '../../tables/sql.js';
import { nameKey } from './columns.js';
import type { Header } from './header.js';
import type { Table } from './model.js';
import { textOf } from './records.js';

export interface RepeatedHeader {
  /** A quick test that rules out nearly every other row. */
  isRuledOut: Sql;
  holds: Sql;
  holdsFor(bytes: string): boolean;
}

export function repeatedHeader({ row, syntax }: Header, cells: readonly Sql[]): RepeatedHeader {
  // After a byte order mark a quote opens nothing, and stays in the cell.
  const spellings = row.cells
    .slice(0, cells.length)
    .map((name, index) => (index === 0 ? [name, `\uFEFF${name}`, `\uFEFF"${name}"`] : [name]));
  const tests = cells.map((cell, index) => sql`coalesce(${cell}, '') IN ${spellings[index] ?? []}`);
  const lastName = row.cells[cells.length - 1] ?? '';
  const clue = Buffer.from(lastName.split('"')[0] ?? '').toString('latin1');
  return {
    isRuledOut: cells.length > 1 && lastName ? sql`${cells.at(-1) ?? null} IS DISTINCT FROM ${lastName}` : sql`false`,
    holds: sql`(${joinSql(tests, ' AND ')})`,
    holdsFor(bytes) {
      if (!bytes.includes(clue)) return false;
      const found = syntax.cells(textOf(bytes));
      return spellings.every((names, index) => names.includes(found[index] ?? ''));
    },
  };
}

/** Below a header in another order, every value would be taken for that of another column. */
export async function refuseReorderedHeader(table: Table, recordNumber: number): Promise<void> {
  const [record] = await table.locate([recordNumber]);
  const names = table.columns.map(({ name }) => nameKey(name));
  const keys = record?.text.split(table.separator ?? ',').map(nameKey) ?? [];
  const known = keys.filter((key) => names.includes(key));
  const isMoved = keys.some((key, index) => key !== names[index] && names.includes(key));
  if (!isMoved || new Set(known).size <= Math.max(1, names.length / 2)) return;
  throw new InputError({
    code: 'bad_row',
    at: { file: table.file.name, line: record?.line },
    problem: 'this is a second header, with its columns in another order',
    remedy: 'Split the file above this line, and give both parts.',
  });
}
