import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { jsonText, type TypedValue, typedColumns, typeName } from '../../files/write/text-values.js';
import { runStep, type StepContext } from '../../steps/step.js';
import type { Home } from '../../store/home.js';
import {
  inputOf,
  isPooled,
  type Parsed,
  type ParseFacts,
  parsedFiles,
  storedColumns,
  wholeInputAmong,
} from '../results/input.js';
import { type KeptColumn, keptValue } from '../rules/columns.js';
import { CARD_RULES } from '../rules/settings.js';

/** A column of the whole input, with the types that the files give it. */
interface SharedColumn {
  column: KeptColumn;
  index: number;
  types: Set<string>;
}

/** Files that follow one another and have the same columns, so that one scan reads them. */
interface Stretch {
  rows: Relation;
  kept: { stored: TypedValue; shared: SharedColumn }[];
  /** What the rules read, which every file has alike. */
  fields: Sql[];
}

/** Gives the checkpoint of the whole input. Several files are put end to end, with their columns matched by name. */
export async function combineCardInputs(context: StepContext): Promise<number> {
  const { home, run } = context;
  const files = parsedFiles(home, run.id, 'input');
  if (!wholeInputAmong(files)) {
    const step = { name: 'combine', version: CARD_RULES, dependsOn: files.map(({ key }) => key) };
    await runStep(context, step, async ({ session, save }): Promise<ParseFacts> => {
      const shared = new Map<string, SharedColumn>();
      const stretches: Stretch[] = [];
      for (const alike of byLayout(files)) stretches.push(await stretchOf(home, session, alike, shared));
      await save('rows', endToEnd(stretches.map(inSharedColumns)));
      const columns = [...shared.values()].map(({ column, types }) =>
        types.size > 1 ? { ...column, type: 'JSON' } : column,
      );
      return { columns, notices: [] };
    });
  }
  return inputOf(home, run.id).id;
}

type Alike = [Parsed, ...Parsed[]];

function byLayout(files: readonly Parsed[]): Alike[] {
  const layoutOf = (file: Parsed): string => JSON.stringify([file.facts.columns, file.facts.idColumn, isPooled(file)]);
  const groups: Alike[] = [];
  for (const file of files) {
    const last = groups.at(-1);
    if (last && layoutOf(last[0]) === layoutOf(file)) last.push(file);
    else groups.push([file]);
  }
  return groups;
}

async function rowsInOrder(home: Home, files: Alike): Promise<Relation> {
  if (!isPooled(files[0])) return home.checkpoints.read(files, 'rows');
  return sql`
    SELECT * EXCLUDE (piece) REPLACE (NULL::BIGINT AS record_number)
    FROM ${await home.checkpoints.readNumbered(files, 'rows')} AS pooled ORDER BY piece, pooled.record_number`;
}

/** Adds the files' columns to those that are `known`. */
async function stretchOf(
  home: Home,
  session: Session,
  files: Alike,
  known: Map<string, SharedColumn>,
): Promise<Stretch> {
  const { facts } = files[0];
  const rows = sql`SELECT ${storedColumns(facts)} FROM ${await rowsInOrder(home, files)}`;
  const typed = await typedColumns(session, rows);
  const timesSeen = new Map<string, number>();
  const kept = facts.columns.map((column, index) => {
    // One file may have several columns of a name.
    timesSeen.set(column.key, (timesSeen.get(column.key) ?? 0) + 1);
    const identity = `${timesSeen.get(column.key)}:${column.key}`;
    const stored = typed[index] as TypedValue;
    const shared = known.get(identity) ?? { column, index: known.size, types: new Set() };
    known.set(identity, shared);
    shared.types.add(typeName(stored.type));
    return { stored, shared };
  });
  return { rows, kept, fields: typed.slice(kept.length).map(({ value }) => value) };
}

function inSharedColumns({ rows, kept, fields }: Stretch): Relation {
  const values = kept.map(({ stored, shared }) => {
    // Only JSON can hold values of several types without changing any.
    const value = shared.types.size > 1 ? sql`nullif(${jsonText(stored)}, 'null')::JSON` : stored.value;
    return sql`${value} AS ${keptValue(shared.index)}`;
  });
  return sql`SELECT ${joinSql([...values, ...fields])} FROM ${rows}`;
}

/** Nested by halves, since DuckDB refuses a chain of a thousand unions as too deep. */
function endToEnd(relations: readonly Relation[]): Relation {
  const [only] = relations;
  if (only && relations.length === 1) return only;
  const half = relations.length >> 1;
  return sql`FROM (${endToEnd(relations.slice(0, half))} UNION ALL BY NAME ${endToEnd(relations.slice(half))})`;
}
