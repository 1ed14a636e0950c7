import { InputError } from '../../core/errors.js';
import { identifier, joinSql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { changesSince, type RuleChange } from '../../reconcile/rules/versions.js';
import { parsedFiles } from '../../reconcile/stored/deliveries.js';
import type { Home } from '../../store/home.js';
import type { RunBasis } from '../../store/run-seals.js';
import { isSame, type NamedRows, type TableDifference } from '../compare.js';

const BOOKS = ['orders', 'ledger', 'exceptions', 'accounting'];

/** No release has lacked these, so a run without one of them has lost it. */
const FIRST_TABLES = [...BOOKS, 'set_aside', 'settlement', 'deposits'];

const changesAfter = ({ job, rules }: RunBasis): RuleChange[] => (job === 'reconcile' ? changesSince(rules) : []);

/**
 * Cuts a replay's tables down to the tables and columns that an older run had, and notes what it leaves out.
 * Under the run's own rules it leaves out nothing: whatever the run lacks is then a difference.
 */
export class Narrowing {
  /** As `table` or `table.column`. */
  readonly leftOut: string[] = [];
  readonly #isOlder: boolean;

  constructor(basis: RunBasis) {
    this.#isOlder = changesAfter(basis).length > 0;
  }

  /** Nothing, if the whole table is newer than the run. */
  async toStored(session: Session, replayed: NamedRows, stored?: NamedRows): Promise<NamedRows | undefined> {
    const { name, rows } = replayed;
    if (!this.#isOlder) return replayed;
    if (!stored) {
      if (FIRST_TABLES.includes(name)) return replayed;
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

function canAlter({ step }: RuleChange, table: string): boolean {
  if (step === 'feeds' || step === 'breaks') return false;
  return step !== 'settle' || !BOOKS.includes(table);
}

/** The kinds of file among a run's inputs, as a rule's `only` names them. */
function kindsOfFiles(home: Home, run: string): Set<string> {
  const processors = parsedFiles(home, run).flatMap(({ facts }) => facts.export?.processor ?? []);
  const hasBank = home.manifests.files(run).some(({ role }) => role === 'bank');
  return new Set([...processors, ...(processors.length > 0 ? ['exports'] : []), ...(hasBank ? ['bank'] : [])]);
}

/** The rules that are newer than the run, apply to its files, and reach a table that differs. */
export function rulesBehind(
  differences: readonly TableDifference[],
  basis: RunBasis,
  replayed: { home: Home; run: string },
): RuleChange[] {
  const differing = differences.filter((difference) => !isSame(difference)).map(({ table }) => table);
  const changes = changesAfter(basis).filter((change) => differing.some((table) => canAlter(change, table)));
  if (changes.length === 0) return [];
  const kinds = kindsOfFiles(replayed.home, replayed.run);
  return changes.filter(({ only }) => only === undefined || kinds.has(only));
}

/** Today's rules may refuse a file that the run's own rules took. */
export function explainRefusal(error: unknown, basis: RunBasis): unknown {
  if (!(error instanceof InputError) || changesAfter(basis).length === 0) return error;
  const remedy =
    `Run ${basis.id} was made by daybook ${basis.version}, whose rules accepted this. ` +
    'To check it under those rules, replay its bundle with that release.';
  return new InputError({ ...error.fault, remedy });
}
