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
const rule = group({
  are: { kind: are, required: true, help: 'what these rows are' },
  when: { kind: conditions },
  sign: { kind: oneOf(Object.keys(SIGNS)) },
  columns: { kind: columns },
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
  name: { kind: name, required: true, help: 'who makes the file, such as a processor or a carrier' },
  header: { kind: some(text, MAX_ITEMS), help: 'the columns by which a file is recognised' },
  rows: {
    kind: either('what the rows are', (value) => (typeof value === 'string' ? are : some(rule, MAX_RULES))),
    required: true,
    help: 'what the rows are, such as payments, or a list of rules',
  },
  columns: { kind: columns, required: true, help: 'the column of each field' },
  states: { kind: mapOf(conditions, 'each state with its test'), help: 'which rows are in which state' },
  outgoing: { kind: oneOf(['negative', 'positive']), help: 'the sign of money that goes out' },
  round: { kind: yesOrNo, help: 'round amounts that have more decimals than their currency' },
  minorUnits: { kind: yesOrNo, help: 'amounts are in minor units, such as 1250 for 12.50' },
  inShop: { kind: phrases, help: 'words by which shops name it as a payment method' },
  atBank: { kind: phrases, help: 'words by which the bank names it as the sender of a payout' },
  encoding: { kind: READ_OPTIONS.encoding.kind, help: 'the encoding of its files' },
  timezone: { kind: timezone, help: 'the zone of times that state none' },
  dateOrder: { kind: READ_OPTIONS.dateOrder.kind, help: READ_OPTIONS.dateOrder.help },
  decimalMark: { kind: READ_OPTIONS.decimalMark.kind, help: READ_OPTIONS.decimalMark.help },
  sheet: { kind: text, help: READ_OPTIONS.sheet.help },
}) as unknown as Kind<LayoutFile>;
