import { type Relation, type Schema, sql } from '../../core/sql.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { BankTotal } from '../bank/rules/summary.js';
import { matchedOf } from '../stored/matches.js';
import type { Method } from './rules/model.js';
import { MATCH, SUGGESTION } from './rules/tables.js';

export interface MatchFacts {
  /** The number of links made in each way. */
  matches: Partial<Record<Method, number>>;
  /** Where the bank's lines went, if some are customers' payments. */
  bank?: BankTotal[];
}

/** The `source` and `subject` of the break of a payment that quotes an order from before the first in the files. */
export const EARLIER: Schema = { source: 'VARCHAR', subject: 'VARCHAR' };

const SCHEMAS = { matches: MATCH, suggestions: SUGGESTION, for_earlier_orders: EARLIER };

export const matchFactsOf = (home: Home, run: string): MatchFacts | undefined =>
  (matchedOf(home, run) as Checkpoint<MatchFacts> | undefined)?.facts;

/** One table of a run's match step, which may be empty; or nothing, if the run had no such step. */
export async function matchTable(home: Home, run: string, table: keyof typeof SCHEMAS): Promise<Relation | undefined> {
  const matched = matchedOf(home, run);
  return matched && sql`FROM ${await home.checkpoints.readAs(matched, table, SCHEMAS[table])} ORDER BY ALL`;
}
