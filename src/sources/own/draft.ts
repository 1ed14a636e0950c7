// A first layout for a file, from its headings and its first rows. A person checks it, so a guess does no harm here.
import { sql } from '../../core/sql.js';
import type { Table, TableColumn } from '../../files/read/model.js';
import { headed, likelyColumns, withContentGuesses } from './draft-columns.js';
import { MONEY_HEADINGS, ORDER_HEADINGS, ROW_WORDS, STATE_WORDS, STATUS, TYPE } from './draft-words.js';
import { MONEY_STATES, ORDER_STATES, OUTGOING_ROWS, type Rows } from './layout-file.js';

/** A column with more different values than this holds free text, which may name customers. */
const MAX_WORDS = 15;

/** JSON's quotes are YAML's too. */
const scalar = (text: string): string =>
  /^\p{L}([\p{L}\p{N} ._-]*[\p{L}\p{N}])?$/u.test(text) ? text : JSON.stringify(text);

const list = (texts: readonly string[]): string => `[${texts.map(scalar).join(', ')}]`;

const hasNegatives = (column: TableColumn | undefined): boolean =>
  column?.sample?.some((cell) => /^[-(]/.test(cell)) ?? false;

function columnLines(
  found: Map<string, TableColumn>,
  headings: Record<string, RegExp[]>,
  required: string[],
): string[] {
  return Object.keys(headings).map((field) => {
    const column = found.get(field);
    if (field === 'fee' && column && hasNegatives(column)) return `  fee: { minus: ${scalar(column.name)} }`;
    if (column) return `  ${field}: ${scalar(column.name)}`;
    if (field === 'currency') return '  currency: { value: CODE } # such as EUR';
    return required.includes(field) ? `  ${field}: COLUMN # name its column` : `  # ${field}:`;
  });
}

/** The values that each name's pattern fits, and those that none does. */
function sorted<Name extends string>(values: string[], patterns: [Name, RegExp][]): [[Name, string[]][], string[]] {
  const nameOf = (value: string): Name | undefined => patterns.find(([, words]) => words.test(value))?.[0];
  const groups = patterns.map(([name]): [Name, string[]] => [name, values.filter((value) => nameOf(value) === name)]);
  return [groups.filter(([, own]) => own.length > 0), values.filter((value) => !nameOf(value))];
}

/** The different values of a column, if they are few. */
export async function wordsIn({ session, rows }: Table, column: TableColumn | undefined): Promise<string[]> {
  if (!column) return [];
  const found = await session.all<{ word: string }>(sql`
    SELECT DISTINCT trim(${column.text}) AS word FROM ${rows} WHERE word <> '' ORDER BY word LIMIT ${MAX_WORDS + 1}`);
  return found.length > MAX_WORDS ? [] : found.map(({ word }) => word);
}

async function rowLines(table: Table, given: Rows | undefined, isSigned: boolean): Promise<string[]> {
  const type = given ? undefined : headed(table.columns, TYPE);
  const [groups, others] = sorted(await wordsIn(table, type), ROW_WORDS);
  const rows = given ?? 'payments';
  const goesOut = OUTGOING_ROWS.includes(rows) || groups.some(([are]) => OUTGOING_ROWS.includes(are));
  const outgoing = `${goesOut ? '' : '# '}outgoing: ${isSigned ? 'negative' : 'positive'} # the sign of refunds, fees and payouts`;
  if (!type || groups.length === 0) return [`rows: ${rows}`, outgoing];
  const when = (values: string[]): string => `when: { ${scalar(type.name)}: ${list(values)} }`;
  return [
    'rows:',
    ...groups.map(([are, values]) => `  - { are: ${are}, ${when(values)} }`),
    ...others.map((value) => `  # - { are: WHAT, ${when([value])} }`),
    outgoing,
  ];
}

async function stateLines(table: Table, states: readonly string[]): Promise<string[]> {
  const status = headed(table.columns, STATUS);
  const patterns = STATE_WORDS.filter(([state]) => states.includes(state));
  const [groups, others] = sorted(await wordsIn(table, status), patterns);
  if (!status || groups.length === 0) return [];
  return [
    'states:',
    ...groups.map(([state, values]) => `  ${state}: { ${scalar(status.name)}: ${list(values)} }`),
    ...(others.length > 0 ? [`  # In no state so far: ${list(others)}`] : []),
  ];
}

/** A list of orders has a total, and nothing that only a processor knows. */
export function looksLikeOrders(columns: readonly TableColumn[]): boolean {
  const money = likelyColumns(columns, MONEY_HEADINGS);
  const isProcessors = money.has('fee') || money.has('batch') || headed(columns, TYPE) !== undefined;
  return !isProcessors && money.has('order') && !money.has('id');
}

export function nameOf({ file }: Table): string {
  const [, stem = ''] = /([^/\\.]*)[^/\\]*$/.exec(file.name) ?? [];
  const words = (stem.match(/\p{L}+/gu) ?? []).join(' ').slice(0, 40).trim();
  return words === '' || words.toLowerCase() === 'test' ? 'My source' : words;
}

/** `given` is what the user says that the rows are, or `money` for a processor's rows of any type. */
export async function draftLayout(table: Table, given: Rows | 'money' | undefined): Promise<string> {
  const columns = table.columns.filter(({ unnamed }) => !unnamed);
  const isOrders = given ? given === 'orders' : looksLikeOrders(columns);
  const headings = isOrders ? ORDER_HEADINGS : MONEY_HEADINGS;
  const found = withContentGuesses(likelyColumns(columns, headings), columns, isOrders);
  const required = isOrders ? ['id', 'date', 'total'] : ['date', ...(found.has('net') ? [] : ['gross'])];
  const { encoding, inputTimezone, dateOrder, decimalMark, sheet } = table.options;
  const reading = Object.entries({ encoding, timezone: inputTimezone, dateOrder, decimalMark, sheet });
  const lines = [
    '# A draft. Check each line against the file; docs/reference/layouts.md explains them.',
    `name: ${scalar(nameOf(table))}`,
    `header: ${list(columns.slice(0, 200).map(({ name }) => name))}`,
    ...(isOrders
      ? ['rows: orders']
      : await rowLines(
          table,
          given === 'money' ? undefined : given,
          hasNegatives(found.get('gross') ?? found.get('net')),
        )),
    'columns:',
    ...columnLines(found, headings, required),
    ...(await stateLines(table, isOrders ? ORDER_STATES : MONEY_STATES)),
    ...reading.flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${scalar(value)}`)),
  ];
  return `${lines.join('\n')}\n`;
}
