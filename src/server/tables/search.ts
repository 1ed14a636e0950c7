import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { jobOf, outcomeOf } from '../../jobs/index.js';
import { sealedRun } from '../../runs/readable-run.js';
import type { TableCopies } from './copies.js';
import { cellsOf, columnNamed, holds } from './table.js';

/** An id that `explain` can trace. */
export interface SearchHit {
  id: string;
  table: string;
  row: Record<string, unknown>;
}

const HITS_PER_TABLE = 20;

/** The ids that have some text in them, in either case. The shortest come first, so an exact match does. */
export async function searchIds(
  copies: TableCopies,
  request: { run: string; text: string },
  signal: AbortSignal,
): Promise<SearchHit[]> {
  const { run } = sealedRun(copies.home, request.run);
  const { counts } = outcomeOf(copies.home, run);
  const hits = new Map<string, SearchHit>();

  async function search(session: Session, name: string, idColumn: string): Promise<void> {
    const table = await copies.asItStands(run.id, name, session);
    const column = columnNamed(table, idColumn);
    const nearest = sql`
      FROM ${table.rows} WHERE ${holds(column, request.text)}
      ORDER BY strlen(${column}), ${column} LIMIT ${HITS_PER_TABLE}`;
    for (const cells of await cellsOf(session, nearest)) {
      const row = Object.fromEntries(table.columns.map((each, index) => [each.name, cells[index]]));
      const id = String(row[idColumn]);
      if (!hits.has(id)) hits.set(id, { id, table: name, row });
    }
  }

  for (const [name, idColumn] of Object.entries(jobOf(run).idColumns ?? {})) {
    if (counts[name]) await copies.home.tables.withSession((session) => search(session, name, idColumn), signal);
  }
  return [...hits.values()].sort((one, other) => one.id.length - other.id.length);
}
