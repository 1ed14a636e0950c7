import { InputError } from '../../../core/errors.js';
import { joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import { counted, quoted } from '../../../core/words.js';
import { type FoundCell, findCell, meets } from '../../../files/mapping/find.js';
import type { Mapping } from '../../../files/mapping/mapping.js';
import { nameKey } from '../../../files/read/columns.js';
import { type Cell, lineOf, type Table } from '../../../files/read/model.js';
import { unpadded } from '../../../files/read/values/text.js';
import { directionsByBalance } from './balance.js';
import { type BankField, sourcesOf } from './columns.js';
import { CREDIT_WORDS, DEBIT_WORDS } from './words.js';

/** A column with more values than this describes its lines, and does not sort them into kinds. */
const MAX_KINDS = 12;
const MAX_KIND_LENGTH = 40;

const OTHER_FIELDS: BankField[] = ['date', 'amount', 'amount_minor', 'currency', 'reference', 'payer', 'id', 'status'];

export interface DirectionRequest {
  table: Table;
  mapping: Mapping | undefined;
  amount: FoundCell;
  /** Holds for the lines that are dated and booked, and that the mapping keeps. */
  isBooked: Sql;
  /** Some amounts end in CR or DR. */
  hasMarks: boolean;
}

export interface Direction {
  /** Holds for the lines that may be credits. */
  filters: Sql[];
  notices: string[];
}

/** A column that no other field takes, with the first of its values in lower case. */
interface Column {
  cell: Cell;
  values: string[];
  /** Its heading or the mapping says that it holds the direction. */
  isNamed: boolean;
}

const only = (filter: Sql): Direction => ({ filters: [filter], notices: [] });
const isDebit = (value: string): boolean => DEBIT_WORDS.includes(value);
const isCredit = (value: string): boolean => CREDIT_WORDS.includes(value);
const isMoney = (text: Sql): Sql => sql`coalesce(regexp_matches(${text}, '[1-9]'), false)`;

/** Finds what tells a statement's credits from its debits, and asks where the statement does not settle it. */
export async function readDirection(request: DirectionRequest): Promise<Direction> {
  const { table, mapping, amount, isBooked } = request;
  const lines = sql`FROM ${table.rows} WHERE ${isBooked} AND ${isMoney(amount.text)}`;
  const columns = await spareColumns(request, lines);

  const worded = columns.find(hasBothWords) ?? columns.find(hasOneWord);
  if (worded) return only(meets(worded.cell, { not: DEBIT_WORDS }));

  const notDebits = columns.filter(({ isNamed }) => isNamed).map(({ cell }) => meets(cell, { not: DEBIT_WORDS }));
  if (mapping?.sign === 'keep' || (await amountsShowDirection(request))) return { filters: notDebits, notices: [] };

  const sorting = columns.filter(sortsLines);
  const numeric = columns.filter(({ values }) => values.some((value) => /[0-9]/.test(value)));
  const directions = await directionsByBalance(
    table,
    amount.text,
    numeric.map(({ cell }) => cell),
  );
  if (directions) return fromBalance(table, lines, directions, sorting);

  // A user who has chosen lines with `where` has given the answer that the question below asks for.
  if (Object.keys(mapping?.where ?? {}).length > 0) return { filters: notDebits, notices: [] };
  const unclear = sorting.find(({ isNamed }) => isNamed) ?? sorting.find(({ values }) => values.length === 2);
  const asked = unclear ?? sorting[0];
  if (asked) throw unknownDirection(table, asked);

  // Nothing else in the statement could mark a debit, so a sign would, and it has none.
  const { count } = await table.session.one<{ count: bigint }>(sql`SELECT count(*) AS count FROM ${lines}`);
  const notice = `it has no sign and no column that could mark a debit, so its ${count} lines were taken for credits`;
  return { filters: notDebits, notices: count > 1n ? [notice] : [] };
}

async function spareColumns({ table, mapping }: DirectionRequest, lines: Relation): Promise<Column[]> {
  const cellsOf = (field: BankField): FoundCell[] =>
    sourcesOf(table, field, mapping).flatMap((source) => findCell(table, source) ?? []);
  const named = cellsOf('direction');
  const taken = [...named, ...OTHER_FIELDS.flatMap(cellsOf)].flatMap(({ columns }) => columns.map(({ name }) => name));
  const cells = [...named, ...table.columns.filter(({ name }) => !taken.includes(name))];
  if (cells.length === 0) return [];

  const lists = cells.map(({ text }) => {
    const value = sql`left(lower(coalesce(${unpadded(text)}, '')), ${MAX_KIND_LENGTH + 1})`;
    return sql`coalesce(list_sort(list(DISTINCT ${value}))[:${MAX_KINDS + 1}], [])`;
  });
  const { found } = await table.session.one<{ found: string[][] }>(
    sql`SELECT [${joinSql(lists)}] AS found FROM ${lines}`,
  );
  return cells.map((cell, index) => ({ cell, values: found[index] ?? [], isNamed: index < named.length }));
}

const hasBothWords = ({ values }: Column): boolean =>
  values.some(isDebit) && values.some(isCredit) && values.every((value) => isDebit(value) || isCredit(value));

/** All lines go one way. Under another heading, a lone `S` or `Credit` could as well be a code or a kind of card. */
const hasOneWord = ({ values, isNamed }: Column): boolean =>
  isNamed && values.length > 0 && (values.every(isDebit) || values.every(isCredit));

/** Whether a column could be what tells credits from debits. Dates, sums and account numbers could not. */
function sortsLines({ values }: Column): boolean {
  const isKind = (value: string): boolean =>
    value.length <= MAX_KIND_LENGTH && !/[0-9].*[0-9].*[0-9].*[0-9]|[0-9][.,:][0-9]/.test(value);
  return values.length >= 2 && values.length <= MAX_KINDS && values.every(isKind);
}

const startsWithAny = (words: readonly string[], heading: string): boolean =>
  words.some((word) => word.length > 3 && nameKey(heading).startsWith(nameKey(word)));

/** Whether the amounts have signs or marks, or are the credits of a statement that has its debits in another column. */
async function amountsShowDirection({
  table,
  mapping,
  amount,
  isBooked,
  hasMarks,
}: DirectionRequest): Promise<boolean> {
  if (hasMarks || startsWithAny(CREDIT_WORDS, amount.name)) return true;
  const others = table.columns.filter(({ name }) => name !== amount.name && startsWithAny(DEBIT_WORDS, name));
  const isInOtherColumn = others.map(({ text }) => sql`(${isMoney(text)} AND NOT ${isMoney(amount.text)})`);
  const isSigned =
    mapping?.sign === 'drop' ? sql`false` : sql`regexp_matches(${amount.text}, '[-−–(]') AND ${isMoney(amount.text)}`;
  const debits = await table.session.all(sql`
    SELECT 1 FROM ${table.rows} WHERE ${isBooked} AND (${joinSql([isSigned, ...isInOtherColumn], ' OR ')}) LIMIT 1`);
  return debits.length > 0;
}

/** The balance says nothing of the oldest line, unless it shows what the two values of another column mean. */
async function fromBalance(table: Table, lines: Relation, directions: Relation, sorting: Column[]): Promise<Direction> {
  const { session } = table;
  for (const { cell } of sorting.filter(({ values }) => values.length === 2)) {
    const meanings = await session.all<{ value: string; is_credit: boolean }>(sql`
      WITH line AS (SELECT record_number, lower(coalesce(${unpadded(cell.text)}, '')) AS value FROM ${lines})
      SELECT DISTINCT value, is_credit FROM line JOIN ${directions} USING (record_number) WHERE is_credit IS NOT NULL`);
    const [one, other] = meanings;
    if (!one || meanings.length > 2) continue;
    if (other && (other.value === one.value || other.is_credit === one.is_credit)) continue;
    return only(meets(cell, one.is_credit ? one.value : { not: one.value }));
  }
  const { count, first } = await session.one<{ count: bigint; first: bigint | null }>(sql`
    SELECT count(*) AS count, min(record_number) AS first
    FROM ${directions} WHERE is_credit IS NULL AND record_number IN (SELECT record_number FROM ${lines})`);
  const credits = only(sql`record_number IN (SELECT record_number FROM ${directions} WHERE is_credit)`);
  if (first === null) return credits;
  const notice =
    `only the balance tells its credits from its debits, and it does not tell for ${counted(count, 'line')}, ` +
    `the first on line ${await lineOf(table, first)}, left out here; a statement that starts earlier would tell`;
  return { ...credits, notices: [notice] };
}

function unknownDirection(table: Table, { cell, values }: Column): InputError {
  const holds = `${quoted(cell.name)} holds ${values.map((value) => quoted(value)).join(', ')}`;
  return new InputError({
    code: 'bad_mapping',
    at: { file: table.file.name, line: table.headerLine ?? 1 },
    problem: `no amount of this bank statement has a sign, so which lines are credits? ${holds}`,
    problemWithoutCells: `no amount of this bank statement has a sign, so which values of ${quoted(cell.name)} mark its credits?`,
    remedy:
      `Name the value that marks money in, as in --bank-mapping "where.${cell.name}=VALUE". ` +
      'If every line is money in, say so with --bank-mapping sign=keep.',
  });
}
