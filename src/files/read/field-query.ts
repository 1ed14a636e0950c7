import { exponentSql } from '../../core/currencies.js';
import { invariant } from '../../core/errors.js';
import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { type FieldState, hasFittingType, hasSpelling, KINDS } from './field.js';
import { isTolerant, type Table } from './model.js';
import { adding, SharedColumns } from './shared-columns.js';
import { mayBeDamagedId, plainIdOrNull, tidyId } from './values/ids.js';
import { isPlainFraction, learnNumbers } from './values/numbers.js';
import { rounded, scaled } from './values/scaling.js';
import { type Inference, type Question, readAs } from './values/spelling.js';
import { currencyCode, plainCodeOrNull, unpadded, withoutPadding } from './values/text.js';
import { learnTimes } from './values/times.js';
import { fromZone, inUtc, isInClockChange } from './values/zones.js';

/** The bit of `flagged_fields` for a row without any time, which may be a totals row. */
export const UNDATED = 1n << 62n;

export interface FieldQuery {
  /** The table's rows, with each field under its name and `flagged_fields`. */
  rows: Relation;
  /** A field with a question reads nothing until that is settled. */
  questions: Map<FieldState, Question>;
}

/** The query that reads the fields with the spellings that their examples show. */
export function fieldQuery(table: Table, source: Relation, states: readonly FieldState[]): FieldQuery {
  const questions = new Map<FieldState, Question>();
  const interims: Sql[] = [];
  const exponents = new SharedColumns('interim_exponent');
  const outputs = states.map((state): Sql => {
    const { field, interim } = state;
    const inferred = hasSpelling(state) ? learn(state, states, table) : { spellings: [] };
    if ('question' in inferred) questions.set(state, inferred.question);
    const spellings = 'spellings' in inferred ? inferred.spellings : [];
    const zone = localZone(state, table);
    if (zone) {
      const wallTime = state.isNative ? nativeTime(state) : readAs(spellings.filter(({ lacksZone }) => lacksZone));
      const instant = readAs(spellings.filter(({ lacksZone }) => !lacksZone));
      interims.push(sql`${wallTime}::TIMESTAMP AS ${interim}`);
      return sql`coalesce(${instant}::TIMESTAMP, ${fromZone(interim, zone)})`;
    }
    if (!hasSpelling(state)) return unspelled(state, table);
    const spelled = readAs(spellings);
    if (field.kind === 'time') return sql`${spelled}::TIMESTAMP`;
    if (field.kind === 'date') return sql`${spelled}::DATE`;
    if (field.kind === 'integer') return sql`try_cast(${spelled} AS BIGINT)`;
    if (field.kind === 'number') return sql`${spelled}::VARCHAR`;
    interims.push(sql`${spelled}::VARCHAR AS ${interim}`);
    const exponent = exponents.column(exponentSql(currencyOf(state, states) ?? sql`NULL`));
    if (field.kind === 'money' && field.isRounded) return rounded(interim, exponent);
    return scaled(interim, exponent, state.isTolerant);
  });
  const typed = states.map((state, index) => {
    const output = outputs[index] ?? null;
    const value = state.field.cell.jsonType ? sql`CASE WHEN ${hasFittingType(state)} THEN ${output} END` : output;
    return sql`${value} AS ${state.output}`;
  });
  const halfway = exponents.over(adding(interims, withInputs(states, source)));
  return { rows: adding([flaggedFields(table, states)], adding(typed, halfway)), questions };
}

/** Several fields often read one cell, whose padding is then taken off once. */
function withInputs(states: readonly FieldState[], source: Relation): Relation {
  const firsts = new Map<string, Sql>();
  const own: Sql[] = [];
  const copies: Sql[] = [];
  for (const state of states) {
    const value = inputOf(state);
    const first = firsts.get(value.text);
    if (first) {
      copies.push(sql`${first} AS ${state.input}`);
    } else {
      own.push(sql`${value} AS ${state.input}`);
      firsts.set(value.text, state.input);
    }
  }
  return adding(copies, adding(own, source));
}

function inputOf(state: FieldState): Sql {
  const { cell, placeholder } = state.field;
  let input = state.isNative ? cell.value : cell.text;
  if (state.isTolerant && !state.isNative && !state.isPlain) {
    const isPadded = !hasSpelling(state) || state.examples.some((example) => example !== withoutPadding(example));
    if (isPadded) input = unpadded(input);
  }
  return placeholder === undefined ? input : sql`CASE WHEN ${cell.text} <> ${placeholder} THEN ${input} END`;
}

const finite = (value: Sql): Sql => sql`CASE WHEN isfinite(${value}) THEN ${value} END`;

const isZoned = ({ field }: FieldState): boolean => /TZ|ZONE/.test(field.cell.type);

/** A Parquet time in microseconds: in UTC if it has a zone, and otherwise as it stands. */
function nativeTime(state: FieldState): Sql {
  const { field, input } = state;
  const time = isZoned(state) ? inUtc(finite(sql`${input}::TIMESTAMPTZ`)) : finite(sql`${input}::TIMESTAMP`);
  if (!field.cell.type.endsWith('_NS')) return time;
  // The cast rounds, and so could carry a time over the cutoff.
  const micros = sql`epoch_us(${time})`;
  return sql`make_timestamp(${micros} - (${micros}::HUGEINT * 1000 > epoch_ns(${input}))::INTEGER)`;
}

