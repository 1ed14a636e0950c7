// Links by an order's number in a payment's text. A number alone is never enough, since people mistype them and texts
// hold other numbers. The plainer the quote, the less else has to agree.

import { groupedBy } from '../../../../core/groups.js';
import { sumOf } from '../../../../core/sums.js';
import { customerKeys, isAlike, type Likeness, likenessOf, payerKeys } from '../customers.js';
import { type Desk, type Due, dueOn, fitsExactly, moneyKey } from '../desk.js';
import { BANK, DAY, type Order, only, type Payment, type Share } from '../model.js';
import { methodFit } from '../payment-methods.js';
import { serialOf, slipsOf } from '../texts/numbering.js';
import type { Quote } from '../texts/quotes.js';
import { AT_ONCE, isWithin, laterFor, orderTimes, type Timelines, timelinesOf, type Window } from '../timeline.js';

/** A quote, with all else that bears on it. */
interface Claim extends Quote {
  likeness: Likeness;
  isMarked: boolean;
  /** The payer is the customer. */
  isOwn: boolean;
  /** The payment came at the checkout. */
  isPrompt: boolean;
  isOtherMethod: boolean;
}

/** A bare number is taken for an order only so long after it. */
const BARE_WINDOW: Window = { before: DAY, after: 120 * DAY };
/** Every choice among the quoted orders is tried up to this many. Of more, only all of them together. */
const MAX_ORDERS_CHOSEN_FROM = 10;
const OWN_ORDERS_CHECKED = 24;

/** How much speaks for an order whose amount fits: the customer, a marked number, a bare one, or too little. */
const STRENGTH = { own: 3, marked: 2, bare: 1, none: 0 };

function claimsOf(desk: Desk, payment: Payment): Claim[] {
  return desk.quotesOf(payment).map(({ order, plainness, isWhole }) => {
    const likeness = likenessOf(payment, order);
    return {
      order,
      plainness,
      isWhole,
      likeness,
      isMarked: plainness === 'marked',
      isOwn: isAlike(likeness),
      isPrompt: !payment.isDay && isWithin(payment, order, AT_ONCE),
      isOtherMethod: methodFit(payment, order) === 'other',
    };
  });
}

/** Finds other orders that would explain a payment better than the one that it quotes. */
class Rivals {
  readonly #desk: Desk;
  #byCustomer: Timelines<Due> | undefined;
  #bySerial: Map<string, Due[]> | undefined;

  constructor(desk: Desk) {
    this.#desk = desk;
  }

