import Sqlite from 'better-sqlite3';
import { DaybookError, messageOf } from '../core/errors.js';

export type Database = Sqlite.Database;

export const isCorruption = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);

export function openSqlite(path: string, options: Sqlite.Options): Database {
  try {
    return new Sqlite(path, options);
  } catch (error) {
    if (!/bindings file|NODE_MODULE_VERSION/.test(messageOf(error))) throw error;
    throw new DaybookError(
      {
        code: 'sqlite_not_built',
        problem: 'the SQLite driver is not built for this version of Node',
        remedy: 'Install daybook again with --allow-scripts=better-sqlite3, or run "npm rebuild better-sqlite3".',
      },
      { cause: error },
    );
  }
}
