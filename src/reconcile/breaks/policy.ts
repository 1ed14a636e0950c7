import { exponentOf } from '../../core/currencies.js';
import { badOption } from '../../core/errors.js';
import type { BreakPolicy } from '../settings.js';

export interface PolicyOptions {
  /** Breaks up to these amounts are `small`. By currency, in major units: `{ USD: '0.05' }`. */
  tolerance?: Record<string, string | number> | undefined;
  /** Breaks are `young` until they are this many days old. Default: 0. */
  graceDays?: number | undefined;
}

const MAX_DAYS = 36_500;

export function checkDays(flag: string, days: number | undefined): void {
  if (days === undefined || (Number.isInteger(days) && days >= 0 && days <= MAX_DAYS)) return;
  throw badOption(`${flag} cannot be ${days}`, `Give a whole number of days from 0 to ${MAX_DAYS}.`);
}

function minorUnits(currency: string, amount: string): string {
  const problem = `--tolerance cannot be "${currency}=${amount}"`;
  const { whole, fraction = '' } = /^(?<whole>\d{1,14})(?:\.(?=\d)(?<fraction>\d*?)0*)?$/.exec(amount)?.groups ?? {};
  if (!/^[A-Z]{3}$/.test(currency) || whole === undefined) {
    throw badOption(problem, 'Give a currency and an amount, such as USD=0.05 or JPY=10.');
  }
  const decimals = exponentOf(currency);
  if (fraction.length > decimals) throw badOption(problem, `${currency} has ${decimals || 'no'} decimals.`);
  return String(BigInt(whole + fraction.padEnd(decimals, '0')));
}

export function policyOf({ tolerance = {}, graceDays = 0 }: PolicyOptions): BreakPolicy {
  checkDays('--grace-days', graceDays);
  const amounts = Object.entries(tolerance).map(([code, amount]) => {
    const currency = code.trim().toUpperCase();
    return [currency, minorUnits(currency, String(amount).trim())];
  });
  return { tolerance: Object.fromEntries(amounts.sort()), graceDays };
}
