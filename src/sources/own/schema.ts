// The shape of a layout file. `check.ts` asks whether its parts fit together.
import { group, listOf, mapOf } from '../../core/options/collections.js';
import { inside, isPlainObject, type Kind, refusal, type Spot } from '../../core/options/schema.js';
import { anyText, oneOf, text, textThat, timezone, yesOrNo } from '../../core/options/values.js';
import type { ColumnRef, Condition } from '../../files/mapping/mapping.js';
import { READ_OPTIONS } from '../../files/read/options.js';
import { TEST_GATEWAY } from '../layouts/layout.js';
import { ALL_ROWS, type Columns, type LayoutFile, processorOf, SIGNS } from './layout-file.js';

const MAX_NAME_LENGTH = 40;
const MAX_RULES = 50;
const MAX_ITEMS = 200;
const MAX_PARTS = 20;
const MAX_DEPTH = 12;

/** A value that has one of several shapes, of which `pick` chooses by looking at it. */
function either<Value>(expected: string, pick: (value: unknown) => Kind | undefined): Kind<Value> {
  return {
    json: {},
    check(value, spot: Spot) {
      const kind = spot.path.length <= MAX_DEPTH ? pick(value) : undefined;
      if (!kind) throw refusal(spot, value, expected);
      return kind.check(value, spot) as Value;
    },
  };
}

/** A list of at least one item, or that item alone. */
function some<Item>(item: Kind<unknown, Item>, most: number): Kind<unknown, Item[]> {
  const list = listOf(item, most);
  return {
    json: list.json,
    check(value, spot) {
      if (Array.isArray(value) && value.length === 0) throw refusal(inside(spot, 0), '', 'at least one');
      return list.check(value, spot);
    },
  };
}

const has = (value: unknown, ...keys: string[]): boolean => isPlainObject(value) && keys.some((key) => key in value);

const columnRef: Kind<ColumnRef> = either(
  "a column's name, { value }, { first }, { join } or { column, path }",
  (value) => {
    if (typeof value === 'string') return text;
    if (has(value, 'value')) return group({ value: { kind: text } });
    if (has(value, 'first')) return group({ first: { kind: columnRefs } });
    if (has(value, 'join')) return group({ join: { kind: columnRefs }, with: { kind: anyText } });
    return has(value, 'column') ? group({ column: { kind: text }, path: { kind: text } }) : undefined;
  },
);
const columnRefs = some(columnRef, MAX_PARTS);

const field = either<Columns[string]>('a column', (value) => {
  if (has(value, 'plus', 'minus')) return group({ plus: { kind: columnRefs }, minus: { kind: columnRefs } });
  return Array.isArray(value) ? columnRefs : columnRef;
});
const columns = mapOf(field, 'each field with its column, such as "date: Booked on"');

const cellValues = some(
  textThat((value) => value.length <= MAX_ITEMS, "a cell's text"),
  MAX_ITEMS,
);
const condition = either<Condition>('a value, a list of values or { not }', (value) =>
  isPlainObject(value) ? group({ not: { kind: cellValues, required: true } }) : cellValues,
);
const conditions = mapOf(condition, 'a column with its values, such as "Type: [Sale, Tip]"');

const are = oneOf(ALL_ROWS);
export const ROW_RULE = group({
  are: { kind: are, required: true, help: 'Say what the rows that fit this rule are.' },
  when: {
    kind: conditions,
    help: 'Give each column a value, a list of values or { not: … }. All must hold.',
    details: 'Case is ignored, "" is an empty cell, and * stands for any text.',
  },
  sign: { kind: oneOf(Object.keys(SIGNS)), help: 'Take only the rows whose amount has this sign.' },
  columns: {
    kind: columns,
    help: 'Use these columns in place of those of the layout. The word "none" takes a field away.',
  },
});

const name = textThat(
  (value) =>
    value.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(value) && !['', TEST_GATEWAY].includes(processorOf(value)),
  `a name of at most ${MAX_NAME_LENGTH} characters, other than "${TEST_GATEWAY}"`,
);
const phrases = some(
  textThat((value) => /^\S.{0,99}$/.test(value), 'a word or a few'),
  MAX_PARTS,
);

export const LAYOUT_FILE = group({
  name: {
    kind: name,
    required: true,
    help: 'Name who makes the file, such as a processor or a carrier.',
    details: 'Layouts with the same name describe files of one processor.',
  },
  header: {
    kind: some(text, MAX_ITEMS),
    help: 'Recognise a file by these columns. Without it, a file must have every column that the layout uses.',
  },
  rows: {
    kind: either('what the rows are', (value) => (typeof value === 'string' ? are : some(ROW_RULE, MAX_RULES))),
    required: true,
    help: 'Say what all rows are, such as payments, or give a list of rules. The first rule that fits a row decides.',
  },
  columns: { kind: columns, required: true, help: 'Give the column of each field.' },
  states: {
    kind: mapOf(conditions, 'each state with its test'),
    help: 'Give a test for each state that a row can be in.',
    details:
      'Money can be completed, pending, failed or cancelled. An order can be awaiting payment, cancelled or abandoned.',
  },
  outgoing: {
    kind: oneOf(['negative', 'positive']),
    help: 'Say which sign the file gives to refunds, fees, disputes and payouts.',
  },
  round: {
    kind: yesOrNo,
    help: 'Round amounts that have more decimals than their currency. Otherwise they are unreadable.',
  },
  minorUnits: { kind: yesOrNo, help: 'Read amounts as minor units, such as 1250 for 12.50.' },
  inShop: {
    kind: phrases,
    help: 'List the words by which your shop names this processor as a payment method.',
    details: "Money that both list then counts once. Without it, the layout's name is used.",
  },
  atBank: {
    kind: phrases,
    help: 'List the words by which the bank names this processor as the sender of a payout.',
    details: "Without it, the layout's name is used.",
  },
  encoding: { kind: READ_OPTIONS.encoding.kind, help: 'Read these files in this encoding.' },
  timezone: { kind: timezone, help: 'Read times that state no zone in this one.' },
  dateOrder: { kind: READ_OPTIONS.dateOrder.kind, help: READ_OPTIONS.dateOrder.help },
  decimalMark: { kind: READ_OPTIONS.decimalMark.kind, help: READ_OPTIONS.decimalMark.help },
  sheet: { kind: text, help: READ_OPTIONS.sheet.help },
}) as unknown as Kind<LayoutFile>;
