import { type Sql, sql } from '../../../core/sql.js';
import { findCell } from '../../../files/mapping/find.js';
import type { ColumnRef } from '../../../files/mapping/mapping.js';
import type { Table, TableColumn } from '../../../files/read/model.js';

/** A mark at the end of an amount. No letter stands before it, as one does in the currencies IDR and SCR. */
const marked = (marks: string): string => `([^a-z\\s])\\s*(?:${marks})\\.?\\s*$`;
const CREDIT = marked('cr');
const DEBIT = marked('dr|db');
const EITHER = marked('cr|dr|db');

export interface Marks {
  /** The statement with bare amounts. */
  table: Table;
  /** Holds for the lines that may be credits. */
  filters: Sql[];
  notices: string[];
}

const withoutMark = (column: TableColumn): TableColumn => ({
  ...column,
  text: sql`regexp_replace(${column.text}, ${EITHER}, '\\1', 'i')`,
  ...(column.sample && { sample: column.sample.map((cell) => cell.replace(new RegExp(EITHER, 'i'), '$1')) }),
});

/** Reads amounts such as `49.00 CR` and `12.50DR`. A statement that marks only its credits leaves its debits bare. */
export async function readMarks(table: Table, amount: ColumnRef, isBooked: Sql): Promise<Marks> {
  const { text, columns } = findCell(table, amount) ?? { text: sql`NULL`, columns: [] };
  const has = (pattern: string): Sql => sql`coalesce(regexp_matches(${text}, ${pattern}, 'i'), false)`;
  const markedLines = await table.session.all(sql`SELECT 1 FROM ${table.rows} WHERE ${has(EITHER)} LIMIT 1`);
  if (markedLines.length === 0) return { table, filters: [], notices: [] };

  const found = await table.session.one<Record<'credits' | 'debits' | 'bare', boolean>>(sql`
    SELECT bool_or(${has(CREDIT)} AND ${isBooked}) AS credits, bool_or(${has(DEBIT)} OR ${has('[-−(]')}) AS debits,
      bool_or(${has('[1-9]')} AND NOT ${has(EITHER)} AND ${isBooked}) AS bare
    FROM ${table.rows}`);
  const isAmount = ({ name }: TableColumn): boolean => columns.some((column) => column.name === name);
  const hasBareDebits = found.credits && found.bare && !found.debits;
  return {
    table: { ...table, columns: table.columns.map((column) => (isAmount(column) ? withoutMark(column) : column)) },
    filters: [hasBareDebits ? has(CREDIT) : sql`NOT ${has(DEBIT)}`],
    notices: hasBareDebits ? ['it marks its credits with CR, so amounts without a mark were taken for debits'] : [],
  };
}
