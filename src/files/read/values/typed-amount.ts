import { exponentOf } from '../../../core/currencies.js';
import { marksReading } from './numbers.js';
import { isSymbolOf, SYMBOL } from './symbols.js';

const MARKS = { point: '.', comma: ',' };
const NEGATIVE = /[-−(]/;

/** An amount in minor units, or what is wrong with it, as the end of a sentence about it. */
export type TypedAmount = { minor: bigint } | { fault: string };

function namesAnotherCurrency(text: string, currency: string): boolean {
  const code = /[A-Z]{3}/.exec(text)?.[0];
  if (code) return code !== currency;
  const symbol = new RegExp(SYMBOL).exec(text)?.[0];
  return symbol !== undefined && !isSymbolOf(symbol, currency);
}

/** Nothing, if it has more decimals than the currency. */
function inMinorUnits(text: string, mark: string, decimals: number): bigint | undefined {
  const [whole = '', fraction = ''] = text.split(mark).map((part) => part.replace(/\D/g, ''));
  return fraction.length > decimals ? undefined : BigInt(whole + fraction.padEnd(decimals, '0'));
}

/** Reads one amount that a person has typed, in any spelling that a file may have: `12.50`, `1.234,50 €`, `USD 1,200`. */
export function readTypedAmount(typed: string, currency: string): TypedAmount {
  const text = typed.trim().replace(/[a-z]{3}/, (code) => code.toUpperCase());
  const marks = marksReading(text);
  if (marks.length === 0) return { fault: 'is not an amount' };
  if (namesAnotherCurrency(text, currency)) return { fault: `is not in ${currency}` };

  const readings = new Set(marks.flatMap((mark) => inMinorUnits(text, MARKS[mark], exponentOf(currency)) ?? []));
  const [minor, another] = readings;
  if (minor === undefined) return { fault: `has more decimals than ${currency} has` };
  if (another !== undefined) return { fault: 'could have grouped digits or three decimals' };
  return minor === 0n || NEGATIVE.test(text) ? { fault: 'is not more than zero' } : { minor };
}
