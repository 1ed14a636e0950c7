// Links by who paid, with the amount and the time.
import { customerKeys, type Likeness, likenessOf, payerKeys } from '../customers.js';
import { type Desk, type Due, dueOn, moneyKey } from '../desk.js';
import { type Order, only, type Payment } from '../model.js';
import { methodFit } from '../payment-methods.js';
import { AT_ONCE, laterFor, orderTimes, type Window } from '../timeline.js';
import { candidatesOf, pairsByRulingOut } from './pairs.js';

const ORDERS_CHECKED = 12;
const SAME_PERSON: readonly Likeness[] = ['email', 'name'];

const withPayers = (desk: Desk): Payment[] => desk.unlinked().filter((payment) => payerKeys(payment).length > 0);

/** Links each payment to the one order of its payer that lacks just that amount. A cancelled order comes second. */
function linkEqual(
  desk: Desk,
  payments: () => Payment[],
  windowOf: (payment: Payment) => Window,
  likenesses: readonly Likeness[],
): void {
  const fit = (payment: Payment, due: Due): boolean => {
    const likeness = likenessOf(payment, due.order);
    // Many share a surname, so the amount has to say more.
    if (likeness === 'surname' && desk.hasCommonTotal(due.order)) return false;
    return likenesses.includes(likeness) && desk.canSettle(payment, due) && !desk.pointsElsewhere(payment, due.order);
  };
  for (const takesCancelled of [false, true]) {
    const left = payments();
    const dues = left.length > 0 ? desk.duesFor(left) : [];
    if (!dues.some(({ order }) => order.isCancelled === takesCancelled)) continue;
    const candidates = candidatesOf({
      payments: left,
      dues: dues.filter(({ order }) => takesCancelled || !order.isCancelled),
      keysOfPayment: (payment) => payerKeys(payment).map((key) => moneyKey(payment.currency, payment.amount) + key),
      keysOfDue: ({ order, amount }) => customerKeys(order).map((key) => moneyKey(order.currency, amount) + key),
      windowOf,
      fit,
    });
    for (const [payment, dues] of candidates.duesOf)
      candidates.duesOf.set(
        payment,
        mostAlike(payment, dues, ({ order }) => order),
      );
    for (const [payment, { order }] of pairsByRulingOut(candidates)) {
      desk.link(payment, [{ order, amount: payment.amount }], 'customer');
    }
  }
}

/** Those with the payer's e-mail address; or else those with the name; or else all. */
function mostAlike<Item>(payment: Payment, items: Item[], orderOf: (item: Item) => Order): Item[] {
  if (items.length < 2) return items;
  const groups = SAME_PERSON.map((likeness) => items.filter((item) => likenessOf(payment, orderOf(item)) === likeness));
  return groups.find((group) => group.length > 0) ?? items;
}

/**
 * A payment at the checkout is for the customer's order of that moment, also if it is too small or the second one. This
 * comes before any later order is looked at, or a double charge could pass for the payment of an unpaid order.
 */
function linkAtCheckout(desk: Desk, payments: readonly Payment[]): void {
  if (payments.length === 0) return;
  const byCustomer = desk.ordersByCustomer();
  for (const payment of payments) {
    const period = orderTimes(payment, AT_ONCE);
    const near = payerKeys(payment).flatMap(
      (key) => byCustomer.get(key)?.nearest(period, payment.at, ORDERS_CHECKED) ?? [],
    );
    const own = [...new Set(near)].filter(
      (order) =>
        SAME_PERSON.includes(likenessOf(payment, order)) &&
        methodFit(payment, order) !== 'other' &&
        order.currency === payment.currency,
    );
    const equal = own.filter(({ total }) => total === payment.amount);
    const lacking = own.filter((order) => payment.amount <= dueOn(order, payment));
    const order = only(mostAlike(payment, equal.length > 0 ? equal : lacking, (each) => each));
    if (!order || near.length >= ORDERS_CHECKED || !desk.allows(payment, order) || desk.pointsElsewhere(payment, order))
      continue;
    desk.link(payment, [{ order, amount: payment.amount }], 'customer');
  }
}

export function linkByCustomer(desk: Desk): void {
  const timed = (): Payment[] => withPayers(desk).filter(({ isDay }) => !isDay);
  linkEqual(desk, timed, () => AT_ONCE, SAME_PERSON);
  linkAtCheckout(desk, timed());
  linkEqual(desk, () => withPayers(desk), laterFor, [...SAME_PERSON, 'surname']);
}
