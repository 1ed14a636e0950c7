// Why a payment is taken to be for an order, in words. They quote no name and no text.
import { counted } from '../../../core/words.js';
import { type Likeness, likenessOf } from './customers.js';
import { DAY, HOUR, MINUTE, type Order, type Payment } from './model.js';
import { methodFit } from './payment-methods.js';
import type { Quote } from './texts/quotes.js';

const LIKENESSES: Record<Likeness, string[]> = {
  email: ["the payer has the customer's e-mail address"],
  name: ["the payer has the customer's name"],
  surname: ["the payer has the customer's surname"],
  unknown: [],
  different: ['the payer is not the customer'],
};

export interface Grounds {
  quote?: Quote | undefined;
  /** What the order lacked. */
  due: bigint;
  /** The part of the payment that is for this order. */
  amount: bigint;
}

function amountReason({ amount: whole }: Payment, { total, shopRecords }: Order, { due, amount }: Grounds): string {
  if (amount !== whole) return 'its orders add up to the amount';
  if (shopRecords.some((record) => record.amount === amount)) return 'the shop lists a payment of the same amount';
  if (due <= 0n)
    return amount === total ? "the amount is the order's, which is paid already" : 'the order is paid already';
  if (amount === due) return due === total ? "the amount is the order's" : 'the amount is what the order still lacks';
  return `the amount is ${amount < due ? 'less' : 'more'} than the order lacks`;
}

function duration(seconds: number): string {
  if (seconds < 2 * MINUTE) return counted(seconds, 'second');
  if (seconds < 2 * HOUR) return counted(Math.round(seconds / MINUTE), 'minute');
  return seconds < 2 * DAY ? counted(Math.round(seconds / HOUR), 'hour') : counted(Math.round(seconds / DAY), 'day');
}

function timeReason(payment: Payment, order: Order): string {
  const gap = payment.at - order.at;
  if (!payment.isDay && !order.isDay)
    return `it came ${duration(Math.abs(gap))} ${gap < 0 ? 'before' : 'after'} the order`;
  const days = payment.isDay ? Math.ceil(gap / DAY) : Math.floor(gap / DAY);
  if (days === 0) return 'it came on the day of the order';
  return `it came ${counted(Math.abs(days), 'day')} ${days < 0 ? 'before' : 'after'} the order`;
}

/** What speaks for the pair, and what against it. */
export const reasonsFor = (payment: Payment, order: Order, grounds: Grounds): string[] => [
  ...(grounds.quote ? ["its text has the order's number"] : []),
  ...LIKENESSES[likenessOf(payment, order)],
  amountReason(payment, order, grounds),
  timeReason(payment, order),
  ...(methodFit(payment, order) === 'other' ? ['the order was to be paid in another way'] : []),
  ...(order.isCancelled ? ['the order is cancelled'] : []),
];
