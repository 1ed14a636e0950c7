import { InputError } from '../../core/errors.js';
import { identifier, type Relation, sql } from '../../core/sql.js';
import { quoted } from '../../core/words.js';
import { firstQuery, readFields } from '../../files/read/fields.js';
import { lineOf, type Table } from '../../files/read/model.js';
import type { PoolMember } from '../../steps/parse/parser.js';
import type { ParseFacts } from '../results/input.js';
import { calendarFaults } from '../rules/calendar-file.js';
import type { ReadPlan } from '../rules/columns.js';
import { layoutOf, type Refusal } from './layout.js';

type Save = (rows: Relation) => Promise<Relation>;

/** Saves the fields that the plan names, and for an input every column as it is. Any value of a wrong kind throws. */
export async function readByPlan(table: Table, plan: ReadPlan, save: Save): Promise<ParseFacts> {
  const layout = await layoutOf(table, plan);
  const { fields, refusals, facts } = layout;
  let read = table.rows;
  const { saved, notices } = await readFields({ table, fields, mustBeReadable: true }, ({ rows, hasGaps }) => {
    read = layout.refine(rows);
    // Numbering records keeps DuckDB to one thread, and a row's position tells its number unless rows were left out.
    return save(layout.store(read, hasGaps));
  });
  const refused = sql`FROM ${saved} WHERE is_refused`;
  if (refusals.length > 0 && (await table.session.hasRows(refused))) await refuseValues(table, read, refusals);
  if (plan.fields.fill_day) await checkCalendar(table, read);
  return { ...facts, notices: [...facts.notices, ...notices] };
}

export async function asPoolMember(table: Table, plan: ReadPlan): Promise<PoolMember<ParseFacts> | undefined> {
  if (!table.scan) return undefined;
  const { fields, facts, refine, store } = await layoutOf(table, plan);
  const read = await firstQuery({ table, fields });
  if (!read) return undefined;
  return {
    table,
    rows: sql`SELECT * REPLACE (flagged_fields | is_refused::BIGINT AS flagged_fields) FROM ${store(refine(read.rows), true)}`,
    tablesOf: (rows) => ({ rows }),
    factsOf: async () => facts,
  };
}

async function refuseValues(table: Table, rows: Relation, refusals: readonly Refusal[]): Promise<void> {
  for (const { field, cell, when, problem, remedy } of refusals) {
    const [first] = await table.session.all<{ record_number: bigint; value: string }>(sql`
      SELECT record_number, ${identifier(field)} AS value FROM ${rows} WHERE ${when} ORDER BY record_number LIMIT 1`);
    if (!first) continue;
    throw new InputError({
      code: 'wrong_type',
      at: { file: table.file.name, line: await lineOf(table, first.record_number) },
      problem: `${quoted(first.value)} in column ${quoted(cell.name)} ${problem}`,
      problemWithoutCells: `the cell in column ${quoted(cell.name)} ${problem}`,
      remedy,
    });
  }
}

async function checkCalendar(table: Table, calendar: Relation): Promise<void> {
  const [fault] = await table.session.all<{ record_number: bigint; problem: string }>(
    sql`FROM ${calendarFaults(calendar)} LIMIT 1`,
  );
  if (!fault) return;
  throw new InputError({
    code: 'bad_calendar',
    at: { file: table.file.name, line: await lineOf(table, fault.record_number) },
    problem: `this calendar row is wrong: ${fault.problem}`,
    problemWithoutCells: 'the day or the fill_day of this calendar row is wrong',
    remedy: 'List each closed day once, with the first business day after it as its fill_day.',
  });
}
