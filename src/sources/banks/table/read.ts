import { InputError, invariant } from '../../../core/errors.js';
import { emptyRelation, joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import { counted } from '../../../core/words.js';
import type { Session } from '../../../duckdb/session.js';
import { filtersOf, findCell, meets } from '../../../files/mapping/find.js';
import { type ColumnRef, type Mapping, optionsUnder } from '../../../files/mapping/mapping.js';
import { missingColumn } from '../../../files/read/columns.js';
import { withSections } from '../../../files/read/csv/repeated-header.js';
import { readFields } from '../../../files/read/fields.js';
import { lineOf, type SourceFile, type Table, type TableRequest } from '../../../files/read/model.js';
import type { ReadOptions } from '../../../files/read/options.js';
import { readTable } from '../../../files/read/table.js';
import type { FeedReading } from '../../feeds/read.js';
import { money } from '../../layouts/layout.js';
import { NOTHING, Values } from '../../layouts/values.js';
import { type BankReading, READ_LINE, READ_STATEMENT } from '../relations.js';
import { type BankField, expectedColumns, mappedColumns, sourcesOf } from './columns.js';
import { readDirection } from './direction.js';
import { readMarks } from './marks.js';
import { asStatements } from './statements.js';

export interface BankRequest {
  session: Session;
  file: SourceFile;
  options: ReadOptions;
  mapping?: Mapping | undefined;
}

/** A line in one of these states has brought no money, and a later statement may list it again as booked. */
const UNBOOKED = [
  'pending',
  'reverted',
  'declined',
  'failed',
  'cancelled',
  'canceled',
  'vorgemerkt',
  'umsatz vorgemerkt',
];

export const bankTableRequest = ({ session, file, options, mapping }: BankRequest): TableRequest => ({
  session,
  file,
  options: optionsUnder(mapping, options),
  expects: expectedColumns(mapping),
});

/** Reads a bank statement that is a table. */
export function readBankTable(request: BankRequest): Promise<BankReading & FeedReading> {
  return readTable(bankTableRequest(request), async (table) => {
    if (table.columns.length > 0) return readLines(table, request.mapping);
    const empty = { lines: emptyRelation(READ_LINE), statements: emptyRelation(READ_STATEMENT) };
    return { ...empty, how: table.how, unreadable: [], notices: [] };
  });
}

const hasDigit = (text: Sql): Sql => sql`coalesce(regexp_matches(${text}, '[0-9]'), false)`;

async function readLines(table: Table, mapping: Mapping | undefined): Promise<BankReading & FeedReading> {
  const sources = (field: BankField): ColumnRef[] => sourcesOf(table, field, mapping);
  const needed = (field: BankField, example: string): ColumnRef => {
    const [source] = sources(field);
    if (source) return source;
    throw missingColumn(table, field, `Say where the statement has it, such as --bank-mapping ${example}`);
  };
  const isInMinorUnits = sources('amount_minor').length > 0 && mappedColumns(mapping).amount === undefined;
  const dateSource = needed('date', '"date=Booked on"');
  const amountSource = needed(isInMinorUnits ? 'amount_minor' : 'amount', '"amount=Paid in"');
  const hasDate = hasDigit(findCell(table, dateSource)?.text ?? NOTHING);
  const marks = await readMarks(table, amountSource, hasDate);
  const values = new Values(marks.table, isInMinorUnits ? { exponents: {} } : {});
  const day = values.of(dateSource, 'date');
  const isDated = hasDigit(values.of(dateSource, 'text'));
  const { isFilled, currency, minor } = values.amount([money(amountSource, needed('currency', 'currency:=EUR'))]);
  const signed = { keep: minor, flip: sql`-${minor}`, drop: sql`abs(${minor})` }[mapping?.sign ?? 'keep'];
  const texts = sources('reference').map((source) => values.of(source, 'text'));
  const id = values.of(sources('id')[0], 'text');
  const payers = sources('payer').map((source) => values.of(source, 'text'));
  const cells = table.columns.map(({ text }) => text);
  const amount = findCell(table, amountSource);
  invariant(amount !== undefined, 'the amount was found in this table');
  const kept = bookedFilters(table, mapping);
  const isBooked = joinSql([hasDate, ...kept], ' AND ');
  const direction = await readDirection({ table, mapping, amount, isBooked, hasMarks: marks.filters.length > 0 });
  const mayBeCredit = joinSql([true, ...direction.filters, ...marks.filters], ' AND ');
  const where = kept.length > 0 ? joinSql(kept, ' AND ') : undefined;
  const { saved, unreadable, notices } = await readFields(
    { table: values.table, fields: values.fields, where },
    (rows) =>
      table.session.materialize(sql`
      SELECT record_number, NULL::VARCHAR AS account, ${id}::VARCHAR AS bank_id, ${day} AS booked_on, ${currency} AS currency,
        if(${mayBeCredit}, ${signed}, -abs(${minor}))::BIGINT AS amount_minor, false AS is_reversal,
        NULL::BIGINT AS balance_minor, NULL::VARCHAR AS other_text,
        concat_ws(' ', '', ${joinSql([null, ...texts])}) AS text, concat_ws(' ', '', ${joinSql([null, ...payers])}) AS payer,
        concat_ws(' ', ${joinSql(cells)}) AS whole_line, ${isFilled} AS has_amount,
        ${isDated} AS is_dated, flagged_fields
      FROM ${values.over(rows)}`),
  );
  const booked = sql`FROM ${saved} WHERE is_dated`;
  await checkCredits(table, booked);
  const lines = withSections(sql`FROM ${booked} WHERE amount_minor IS NOT NULL AND booked_on IS NOT NULL`, table);
  return {
    ...(await asStatements(table.session, lines, 'table')),
    how: table.how,
    unreadable,
    notices: [
      ...table.notices,
      ...marks.notices,
      ...direction.notices,
      ...notices,
      ...(await undatedNotices(table, saved)),
    ],
  };
}

/** What a line must meet to be booked, and kept by the mapping. */
function bookedFilters(table: Table, mapping: Mapping | undefined): Sql[] {
  const mapped = filtersOf(table, mapping).map(({ holds }) => holds);
  const states = sourcesOf(table, 'status', mapping).flatMap((source) => findCell(table, source) ?? []);
  return [...mapped, ...states.map((cell) => meets(cell, { not: UNBOOKED }))];
}

/** A balance, or a transaction that is not booked yet, has an amount and no date. */
async function undatedNotices(table: Table, lines: Relation): Promise<string[]> {
  const { count, first } = await table.session.one<{ count: bigint; first: bigint | null }>(
    sql`SELECT count(*) AS count, min(record_number) AS first FROM ${lines} WHERE NOT is_dated AND amount_minor > 0`,
  );
  if (first === null) return [];
  return [
    `left out ${counted(count, 'line')} with an amount and no date, the first on line ${await lineOf(table, first)}`,
  ];
}

/** A credit that was passed over would show its payout as missing. */
async function checkCredits(table: Table, lines: Relation): Promise<void> {
  const [bad] = await table.session.all<{ record_number: bigint; field: string }>(sql`
    SELECT record_number,
      CASE WHEN amount_minor IS NULL THEN 'amount' WHEN booked_on IS NULL THEN 'date'
        WHEN (currency GLOB '[A-Z][A-Z][A-Z]') IS NOT TRUE THEN 'currency' END AS field
    FROM ${lines} WHERE has_amount AND coalesce(amount_minor, 1) > 0 AND field IS NOT NULL
    ORDER BY record_number LIMIT 1`);
  if (!bad) return;
  throw new InputError({
    code: 'bad_row',
    at: { file: table.file.name, line: await lineOf(table, bad.record_number) },
    problem: `the ${bad.field} of this line of the bank statement cannot be read`,
    remedy: 'Correct it, or leave the line out with "where" in --bank-mapping.',
  });
}
