// Applies the rules of posting to a run.
import { invariant } from '../core/errors.js';
import { type Relation, sql, unionAll } from '../core/sql.js';
import type { Session } from '../duckdb/session.js';
import { bankTransfers } from './rules/bank.js';
import { unlikeSettlement } from './rules/checks.js';
import type { Facts } from './rules/facts.js';
import { type Initial, openingTransfers } from './rules/openings.js';
import { cancelledOrders, orderTransfers } from './rules/orders.js';
import { owedToCustomers } from './rules/owed.js';
import { countedMoney, customersMoney, paymentTransfers, refundsOfDebts } from './rules/payments.js';
import { movementTransfers, payoutTransfers } from './rules/processors.js';
import { withTaxApart } from './rules/tax.js';
import { date, linesOf } from './rules/transfers.js';
import { writeOffs } from './rules/write-offs.js';

/** The lines of all that the run's files show, from their first row to the cutoff. */
export async function recordedLines(session: Session, facts: Facts): Promise<Relation> {
  const cancelled = await session.materialize(cancelledOrders(facts));
  const moved = await session.materialize(customersMoney(facts));
  const counted = await session.materialize(countedMoney(facts, moved));
  const all = unionAll([
    ...orderTransfers(facts, cancelled),
    ...paymentTransfers(facts, moved, counted),
    refundsOfDebts(facts, counted, cancelled),
    ...movementTransfers(facts),
    ...payoutTransfers(facts),
    ...bankTransfers(facts),
  ]);
  const lines = await session.materialize(linesOf(all));
  const [unlike] = await session.all<{ party: string }>(unlikeSettlement(facts, lines));
  invariant(!unlike, `the postings of ${unlike?.party} come to its settlement`);
  return lines;
}

/** The whole books up to the cutoff: the opening balances, all that happened since, and the entries of the month's end. */
export async function booksToDate(
  session: Session,
  facts: Facts,
  recorded: Relation,
  initials: readonly Initial[],
): Promise<Relation> {
  const writtenOff = await session.materialize(linesOf(unionAll(writeOffs(facts, recorded))));
  const lines = unionAll([
    linesOf(openingTransfers(facts, recorded, initials)),
    sql`FROM ${recorded} WHERE day >= ${date(facts.booksBegin)}`,
    writtenOff,
    linesOf(unionAll(owedToCustomers(facts, unionAll([recorded, writtenOff])))),
  ]);
  return withTaxApart(lines, facts.taxes);
}
