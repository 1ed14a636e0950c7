// The numbers in a text that are something else than an order's: a date, an amount, a postcode, a customer's number.
import type { Piece } from './pieces.js';
import {
  CURRENCY_WORDS,
  DAYS_OF_MONTH,
  LABELS_OF_GROUPS,
  MONTH_WORDS,
  MONTHS,
  NUMBER_WORDS,
  ORDER_WORDS,
  OTHER_LABELS,
  STREET_WORDS,
  WORDS_AFTER_NUMBERS,
  YEARS,
} from './vocabulary.js';

/** Parts the texts of one row from each other. */
const NEXT_TEXT = ';';

const HYPHEN_OR_SLASH = /^[/-]$/;

const POSTCODE_LENGTHS = [4, 5];

const isAmong = (words: ReadonlySet<string>, piece: Piece | undefined): boolean => words.has(piece?.hash ?? '');

export const isYear = (piece: Piece | undefined): boolean => piece?.length === 4 && isAmong(YEARS, piece);

/** The word that says what the number at `place` is, past any "no." between them. */
function labelBefore(pieces: readonly Piece[], place: number): Piece | undefined {
  let start = place;
  while (start > place - 2 && isAmong(NUMBER_WORDS, pieces[start - 1])) start--;
  const isApart = pieces.slice(start, place + 1).some(({ gap }) => gap.includes(NEXT_TEXT));
  return isApart ? undefined : pieces[start - 1];
}

export const followsOrderWord = (pieces: readonly Piece[], place: number): boolean =>
  isAmong(ORDER_WORDS, labelBefore(pieces, place));

export const followsOtherLabel = (pieces: readonly Piece[], place: number): boolean =>
  isAmong(OTHER_LABELS, labelBefore(pieces, place));

export const followsLabelOfGroups = (pieces: readonly Piece[], place: number): boolean =>
  isAmong(LABELS_OF_GROUPS, labelBefore(pieces, place));

const isGroup = (piece: Piece | undefined, gap: RegExp): boolean =>
  piece?.isNumber === true && gap.test(piece.gap) && piece.length >= 3 && piece.length <= 6 && !isYear(piece);

/** Whether the number is a year that begins another, as in "2026-17". */
export const isLeadingYear = (pieces: readonly Piece[], place: number): boolean =>
  isYear(pieces[place]) && pieces[place + 1]?.isNumber === true && HYPHEN_OR_SLASH.test(pieces[place + 1]?.gap ?? '');

/** Whether more groups of digits follow, as in "1042-5566" and "1042 5566 7788". */
export const isFirstGroup = (pieces: readonly Piece[], place: number): boolean =>
  isGroup(pieces[place + 1], HYPHEN_OR_SLASH) || [1, 2].every((ahead) => isGroup(pieces[place + ahead], /^ $/));

function startsDate(pieces: readonly Piece[], place: number): boolean {
  const [one, two, three] = [pieces[place], pieces[place + 1], pieces[place + 2]];
  if (!one || !two || !three || two.length > 2 || two.gap.length !== 1 || two.gap !== three.gap) return false;
  if (isYear(one)) return isAmong(MONTHS, two) && three.length <= 2 && isAmong(DAYS_OF_MONTH, three);
  const hasYear = isYear(three) || (three.isNumber && three.length === 2 && two.gap !== ' ');
  return hasYear && one.length <= 2 && isAmong(DAYS_OF_MONTH, one) && isAmong(DAYS_OF_MONTH, two);
}

/** An amount with its cents, or a time of day. */
function startsDecimal(pieces: readonly Piece[], place: number): boolean {
  const next = pieces[place + 1];
  const isWhole = pieces[place]?.isNumber === true && !startsDate(pieces, place + 1);
  return isWhole && next?.isNumber === true && next.length === 2 && ['.', ',', ':'].includes(next.gap);
}

function isInEmailAddress(pieces: readonly Piece[], place: number): boolean {
  const after = pieces.slice(place + 1, place + 5).find(({ gap }) => !['', '.', '-'].includes(gap));
  return after?.gap === '@';
}

/** Whether the number is certainly something else. */
export function isOtherNumber(pieces: readonly Piece[], place: number): boolean {
  const before = pieces[place - 1];
  return (
    [0, 1, 2].some((back) => startsDate(pieces, place - back)) ||
    [0, 1].some((back) => startsDecimal(pieces, place - back)) ||
    (isYear(pieces[place]) && isAmong(MONTH_WORDS, before)) ||
    isAmong(CURRENCY_WORDS, before) ||
    followsOtherLabel(pieces, place) ||
    isInEmailAddress(pieces, place)
  );
}

/** One group of a telephone number or an account number. */
function isInGroups(pieces: readonly Piece[], place: number): boolean {
  const recent = pieces.slice(Math.max(0, place - 7), place);
  const isAfterCountry = (piece: Piece, index: number): boolean =>
    piece.isNumber && piece.length === 2 && piece.gap === '' && recent[index - 1]?.length === 2;
  const start = recent.findLastIndex(
    (piece, index) => isAmong(LABELS_OF_GROUPS, piece) || isAfterCountry(piece, index),
  );
  // An account number may have one group of letters, for its bank.
  return start >= 0 && recent.slice(start + 1).filter(({ isNumber }) => !isNumber).length <= 1;
}

/** A house number, or a postcode before its letters or its town. */
function isInAddress(pieces: readonly Piece[], place: number): boolean {
  if (isAmong(NUMBER_WORDS, pieces[place - 1])) return false;
  const next = pieces[place + 1];
  const isBeforeWord = next?.isNumber === false && next.gap === ' ' && !isAmong(WORDS_AFTER_NUMBERS, next);
  const isNearStreet = pieces.slice(Math.max(0, place - 4), place + 3).some((piece) => isAmong(STREET_WORDS, piece));
  return isNearStreet || (isBeforeWord && POSTCODE_LENGTHS.includes(pieces[place]?.length ?? 0));
}

/** In "2863 TH 118", TH is no prefix of an order's number: it ends a Dutch postcode, and 118 is the house. */
export function endsPostcode(pieces: readonly Piece[], place: number): boolean {
  const [digits, letters, house] = [pieces[place - 1], pieces[place], pieces[place + 1]];
  const isPostcode = digits?.isNumber === true && digits.length === 4 && letters?.length === 2 && letters.gap === ' ';
  return isPostcode && house?.gap === ' ' && house.length === house.digits;
}

/** Whether the number may well be something else. */
export const mayBeOtherNumber = (pieces: readonly Piece[], place: number): boolean =>
  isInGroups(pieces, place) || isInAddress(pieces, place);