function unspelled(state: FieldState, table: Table): Sql {
  const { field, input, isTolerant } = state;
  if (state.isPlain) return field.kind === 'id' ? plainIdOrNull(input) : plainCodeOrNull(input);
  if (field.kind === 'currency' && isTolerant) return currencyCode(input);
  // pandas stores a column of integers as doubles once one is missing.
  if (field.kind === 'id' && field.cell.type === 'DOUBLE') return sql`regexp_replace(${input}, '\\.0$', '')`;
  if (field.kind === 'id' && isTolerant && !table.options.strict) return tidyId(input);
  if (KINDS[field.kind].family === 'text') return input;
  if (field.kind === 'integer') return sql`try_cast(${input} AS BIGINT)`;
  if (field.kind === 'number') return sql`${finite(input)}::VARCHAR`;
  return field.kind === 'date' ? sql`${nativeTime(state)}::DATE` : nativeTime(state);
}

/** The zone of a field's times that state none, unless that is UTC. */
export function localZone(state: FieldState, { options: { inputTimezone } }: Table): string | undefined {
  return state.field.kind === 'time' && !isZoned(state) && inputTimezone !== 'UTC' ? inputTimezone : undefined;
}

function currencyOf({ field }: FieldState, states: readonly FieldState[]): Sql | undefined {
  if (field.kind !== 'money') return undefined;
  const currency = states.find(({ name }) => name === field.currency);
  invariant(currency, 'an amount names the field that holds its currency');
  return currency.isTolerant ? currencyCode(currency.input) : currency.input;
}

function learn(state: FieldState, states: readonly FieldState[], { options, separator }: Table): Inference {
  const { field, input, isTolerant, isSurveyed } = state;
  const tidy = (examples: string[]): string[] => (isTolerant ? examples.map(withoutPadding).filter(Boolean) : examples);
  const { family } = KINDS[field.kind];
  const kin = states.filter((other) => other !== state && KINDS[other.field.kind].family === family);
  const neighbours = (): string[] =>
    tidy(kin.flatMap((other) => (family === 'number' ? typedNumbers(other) : other.examples)));
  const column = { text: input, examples: tidy(state.examples), neighbours, isTolerant };
  switch (field.kind) {
    case 'time':
    case 'date': {
      const { dateOrder: order, inputTimezone: timezone } = options;
      return learnTimes({ ...column, isSurveyed, kind: field.kind, order, timezone, epoch: field.epoch });
    }
    default: {
      const mark = field.cell.hasTrueNumbers ? 'point' : options.decimalMark;
      const kind = field.kind === 'integer' || field.kind === 'money' ? field.kind : 'number';
      const { jsonType, hasTrueNumbers } = field.cell;
      const fractions = hasTrueNumbers ? undefined : field.cell.fractions;
      return learnNumbers({
        ...column,
        kind,
        mark,
        separator,
        jsonType,
        fractions,
        currency: currencyOf(state, states),
      });
    }
  }
}

/** The examples that show how the file's writer spells numbers. */
function typedNumbers({ field: { cell }, examples }: FieldState): string[] {
  if (cell.hasTrueNumbers) return [];
  if (!cell.fractions?.hasStored) return examples;
  return [...examples.filter((example) => !isPlainFraction(example)), ...cell.fractions.typed];
}

export const isUnread = ({ input, output }: FieldState): Sql => sql`(${output} IS NULL AND ${input} IS NOT NULL)`;

export const watchesRounding = (state: FieldState): boolean => state.field.kind === 'id' && !state.field.cell.jsonType;

export function isUndated(table: Table, states: readonly FieldState[]): Sql | undefined {
  const times = states.filter(({ field }) => KINDS[field.kind].family === 'time');
  if (!isTolerant(table) || times.length === 0) return undefined;
  return joinSql(
    times.map(({ output }) => sql`${output} IS NULL`),
    ' AND ',
  );
}

function flaggedFields(table: Table, states: readonly FieldState[]): Sql {
  const flag = (condition: Sql, bit: bigint): Sql => sql`CASE WHEN ${condition} THEN ${bit} ELSE 0 END`;
  const flags = states.flatMap((state) => {
    if (state.isPlain) return flag(isUnread(state), state.bit);
    if (watchesRounding(state)) return state.isTolerant ? flag(mayBeDamagedId(state.output), state.bit) : [];
    const zone = localZone(state, table);
    if (zone) return flag(sql`${isUnread(state)} OR ${isInClockChange(state.interim, state.output, zone)}`, state.bit);
    const canFail = KINDS[state.field.kind].family !== 'text' || state.field.cell.jsonType;
    return canFail ? flag(isUnread(state), state.bit) : [];
  });
  const undated = isUndated(table, states);
  if (undated) flags.push(flag(undated, UNDATED));
  return sql`(${flags.length > 0 ? joinSql(flags, ' | ') : 0})::BIGINT AS flagged_fields`;
}
