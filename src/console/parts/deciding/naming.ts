// Breaks and decisions in a few words.
import { plural } from '../../../core/words.js';
import type { Break } from '../../../library/breaks/list.js';
import type { Wire } from '../../api.js';
import { amountOf, words } from '../../words.js';

export type Row = Wire<Break>;

const NAMED_BY_PARENT = ['payout', 'batch'];

/** What a person calls a break: its order's number if it is about that order, or else its record's id. */
export function nameOf({ source, subject, parent, order, orderNumber }: Row): string {
  if (source === 'download') return words(subject);
  if (NAMED_BY_PARENT.includes(source) || source === 'dispute') return orderNumber ?? parent ?? subject;
  return (subject === order && orderNumber) || subject;
}

const NOUNS: Record<string, string> = {
  refunds: 'Order',
  capture: 'Payment',
  bank: 'Bank line',
  dispute: 'Dispute on',
  download: 'Files of',
};

/** What stands before a break's name, such as "Order". */
export const nounOf = ({ source }: Row): string => NOUNS[source] ?? words(source);

/** Minor units as text, by currency. */
export function totalOf(breaks: readonly Row[]): Record<string, string> {
  const sums: Record<string, string> = {};
  for (const { currency, amount } of breaks) {
    if (currency !== null && amount !== null) sums[currency] = String(BigInt(sums[currency] ?? 0) + BigInt(amount));
  }
  return sums;
}

export const inCurrencies = (sums: Record<string, string>): string =>
  Object.entries(sums)
    .map(([currency, amount]) => amountOf({ amount, currency }))
    .join(' and ');

/** Such as "3 breaks, for 12.50 EUR and 900 JPY". */
export function countAndTotal(breaks: readonly Row[]): string {
  const total = inCurrencies(totalOf(breaks));
  return plural(breaks.length, 'break') + (total && `, for ${total}`);
}

/** One break by its name, and several by their count and total. */
export const titleOf = (breaks: readonly Row[]): string =>
  breaks.length === 1 && breaks[0] ? nameOf(breaks[0]) : countAndTotal(breaks);
