import { appendFile, writeFile } from 'node:fs/promises';
import { joinSql, literalPath, type Relation, type Schema, sql } from '../core/sql.js';
import type { Session } from './session.js';

const ROWS_PER_WRITE = 10_000;

/** Like `relationOf` for very many rows, by way of a scratch file. They may hold no `bigint`: give those as text. */
export async function relationOfMany(session: Session, schema: Schema, rows: readonly object[]): Promise<Relation> {
  const path = session.scratchFile('jsonl');
  await writeFile(path, '');
  for (let start = 0; start < rows.length; start += ROWS_PER_WRITE) {
    const lines = rows.slice(start, start + ROWS_PER_WRITE).map((row) => `${JSON.stringify(row)}\n`);
    await appendFile(path, lines.join(''));
  }
  const columns = joinSql(Object.entries(schema).map(([name, type]) => sql`${name}: ${type}`));
  return sql`
    FROM read_json(${literalPath(path)}, format = 'newline_delimited', columns = {${columns}}, hive_partitioning = false)`;
}
