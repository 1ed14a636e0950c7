// A bank statement that is a table.

import { createHash } from 'node:crypto';
import { InputError } from '../../../core/errors.js';
import { spell, words } from '../../../core/phrases.js';
import { emptyRelation, joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import { counted, listed } from '../../../core/words.js';
import type { Session } from '../../../duckdb/session.js';
import { filtersOf, meets } from '../../../files/mapping/find.js';
import { type Mapping, optionsUnder } from '../../../files/mapping/mapping.js';
import { mappingOf } from '../../../files/mapping/option.js';
import { withSections } from '../../../files/read/csv/repeated-header.js';
import {
  type LocatedRecord,
  lineOf,
  type SourceFile,
  type Table,
  type TableRequest,
} from '../../../files/read/model.js';
import type { ReadOptions } from '../../../files/read/options.js';
import { locateRecords, readTable } from '../../../files/read/table.js';
import { SYMBOL } from '../../../files/read/values/symbols.js';
import { unpadded } from '../../../files/read/values/text.js';
import type { FeedReading } from '../../feeds/read.js';
import { type BankReading, READ_LINE, READ_STATEMENT } from '../relations.js';
import { balanceLabel } from './balance-lines.js';
import { expectedColumns, findColumns, type StatementColumns } from './columns.js';
import { headingKey } from './headings.js';
import { mappedColumns } from './mapping.js';
import { hasAmount, hasDigit, type RowsRequest, typedRows, type UnreadableCell } from './rows.js';
import { type SampledColumn, sampleColumns } from './sample.js';
import { asStatements } from './statements.js';
import { UNBOOKED_WORDS } from './words.js';

export interface BankRequest {
  session: Session;
  file: SourceFile;
  options: ReadOptions;
  mapping?: Mapping | undefined;
  /** The run's currency for files that name none. */
  currency?: string | undefined;
}

export interface StatementReading extends BankReading, FeedReading {
  /** A table's headings, and what its columns were taken for. */
  headings?: string[];
  columns?: StatementColumns;
  /** If it names no currency: the symbol beside its amounts, such as `$`. */
  currencySymbol?: string | undefined;
}

export const bankTableRequest = ({ session, file, options, mapping }: BankRequest): TableRequest => ({
  session,
  file,
  options: optionsUnder(mapping, options),
  expects: expectedColumns(mapping),
  hasDatedRows: true,
});

export const sampleLines = (table: Table): Promise<SampledColumn[]> =>
  sampleColumns(table, sql`${balanceLabel(table)} IS NULL`);

export function readBankTable(request: BankRequest): Promise<StatementReading> {
  return readTable(bankTableRequest(request), async (table) => {
    if (table.columns.length > 0) return readLines(table, request);
    const empty = { lines: emptyRelation(READ_LINE), statements: emptyRelation(READ_STATEMENT) };
    return { ...empty, how: table.how, unreadable: [], notices: [] };
  });
}

/** A fee has the negative of its record's number. */
export async function locateTableLines(
  request: BankRequest,
  recordNumbers: readonly number[],
): Promise<LocatedRecord[]> {
  const records = await locateRecords(bankTableRequest(request), [...new Set(recordNumbers.map(Math.abs))]);
  const wanted = new Set(recordNumbers);
  return records
    .flatMap((record) => [record, { ...record, recordNumber: -record.recordNumber }])
    .filter(({ recordNumber }) => wanted.has(recordNumber));
}

async function readLines(opened: Table, { mapping, currency }: BankRequest): Promise<StatementReading> {
  const sample = await sampleLines(opened);
  const columns = findColumns(opened, sample, mapping, currency);
  // A balance has no payer, and a customer may well write "Closing balance" on a transfer.
  const hasNoPayer = joinSql(
    [
      true,
      ...columns.payers.map(
        ({ text }) => sql`(${unpadded(text)} IS NULL OR ${balanceLabel({ columns: columns.payers })} IS NOT NULL)`,
      ),
    ],
    ' AND ',
  );
  const { amount, debit } = columns;
  const goesBothWays =
    amount && debit && sql`regexp_matches(${amount.text}, '[1-9]') AND regexp_matches(${debit.text}, '[1-9]')`;
  const label = sql`CASE WHEN ${hasNoPayer} THEN ${balanceLabel(opened, goesBothWays)} END`;
  // Many queries read the rows, and finding the labels takes longer than most of them.
  const table = {
    ...opened,
    rows: await opened.session.materialize(sql`SELECT *, ${label} AS label FROM ${opened.rows}`),
  };
  const chosen = filtersOf(table, mapping).map(({ holds }) => holds);
  const isKept = joinSql(
    [true, ...chosen, ...columns.states.map((cell) => meets(cell, { not: UNBOOKED_WORDS }))],
    ' AND ',
  );
  const request = { table, columns, mapping, isKept };

  const { rows, unreadable, notices } = await typedRows(request);
  await checkLines(table, rows);
  const passedOver = await passedOverNotices(request);
  // Balances cannot add up over a choice of the lines.
  const isWhole = chosen.length === 0 && passedOver.length === 0;
  const signed = await signedRows(request, rows, isWhole);
  const currencyNotices = columns.currency ? [] : ["it names no currency, so it is taken to be in the job's only one"];
  return {
    ...(await asStatements(table.session, withSections(signed, table), dialectOf(table))),
    headings: table.columns.map(({ name }) => name),
    columns,
    currencySymbol: columns.currency ? undefined : symbolIn(sample),
    how: table.how,
    unreadable,
    notices: [
      ...table.notices,
      ...columns.notices,
      ...currencyNotices,
      ...notices,
      ...passedOver,
      ...(await undatedNotices(table, rows)),
    ],
  };
}

function symbolIn(sample: readonly SampledColumn[]): string | undefined {
  const amounts = sample.filter((column) => column.hasAmounts).flatMap(({ filled }) => filled);
  return amounts.join(' ').match(SYMBOL)?.[0];
}

function dialectOf({ columns }: Table): string {
  const headings = columns.map(({ name }) => headingKey(name)).join();
  return `table:${createHash('sha256').update(headings).digest('hex').slice(0, 8)}`;
}

/**
 * The lines and the stated balances, with money in positive. A bank writes what it marks as debits either all with a
 * minus or all without. So the few that differ from the rest are debits that were reversed.
 */
async function signedRows({ table, mapping }: RowsRequest, rows: Relation, isWhole: boolean): Promise<Relation> {
  const { hasMinus } = await table.session.one<{ hasMinus: boolean }>(sql`
    SELECT count(*) FILTER (debit_minor < 0) >= greatest(count(*) FILTER (debit_minor > 0), 1) AS "hasMinus"
    FROM ${rows} WHERE label IS NULL`);
  const plain = { keep: sql`plain_minor`, flip: sql`-plain_minor`, drop: sql`abs(plain_minor)` }[
    mapping?.sign ?? 'keep'
  ];
  const debit = hasMinus ? sql`debit_minor` : sql`-debit_minor`;
  return sql`
    SELECT record_number, label, account, bank_id, booked_on, currency, fee_minor, text, payer, other_text,
      CASE WHEN has_amount THEN ${plain} + ${debit} END AS amount_minor,
      ${debit} > 0 AS is_reversal, CASE WHEN ${isWhole} THEN balance_minor END AS balance_minor,
      concat_ws(' ', text, payer, other_text) AS whole_line
    FROM ${rows} WHERE if(label IS NULL, is_dated, ${isWhole} AND currency IS NOT NULL)`;
}

async function countAndFirst(table: Table, rows: Relation): Promise<{ lines: string; line: number } | undefined> {
  const { count, first } = await table.session.one<{ count: bigint; first: bigint | null }>(
    sql`SELECT count(*) AS count, min(record_number) AS first FROM ${rows}`,
  );
  return first === null ? undefined : { lines: counted(count, 'line'), line: await lineOf(table, first) };
}

/** A total, or a transaction that is not booked yet, has an amount and no date. */
async function undatedNotices(table: Table, rows: Relation): Promise<string[]> {
  const found = await countAndFirst(
    table,
    sql`FROM ${rows} WHERE NOT is_dated AND label IS NULL AND (plain_minor <> 0 OR debit_minor <> 0)`,
  );
  return found ? [`left out ${found.lines} with an amount and no date, the first on line ${found.line}`] : [];
}

/** A dated row without an amount is a note, unless it has money in a column that is not read. */
async function passedOverNotices({ table, columns, mapping, isKept }: RowsRequest): Promise<string[]> {
  const read = [columns.date, columns.balance, columns.fee].flatMap((cell) => cell?.columns ?? []);
  const isAmount = (text: Sql): Sql =>
    sql`regexp_full_match(${text}, '\\PL*[0-9][.,][0-9]{1,2}[^\\pL0-9]*') AND regexp_matches(${text}, '[1-9]')`;
  const elsewhere = table.columns
    .filter((column) => !read.includes(column))
    .map(({ text }) => sql`(${isAmount(text)} AND NOT regexp_matches(${text}, '[0-9]\\.[0-9]+\\.[0-9]'))`);
  const found = await countAndFirst(
    table,
    sql`FROM ${table.rows} WHERE CASE WHEN ${hasAmount(columns)} THEN false
      ELSE ${isKept} AND label IS NULL AND ${hasDigit(columns.date)} AND (${joinSql([false, ...elsewhere], ' OR ')}) END`,
  );
  if (!found) return [];
  const { amount, credit, debit } = mappedColumns(mapping);
  const remedy = words`name the columns with ${mappingOf('bank', 'credit=COLUMN')} and ${mappingOf('bank', 'debit=COLUMN')}`;
  if (columns.isByContent && !(amount ?? credit ?? debit)) {
    throw new InputError({
      code: 'bad_row',
      at: { file: table.file.name, line: found.line },
      problem: 'this line of the bank statement has its amount in another column than the lines above it',
      remedy: words`To read it, ${remedy}.`,
    });
  }
  return [
    `left out ${found.lines} with money only in a column that is not read, the first on line ${found.line}; to read them, ${spell(remedy)}`,
  ];
}

/** A line that was passed over would be money that nobody looks for. */
async function checkLines(table: Table, rows: Relation): Promise<void> {
  const [bad] = await table.session.all<UnreadableCell & { record_number: bigint }>(sql`
    SELECT record_number, unreadable_cell.* FROM ${rows}
    WHERE is_dated AND label IS NULL AND unreadable_cell IS NOT NULL ORDER BY record_number LIMIT 1`);
  if (!bad) return;
  const problem = `the ${bad.holds} in the column "${bad.heading}" of the bank statement cannot be read`;
  throw new InputError({
    code: 'bad_row',
    at: { file: table.file.name, line: await lineOf(table, bad.record_number) },
    problem: `${problem}: ${bad.text === '' ? 'it is empty' : listed([bad.text])}`,
    problemWithoutCells: problem,
    remedy: words`Correct it, or leave the line out with "where" in ${mappingOf('bank')}.`,
  });
}
