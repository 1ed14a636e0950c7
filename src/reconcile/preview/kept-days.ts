import { integers, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { ReconcileSettings } from '../settings.js';
import { parsedFiles } from '../stored/deliveries.js';
import { CONTENT_TABLES, contentsOf, type Days, daysOf } from './contents.js';

/** The days that each file of a completed run covers, in the order of its manifest. */
export async function daysOfFiles(home: Home, session: Session, run: Run<ReconcileSettings>): Promise<(Days | null)[]> {
  const files = parsedFiles(home, run.id);
  const tables: [(typeof CONTENT_TABLES)[number], Relation][] = [];
  for (const table of CONTENT_TABLES) {
    const having = files.filter((file) => table in file.tables);
    if (having.length === 0) continue;
    const positions = integers(files.flatMap((file, position) => (table in file.tables ? position : [])));
    const rows = await home.checkpoints.readNumbered(having, table, { columnsDiffer: true });
    tables.push([table, sql`SELECT * REPLACE (${positions}[piece + 1] AS piece) FROM ${rows}`]);
  }
  const found = await daysOf(session, contentsOf(tables, run.request.settings.timezone));
  const byPosition = new Map(found.map(({ piece, ...days }) => [piece, days]));
  return files.map((_file, position) => byPosition.get(position) ?? null);
}
