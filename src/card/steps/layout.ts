import { InputError } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { quoted } from '../../core/words.js';
import { findColumn, missingColumn } from '../../files/read/columns.js';
import type { Field } from '../../files/read/field.js';
import { nativeColumns } from '../../files/read/json/native-types.js';
import { type Cell, isUntyped, type Table, type TableColumn } from '../../files/read/model.js';
import { refuseWideDecimals } from '../../files/read/parquet.js';
import type { ParseFacts } from '../results/input.js';
import { type KeptColumn, keptValue, type ReadPlan } from '../rules/columns.js';
import { type Refinement, refined } from '../rules/values.js';

export type Refusal = NonNullable<Refinement['refusal']> & { field: string; cell: Cell };

/** How a plan applies to one file's columns. */
export interface Layout {
  fields: Record<string, Field>;
  /** Conditions on refined rows. */
  refusals: Refusal[];
  facts: ParseFacts;
  /** Takes the rows with their fields read, and adds what the refusals and the stored values both use. */
  refine(rows: Relation): Relation;
  /** Takes refined rows, and gives what the checkpoint holds. */
  store(rows: Relation, isNumbered: boolean): Relation;
}

/** Throws if a column is missing, or is there already. */
export async function layoutOf(table: Table, plan: ReadPlan): Promise<Layout> {
  const fields = fieldsOf(table, plan);
  refuseAddedColumns(table, plan);
  if (plan.passThrough && table.format === 'parquet') await refuseWideDecimals(table);
  const kept = plan.passThrough ? await nativeColumns(table) : [];
  const keptCells = kept.map(keptCell);
  const indexOf = (cell: Cell | undefined): number => table.columns.indexOf(cell as TableColumn);
  const values = keptCells.map((cell, index) => sql`${cell} AS ${keptValue(index)}`);
  const interims: Sql[] = [];
  const refusals: Refusal[] = [];
  for (const [field, { cell }] of Object.entries(fields)) {
    const refinement = refined(field, cell, keptCells[indexOf(cell)] ?? sql`NULL`, plan);
    values.push(...refinement.values);
    if (refinement.interim) interims.push(refinement.interim);
    if (refinement.refusal) refusals.push({ ...refinement.refusal, field, cell });
  }
  const isRefused = joinSql([false, ...refusals.map(({ when }) => sql`(${when})`)], ' OR ');
  const idColumn = indexOf(fields.id?.cell);
  return {
    fields,
    refusals,
    facts: {
      columns: keptColumns(table, kept, plan),
      idColumn: idColumn < 0 ? undefined : idColumn,
      notices: table.notices,
    },
    refine: (rows) => sql`SELECT ${joinSql([sql`*`, ...interims])} FROM ${rows}`,
    store: (rows, isNumbered) => sql`
      SELECT ${joinSql(values)}, ${isNumbered ? sql`record_number` : null}::BIGINT AS record_number, flagged_fields,
        ${isRefused} AS is_refused
      FROM ${rows}`,
  };
}

function fieldsOf(table: Table, plan: ReadPlan): Record<string, Field> {
  const fields = Object.entries(plan.fields).map(([name, { column, kind }]) => {
    // Where a file has types, an id may be an integer.
    return [name, { cell: cellOf(table, column), kind: kind === 'id' && !isUntyped(table) ? 'key' : kind }];
  });
  return Object.fromEntries(fields);
}

function cellOf(table: Table, name: string): Cell {
  // A file with nothing in it has no header to fault.
  if (table.columns.length === 0) return { name, type: 'VARCHAR', value: sql`NULL::VARCHAR`, text: sql`NULL::VARCHAR` };
  const column = findColumn(table, name);
  if (column) return column;
  throw missingColumn(
    table,
    name,
    words`Correct the header, or name your own columns with ${option('dataset')} or ${option('profile')}.`,
  );
}

function refuseAddedColumns(table: Table, { passThrough }: ReadPlan): void {
  const [column] = passThrough?.adds.flatMap((name) => findColumn(table, name) ?? []) ?? [];
  if (!column) return;
  throw new InputError({
    code: 'added_column',
    at: { file: table.file.name, line: table.headerLine },
    problem: `there is a ${quoted(column.name)} column already, and this job adds one`,
    remedy: 'If the file has been adjusted before, give the original. If not, rename the column.',
  });
}

const keptCell = ({ type, value, jsonType }: TableColumn): Sql =>
  type === 'JSON' && jsonType ? sql`CASE WHEN ${jsonType} <> 'NULL' THEN ${value} END` : value;

function keptColumns(table: Table, kept: readonly TableColumn[], { fields, passThrough }: ReadPlan): KeptColumn[] {
  // Where two spellings find one column, the first field's wins, and that is the date.
  const known = [...Object.values(fields).map(({ column }) => column), ...(passThrough?.rewrites ?? [])].reverse();
  const keys = new Map(known.map((name) => [findColumn(table, name), name]));
  return kept.map(({ name, unnamed, type }, index) => {
    const spelled = unnamed ? '' : name;
    return { name: spelled, key: keys.get(table.columns[index]) ?? spelled, type };
  });
}
