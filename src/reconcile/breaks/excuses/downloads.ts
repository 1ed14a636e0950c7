import { type Relation, sql } from '../../../core/sql.js';
import { dayNumber, lastDateBefore } from '../../bank/rules/days.js';
import { ledgerOf } from '../../rules/books.js';
import { type Reach, THE_BANK } from '../rules/excuses/model.js';
import { endsEarly, hasWeekday } from '../rules/excuses/pauses.js';
import {
  allWaiting,
  ordersAfterEnds,
  reachRows,
  usualSenders,
  waitingForFiles,
  waitingMoney,
  waitingOrders,
  waitingPayouts,
} from '../rules/excuses/waiting.js';
import type { Inquiry } from './circumstances.js';

/** Learning who brings each method's money reads every payment, so it is done only if some order may be waiting. */
async function ordersThatMayWait(inquiry: Inquiry, ended: Relation, all: Relation): Promise<Relation | undefined> {
  const { session, books, orderEntries } = inquiry;
  const orders = ordersAfterEnds(inquiry, ended);
  if ((await session.all(sql`SELECT 1 FROM ${orders} LIMIT 1`)).length === 0) return undefined;
  const usual = usualSenders(ledgerOf(books, 'capture'), books.deliveries.capture, orderEntries);
  return waitingOrders(orders, all, await session.materialize(usual));
}

/** The excuses of all that waits for a processor's or the bank's files. */
export async function findWaiting(inquiry: Inquiry, reaches: readonly Reach[]): Promise<Relation[]> {
  const { session, cutoff, timezone, deposits, kinds } = inquiry;
  const payouts = deposits && kinds.includes('payout_waiting') ? [waitingPayouts(inquiry, deposits)] : [];
  const { lastDay } = await session.one<{ lastDay: number }>(
    sql`SELECT ${dayNumber(lastDateBefore(cutoff, timezone))} AS "lastDay"`,
  );
  // A bank books nothing at the weekend.
  const ended = reaches.filter((each) =>
    each.sender === THE_BANK ? hasWeekday(each.lastDay, lastDay) : each.end < cutoff,
  );
  if (ended.length === 0) return payouts;

  const orders = await ordersThatMayWait(inquiry, reachRows(ended), reachRows(reaches));
  const candidates = await session.materialize(allWaiting(orders, waitingMoney(inquiry, reachRows(ended))));
  const counts = await session.all<{ sender: string; paid: bigint }>(
    sql`SELECT sender, count(*) FILTER (is_paid_since) AS paid FROM ${candidates} GROUP BY sender`,
  );
  const early = ended.filter((reach) =>
    counts.some(({ sender, paid }) => sender === reach.sender && endsEarly(reach, lastDay, Number(paid))),
  );
  return early.length > 0 ? [...payouts, waitingForFiles(candidates, reachRows(early))] : payouts;
}
