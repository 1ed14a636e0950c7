import { emptyRelation, integers, type Relation, type Schema, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { accountsOf, withAccounts } from './accounts.js';
import { withJobCurrency } from './currency.js';
import { distinctLines, listings } from './distinct.js';
import { BANK_LINE, BANK_STATEMENT } from './tables.js';

/** All that a run's bank statements say. Each row has the `file_position` of its file. */
export interface Bank {
  /** Each line once, with its `line_id`. */
  lines: Relation;
  /** Every place where a line is listed, with its `line_id`, and `is_counted` for one of each line's places. */
  listings: Relation;
  /** Each file's own lines, as parsing saved them. */
  storedLines: Relation;
  /** With the `account_key` that groups them by account. */
  statements: Relation;
}

/** daybook 0.1.0 stored a statement as one table, `credits`. */
export const isStatement = ({ tables }: Checkpoint): boolean => 'bank_lines' in tables || 'credits' in tables;

/** One table of those files that have it, each row with the index of its file as `file_position`. */
async function placedRows(home: Home, files: readonly Checkpoint[], table: string, schema: Schema): Promise<Relation> {
  const none = emptyRelation({ ...schema, file_position: 'INTEGER' });
  const having = [...files.entries()].filter(([, { tables }]) => table in tables);
  if (having.length === 0) return none;
  const rows = await home.checkpoints.readNumbered(
    having.map(([, file]) => file),
    table,
  );
  const positions = integers(having.map(([position]) => position));
  return sql`FROM (SELECT * EXCLUDE piece, ${positions}[piece + 1] AS file_position FROM ${rows} UNION ALL BY NAME ${none})`;
}

// The lines are read a dozen times, and opening a file takes as long as copying about this many of them.
const SMALL_FILE_LINES = 1000;

function isInSmallFiles(files: readonly Checkpoint[]): boolean {
  const sizes = files.flatMap(({ tables }) => tables.bank_lines?.rows ?? []);
  return sizes.reduce((sum, rows) => sum + rows, 0) < sizes.length * SMALL_FILE_LINES;
}

/** `files` are all of a run's parsed files, in order, and `names` theirs. The relations last as long as the session. */
export async function bankOf(
  home: Home,
  session: Session,
  files: readonly Checkpoint[],
  names: readonly string[] = [],
): Promise<Bank> {
  const listed = await placedRows(home, files, 'bank_lines', BANK_LINE);
  const stored = {
    lines: isInSmallFiles(files) ? await session.materialize(listed) : listed,
    statements: await session.materialize(await placedRows(home, files, 'bank_statements', BANK_STATEMENT)),
  };
  const { lines, statements } = await withJobCurrency({ home, session, files, names }, stored);
  return bankFrom(session, lines, statements);
}

/** The same from the two tables, whose rows have a `file_position`. */
export async function bankFrom(session: Session, lines: Relation, stated: Relation): Promise<Bank> {
  const withDialects = sql`SELECT line.*, dialect FROM ${lines} AS line JOIN ${stated} USING (file_position, statement)`;
  const accounts = await accountsOf(session, withDialects, stated);
  const statements = await session.materialize(withAccounts(stated, accounts));
  const listed = await session.materialize(listings(withAccounts(lines, accounts), statements));
  return { lines: distinctLines(lines, listed), listings: listed, storedLines: lines, statements };
}
