import { formatMoney } from '../../../core/currencies.js';
import { counted } from '../../../core/words.js';
import type { Break } from '../list/queries.js';

/** Minor units, by currency. */
export function totalOf(breaks: readonly Break[]): Map<string, bigint> {
  const sums = new Map<string, bigint>();
  for (const { currency, amount } of breaks) {
    if (currency !== null && amount !== null) sums.set(currency, (sums.get(currency) ?? 0n) + amount);
  }
  return sums;
}

/** Such as "3 breaks, for 12.50 EUR and 900 JPY". */
export function countAndTotal(breaks: readonly Break[]): string {
  const sums = [...totalOf(breaks)].sort().map(([currency, minor]) => `${formatMoney(minor, currency)} ${currency}`);
  return counted(breaks.length, 'break') + (sums.length > 0 ? `, for ${sums.join(' and ')}` : '');
}
