import { InputError } from '../../../core/errors.js';
import { words } from '../../../core/phrases.js';
import { joinSql, type Relation, type Sql, sql } from '../../../core/sql.js';
import { counted, quoted } from '../../../core/words.js';
import { type FoundCell, meets } from '../../../files/mapping/find.js';
import type { Mapping } from '../../../files/mapping/mapping.js';
import { mappingOf } from '../../../files/mapping/option.js';
import { type Cell, lineOf, type Table } from '../../../files/read/model.js';
import { unpadded } from '../../../files/read/values/text.js';
import { directionsByBalance } from './balance.js';
import type { StatementColumns } from './columns.js';
import { headingKey } from './headings.js';
import { mappedValue } from './mapping.js';
import { CREDIT_WORDS, DEBIT_WORDS } from './words.js';

/** A column with more values than this describes its lines, and does not sort them into kinds. */
const MAX_KINDS = 12;
const MAX_KIND_LENGTH = 40;

/** Headings of a credit card's statement, on which a charge is often the amount without a sign. */
const OF_A_CARD = /^(cardmember|cardholder|cardused|merchantname)/;

export interface DirectionRequest {
  table: Table;
  mapping: Mapping | undefined;
  columns: StatementColumns;
  amount: FoundCell;
  /** Holds for the lines that are dated and booked, and that the mapping keeps. */
  isBooked: Sql;
}

export interface Direction {
  /** Holds for the lines that something other than a sign marks as debits. */
  isDebit: Sql;
  /** Holds for the lines whose direction nothing shows. */
  isUnknown?: Sql;
  notices: string[];
}

/** A column that no other field takes, with the first of its values in lower case. */
interface Column {
  cell: Cell;
  values: string[];
  /** Its heading or the mapping says that it holds the direction. */
  isNamed: boolean;
}

const BY_SIGN: Direction = { isDebit: sql`false`, notices: [] };
const debitsWhere = (isDebit: Sql): Direction => ({ isDebit, notices: [] });
const isDebit = (value: string): boolean => DEBIT_WORDS.includes(value);
const isCredit = (value: string): boolean => CREDIT_WORDS.includes(value);
const isMoney = (text: Sql): Sql => sql`coalesce(regexp_matches(${text}, '[1-9]'), false)`;

/** Finds what tells the credits from the debits in one column of amounts, and asks where nothing settles it. */
export async function readDirection(request: DirectionRequest): Promise<Direction> {
  const { table, mapping, amount, isBooked } = request;
  const lines = sql`FROM ${table.rows} WHERE ${isBooked} AND ${isMoney(amount.text)}`;
  const creditWord = mappedValue(mapping, 'credit_word');
  if (creditWord !== undefined) return debitsWhere(meets(directionColumn(request), { not: creditWord }));

  const columns = await spareColumns(request, lines);
  const worded = columns.find(hasBothWords) ?? columns.find(hasOneWord);
  if (worded) return debitsWhere(meets(worded.cell, DEBIT_WORDS));
  if (mapping?.sign === 'flip') return BY_SIGN;

  const { count, negative } = await table.session.one<{ count: bigint; negative: bigint }>(
    sql`SELECT count(*) AS count, count(*) FILTER (regexp_matches(${amount.text}, '[-−–(]')) AS negative FROM ${lines}`,
  );
  const isOfCard = table.columns.some(({ name }) => OF_A_CARD.test(headingKey(name)));
  if (isOfCard && !mapping?.sign && negative * 2n < count) throw unknownSign(table, "looks like a credit card's");
  if (negative > 0n && mapping?.sign !== 'drop') return BY_SIGN;

  const namedDebits = columns.filter(({ isNamed }) => isNamed).map(({ cell }) => meets(cell, DEBIT_WORDS));
  const unlessNamed = debitsWhere(joinSql([false, ...namedDebits], ' OR '));
  if (mapping?.sign === 'keep') return unlessNamed;

  const sorting = columns.filter(sortsLines);
  const numeric = columns.filter(({ values }) => values.some((value) => /[0-9]/.test(value))).map(({ cell }) => cell);
  const directions = await directionsByBalance(table, amount.text, numeric);
  // A balance that only rises, beside amounts that nothing sorts, is that of a signed statement without a debit.
  const maySortLines = sorting.length > 0 || request.columns.isByContent;
  if (directions && (maySortLines || (await hasDebits(table, directions)))) {
    return fromBalance(table, lines, withNamedWords(lines, directions, columns), sorting);
  }

  // A user who has chosen lines with `where` has said which are the credits.
  if (Object.keys(mapping?.where ?? {}).length > 0) return unlessNamed;
  const unclear = sorting.find(({ isNamed }) => isNamed) ?? sorting.find(({ values }) => values.length === 2);
  const asked = unclear ?? sorting[0];
  if (asked) throw unknownDirection(table, asked);
  if (request.columns.isByContent) throw unknownSign(table, 'has no sign, and no heading that daybook knows');
  if (await speaksOfDebits(request, columns, lines)) throw unknownSign(table, 'has no sign, but it speaks of debits');

  // Nothing else in the statement could mark a debit, so a sign would, and it has none.
  const notice = `it has no sign and no column that could mark a debit, so its ${count} lines were taken for credits`;
  return { ...unlessNamed, notices: count > 1n ? [notice] : [] };
}

