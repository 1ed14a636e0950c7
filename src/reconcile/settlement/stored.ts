import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { BankFacts } from '../bank/reconcile.js';
import { BANK_ORDER } from '../bank/rules/places.js';
import type { Books } from '../rules/books.js';
import { type Destination, ENTRY } from '../rules/exports/entries.js';
import { recordsSetAside, rowsSetAside } from '../rules/exports/set-aside.js';
import { isExport, parsedFiles, storedEntries } from '../stored/deliveries.js';
import { matchedOf } from '../stored/matches.js';
import type { SettledMoney } from './rules/summary.js';

/** What concerns the bank is there if a statement was given. */
export interface SettlementFacts extends Partial<BankFacts> {
  /** The number of rows of each kind that are no order, capture or refund. */
  setAside: Record<string, number>;
  /** The number of batches with each status. */
  batches: Record<string, number>;
  settled: SettledMoney[];
  /** The number of payouts with each status, if a bank statement was given. */
  deposits?: Record<string, number>;
  notices: string[];
}

/**
 * The settle step's checkpoint. It holds `settlement` and `disputes`; with a bank statement `deposits`, `bank`,
 * `bank_clues` and `payout_lines`; and `gaps` if a balance has any.
 */
export type Settlement = Checkpoint<SettlementFacts>;

/** Nothing for a run without an export or a bank statement. */
export const settlementOf = (home: Home, run: string): Settlement | undefined =>
  home.steps.checkpoints<SettlementFacts>(run, 'settle')[0];

/** One of a run's settlement tables, in published order; or nothing, if the run has no such table. */
export async function settlementTable(
  home: Home,
  run: string,
  table: 'settlement' | 'deposits' | 'disputes' | 'bank' | 'payout_lines' | 'gaps',
): Promise<Relation | undefined> {
  // Matching finds the orders of some bank lines and disputes, and then stores those tables anew.
  const settlement = [matchedOf(home, run), settlementOf(home, run)].find((step) => step && table in step.tables);
  if (!settlement) return undefined;
  const order = table === 'bank' ? BANK_ORDER : sql`ALL NULLS FIRST`;
  return sql`FROM ${await home.checkpoints.read(settlement, table)} ORDER BY ${order}`;
}

/** The exports' rows that went to these tables. */
export async function entriesOf(
  home: Home,
  files: readonly Checkpoint[],
  tables: readonly Destination[],
): Promise<Relation> {
  const parts: Relation[] = [];
  for (const table of tables) {
    const having = files.filter((file) => isExport(file) && table in file.tables);
    if (having.length > 0) parts.push(await storedEntries(home, having, table));
  }
  return parts.length > 0 ? unionAll(parts) : emptyRelation(ENTRY);
}

/** All that an export lists and that neither counts nor is an exception. */
export async function setAsideOf(home: Home, run: string, books: Books): Promise<Relation> {
  const aside = await entriesOf(home, parsedFiles(home, run), ['aside']);
  return sql`
    FROM ${unionAll([rowsSetAside(aside, books.cutoff), recordsSetAside(books.repeated)])} ORDER BY ALL NULLS FIRST`;
}
