import { TableEngine } from '../duckdb/engine.js';
import type { Session } from '../duckdb/session.js';
import { withTemporaryFolder } from '../store/workspaces.js';

/** A DuckDB session that needs no home, and leaves no file. */
export function withTemporarySession<Result>(
  work: (session: Session) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  return withTemporaryFolder((scratch) => {
    const engine = new TableEngine(scratch);
    return engine.withSession(work, signal).finally(() => engine.close());
  });
}
