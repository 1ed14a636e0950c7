import { InputError } from '../../core/errors.js';
import { identifier, joinSql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { NamedRows } from '../../files/compare.js';
import type { RuleHistory } from '../../steps/job.js';
import type { RunBasis } from '../../store/run-seals.js';

/**
 * Cuts a replay's tables down to the tables and columns that an older run had, and notes what it leaves out.
 * Under the run's own rules it leaves out nothing: whatever the run lacks is then a difference.
 */
export class Narrowing {
  /** As `table` or `table.column`. */
  readonly leftOut: string[] = [];
  /** Nothing if the run was made under today's rules. */
  readonly #history: RuleHistory | undefined;

  constructor(basis: RunBasis, history: RuleHistory | undefined) {
    this.#history = history?.since(basis.rules).length ? history : undefined;
  }

  /** Nothing, if the whole table is newer than the run. */
  async toStored(session: Session, replayed: NamedRows, stored?: NamedRows): Promise<NamedRows | undefined> {
    const { name, rows } = replayed;
    if (!this.#history) return replayed;
    if (!stored) {
      if (this.#history.originalTables.includes(name)) return replayed;
      this.leftOut.push(name);
      return undefined;
    }
    const had = new Set((await session.columns(stored.rows)).map((column) => column.name));
    const columns = (await session.columns(rows)).map((column) => column.name);
    const shared = columns.filter((column) => had.has(column));
    if (shared.length === columns.length || shared.length === 0) return replayed;
    this.leftOut.push(...columns.filter((column) => !had.has(column)).map((column) => `${name}.${column}`));
    return { ...replayed, rows: sql`SELECT ${joinSql(shared.map(identifier))} FROM ${rows}` };
  }
}

/** Today's rules may refuse a file that the run's own rules took. */
export function explainRefusal(error: unknown, basis: RunBasis, history: RuleHistory | undefined): unknown {
  if (!(error instanceof InputError) || !history?.since(basis.rules).length) return error;
  const remedy =
    `Run ${basis.id} was made by daybook ${basis.version}, whose rules accepted this. ` +
    'To check it under those rules, replay its bundle with that release.';
  return new InputError({ ...error.fault, remedy });
}