function directionColumn({ table, columns }: DirectionRequest): Cell {
  const [cell] = columns.directions;
  if (cell) return cell;
  throw new InputError({
    code: 'bad_mapping',
    at: { file: table.file.name },
    problem: 'the mapping gives a credit_word, but not the column that holds it',
    remedy: words`Name the column too, as in ${mappingOf('bank', 'direction=Kind')}.`,
  });
}

async function spareColumns({ table, columns, amount }: DirectionRequest, lines: Relation): Promise<Column[]> {
  const { date, currency, account, id, payers, texts, states, directions: named } = columns;
  // Texts that no heading names may yet prove to hold the direction.
  const described = columns.areTextsNamed ? texts : [];
  const known = [date, amount, currency, account, id, ...payers, ...described, ...states, ...named];
  const taken = known.flatMap((cell) => cell?.columns ?? []);
  const cells = [...named, ...table.columns.filter((column) => !taken.includes(column))];
  if (cells.length === 0) return [];

  const lists = cells.map(({ text }) => {
    const value = sql`left(lower(coalesce(${unpadded(text)}, '')), ${MAX_KIND_LENGTH + 1})`;
    // It is exact while there are no more values than it is asked for, and its memory does not grow with the file.
    return sql`coalesce(list_sort(approx_top_k(${value}, ${MAX_KINDS + 1})), [])`;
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

/** Whether some cell begins with a word such as "Debit". A word of one or two letters could as well be a code. */
async function speaksOfDebits(
  { table, columns }: DirectionRequest,
  spare: Column[],
  lines: Relation,
): Promise<boolean> {
  const pattern = String.raw`^\s*(${DEBIT_WORDS.filter((word) => word.length > 2).join('|')})(\PL|$)`;
  const cells = [...columns.texts, ...spare.map(({ cell }) => cell)];
  const tests = cells.map(({ text }) => sql`regexp_matches(lower(${text}), ${pattern})`);
  return table.session.hasRows(sql`FROM ${lines} WHERE ${joinSql([false, ...tests], ' OR ')}`);
}

async function hasDebits({ session }: Table, directions: Relation): Promise<boolean> {
  return session.hasRows(sql`FROM ${directions} WHERE NOT is_credit`);
}

/** Where the balance leaves a line open, a word such as Debit in a column of directions settles it. */
function withNamedWords(lines: Relation, directions: Relation, columns: Column[]): Relation {
  const says = (wanted: string[]): Sql =>
    joinSql([false, ...columns.filter(({ isNamed }) => isNamed).map(({ cell }) => meets(cell, wanted))], ' OR ');
  return sql`
    WITH worded AS (
      SELECT record_number, CASE WHEN ${says(DEBIT_WORDS)} THEN false WHEN ${says(CREDIT_WORDS)} THEN true END AS by_word
      FROM ${lines}
    )
    SELECT record_number, coalesce(is_credit, by_word) AS is_credit FROM ${directions} LEFT JOIN worded USING (record_number)`;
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
    return debitsWhere(meets(cell, one.is_credit ? { not: one.value } : one.value));
  }
  const { count, first } = await session.one<{ count: bigint; first: bigint | null }>(sql`
    SELECT count(*) AS count, min(record_number) AS first
    FROM ${directions} WHERE is_credit IS NULL AND record_number IN (SELECT record_number FROM ${lines})`);
  const isAmong = (condition: Sql): Sql =>
    sql`record_number IN (SELECT record_number FROM ${directions} WHERE ${condition})`;
  const debits = debitsWhere(isAmong(sql`NOT is_credit`));
  if (first === null) return debits;
  const notice =
    `only the balance tells its credits from its debits, and it does not tell for ${counted(count, 'line')}, ` +
    `the first on line ${await lineOf(table, first)}, left out here; a statement that starts earlier would tell`;
  return { ...debits, isUnknown: isAmong(sql`is_credit IS NULL`), notices: [notice] };
}

function unknownDirection(table: Table, { cell, values }: Column): InputError {
  const holds = `${quoted(cell.name)} holds ${values.map((value) => quoted(value)).join(', ')}`;
  return new InputError({
    code: 'bad_mapping',
    at: { file: table.file.name, line: table.headerLine ?? 1 },
    problem: `no amount of this bank statement has a sign, so which lines are credits? ${holds}`,
    problemWithoutCells: `no amount of this bank statement has a sign, so which values of ${quoted(cell.name)} mark its credits?`,
    remedy: words`Name the value that marks money in, as in ${mappingOf('bank', `direction=${cell.name}`)} ${mappingOf('bank', 'credit_word:=VALUE')}. If every line is money in, say so with ${mappingOf('bank', 'sign=keep')}.`,
  });
}

const unknownSign = (table: Table, cause: string): InputError =>
  new InputError({
    code: 'bad_mapping',
    at: { file: table.file.name, line: table.headerLine ?? 1 },
    problem: `this bank statement ${cause}, so is an amount without a sign money in or money out?`,
    remedy: words`Give ${mappingOf('bank', 'sign=keep')} if it is money in, or ${mappingOf('bank', 'sign=flip')} if it is money out.`,
  });
