// Links by amount and time alone. The pair must be the only one in both directions, and too unlikely to be chance.
import { groupedBy } from '../../../../core/groups.js';
import { likenessOf } from '../customers.js';
import { type Desk, type Due, moneyKey } from '../desk.js';
import { BANK, DAY, HOUR, type Link, type Payment } from '../model.js';
import { methodFit } from '../payment-methods.js';
import { AT_ONCE, orderTimes, timelinesOf, type Window } from '../timeline.js';
import { type Candidates, candidatesOf, solePairs } from './pairs.js';

const WEEK: Window = { before: DAY / 2, after: 7 * DAY };
/** How far around a pair its amount is counted, to tell how rare it is. */
const RARITY_REACH = 45 * DAY;
/** The largest chance that is put up with: that an order of the amount would lie as close to a stray payment. */
const MAX_CHANCE = 1 / 20;
/** So many links of a gateway show how soon its payments follow their orders. */
const MIN_KNOWN_DELAYS = 20;

const SOLE_PAIR = 'no other order or payment of that time has the amount';

const keyOfPayment = ({ currency, amount }: Payment): string[] => [moneyKey(currency, amount)];
const keyOfDue = ({ order, amount }: Due): string[] => [moneyKey(order.currency, amount)];

/** A payment that points elsewhere is no rival. One from another payer is, though it is never linked by amount. */
const candidatesWithin = (desk: Desk, dues: readonly Due[], windowOf: (payment: Payment) => Window): Candidates =>
  candidatesOf({
    payments: desk.unlinked(),
    dues,
    keysOfPayment: keyOfPayment,
    keysOfDue: keyOfDue,
    windowOf,
    fit: (payment, due) => desk.canSettle(payment, due) && !desk.pointsElsewhere(payment, due.order),
  });

/** A bank account gets money for many reasons, so there the order must be known to wait for a transfer. */
function nothingSpeaksAgainst(payment: Payment, { order, record }: Due): boolean {
  const isExpected = payment.gateway !== BANK || record !== undefined || methodFit(payment, order) === 'same';
  return isExpected && likenessOf(payment, order) !== 'different';
}

const linkPair = (desk: Desk, payment: Payment, { order }: Due): void =>
  desk.link(payment, [{ order, amount: payment.amount }], 'amount_and_time', [SOLE_PAIR]);

/** For each gateway with enough links so far: how long after their orders its payments came, the soonest first. */
function knownDelays(desk: Desk): Map<string | null, number[]> {
  const timed = desk.links.filter(({ payment, method }) => !payment.isDay && method !== 'decision');
  const byGateway = [...groupedBy(timed, ({ payment }) => [payment.gateway])];
  const delaysOf = (links: Link[]): number[] =>
    links.map(({ payment, order }) => payment.at - order.at).sort((one, other) => one - other);
  return new Map(
    byGateway
      .filter(([, links]) => links.length >= MIN_KNOWN_DELAYS)
      .map(([gateway, links]) => [gateway, delaysOf(links)]),
  );
}

/**
 * An amount that no other order of the week has, paid or not: a paid one could have been charged twice. Where a
 * gateway's payments are known to come soon, one that is far later than all of them is not linked.
 */
function linkRare(desk: Desk): void {
  const delays = knownDelays(desk);
  for (const [payment, due] of solePairs(candidatesWithin(desk, desk.duesFor(desk.unlinked()), () => WEEK))) {
    const equals = desk.ordersOf(payment.currency, payment.amount);
    const own = Number(due.order.total === payment.amount);
    const rivals = equals.nearest(orderTimes(payment, WEEK), payment.at, 2).filter((order) => order !== due.order);
    const gap = Math.abs(payment.at - due.at) + (payment.isDay || due.isDay ? DAY : 0);
    const longest = delays.get(payment.gateway)?.at(-1) ?? Infinity;
    if (gap > Math.max(2 * longest, AT_ONCE.after)) continue;
    const chance = ((equals.countAround(due.at, RARITY_REACH) - own) * gap) / (2 * RARITY_REACH);
    if (rivals.length === 0 && chance <= MAX_CHANCE && nothingSpeaksAgainst(payment, due)) linkPair(desk, payment, due);
  }
}

/** The window in which nearly all of a gateway's payments have come, with some room. It is never wider than the checkout. */
function usualWindow(delays: readonly number[]): Window {
  const outliers = Math.floor(delays.length / 100);
  const [soonest = 0, latest = 0] = [delays[outliers], delays.at(-1 - outliers)];
  const room = Math.max((latest - soonest) / 4, 10);
  return {
    before: Math.min(Math.max(room - soonest, 0), AT_ONCE.before),
    after: Math.min(Math.max(latest + room, 0), AT_ONCE.after),
  };
}

/**
 * A common amount, at the checkout. Such a pair is chance only if the payment is a stray one and the order is unpaid.
 * The orders and payments of that amount that have no partner at all show how often that happens.
 */
function linkAtCheckout(desk: Desk): void {
  const windows = new Map([...knownDelays(desk)].map(([gateway, delays]) => [gateway, usualWindow(delays)]));
  const dues = desk.duesFor(desk.unlinked());
  const listed = new Set(dues.flatMap(({ record }) => record?.gateway ?? []));
  // The delays are those after an order, and say nothing of the shop's own records.
  const windowOf = ({ gateway }: Payment): Window =>
    listed.has(gateway ?? '') ? AT_ONCE : (windows.get(gateway) ?? AT_ONCE);
  const candidates = candidatesWithin(desk, dues, windowOf);
  const wanted = new Set([...candidates.duesOf.values()].flat());
  const loneDues = timelinesOf(
    dues.filter((due) => !wanted.has(due) && !candidates.crowded.has(due)),
    keyOfDue,
  );
  const lonePayments = timelinesOf(
    [...candidates.duesOf].flatMap(([payment, its]) => (its.length === 0 ? payment : [])),
    keyOfPayment,
  );

  for (const [payment, due] of solePairs(candidates)) {
    if (payment.isDay || due.isDay || !nothingSpeaksAgainst(payment, due)) continue;
    const { before, after } = windowOf(payment);
    const key = moneyKey(payment.currency, payment.amount);
    const loneWithin = (reach: number): number =>
      (loneDues.get(key)?.countAround(payment.at, reach) ?? 0) +
      (lonePayments.get(key)?.countAround(payment.at, reach) ?? 0);
    const chances = [HOUR, DAY].map((reach) => (loneWithin(reach) * (before + after)) / (2 * reach));
    if (Math.max(...chances) <= MAX_CHANCE && !mayBeSecondCharge(desk, payment, due, windowOf(payment)))
      linkPair(desk, payment, due);
  }
}

/** The order is a cancelled one, and an order that stands has the same amount and time. */
function mayBeSecondCharge(desk: Desk, payment: Payment, { order }: Due, window: Window): boolean {
  const equals = desk.ordersOf(payment.currency, payment.amount).nearest(orderTimes(payment, window), payment.at, 2);
  return order.isCancelled && equals.some((other) => other !== order);
}

export function linkByAmount(desk: Desk): void {
  if (desk.unlinked().length > 0) linkRare(desk);
  if (desk.unlinked().length > 0) linkAtCheckout(desk);
}