  /** The payer has another order that lacks just this amount. */
  hasOwnOrder(payment: Payment, { order: quoted, isPrompt }: Claim): boolean {
    const money = moneyKey(payment.currency, payment.amount);
    const keys = payerKeys(payment);
    if (keys.length === 0) return false;
    this.#byCustomer ??= timelinesOf(this.#desk.duesFor(this.#desk.unlinked()), ({ order, amount }) =>
      customerKeys(order).map((key) => moneyKey(order.currency, amount) + key),
    );
    const period = orderTimes(payment, isPrompt ? AT_ONCE : laterFor(payment));
    return keys
      .flatMap((key) => this.#byCustomer?.get(money + key)?.nearest(period, payment.at, OWN_ORDERS_CHECKED) ?? [])
      .some(({ order }) => order !== quoted && this.#fits(payment, order) && isAlike(likenessOf(payment, order)));
  }

  /** The number was typed by hand, and one slip away is an order that lacks just this amount. */
  mayBeSlip(payment: Payment, quoted: Order): boolean {
    if (payment.gateway !== BANK) return false;
    this.#bySerial ??= groupedBy(this.#desk.duesFor(this.#desk.unlinked()), ({ order }) => [serialOf(order)]);
    return slipsOf(serialOf(quoted))
      .flatMap((slip) => this.#bySerial?.get(slip)?.slice(0, OWN_ORDERS_CHECKED) ?? [])
      .some(({ order }) => !order.isCancelled && this.#fits(payment, order) && isWithin(payment, order, BARE_WINDOW));
  }

  #fits(payment: Payment, order: Order): boolean {
    return fitsExactly(payment, order) && this.#desk.allows(payment, order) && methodFit(payment, order) !== 'other';
  }
}

function strengthOf(desk: Desk, payment: Payment, claim: Claim): number {
  const { order, plainness, isMarked, isOwn, isPrompt, isOtherMethod } = claim;
  if (isOwn) return plainness === 'doubtful' ? STRENGTH.marked : STRENGTH.own;
  if (isMarked) return isOtherMethod && claim.likeness === 'different' ? STRENGTH.none : STRENGTH.marked;
  if (isOtherMethod || !isWithin(payment, order, BARE_WINDOW)) return STRENGTH.none;
  const signs = Number(isPrompt) + Number(!desk.hasCommonTotal(order));
  return signs >= (plainness === 'doubtful' ? 2 : 1) ? STRENGTH.bare : STRENGTH.none;
}

function choicesAmong<Item>(items: readonly Item[]): Item[][] {
  if (items.length > MAX_ORDERS_CHOSEN_FROM) return [[...items]];
  const choices: Item[][] = [];
  for (const item of items) choices.push([item], ...choices.map((some) => [...some, item]));
  return choices;
}

const addsUp = (payment: Payment, claims: readonly Claim[]): boolean =>
  claims.length === 1
    ? claims.every(({ order }) => fitsExactly(payment, order))
    : sumOf(claims.map(({ order }) => dueOn(order, payment))) === payment.amount;

const meritOf = (claims: readonly Claim[]): number =>
  Math.min(...claims.map(({ isMarked, isOwn, isWhole }) => 4 * Number(isOwn) + 2 * Number(isMarked) + Number(isWhole)));

/** The one best choice among the quoted orders that adds up to the payment. It may leave out none that is plainly named. */
function exactChoice(
  payment: Payment,
  claims: readonly Claim[],
  isStrongEnough: (claim: Claim) => boolean,
): Claim[] | undefined {
  const open = claims.filter(({ order }) => dueOn(order, payment) > 0n);
  if (!open.some(isStrongEnough)) return undefined;
  const named = open.filter(({ isMarked, isWhole, likeness }) => isMarked && isWhole && likeness !== 'different');
  // Several orders hardly ever add up by chance, so one strong quote carries the others.
  const choices = choicesAmong(open.filter((claim) => !claim.isOtherMethod || isStrongEnough(claim))).filter(
    (choice) =>
      addsUp(payment, choice) && choice.some(isStrongEnough) && named.every((claim) => choice.includes(claim)),
  );
  const best = Math.max(...choices.map(meritOf));
  return only(choices.filter((choice) => meritOf(choice) === best));
}

const sharesOf = (payment: Payment, claims: readonly Claim[]): Share[] =>
  claims.map(({ order }) => ({ order, amount: claims.length === 1 ? payment.amount : dueOn(order, payment) }));

type Claims = Map<Payment, Claim[]>;

/** Payments that are exactly what their orders lack. The best supported go first, and so get a disputed order. */
function linkExact(desk: Desk, left: Claims, rivals: Rivals): void {
  for (const least of [STRENGTH.own, STRENGTH.marked, STRENGTH.bare]) {
    for (const [payment, claims] of left) {
      const choice = exactChoice(payment, claims, (claim) => strengthOf(desk, payment, claim) >= least);
      if (!choice) continue;
      const lone = only(choice);
      const isStranger = lone?.likeness === 'different';
      if (isStranger && (rivals.hasOwnOrder(payment, lone) || rivals.mayBeSlip(payment, lone.order))) continue;
      desk.link(payment, sharesOf(payment, choice), 'reference');
      left.delete(payment);
    }
  }
}

/** Several payments that quote one order, and together are what it lacks. */
function linkInstalments(desk: Desk, left: Claims): void {
  const byOrder = groupedBy(left, ([, claims]) =>
    claims
      .filter((claim) => claim.isOwn || (claim.plainness !== 'doubtful' && !claim.isOtherMethod))
      .map(({ order }) => order),
  );
  for (const [order, quoting] of byOrder) {
    const payments = quoting.map(([payment]) => payment).filter((payment) => left.has(payment));
    const [first] = payments;
    if (!first || payments.length < 2 || sumOf(payments.map(({ amount }) => amount)) !== dueOn(order, first)) continue;
    for (const payment of payments) {
      desk.link(payment, [{ order, amount: payment.amount }], 'reference', [
        'the payments that quote the order add up to it',
      ]);
      left.delete(payment);
    }
  }
}

/** Whether a quote holds although the amount is not what the order lacks. */
function holdsWithOtherAmount(payment: Payment, claim: Claim): boolean {
  const { order, isMarked, isOwn, isPrompt, isWhole } = claim;
  const due = dueOn(order, payment);
  const isRepeat = payment.amount === order.total;
  if (claim.plainness === 'doubtful' && !isOwn) return false;
  if (payment.gateway === BANK && order.isPaidInOwnLayout) return false;
  if (isMarked && isOwn) return true;
  if (claim.isOtherMethod) return false;
  if (isOwn || (isPrompt && claim.likeness === 'unknown')) return isMarked || isRepeat || payment.amount < due;
  if (!isMarked || !isWhole) return false;
  if (payment.gateway !== BANK && claim.likeness === 'unknown') return true;
  return isRepeat || (payment.amount < due && 4n * payment.amount >= 3n * due);
}

/** Payments that are too small, too large or one too many. Linked, they show as the order's problem. */
function linkUnequal(desk: Desk, left: Claims, rivals: Rivals): void {
  for (const [payment, claims] of left) {
    const { unknown, quotesEarlier } = desk.readingOf(payment);
    const credible = claims.filter(({ isOwn, isMarked }) => isOwn || isMarked);
    const own = credible.filter(({ isOwn }) => isOwn);
    const claim = only(
      [own, credible, claims.filter(({ isPrompt }) => isPrompt)].find((some) => some.length > 0) ?? [],
    );
    if (!claim || !holdsWithOtherAmount(payment, claim) || fitsExactly(payment, claim.order)) continue;
    const { order, isOwn, isMarked } = claim;
    const isOver = payment.amount > dueOn(order, payment) && payment.amount !== order.total;
    // The rest may be for the other order that it names.
    if (isOver && (quotesEarlier || unknown.length > 0 || credible.length > 1)) continue;
    if (!isOwn && rivals.mayBeSlip(payment, order)) continue;
    // People send a transfer again with its old text, for a new order.
    const mayBeStale = payment.gateway === BANK && (dueOn(order, payment) <= 0n || rivals.mayBeSlip(payment, order));
    if ((!isOwn || !isMarked || mayBeStale) && rivals.hasOwnOrder(payment, claim)) continue;
    desk.link(payment, sharesOf(payment, [claim]), 'reference');
  }
}

export function linkByReference(desk: Desk): void {
  const claimed = desk.unlinked().map((payment) => [payment, claimsOf(desk, payment)] as const);
  const left: Claims = new Map(claimed.filter(([, claims]) => claims.length > 0));
  const rivals = new Rivals(desk);
  linkExact(desk, left, rivals);
  linkInstalments(desk, left);
  linkUnequal(desk, left, rivals);
}
