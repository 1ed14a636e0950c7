import { formatMoney } from '../../../core/currencies.js';
import { sumOf } from '../../../core/sums.js';
import { readTypedAmount } from '../../../files/read/values/typed-amount.js';
import { isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import type { LoggedDecision } from '../decisions/log.js';
import { type NamedOrder, type NamedPayment, nameOf, ordersNamed, paymentNamed, refusal } from './payments.js';
import { type Decider, recordInput } from './record-input.js';

type Share = NamedOrder & { amount: bigint | undefined };

/** `#1001=12.50` is an order and its amount. No id has an equals sign. */
function splitShare(text: string): { name: string; typed: string | undefined } {
  const sign = text.indexOf('=');
  if (sign < 0) return { name: text.trim(), typed: undefined };
  return { name: text.slice(0, sign).trim(), typed: text.slice(sign + 1) };
}

function shareOf(payment: NamedPayment, order: NamedOrder, typed: string | undefined): Share {
  if (order.currency !== payment.currency) {
    const problem = `${payment.id} is in ${payment.currency}, and ${nameOf(order)} is in ${order.currency}`;
    const remedy = 'daybook converts no money. If the payment is for that order, accept the breaks of both instead.';
    throw refusal('other_currency', problem, remedy);
  }
  if (typed === undefined) return { ...order, amount: undefined };
  const read = readTypedAmount(typed, payment.currency);
  if ('minor' in read) return { ...order, amount: read.minor };
  const example = `${nameOf(order)}=${formatMoney(payment.amount, payment.currency).replaceAll(',', '')}`;
  throw refusal('bad_amount', `"${typed}" ${read.fault}`, `Write an order and its amount like ${example}.`);
}

/** The match step would link nothing, or leave an order out, and could not say so. */
function refuseUnlessEnough({ id, amount, currency }: NamedPayment, shares: readonly Share[]): void {
  const money = (minor: bigint): string => `${formatMoney(minor, currency)} ${currency}`;
  const stated = sumOf(shares.map((share) => share.amount ?? 0n));
  if (stated > amount) {
    const problem = `the amounts come to ${money(stated)}, and ${id} is only ${money(amount)}`;
    throw refusal('amounts_exceed_payment', problem, 'Lower them, or leave one out so that its order gets the rest.');
  }
  const open = shares.filter((share) => share.amount === undefined);
  const last = open.pop();
  const lacking = sumOf(open.map((share) => (share.lacking > 0n ? share.lacking : 0n)));
  if (last && stated + lacking >= amount) {
    const problem = `${id} is ${money(amount)}, and the other orders leave nothing of it for ${nameOf(last)}`;
    throw refusal('amounts_exceed_payment', problem, 'Give each order its amount, or leave that order out.');
  }
}

function refuseSplitRefund({ id }: NamedPayment, shares: readonly Share[]): void {
  if (shares.length === 1 && shares[0]?.amount === undefined) return;
  const problem = `${id} is money that went out, and can only be the refund of one order`;
  throw refusal('not_matchable', problem, 'Name one order, without an amount.');
}

/** Records that a payment is for some orders, each written as `ORDER` or `ORDER=AMOUNT`. */
export async function match(
  home: Home,
  decider: Decider,
  paymentName: string,
  written: readonly string[],
): Promise<LoggedDecision> {
  const given = written.map(splitShare);
  const names = given.map(({ name }) => name);
  const { payment, orders } = await home.tables.withSession(
    async (session) => ({
      payment: await paymentNamed(home, decider.run, session, paymentName),
      orders: await ordersNamed(home, decider.run, session, names),
    }),
    decider.signal,
  );
  const shares = orders.map((order, index) => shareOf(payment, order, given[index]?.typed));
  if (payment.amount < 0n) refuseSplitRefund(payment, shares);
  else refuseUnlessEnough(payment, shares);

  const isNamed = ({ order }: { order: string }): boolean => orders.some((each) => each.order === order);
  return recordInput(home, decider, {
    kind: 'match',
    subject: payment.id,
    details: {
      currency: payment.currency,
      amount: String(payment.amount),
      orders: shares.map(({ order, orderNumber, amount }) => ({ order, orderNumber, amount: amount?.toString() })),
    },
    isBarredBy: (earlier, isOwn) =>
      !isOwn && (earlier.kind === 'match' || (isOfKind(earlier, 'reject') && earlier.details.orders.some(isNamed))),
  });
}
