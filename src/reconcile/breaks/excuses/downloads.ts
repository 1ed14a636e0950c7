import { type Relation, sql, timestamp, unionAll } from '../../../core/sql.js';
import { BUILT_IN_SOURCES } from '../../../sources/built-in.js';
import { dayNumber, lastDateBefore } from '../../bank/rules/days.js';
import { ledgerOf } from '../../rules/books.js';
import { refundSourcesOf } from '../finders/refunds.js';
import { hasFiles, noReach, type Reach, THE_BANK } from '../rules/excuses/model.js';
import { endsEarly, hasWeekday, TELLING_ORDERS } from '../rules/excuses/pauses.js';
import { ordersInPauses, pausesOf, waitingForSkippedDays } from '../rules/excuses/skipped-days.js';
import { waitingForStatements } from '../rules/excuses/uncovered-days.js';
import {
  allWaiting,
  claimedSenders,
  ordersAfterEnds,
  reachRows,
  usualRefundLag,
  usualSenders,
  waitingForFiles,
  waitingMoney,
  waitingOrders,
  waitingRefunds,
} from '../rules/excuses/waiting.js';
import { unconfirmedRefunds } from '../rules/refunds.js';
import type { Inquiry } from './circumstances.js';
import { dayAt } from './reaches.js';

/**
 * Each of some orders with the sender that should have its payment, unless there are fewer than `fewest`. Learning who
 * brings each method's money reads every payment, so it is done only if enough may be waiting.
 */
async function withSenders(inquiry: Inquiry, orders: Relation, all: readonly Reach[], fewest = 1): Promise<Relation[]> {
  const { session, books, orderEntries } = inquiry;
  if ((await session.count(orders)) < fewest) return [];
  const usual = usualSenders(ledgerOf(books, 'capture'), books.deliveries.capture, orderEntries);
  return [waitingOrders(orders, reachRows(all), await session.materialize(usual))];
}

/** All that waits for days before the end of a processor's files. */
export async function findSkippedDays(inquiry: Inquiry, processors: readonly Reach[]): Promise<Relation[]> {
  const { session, run, timezone, kinds } = inquiry;
  if (!kinds.includes('unpaid')) return [];
  const from = run.request.settings.policy?.from;
  const pauses = pausesOf(processors, from === undefined ? undefined : (await dayAt(session, from, timezone)).day);
  if (!pauses) return [];
  const orders = await withSenders(inquiry, ordersInPauses(inquiry, pauses), processors, TELLING_ORDERS);
  return orders.map((paid) => waitingForSkippedDays(inquiry, pauses, paid));
}

/** The gateways, and the bank, that the shop shows payments through and that have no file. */
export async function absentSenders(inquiry: Inquiry, reaches: readonly Reach[]): Promise<Reach[]> {
  const claimed = await inquiry.session.all<{ sender: string | null }>(claimedSenders(inquiry, TELLING_ORDERS));
  const senders = new Set(claimed.flatMap(({ sender }) => sender ?? []));
  // A statement may have no line at all.
  if (inquiry.kinds.includes('payout_waiting')) senders.add(THE_BANK);
  for (const { sender } of reaches) senders.delete(sender);
  const nameOf = (sender: string) => BUILT_IN_SOURCES.find(({ processor }) => processor === sender)?.name ?? 'the bank';
  return [...senders].map((sender) => noReach(sender, nameOf(sender)));
}

/** The refunds that the shop shows, and that only the missing days of these processors could confirm. */
async function findUnconfirmed(inquiry: Inquiry, early: readonly Reach[]): Promise<Relation | undefined> {
  const processors = early.filter((reach) => reach.sender !== THE_BANK && hasFiles(reach));
  const sources = processors.length > 0 ? await refundSourcesOf(inquiry) : undefined;
  if (!sources) return undefined;
  const parts: Relation[] = [];
  for (const { sender, end } of processors) parts.push(await unconfirmedRefunds(sources, sender, timestamp(end)));
  return inquiry.session.materialize(sql`
    FROM ${unionAll(parts)} ANTI JOIN ${inquiry.breaks} USING (source, subject)
    QUALIFY 1 = row_number() OVER (PARTITION BY subject ORDER BY parent_id)`);
}

export interface Waiting {
  excuses: Relation[];
  /** These are breaks only while a download is incomplete. */
  unconfirmed?: Relation | undefined;
}

/** All that waits for a processor's or the bank's files. */
export async function findWaiting(inquiry: Inquiry, reaches: readonly Reach[]): Promise<Waiting> {
  const { session, books, cutoff, timezone, deposits, kinds } = inquiry;
  const hasPayouts = deposits !== undefined && kinds.includes('payout_waiting');
  const payouts = hasPayouts ? waitingForStatements(inquiry, deposits, reaches) : [];
  const { lastDay } = await session.one<{ lastDay: number }>(
    sql`SELECT ${dayNumber(lastDateBefore(cutoff, timezone))} AS "lastDay"`,
  );
  // A bank books nothing at the weekend.
  const ended = reaches.filter((each) =>
    each.sender === THE_BANK ? hasWeekday(each.lastDay, lastDay) : each.end < cutoff,
  );
  if (ended.length === 0) return { excuses: payouts };

  const late = await withSenders(inquiry, ordersAfterEnds(inquiry, reachRows(ended)), reaches);
  const orders = late.map((each) => sql`SELECT source, subject, sender, is_paid_since FROM ${each}`);
  const candidates = await session.materialize(allWaiting([...orders, ...waitingMoney(inquiry, reachRows(ended))]));
  const counts = await session.all<{ sender: string; paid: bigint }>(
    sql`SELECT sender, count(*) FILTER (is_paid_since) AS paid FROM ${candidates} GROUP BY sender`,
  );
  const early = ended.filter((reach) => {
    const count = counts.find(({ sender }) => sender === reach.sender);
    return count && ((reach.sender === THE_BANK && hasPayouts) || endsEarly(reach, lastDay, Number(count.paid)));
  });
  if (early.length === 0) return { excuses: payouts };

  const unconfirmed = await findUnconfirmed(inquiry, early);
  const usualLag = usualRefundLag(ledgerOf(books, 'refund'), ledgerOf(books, 'capture'));
  const refunds = unconfirmed ? [waitingRefunds(unconfirmed, reachRows(early), usualLag)] : [];
  return {
    excuses: [...payouts, waitingForFiles(allWaiting([candidates, ...refunds]), reachRows(early))],
    unconfirmed,
  };
}
