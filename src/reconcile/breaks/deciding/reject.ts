import { isOfKind } from '../../../store/decisions.js';
import type { Home } from '../../../store/home.js';
import { type InputDecision, inputsInForce } from '../decisions/inputs.js';
import type { LoggedDecision } from '../decisions/log.js';
import { findBreaksIn } from '../list/read.js';
import { type NamedOrder, type NamedPayment, nameOf, ordersNamed, paymentNamed, refusal } from './payments.js';
import { alreadyDecided } from './record.js';
import { type Decider, recordInput } from './record-input.js';

/** The orders that daybook has linked a payment to, or suggests for it. */
async function proposedFor(home: Home, { run, signal }: Decider, payment: NamedPayment): Promise<string[]> {
  const breaks = await findBreaksIn(home, run, [payment.id], signal);
  const suggestions = breaks.find(({ id }) => id === payment.id)?.suggestions ?? [];
  return [...payment.links, ...suggestions].map(({ order }) => order);
}

function nothingToReject(payment: NamedPayment, order: NamedOrder | undefined): Error {
  const remedy = 'To give the payment another order, match it to that order.';
  if (order && order.order === payment.parent) {
    return refusal(
      'nothing_to_reject',
      `${payment.id} itself names ${nameOf(order)}, so daybook did not link them`,
      remedy,
    );
  }
  const problem = `daybook has neither linked nor suggested ${order ? nameOf(order) : 'any order'} for ${payment.id}`;
  return refusal('nothing_to_reject', problem, remedy);
}

/** Records that a payment is not for some orders. With no names, those are all that are linked or suggested. */
export async function reject(
  home: Home,
  decider: Decider,
  paymentName: string,
  names: readonly string[],
): Promise<LoggedDecision> {
  const { run, signal } = decider;
  const payment = await home.tables.withSession((session) => paymentNamed(home, run, session, paymentName), signal);
  const proposed = await proposedFor(home, decider, payment);
  const wanted = names.length > 0 ? names : proposed.map((order) => `order:${order}`);
  const orders =
    wanted.length > 0
      ? await home.tables.withSession((session) => ordersNamed(home, run, session, wanted), signal)
      : [];

  const isWanted = ({ order }: { order: string }): boolean =>
    orders.length === 0 || orders.some((each) => each.order === order);
  // A person's match is undone, and not rejected.
  const isBarredBy = (earlier: InputDecision): boolean =>
    earlier.kind === 'match' || (isOfKind(earlier, 'reject') && earlier.details.orders.some(isWanted));
  const stray = orders.find(({ order }) => !proposed.includes(order));
  if (stray || orders.length === 0) {
    const earlier = inputsInForce(home, run.series).findLast((each) => each.subject === payment.id && isBarredBy(each));
    throw earlier ? alreadyDecided(payment.id, earlier) : nothingToReject(payment, stray);
  }
  const details = { orders: orders.map(({ order, orderNumber }) => ({ order, orderNumber })) };
  return recordInput(home, decider, { kind: 'reject', subject: payment.id, details, isBarredBy });
}
