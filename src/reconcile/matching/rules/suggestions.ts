// The orders that a payment is likely to be for, where no rule was certain.
import { isAlike, type Likeness, likenessOf, payerKeys } from './customers.js';
import { type Desk, dueOn, fitsExactly, moneyKey } from './desk.js';
import { BANK, DAY, type Order, type Payment, type Suggestion } from './model.js';
import { methodFit } from './payment-methods.js';
import type { Plainness } from './texts/quotes.js';
import { AT_ONCE, isWithin, laterFor, orderTimes, timelinesOf, type Window } from './timeline.js';

const MAX_SUGGESTIONS = 3;
/** How many orders on either side of a payment's time are looked at. */
const NEAREST = 6;

/** What each sign counts for. An order needs `LIKELY` points to be suggested, which no one sign but a marked quote gives. */
const POINTS = {
  quote: { marked: 5, bare: 2, doubtful: 1 } satisfies Record<Plainness, number>,
  payer: { email: 4, name: 4, surname: 2, unknown: 0, different: -1 } satisfies Record<Likeness, number>,
  exactAmount: 4,
  repeatedAmount: 1,
  time: { atOnce: 2, soon: 1 },
  sameMethod: 1,
  otherMethod: -2,
  cancelled: -1,
  textPointsElsewhere: -4,
};
const LIKELY = 5;

const soonFor = ({ gateway }: Payment): Window => ({ before: DAY / 2, after: (gateway === BANK ? 14 : 7) * DAY });

function pointsOf(desk: Desk, payment: Payment, order: Order): number {
  const quote = desk.quotesOf(payment).find((each) => each.order === order);
  if (!quote && desk.readingOf(payment).quotesEarlier) return 0;
  const likeness = likenessOf(payment, order);
  const method = methodFit(payment, order);
  const isExact = fitsExactly(payment, order);
  const isAtOnce = !payment.isDay && isWithin(payment, order, AT_ONCE);
  const isRepeat = !isExact && payment.amount === order.total;
  // With neither its number nor its amount, only the customer's order of that very moment is likely.
  if (!quote && !isExact && !(isAlike(likeness) && (isRepeat || isAtOnce || isNear(payment, order)))) return 0;
  const signs: [boolean, number][] = [
    [isExact, POINTS.exactAmount],
    [isRepeat, POINTS.repeatedAmount],
    [isAtOnce, POINTS.time.atOnce],
    [!isAtOnce && isWithin(payment, order, soonFor(payment)), POINTS.time.soon],
    [method === 'same', POINTS.sameMethod],
    [method === 'other', POINTS.otherMethod],
    [order.isCancelled, POINTS.cancelled],
    [desk.pointsElsewhere(payment, order), POINTS.textPointsElsewhere],
  ];
  const base = (quote ? POINTS.quote[quote.plainness] : 0) + POINTS.payer[likeness];
  return signs.reduce((sum, [holds, points]) => sum + (holds ? points : 0), base);
}

/** The payment is at least half of what the order lacks, and at most twice that. */
function isNear(payment: Payment, order: Order): boolean {
  const due = dueOn(order, payment);
  return 2n * payment.amount >= due && payment.amount <= 2n * due;
}

/** Somebody else paid, and nothing is shared but an amount that other orders of those weeks have too. */
const isMereAmount = (desk: Desk, payment: Payment, order: Order): boolean =>
  likenessOf(payment, order) === 'different' &&
  !desk.quotesOf(payment).some((quote) => quote.order === order) &&
  desk.ordersOf(order.currency, order.total).countAround(order.at, 7 * DAY) > MAX_SUGGESTIONS;

/** Gives a function from a payment to its likely orders, the likeliest first. */
function likelyOrders(desk: Desk): (payment: Payment) => Order[] {
  const byAmount = timelinesOf(desk.duesFor(desk.unlinked()), ({ order, amount }) => [
    moneyKey(order.currency, amount),
  ]);
  const byCustomer = desk.ordersByCustomer();
  return (payment) => {
    const period = orderTimes(payment, laterFor(payment));
    const equal = byAmount.get(moneyKey(payment.currency, payment.amount))?.nearest(period, payment.at, NEAREST) ?? [];
    const own = payerKeys(payment).flatMap((key) => byCustomer.get(key)?.nearest(period, payment.at, NEAREST) ?? []);
    const found = new Set([...[...desk.quotesOf(payment), ...equal].map(({ order }) => order), ...own]);
    // An order from after the payment is less likely than one from as long before it.
    const distance = ({ at }: Order): number =>
      at <= payment.at || payment.isDay ? Math.abs(payment.at - at) : 10 * (at - payment.at);
    return [...found]
      .filter((order) => desk.allows(payment, order))
      .map((order) => ({ order, points: pointsOf(desk, payment, order) }))
      .filter(({ points }) => points >= LIKELY)
      .sort((one, other) => other.points - one.points || distance(one.order) - distance(other.order))
      .map(({ order }) => order);
  };
}

/**
 * The orders whose lack of money the payment accounts for: all that it plainly quotes, or else the likeliest that no
 * earlier payment accounts for. One payment for either of two orders leaves one of them unpaid, and that stays a break.
 */
function coveredBy(desk: Desk, payment: Payment, orders: readonly Order[], covered: ReadonlySet<Order>): Order[] {
  const open = orders.filter((order) => !order.isCancelled && !covered.has(order) && dueOn(order, payment) > 0n);
  const marked = desk.quotesOf(payment).filter(({ plainness }) => plainness === 'marked');
  const named = open.filter((order) => marked.some((quote) => quote.order === order));
  if (named.length > 1 && named.every((order) => dueOn(order, payment) < payment.amount)) return named;
  const isPlausible = (order: Order): boolean => named.includes(order) || !isMereAmount(desk, payment, order);
  return open
    .filter((order) => (fitsExactly(payment, order) || isNear(payment, order)) && isPlausible(order))
    .slice(0, 1);
}

export function suggestions(desk: Desk): Suggestion[] {
  const payments = desk.unlinked();
  if (payments.length === 0) return [];
  const likelyFor = likelyOrders(desk);
  const covered = new Set<Order>();
  return payments.flatMap((payment) => {
    const likely = likelyFor(payment);
    const own = coveredBy(desk, payment, likely, covered).slice(0, MAX_SUGGESTIONS);
    for (const order of own) covered.add(order);
    // An order that it accounts for must be shown, however far down the list it is.
    const others = likely.filter((order) => !own.includes(order)).slice(0, MAX_SUGGESTIONS - own.length);
    return likely
      .filter((order) => own.includes(order) || others.includes(order))
      .map((order, index) => ({
        payment,
        order,
        rank: index + 1,
        reasons: desk.reasonsFor(payment, order),
        coversOrder: own.includes(order),
      }));
  });
}
