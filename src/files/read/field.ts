import { InputError } from '../../core/errors.js';
import { identifier, type Sql, sql } from '../../core/sql.js';
import { quoted } from '../../core/words.js';
import { type Cell, isTolerant, isUntyped, type Table } from './model.js';
import { isPlainId } from './values/ids.js';
import { isPlainCode } from './values/text.js';

/** One value to read from each record. */
export type Field = {
  cell: Cell;
  /** Read text in JSONL or Parquet as tolerantly as in CSV, and take a value of any type. For mapped columns. */
  tolerant?: boolean;
  /** What the file writes in place of an empty cell. */
  placeholder?: string | undefined;
  /** For an `id` or `currency` that a system wrote, so the first records show how all are. An odd one costs a second scan. */
  isUniform?: boolean;
} & (
  | /** `VARCHAR`. An `id` is watched for a spreadsheet's rounding; a `key` may also be an integer or a boolean. */
  { kind: 'text' | 'id' | 'key' | 'currency' }
  /** `BIGINT`; and a `number` is `VARCHAR` with every digit kept, such as `-1234.565` or `1e-3`. */
  | { kind: 'integer' | 'number' }
  /** `BIGINT` minor units, from major units in the currency that the field named by `currency` gives. */
  | { kind: 'money'; currency: string; isRounded?: boolean | undefined }
  /** `TIMESTAMP` in UTC, and `DATE`. */
  | { kind: 'time' | 'date'; epoch?: 'seconds' | 'milliseconds' | undefined }
);

export type Kind = Field['kind'];

interface KindTraits {
  family: 'text' | 'number' | 'time';
  expected: string;
  /** The types that JSONL and Parquet may give it. */
  jsonTypes: string[];
  parquetTypes: RegExp;
}

const STRINGS = 'VARCHAR$|UUID$|ENUM\\(.*\\)$';
const INTEGERS = 'U?(TINY|SMALL|BIG|HUGE)INT$|U?INTEGER$|DECIMAL\\(\\d+,0\\)$';
const FRACTIONS = 'DOUBLE$|FLOAT$|DECIMAL\\(\\d+,\\d+\\)$';
const TIMES = 'TIMESTAMP(_S|_MS|_NS| WITH TIME ZONE|TZ_NS)?$';
const JSON_NUMBERS = ['UBIGINT', 'BIGINT', 'DOUBLE'];
const types = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')}|"NULL"$)`);
const TEXT: KindTraits = { family: 'text', expected: 'text', jsonTypes: ['VARCHAR'], parquetTypes: types(STRINGS) };
const NUMBER: KindTraits = {
  family: 'number',
  expected: 'a number',
  jsonTypes: [...JSON_NUMBERS, 'VARCHAR'],
  parquetTypes: types(INTEGERS, FRACTIONS, STRINGS),
};

export const KINDS: Readonly<Record<Kind, KindTraits>> = {
  text: TEXT,
  id: TEXT,
  currency: TEXT,
  key: {
    family: 'text',
    expected: 'text, an integer or a boolean',
    jsonTypes: ['VARCHAR', 'UBIGINT', 'BIGINT', 'BOOLEAN'],
    parquetTypes: types(STRINGS, INTEGERS, 'BOOLEAN$'),
  },
  integer: {
    ...NUMBER,
    expected: 'a whole number, such as 1250',
    jsonTypes: JSON_NUMBERS,
    parquetTypes: types(INTEGERS),
  },
  number: NUMBER,
  money: {
    ...NUMBER,
    expected: "an amount such as 12.50, with no more decimals than its currency has and no other's symbol",
  },
  time: { ...TEXT, family: 'time', expected: 'a time, such as 2026-01-31T09:30:00Z', parquetTypes: types(TIMES) },
  date: { ...TEXT, family: 'time', expected: 'a date, such as 2026-01-31', parquetTypes: types('DATE$', STRINGS) },
};

const NATIVE_TYPES: Partial<Record<Kind, RegExp>> = {
  integer: types(INTEGERS),
  number: types(INTEGERS, FRACTIONS),
  time: types(TIMES, 'DATE$'),
  date: types(TIMES, 'DATE$'),
};

/** A field while it is being read: what is known of its cells so far, and the names that it has in the query. */
export interface FieldState {
  name: string;
  field: Field;
  /** Its bit in `flagged_fields`. */
  bit: bigint;
  isTolerant: boolean;
  /** Parquet already holds it in a fitting type, so it has no spelling. */
  isNative: boolean;
  examples: string[];
  isSurveyed: boolean;
  /** It is uniform, and every cell seen so far is plain. Any other is flagged, as a time in a new spelling is. */
  isPlain: boolean;
  /** The cell, without padding where that is allowed. */
  input: Sql;
  /** Half-way to the output: an amount before it is scaled, or a time before it is moved to UTC. */
  interim: Sql;
  output: Sql;
}

export function stateOf(table: Table, name: string, field: Field, index: number): FieldState {
  const { cell, kind } = field;
  const { expected, parquetTypes } = KINDS[kind];
  if (table.format === 'parquet' && !field.tolerant && !parquetTypes.test(cell.type)) {
    throw new InputError({
      code: 'wrong_type',
      at: { file: table.file.name },
      problem: `column ${quoted(cell.name)} has the type ${cell.type}; expected ${expected}`,
      remedy: 'Write the column with the right type.',
    });
  }
  return {
    name,
    field,
    bit: 1n << BigInt(index),
    isTolerant: isUntyped(table) ? isTolerant(table) : field.tolerant === true,
    isNative: cell.type !== '"NULL"' && (NATIVE_TYPES[kind]?.test(cell.type) ?? false),
    examples: [],
    isSurveyed: false,
    isPlain: field.isUniform === true && cell.sample?.every(kind === 'id' ? isPlainId : isPlainCode) === true,
    input: identifier(`input_${index}`),
    interim: identifier(`interim_${index}`),
    output: identifier(name),
  };
}

export const hasSpelling = ({ field, isNative }: FieldState): boolean =>
  !isNative && KINDS[field.kind].family !== 'text';

/** Whether a JSON value has a type that the field takes. */
export function hasFittingType({ field: { cell, kind, tolerant } }: FieldState): Sql {
  if (!cell.jsonType) return sql`true`;
  if (tolerant) return sql`${cell.jsonType} NOT IN ('OBJECT', 'ARRAY')`;
  const fits = sql`${cell.jsonType} IN ${KINDS[kind].jsonTypes}`;
  // DuckDB calls an integer beyond 64 bits a double.
  return kind === 'key' ? sql`(${fits} OR regexp_full_match(${cell.text}, '-?[0-9]+'))` : fits;
}
