import { exponentOf } from '../../core/currencies.js';
import { addDays } from '../../core/days.js';
import type { Day } from './model.js';

/** More would not fit a 64-bit integer. */
const MAX_DIGITS = 18;
const MONTH_LENGTHS = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

/** Digits with an optional sign, as an integer. */
export function wholeNumber(text: string): bigint | undefined {
  const [, sign, digits] = /^([+-]?)(\d{1,40})$/.exec(text) ?? [];
  if (digits === undefined) return undefined;
  if (digits.length > MAX_DIGITS && digits.replace(/^0+/, '').length > MAX_DIGITS) return undefined;
  return sign === '-' ? -BigInt(digits) : BigInt(digits);
}

/** A number with a decimal point or comma, in minor units. Nothing if it is no number, or if a digit would be lost. */
export function minorUnits(text: string, currency: string): bigint | undefined {
  const [, sign, whole = '', fraction = ''] = /^([+-]?)(\d*)(?:[.,](\d*))?$/.exec(text) ?? [];
  const exponent = exponentOf(currency);
  if ((whole === '' && fraction === '') || /[1-9]/.test(fraction.slice(exponent))) return undefined;
  return wholeNumber(`${sign}0${whole}${fraction.slice(0, exponent).padEnd(exponent, '0')}`);
}

export function currencyCode(text: string | undefined): string | undefined {
  return text !== undefined && /^[A-Za-z]{3}$/.test(text) ? text.toUpperCase() : undefined;
}

/** Banks that count every month as thirty days date interest on 30 February, which is read as the month's last day. */
export function dayOf(year: number, month: number, day: number): Day | undefined {
  const isLeapYear = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const length = month === 2 && isLeapYear ? 29 : MONTH_LENGTHS[month - 1];
  if (length === undefined || year < 1900 || day < 1 || day > Math.max(length, 30)) return undefined;
  return `${year}-${String(month).padStart(2, '0')}-${String(Math.min(day, length)).padStart(2, '0')}`;
}

/** The day at the start of `YYYY-MM-DD…` or `YYYYMMDD…`. */
export function leadingDay(text: string | undefined): Day | undefined {
  const found = /^(\d{4})-?(\d\d)-?(\d\d)/.exec(text ?? '');
  return found ? dayOf(Number(found[1]), Number(found[2]), Number(found[3])) : undefined;
}

/** `YYMMDD`, from 1980 to 2079. */
export function shortDay(text: string): Day | undefined {
  return text.length === 6 ? leadingDay(`${text < '80' ? '20' : '19'}${text}`) : undefined;
}

export const dayAfter = (day: Day): Day => addDays(day, 1);
