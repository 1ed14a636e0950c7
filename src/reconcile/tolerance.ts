import { exponentOf } from '../core/currencies.js';
import { badOption } from '../core/errors.js';
import { mapOf } from '../core/options/collections.js';
import { judged, single } from '../core/options/values.js';
import { option, words } from '../core/phrases.js';

function minorUnits(currency: string, amount: string): string {
  const problem = words`${option('tolerance')} cannot be "${currency}=${amount}"`;
  const { whole, fraction = '' } = /^(?<whole>\d{1,14})(?:\.(?=\d)(?<fraction>\d*?)0*)?$/.exec(amount)?.groups ?? {};
  if (!/^[A-Z]{3}$/.test(currency) || whole === undefined) {
    throw badOption(problem, 'Give a currency and an amount, such as USD=0.05 or JPY=10.');
  }
  const decimals = exponentOf(currency);
  if (fraction.length > decimals) throw badOption(problem, `${currency} has ${decimals || 'no'} decimals.`);
  return String(BigInt(whole + fraction.padEnd(decimals, '0')));
}

/** A tolerance as a run stores it: `{ usd: 0.05 }` becomes `{ USD: '5' }`. */
export function inMinorUnits(amounts: Record<string, string | number>): Record<string, string> {
  const pairs = Object.entries(amounts).map(([code, amount]) => {
    const currency = code.trim().toUpperCase();
    return [currency, minorUnits(currency, String(amount).trim())];
  });
  return Object.fromEntries(pairs.sort());
}

const amount = single<string | number>({
  expected: 'an amount such as 0.05',
  holds: (value) => typeof value === 'string' || typeof value === 'number',
  json: { type: ['number', 'string'] },
});
const amounts = mapOf(amount, 'a currency and an amount, such as USD=0.05');

/** Amounts in major units, by currency. Its flag also takes several at once: `USD=0.05,JPY=10`. */
export const tolerance: typeof amounts = {
  ...amounts,
  fromFlags: (texts, spot) => amounts.fromFlags?.(texts.join().split(','), spot),
  check(value, spot) {
    const checked = amounts.check(value, spot);
    judged(spot, () => inMinorUnits(checked));
    return checked;
  },
};
