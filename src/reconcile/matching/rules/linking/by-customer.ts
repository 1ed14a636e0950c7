// Links by who paid, with the amount and the time.
import { emailKeys, type Likeness, likenessOf, payerKeys, payerWords, surnameKeys } from '../customers.js';
import { type Desk, type Due, dueOn, fitsExactly, moneyKey } from '../desk.js';
import { BANK, type Order, only, type Payment } from '../model.js';
import { methodFit } from '../payment-methods.js';
import { AT_ONCE, laterFor, orderTimes, type Window } from '../timeline.js';
import { candidatesOf, pairsByRulingOut } from './pairs.js';

/** A way to know the customer. Addresses are looked up apart from names, which many more people share. */
interface Sign {
  ofPayer(payment: Payment): string[];
  ofCustomer(order: Order): string[];
  likenesses: readonly Likeness[];
}

const BY_EMAIL: Sign = { ofPayer: emailKeys, ofCustomer: emailKeys, likenesses: ['email'] };
const BY_NAME: Sign = { ofPayer: payerWords, ofCustomer: surnameKeys, likenesses: ['email', 'name'] };
const BY_NAME_OR_SURNAME: Sign = { ...BY_NAME, likenesses: [...BY_NAME.likenesses, 'surname'] };

/** Of a customer with more orders at one moment, none is taken for the only one. */
const ORDERS_CHECKED = 12;

/** When a payment may have come. Nothing, for one whose time is not known well enough. */
type Timing = (payment: Payment) => Window | undefined;

const atOnce: Timing = ({ isDay }) => (isDay ? undefined : AT_ONCE);

/** An order with the payer's whole name comes before those with only the surname. */
function mostAlike(payment: Payment, dues: Due[]): Due[] {
  const named = dues.length < 2 ? dues : dues.filter(({ order }) => likenessOf(payment, order) !== 'surname');
  return named.length > 0 ? named : dues;
}

/** Links each payment to the one order of its payer that lacks just that amount. A cancelled order comes second. */
function linkEqual(desk: Desk, sign: Sign, timing: Timing): void {
  const fit = (payment: Payment, due: Due): boolean => {
    const likeness = likenessOf(payment, due.order);
    if (!sign.likenesses.includes(likeness)) return false;
    // Many share a surname, so the amount has to say more, and the e-mail addresses must not differ.
    const haveOtherEmails = payment.email !== null && due.order.email !== null;
    if (likeness === 'surname' && (haveOtherEmails || desk.hasCommonTotal(due.order))) return false;
    return desk.canSettle(payment, due) && !desk.pointsElsewhere(payment, due.order);
  };
  for (const takesCancelled of [false, true]) {
    const payments = desk.unlinked().filter((payment) => timing(payment) && sign.ofPayer(payment).length > 0);
    const dues = payments.length > 0 ? desk.duesFor(payments) : [];
    if (!dues.some(({ order }) => order.isCancelled === takesCancelled)) continue;
    const { duesOf, crowded } = candidatesOf({
      payments,
      dues: dues.filter(({ order }) => takesCancelled || !order.isCancelled),
      keysOfPayment: (payment) => sign.ofPayer(payment).map((key) => moneyKey(payment.currency, payment.amount) + key),
      keysOfDue: ({ order, amount }) => sign.ofCustomer(order).map((key) => moneyKey(order.currency, amount) + key),
      windowOf: (payment) => timing(payment) ?? AT_ONCE,
      fit,
    });
    for (const [payment, its] of duesOf) duesOf.set(payment, mostAlike(payment, its));
    for (const [payment, { order }] of pairsByRulingOut({ duesOf, crowded })) {
      if (timing !== atOnce && mayRepeatLaterOrder(desk, payment, order, sign)) continue;
      desk.link(payment, [{ order, amount: payment.amount }], 'customer');
    }
  }
}

/** The payer has since placed an order of this amount, so a late charge may be a second one for that. */
function mayRepeatLaterOrder(desk: Desk, payment: Payment, order: Order, sign: Sign): boolean {
  if (payment.gateway === BANK) return false;
  return sign
    .ofPayer(payment)
    .flatMap(
      (key) =>
        desk
          .ordersByCustomer()
          .get(key)
          ?.nearest([order.at + 1, payment.at], payment.at, ORDERS_CHECKED) ?? [],
    )
    .some((later) => later.total === payment.amount && sign.likenesses.includes(likenessOf(payment, later)));
}

/** The payer's orders of that moment, paid or not. Nothing, if there are too many to look at. */
function ordersAtCheckout(desk: Desk, payment: Payment, sign: Sign): Order[] | undefined {
  const period = orderTimes(payment, AT_ONCE);
  const near = sign
    .ofPayer(payment)
    .flatMap((key) => desk.ordersByCustomer().get(key)?.nearest(period, payment.at, ORDERS_CHECKED) ?? []);
  if (near.length >= ORDERS_CHECKED) return undefined;
  const fits = (order: Order): boolean => order.currency === payment.currency && methodFit(payment, order) !== 'other';
  return [...new Set(near)].filter((order) => fits(order) && sign.likenesses.includes(likenessOf(payment, order)));
}

/** A customer who comes back may first pay what an earlier order lacks. That is no short payment of the new one. */
function fitsEarlierOrder(desk: Desk, payment: Payment, { at }: Order): boolean {
  const [from] = orderTimes(payment, laterFor(payment));
  return payerKeys(payment)
    .flatMap(
      (key) =>
        desk
          .ordersByCustomer()
          .get(key)
          ?.nearest([from, at - 1], at, ORDERS_CHECKED) ?? [],
    )
    .filter((order) => !order.isCancelled && fitsExactly(payment, order) && desk.allows(payment, order))
    .some((order) => BY_NAME.likenesses.includes(likenessOf(payment, order)));
}

/**
 * A payment at the checkout is for the customer's order of that moment, also if it is too small or the second one. This
 * comes before any earlier order is looked at, or a double charge could pass for the payment of an unpaid order.
 */
function linkAtCheckout(desk: Desk): void {
  for (const payment of desk.unlinked().filter(atOnce)) {
    const byEmail = ordersAtCheckout(desk, payment, BY_EMAIL);
    const own = (byEmail?.length === 0 ? ordersAtCheckout(desk, payment, BY_NAME) : byEmail) ?? [];
    const equal = own.filter(({ total }) => total === payment.amount);
    const order = only(equal.length > 0 ? equal : own.filter((each) => payment.amount <= dueOn(each, payment)));
    if (!order || !desk.allows(payment, order) || desk.pointsElsewhere(payment, order)) continue;
    if (equal.length === 0 && fitsEarlierOrder(desk, payment, order)) continue;
    desk.link(payment, [{ order, amount: payment.amount }], 'customer');
  }
}

export function linkByCustomer(desk: Desk): void {
  linkEqual(desk, BY_EMAIL, atOnce);
  linkEqual(desk, BY_NAME, atOnce);
  linkAtCheckout(desk);
  linkEqual(desk, BY_EMAIL, laterFor);
  linkEqual(desk, BY_NAME_OR_SURNAME, laterFor);
}
