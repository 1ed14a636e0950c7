import { InputError } from '../../core/errors.js';
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { counted, quoted } from '../../core/words.js';
import { nameKey } from './columns.js';
import { refuseReorderedHeader } from './csv/repeated-header.js';
import { type FieldState, hasFittingType, KINDS } from './field.js';
import { isUnread, localZone, watchesRounding } from './field-query.js';
import { isTolerant, lineOf, type Table } from './model.js';
import { isFractionId, isRoundedId } from './values/ids.js';
import { matches, type Question } from './values/spelling.js';
import { isInClockChange } from './values/zones.js';

/** With this many filled cells and none readable, the column is of the wrong type. */
const CELLS_THAT_SHOW_A_TYPE = 20;
const MAX_EXAMPLE_LENGTH = 200;

export interface UnreadableCells {
  column: string;
  cells: number;
  example: string;
  line: number;
  expected: string;
}

export interface Findings {
  unreadable: UnreadableCells[];
  notices: string[];
}

interface Tally {
  filled: number;
  cells: number;
  example: string;
  /** The example's record number. */
  first: number;
  line: number;
}

/** The cells of one field for which `condition` holds. */
async function tally(table: Table, rows: Relation, state: FieldState, condition: Sql): Promise<Tally | undefined> {
  const { cell } = state.field;
  const shown = sql`left(${cell.jsonType ? cell.value : state.input}::VARCHAR, ${MAX_EXAMPLE_LENGTH})`;
  const found = await table.session.one<{ filled: bigint; cells: bigint; first: bigint; example: string }>(sql`
    SELECT count(${state.input}) AS filled, count(*) FILTER (${condition}) AS cells,
      min(record_number) FILTER (${condition}) AS first, arg_min(${shown}, record_number) FILTER (${condition}) AS example
    FROM ${rows}`);
  if (found.cells === 0n) return undefined;
  const line = await lineOf(table, found.first);
  return {
    filled: Number(found.filled),
    cells: Number(found.cells),
    example: found.example,
    first: Number(found.first),
    line,
  };
}

export async function unsettled(
  table: Table,
  rows: Relation,
  state: FieldState,
  question: Question,
): Promise<InputError> {
  const { code, example, problem, remedy } = question;
  const found = await tally(table, rows, state, sql`trim(${state.input}) = ${example}`);
  return new InputError({
    code,
    at: { file: table.file.name, line: found?.line },
    problem: `${quoted(example)} in column ${quoted(state.field.cell.name)} ${problem}`,
    problemWithoutCells: `a cell in column ${quoted(state.field.cell.name)} can be read in more than one way`,
    remedy,
  });
}

/** Describes the cells that no spelling reads. Where they may not become `NULL`, it throws. */
export async function findingsOf(
  table: Table,
  rows: Relation,
  states: readonly FieldState[],
  mustBeReadable: boolean,
): Promise<Findings> {
  const findings: Findings = { unreadable: [], notices: [] };
  for (const state of states) {
    const column = state.field.cell.name;
    // A stand-in shares its cells with the field that it stands for.
    if (states.find((other) => readsAlike(other, state)) !== state) continue;
    if (watchesRounding(state)) {
      findings.notices.push(...(await damagedIdNotices(table, rows, state)));
      continue;
    }
    const zone = localZone(state, table);
    const unclear = zone && (await tally(table, rows, state, isInClockChange(state.interim, state.output, zone)));
    if (unclear) findings.notices.push(clockChangeNotice(column, zone, unclear));
    const unread = await tally(table, rows, state, isUnread(state));
    if (!unread) continue;
    const isName = table.columns.some(({ name }) => nameKey(name) === nameKey(unread.example));
    if (isName && isTolerant(table)) await refuseReorderedHeader(table, unread.first);
    const wrong = mustBeReadable && (await tally(table, rows, state, isOfWrongType(state)));
    if (wrong) throw wrongType(table, state, wrong);
    if (!mustBeReadable && unread.cells === unread.filled && unread.filled >= CELLS_THAT_SHOW_A_TYPE) {
      throw wrongType(table, state, unread);
    }
    const { cells, example, line } = unread;
    findings.unreadable.push({ column, cells, example, line, expected: KINDS[state.field.kind].expected });
  }
  return findings;
}

async function damagedIdNotices(table: Table, rows: Relation, state: FieldState): Promise<string[]> {
  const column = state.field.cell.name;
  const notices: string[] = [];
  const rounded = await tally(table, rows, state, isRoundedId(state.output));
  if (rounded) notices.push(roundingNotice(column, rounded));
  const fractions = await tally(table, rows, state, isFractionId(state.output));
  // A column that has kept its leading zeros was never taken for numbers.
  if (fractions && !(await tally(table, rows, state, matches(state.output, '0[0-9]+')))) {
    notices.push(fractionNotice(column, fractions));
  }
  return notices;
}

const readsAlike = ({ field: one }: FieldState, { field: other }: FieldState): boolean =>
  one.cell.text.text === other.cell.text.text && one.kind === other.kind && one.placeholder === other.placeholder;

/** An integer beyond 64 bits has the right type, and is only out of range. */
function isOfWrongType(state: FieldState): Sql {
  if (state.field.kind !== 'integer') return isUnread(state);
  const isInteger = sql`${hasFittingType(state)} AND regexp_full_match(${state.input}::VARCHAR, '-?[0-9]+')`;
  return sql`${isUnread(state)} AND NOT (${isInteger})`;
}

/** Such a cell says nothing of a person, so a log may quote it. */
const ISO_DATE_SHAPE = /^"?\d{4}-\d\d-\d\d"?$/;

function wrongType(table: Table, { field }: FieldState, { filled, cells, example, line }: Tally): InputError {
  const extent = cells === filled && cells > 1 ? `none of its ${filled} values can be read` : `it cannot be read`;
  const shown = field.cell.jsonType ? example : quoted(example);
  const discreet = field.kind === 'date' && ISO_DATE_SHAPE.test(example) ? `a cell, ${shown},` : 'a cell';
  const isMajor = field.kind === 'integer' && /\d[.,]\d?[1-9]/.test(example);
  return new InputError({
    code: 'wrong_type',
    at: { file: table.file.name, line },
    problem: `column ${quoted(field.cell.name)} has ${shown}, and ${extent}; expected ${KINDS[field.kind].expected}`,
    problemWithoutCells: `column ${quoted(field.cell.name)} has ${discreet} that cannot be read; expected ${KINDS[field.kind].expected}`,
    remedy: isMajor
      ? `If it holds major units, read it as the field "amount" in a mapping; see docs/guides/own-files.md.`
      : 'Correct the column and run again.',
  });
}

const clockChangeNotice = (column: string, zone: string, { cells, example, line }: Tally): string =>
  `the clocks in ${zone} repeated or skipped ${counted(cells, 'time')} in column ${quoted(column)}, such as ` +
  `${quoted(example)} on line ${line}; the later reading was taken, so add an offset if the hour matters`;

const fractionNotice = (column: string, { cells, example, line }: Tally): string =>
  `a spreadsheet or a script seems to have added decimals to ${counted(cells, 'id')} in column ${quoted(column)}, such ` +
  `as ${quoted(example)} on line ${line}, which is not the id ${quoted(example.replace(/\.0+$/, ''))}; export the file ` +
  'again and keep the column as text';

const roundingNotice = (column: string, { cells, example, line }: Tally): string =>
  `a spreadsheet has rounded ${counted(cells, 'id')} in column ${quoted(column)}, such as ${quoted(example)} on line ` +
  `${line}; the digits are lost, so export the file again and keep the column as text`;
