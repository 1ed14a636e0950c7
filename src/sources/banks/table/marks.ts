// Amounts that end in a mark, such as `49.00 CR`, `12.50DR` or `8,00 S`.
import { type Sql, sql } from '../../../core/sql.js';
import type { Cell, Table } from '../../../files/read/model.js';

/** No letter stands before a mark, as one does in the currencies IDR and SCR. */
const marked = (marks: string): string => `([^a-z\\s])\\s*(?:${marks})\\.?\\s*$`;
const CREDIT = marked('cr?|h|\\+');
const DEBIT = marked('d[rb]?|od|s');
const EITHER = marked('cr?|h|\\+|d[rb]?|od|s');

export interface Marks {
  /** The amount without its mark. */
  bare: Sql;
  /** Holds for the amounts that are marked as debits. Nothing if no amount has a mark. */
  isDebit?: Sql;
  notices: string[];
}

const has = ({ text }: Cell, pattern: string): Sql => sql`coalesce(regexp_matches(${text}, ${pattern}, 'i'), false)`;

/** The same without looking at the column, for a balance: one that has no mark is not overdrawn. */
export const usualMarks = (cell: Cell): Required<Marks> => ({
  bare: sql`regexp_replace(${cell.text}, ${EITHER}, '\\1', 'i')`,
  isDebit: has(cell, DEBIT),
  notices: [],
});

/** A statement that marks only its credits leaves its debits bare. */
export async function readMarks(table: Table, amount: Cell, isBooked: Sql): Promise<Marks> {
  const found = await table.session.one<Record<'marks' | 'credits' | 'debits' | 'bare', boolean | null>>(sql`
    SELECT bool_or(${has(amount, EITHER)}) AS marks, bool_or(${has(amount, CREDIT)} AND ${isBooked}) AS credits,
      bool_or(${has(amount, DEBIT)} OR ${has(amount, '[-−(]')}) AS debits,
      bool_or(${has(amount, '[1-9]')} AND NOT ${has(amount, EITHER)} AND ${isBooked}) AS bare
    FROM ${table.rows}`);
  if (!found.marks) return { bare: amount.text, notices: [] };
  if (!found.credits || !found.bare || found.debits) return usualMarks(amount);
  return {
    ...usualMarks(amount),
    isDebit: sql`NOT ${has(amount, CREDIT)}`,
    notices: ['it marks its credits with CR, so amounts without a mark were taken for debits'],
  };
}
