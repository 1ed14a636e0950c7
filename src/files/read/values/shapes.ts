// What a cell looks like, for finding columns. No value is ever taken from here.
import { SYMBOL } from './symbols.js';
import { withoutPadding } from './text.js';
import { timeForm } from './time-forms.js';

const UNIT = `(?:${SYMBOL}|[A-Z]{3}|kr\\.)`;
const NUMBER = new RegExp(
  `^[-+−(]?\\s*(?:${UNIT}\\s*)?[-+−(]?\\s*(?:\\d[\\d.,'’\\s]*|[.,]\\d+)(?:${UNIT})?\\)?\\s*(?:[-+]|(?:[CD][RrBb]?|[cd][rb]|OD|[SH])\\.?)?$`,
);
const COMPACT_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])([0-2]\d|3[01])$/;
const MAX_LENGTH = 60;

export function looksLikeDate(cell: string): boolean {
  const text = withoutPadding(cell);
  if (text.length > MAX_LENGTH) return false;
  return /^\d+$/.test(text) ? COMPACT_DATE.test(text) : timeForm(text) !== undefined;
}

/** Digits with any grouping, sign, currency or mark such as `CR`. */
export function looksLikeNumber(cell: string): boolean {
  const text = withoutPadding(cell);
  return text.length <= MAX_LENGTH && NUMBER.test(text) && (/^\d+$/.test(text) || !looksLikeDate(text));
}

/** A number that no count, code or year could be. */
export const looksLikeAmount = (cell: string): boolean =>
  looksLikeNumber(cell) && /[.,]\d{1,3}\D*$|[-+−($€£]/.test(cell);
