// Which of a table's rows were asked for, and in what order. A page and a download both follow this.

import { exponentSql } from '../../core/currencies.js';
import { addDays, isDay } from '../../core/days.js';
import { badOption } from '../../core/errors.js';
import { joinSql, type Sql, sql, timestamp } from '../../core/sql.js';
import { parseCutoff } from '../../core/time.js';
import type { Column } from '../../duckdb/session.js';
import { searchedId } from '../../files/read/values/ids.js';
import { currencyColumnOf, isAmount, isDated, isLabel, isOrderReference } from './columns.js';
import { columnAt, columnNamed, holds, type Table } from './table.js';

type ByColumn = Record<string, string>;

export interface RowChoice {
  /** Part of a text, the start of a label such as a status, a whole amount, a day, or an order's number. */
  search?: string | undefined;
  /** The value that each of these columns must have. */
  where?: ByColumn | undefined;
  /** The least and the greatest day or amount of each of these columns. An amount is in major units. */
  from?: ByColumn | undefined;
  to?: ByColumn | undefined;
  /** A column. Default: the published order, which also settles ties. */
  sort?: string | undefined;
  descending?: boolean | undefined;
}

type Side = 'from' | 'to';

/** Such as `1,234.50`, as the console shows it. */
const AMOUNT = /^(-?)(\d{1,15}|\d{1,3}(?:,\d{3}){1,4})(?:\.(\d{1,4}))?$/;
/** Such as `1.234,50`. Three decimals would make `1,234` ambiguous. */
const AMOUNT_WITH_COMMA = /^(-?)(\d{1,15}|\d{1,3}(?:\.\d{3}){1,4}),(\d{1,2})$/;
const MOST_DECIMALS = 4;

export const isAsPublished = ({ search, where, from, to, sort, descending }: RowChoice): boolean =>
  !search && Object.keys({ ...where, ...from, ...to }).length === 0 && sort === undefined && !descending;

/** In ten-thousandths, of which every currency's minor unit is a multiple. */
function parseAmount(text: string): bigint | undefined {
  const [, sign, whole, fraction = ''] = AMOUNT.exec(text) ?? AMOUNT_WITH_COMMA.exec(text) ?? [];
  return whole === undefined
    ? undefined
    : BigInt(sign + whole.replace(/\D/g, '') + fraction.padEnd(MOST_DECIMALS, '0'));
}

/** A column of minor units, in the units of `parseAmount`. */
function comparableAmount(table: Table, name: string): Sql {
  const exponent = exponentSql(columnNamed(table, currencyColumnOf(name)));
  return sql`${columnNamed(table, name)}::HUGEINT * [10000, 1000, 100, 10, 1][${exponent} + 1]`;
}

function equalsAmount(table: Table, name: string, amount: bigint): Sql {
  const size = amount < 0n ? -amount : amount;
  // Few rows pass the first test, which spares working out the decimals of the others.
  const inAnyCurrency = [1n, 10n, 100n, 10_000n].flatMap((unit) => [size / unit, -size / unit]);
  return sql`
    CASE WHEN ${columnNamed(table, name)} IN (${joinSql(inAnyCurrency)})
      THEN abs(${comparableAmount(table, name)}) = ${size} ELSE false END`;
}

/** A day includes all its hours, in the zone in which the console shows the table. */
function dayBound(table: Table, { name, type }: Column, side: Side, day: string): Sql {
  const edge = side === 'from' ? day : addDays(day, 1);
  const bound = type === 'DATE' ? sql`${edge}::DATE` : timestamp(parseCutoff(edge, table.timezone));
  return sql`${columnNamed(table, name)} ${side === 'from' ? sql`>=` : sql`<`} ${bound}`;
}

function bound(table: Table, name: string, side: Side, text: string): Sql {
  const column = table.columns.find((each) => each.name === name);
  if (column && isDated(column)) {
    if (isDay(text)) return dayBound(table, column, side, text);
    throw badOption(`"${text}" is not a day`, 'Write it like 2026-01-31.');
  }
  if (!column || !isAmount(column, table.columns)) {
    throw badOption(`the table has no column of days or amounts named "${name}"`, 'Remove that filter.');
  }
  const amount = parseAmount(text);
  if (amount === undefined) throw badOption(`"${text}" is not an amount`, 'Write it like 1234.50.');
  return sql`${comparableAmount(table, name)} ${side === 'from' ? sql`>=` : sql`<=`} ${amount}`;
}

/** From the start of a word, so that "paid" does not find what is unpaid. */
const hasLabel = (column: Sql, text: string): Sql =>
  sql`contains(' ' || replace(lower(${column}), '_', ' '), ${` ${text.toLowerCase().replaceAll('_', ' ')}`})`;

/** A long id holds most short numbers somewhere. Where orders have numbers, the sign says that one is meant. */
function hasText(table: Table, column: Column, cell: Sql, text: string): Sql {
  const isNumber = table.orderNumbers !== undefined && text.startsWith('#');
  const has = (value: Sql): Sql => (isNumber ? sql`contains(${value}::VARCHAR, ${text})` : holds(value, text));
  if (!table.orderNumbers || !isOrderReference(column)) return has(cell);
  const numbered = sql`SELECT order_id FROM ${table.orderNumbers} WHERE ${has(sql`order_number`)}`;
  return sql`${has(cell)} OR ${cell} = ${searchedId(text)} OR ${cell} IN (${numbered})`;
}

function found(table: Table, text: string): Sql {
  const amount = parseAmount(text);
  const matches = table.columns.flatMap((column, index) => {
    if (isLabel(column)) return hasLabel(columnAt(index), text);
    if (column.type.startsWith('VARCHAR')) return hasText(table, column, columnAt(index), text);
    if (amount !== undefined && isAmount(column, table.columns)) return equalsAmount(table, column.name, amount);
    if (!isDay(text) || !isDated(column)) return [];
    return sql`(${dayBound(table, column, 'from', text)} AND ${dayBound(table, column, 'to', text)})`;
  });
  return sql`(${joinSql([false, ...matches], ' OR ')})`;
}

/** A WHERE and an ORDER BY for the table's rows, which must have their `place` in the published order. */
export function chosenRows(table: Table, { search, where = {}, from = {}, to = {}, sort, descending }: RowChoice): Sql {
  const conditions = [
    ...Object.entries(where).map(([name, value]) => sql`${columnNamed(table, name)}::VARCHAR = ${value}`),
    ...Object.entries(from).map(([name, text]) => bound(table, name, 'from', text)),
    ...Object.entries(to).map(([name, text]) => bound(table, name, 'to', text)),
    ...(search ? [found(table, search)] : []),
  ];
  const key = sort === undefined ? sql`place` : columnNamed(table, sort);
  return sql`
    WHERE ${joinSql([true, ...conditions], ' AND ')} ORDER BY ${key} ${descending ? sql`DESC` : sql`ASC`} NULLS LAST, place`;
}
