import { jsonText, typedColumns, typeName } from '../../formats/write/text-values.js';
import { inputOf, inputRows, type Parsed, type ParseFacts, parsedFiles } from '../../results/card/input.js';
import { type KeptColumn, keptValue } from '../../rules/card/columns.js';
import { CARD_RULES } from '../../rules/card/settings.js';
import type { Session } from '../../tables/session.js';
import { identifier, joinSql, type Relation, sql } from '../../tables/sql.js';
import { runStep, type StepContext } from '../step.js';

/** Gives the checkpoint of the whole input. Several files are put end to end, with their columns matched by name. */
export async function combineCardInputs(context: StepContext): Promise<number> {
  const { home, run } = context;
  const files = parsedFiles(home, run.id, 'input');
  if (files.length > 1) {
    const step = { name: 'combine', version: CARD_RULES, dependsOn: files.map(({ key }) => key) };
    await runStep(context, step, async ({ session, save }): Promise<ParseFacts> => {
      const tables = [];
      for (const file of files) {
        tables.push({ file, rows: sql`SELECT * EXCLUDE (position) FROM ${await inputRows(home, file)}` });
      }
      const { columns, rows } = await combined(session, tables);
      await save('rows', rows);
      return { columns, notices: [] };
    });
  }
  return inputOf(home, run.id).id;
}

/** Tells apart the columns of one file that share a name. */
function identities(columns: readonly KeptColumn[]): string[] {
  const seen = new Map<string, number>();
  return columns.map(({ key }) => {
    seen.set(key, (seen.get(key) ?? 0) + 1);
    return `${seen.get(key)}:${key}`;
  });
}

async function combined(
  session: Session,
  tables: readonly { file: Parsed; rows: Relation }[],
): Promise<{ columns: KeptColumn[]; rows: Relation }> {
  const all = new Map<string, { column: KeptColumn; index: number; types: Set<string> }>();
  const parts = [];
  for (const { file, rows } of tables) {
    const stored = await typedColumns(session, rows);
    const { columns } = file.facts;
    const kept = identities(columns).map((identity, index) => {
      const [column, typed] = [columns[index] as KeptColumn, stored[index] as (typeof stored)[number]];
      const shared = all.get(identity) ?? { column, index: all.size, types: new Set() };
      all.set(identity, shared);
      shared.types.add(typeName(typed.type));
      return { typed, shared };
    });
    parts.push({ rows, kept, fields: stored.slice(columns.length).map(({ name }) => identifier(name)) });
  }

  const selects = parts.map(({ rows, kept, fields }) => {
    const values = kept.map(({ typed, shared }) => {
      // Only JSON can hold values of several types without changing any.
      const value = shared.types.size > 1 ? sql`nullif(${jsonText(typed)}, 'null')::JSON` : typed.value;
      return sql`${value} AS ${keptValue(shared.index)}`;
    });
    return sql`SELECT ${joinSql([...values, ...fields])} FROM ${rows}`;
  });
  return { columns: [...all.values()].map(({ column }) => column), rows: endToEnd(selects) };
}

/** Nested by halves, since DuckDB refuses a chain of a thousand unions as too deep. */
function endToEnd(relations: readonly Relation[]): Relation {
  const [only] = relations;
  if (only && relations.length === 1) return only;
  const half = relations.length >> 1;
  return sql`FROM (${endToEnd(relations.slice(0, half))} UNION ALL BY NAME ${endToEnd(relations.slice(half))})`;
}
