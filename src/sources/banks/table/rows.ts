// A statement's rows as typed values, once its columns are known.
import { identifier, joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import type { FoundCell } from '../../../files/mapping/find.js';
import type { Mapping } from '../../../files/mapping/mapping.js';
import type { Field } from '../../../files/read/field.js';
import { readFields } from '../../../files/read/fields.js';
import type { Findings } from '../../../files/read/findings.js';
import { type Cell, isUntyped, type Table } from '../../../files/read/model.js';
import { unpadded } from '../../../files/read/values/text.js';
import { NO_CURRENCY } from '../relations.js';
import type { StatementColumns } from './columns.js';
import { type Direction, readDirection } from './direction.js';
import { readMarks, usualMarks } from './marks.js';

// No real amount comes near it, and below it no sum of a row's cells can overflow.
const MAX_MINOR = 10n ** 15n;

export interface RowsRequest {
  /** Its rows have a `label` if they state a balance or a total. */
  table: Table;
  columns: StatementColumns;
  mapping: Mapping | undefined;
  /** Holds for the rows that are booked, and that the mapping keeps. */
  isKept: Sql;
}

export const hasDigit = (cell: Cell | undefined): Sql =>
  sql`coalesce(regexp_matches(${cell?.text ?? null}, '[0-9]'), false)`;

/** Holds for a row that has something in place of an amount. A dash stands for none. */
export function hasAmount({ amount, debit }: StatementColumns): Sql {
  const cells = [amount, debit].flatMap((cell) => cell?.text ?? []);
  return sql`regexp_matches(concat(${joinSql(cells)}), '[\\pL\\pN#]')`;
}

const joined = (cells: readonly Cell[]): Sql =>
  sql`concat_ws(' ', '', ${joinSql([null, ...cells.map(({ text }) => unpadded(text))])})`;

const withText = (cell: Cell, text: Sql): Cell => (cell.type === 'VARCHAR' ? { ...cell, value: text, text } : cell);

async function directionOf({ table, columns, mapping, isKept }: RowsRequest): Promise<Direction & { bare?: Sql }> {
  const { amount, date, isSplit } = columns;
  if (!amount) return { isDebit: sql`false`, notices: [] };
  const isBooked = sql`(${isKept} AND ${hasDigit(date)} AND label IS NULL)`;
  const { bare, isDebit, notices } = await readMarks(table, amount, isBooked);
  if (isDebit ?? isSplit) return { bare, isDebit: isDebit ?? sql`false`, notices };
  return readDirection({ table, mapping, columns, amount, isBooked });
}

/** Of a row with a cell that cannot be read. */
export interface UnreadableCell {
  holds: 'amount' | 'date' | 'currency';
  heading: string;
  text: string;
}

/** The first of these cells whose value is null, as an `UnreadableCell`. */
function firstUnreadable(cells: readonly [UnreadableCell['holds'], Cell | undefined, Sql][]): Sql {
  const cases = cells.flatMap(([holds, cell, value]) =>
    cell
      ? sql`WHEN ${value} IS NULL THEN {holds: ${holds}, heading: ${cell.name}, text: coalesce(${cell.text}, '')}`
      : [],
  );
  return sql`CASE ${joinSql(cases, ' ')} END`;
}

/**
 * Each row that has an amount or a label. `plain_minor` is the part of its amount that nothing marks as a debit, and
 * `debit_minor` the part that something does, each with the sign that the file gives it.
 */
export async function typedRows(request: RowsRequest): Promise<Findings & { rows: Relation }> {
  const { table, columns, isKept } = request;
  const direction = await directionOf(request);
  const unlessDash = (text: Sql): Sql => sql`CASE WHEN regexp_matches(${text}, '[\\pL\\pN#]') THEN ${text} END`;
  const ifDigits = (cell: Cell, text: Sql): Sql => sql`CASE WHEN ${hasDigit(cell)} THEN ${text} END`;
  const isDate = sql`(label IS NULL OR regexp_matches(${columns.date.text}, '^\\W*[0-9]'))`;

  const currency = columns.currency ?? {
    name: 'currency',
    type: 'VARCHAR',
    value: sql`${NO_CURRENCY}`,
    text: sql`${NO_CURRENCY}`,
  };
  const dateText = ifDigits(columns.date, sql`CASE WHEN ${isDate} THEN ${columns.date.text} END`);
  const fields: Record<string, Field> = {
    its_day: { kind: 'date', cell: isUntyped(table) ? withText(columns.date, dateText) : columns.date, tolerant: true },
    its_currency: { kind: 'currency', cell: currency, tolerant: true },
  };
  /** It is 0 where the cell is empty, and null where it cannot be read. */
  const money = (name: string, cell: Cell | undefined, tidy: (cell: Cell) => Sql): Sql => {
    if (!cell) return sql`0`;
    const read = { cell: withText(cell, tidy(cell)), tolerant: true };
    fields[name] = columns.isInMinorUnits
      ? { ...read, kind: 'integer' }
      : { ...read, kind: 'money', currency: 'its_currency' };
    const value = identifier(name);
    return sql`CASE WHEN ${value} BETWEEN ${-MAX_MINOR} AND ${MAX_MINOR} THEN ${value} WHEN ${read.cell.text} IS NULL THEN 0 END`;
  };
  const amount = money('its_amount', columns.amount, (cell) => unlessDash(direction.bare ?? cell.text));
  const debit = money('its_debit', columns.debit, (cell) => unlessDash(usualMarks(cell).bare));
  const fee = money('its_fee', columns.fee, (cell) => ifDigits(cell, cell.text));
  const balance = money('its_balance', columns.balance, (cell) => ifDigits(cell, usualMarks(cell).bare));
  const isOverdrawn = columns.balance ? usualMarks(columns.balance).isDebit : false;

  const unreadableCell = firstUnreadable([
    ['amount', columns.amount, amount],
    ['amount', columns.debit, debit],
    ['amount', columns.fee, fee],
    ['date', columns.date, sql`its_day`],
    ['currency', currency, sql`nullif(its_currency GLOB '[A-Z][A-Z][A-Z]', false)`],
  ]);

  const where = sql`${isKept} AND (label IS NOT NULL OR ${hasAmount(columns)}) AND NOT ${direction.isUnknown ?? false}`;
  const text = (cell: FoundCell | undefined): Sql => sql`${cell ? unpadded(cell.text) : null}::VARCHAR`;
  const { saved, unreadable, notices } = await readFields({ table, fields, where }, ({ rows }) =>
    table.session.materialize(sql`
      SELECT record_number, label, nullif(trim(${text(columns.account)}, '''"'), '') AS account, ${text(columns.id)} AS bank_id,
        its_day AS booked_on, ${hasDigit(columns.date)} AS is_dated, its_currency AS currency,
        ${hasAmount(columns)} AS has_amount,
        if(${direction.isDebit}, 0, ${amount})::BIGINT AS plain_minor,
        (if(${direction.isDebit}, ${amount}, 0) + ${debit})::BIGINT AS debit_minor,
        abs(${fee})::BIGINT AS fee_minor,
        CASE WHEN ${hasDigit(columns.balance)} THEN if(${isOverdrawn}, -abs(${balance}), ${balance}) END::BIGINT AS balance_minor,
        ${joined(columns.texts)} AS text, ${joined(columns.payers)} AS payer, ${joined(columns.otherTexts)} AS other_text,
        ${unreadableCell} AS unreadable_cell, flagged_fields
      FROM ${rows}`),
  );
  return { rows: saved, unreadable, notices: [...direction.notices, ...notices] };
}
