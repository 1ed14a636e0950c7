// The cells from which a field's spellings are learnt.
import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { type FieldState, hasSpelling, KINDS } from './field.js';
import { type FieldQuery, isUnread } from './field-query.js';
import type { Table } from './model.js';

const SAMPLED_RECORDS = 100;
const MAX_SHAPES = 5000;
const MAX_VALUE_LENGTH = 100;
/** It can be read in one way only, so as an example it settles nothing about a column's other cells. */
const UNMISTAKABLE_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z| ?[+-]\d\d:?\d\d)?$/;

function take(state: FieldState, cells: readonly string[]): void {
  state.examples = cells.filter((cell) => cell.length <= MAX_VALUE_LENGTH && cell !== state.field.placeholder);
}

/** Gives the fields their first examples. `source` is the table's rows, as far as `where` holds. */
export async function takeExamples(
  table: Table,
  source: Relation,
  states: readonly FieldState[],
  where?: Sql,
): Promise<void> {
  const spelled = states.filter(hasSpelling);
  const isKnown = ({ field }: FieldState): boolean => field.cell.sample !== undefined && !where;
  for (const state of spelled.filter(isKnown)) take(state, state.field.cell.sample ?? []);
  await sample(
    table,
    source,
    spelled.filter((state) => !isKnown(state)),
  );
  lendToEmptyTimes(spelled);
}

/** A column such as "Cancelled at" is often empty in the first records. Expecting its neighbours' times spares a scan. */
function lendToEmptyTimes(states: readonly FieldState[]): void {
  const times = states.filter(({ field }) => KINDS[field.kind].family === 'time');
  const lent = times.flatMap(({ examples }) => examples.find((example) => UNMISTAKABLE_TIME.test(example)) ?? []);
  for (const state of times) if (state.examples.length === 0) state.examples = [...lent];
}

/** Takes examples from the first records. */
async function sample({ session }: Table, source: Relation, states: readonly FieldState[]): Promise<void> {
  if (states.length === 0) return;
  const cells = states.map(({ field }) => field.cell.text);
  const records = await session.all<{ cells: (string | null)[] }>(
    sql`SELECT [${joinSql(cells)}] AS cells FROM ${source} LIMIT ${SAMPLED_RECORDS}`,
  );
  for (const [index, state] of states.entries()) {
    take(
      state,
      records.flatMap(({ cells }) => cells[index] ?? []),
    );
  }
}

/**
 * Adds examples of every shape among a field's cells. Digits make no difference to a shape, except at the
 * start of a date, where they show whether the day comes first.
 */
export async function survey({ session }: Table, { rows }: FieldQuery, state: FieldState): Promise<void> {
  const { input, field } = state;
  const isTime = KINDS[field.kind].family === 'time';
  const start = isTime ? sql`left(ltrim(${input}), 5)` : sql`''`;
  const isSelfEvident = isTime
    ? sql`${input} LIKE '____-%'`
    : sql`NOT contains(${input}, '.') AND NOT contains(${input}, ',')`;
  const shapes = await session.all<{ least: string; greatest: string }>(sql`
    SELECT min(${input}) AS least, max(${input}) AS greatest
    FROM ${rows} WHERE (${isUnread(state)} OR NOT (${isSelfEvident})) AND strlen(${input}) <= ${MAX_VALUE_LENGTH}
    GROUP BY translate(${input}, '012345678', '999999999'), ${start}
    ORDER BY count(*) DESC, least LIMIT ${MAX_SHAPES}`);
  state.examples.push(...shapes.flatMap(({ least, greatest }) => [least, greatest]));
  state.isSurveyed = true;
}
