import type { DateOrder } from '../options.js';
import { ENGLISH_MONTHS, intoEnglish } from './month-names.js';
import { type Rewrite, usualSpelling } from './time-rewrites.js';
import { isZoneName } from './zones.js';

type Triple = [number, number, number];

/** How one cell writes a time. */
export interface TimeForm {
  /** For `strptime`, up to the zone. `%1` and `%2` stand for a day and a month whose order is open. */
  format: string;
  /** The two numbers that `%1` and `%2` stand for, and the one after them. */
  open?: Triple;
  /** The text between the clock and an offset or zone name. */
  beforeZone: string;
  offset?: string | undefined;
  zoneName?: string | undefined;
  /** What the cell needs before it fits the format. */
  rewrites: Rewrite[];
}

const WEEKDAY = /^((?:mon|tue|wed|thu|fri|sat|sun)(?:[a-z]*day)?)(,? )/i;
const FULL_MONTHS = 'January|February|March|April|May|June|July|August|September|October|November|December';
const MONTH = `(?:${FULL_MONTHS}|${ENGLISH_MONTHS})`;
const YEAR_FIRST = /^\d{4}([-/.])\d\d?\1\d\d?/;
const COMPACT = /^(?:19|20)\d{6}(?!\d)/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)/;
const DAY_THEN_NAME = new RegExp(`^\\d\\d?(\\.? |[-/]?)(${MONTH})(\\.?,? |[-/]?)(\\d{4}|\\d\\d)(?!\\d)`, 'i');
const NAME_THEN_DAY = new RegExp(`^(${MONTH})(\\.? |[-/])\\d\\d?(,? |[-/])(\\d{4}|\\d\\d)(?![\\d:])`, 'i');
const YEAR_THEN_NAME = new RegExp(`^\\d{4}([-/ ])(${MONTH})\\1\\d\\d?`, 'i');
const CLOCK = /^(T|,? +| at )\d\d?:\d\d(:\d\d)?(?:(?<=:\d\d:\d\d)([.,])\d+)?(?:( ?)[AP]M\b)?/i;
const COMPACT_CLOCK = /^T\d{6}(?!\d)/;
const ZONE = /^(?:( ?(?:GMT|UTC)?)([+-]\d\d?(?::?\d\d)?)|( ?)([A-Za-z][\w/+-]*))?$/;

const yearFormat = (year: string): string => (year.length === 4 ? '%Y' : '%y');
const monthFormat = (name: string): string => (name.length === 3 ? '%b' : '%B');

interface Piece {
  length: number;
  format: string;
  open?: Triple;
}

function datePiece(text: string): Piece | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return { length: match[0].length, format: ['%Y', '%m', '%d'].join(match[1]) };
  if (COMPACT.test(text)) return { length: 8, format: '%Y%m%d' };
  match = YEAR_LAST.exec(text);
  if (match) {
    const [{ length }, first, separator, second, year = ''] = match;
    return {
      length,
      format: ['%1', '%2', yearFormat(year)].join(separator),
      open: [Number(first), Number(second), Number(year)],
    };
  }
  match = DAY_THEN_NAME.exec(text);
  if (match) {
    const [{ length }, afterDay, month = '', afterMonth, year = ''] = match;
    return { length, format: `%d${afterDay}${monthFormat(month)}${afterMonth}${yearFormat(year)}` };
  }
  match = YEAR_THEN_NAME.exec(text);
  if (match) return { length: match[0].length, format: ['%Y', monthFormat(match[2] ?? ''), '%d'].join(match[1]) };
  match = NAME_THEN_DAY.exec(text);
  if (!match) return undefined;
  const [{ length }, month = '', afterMonth, afterDay, year = ''] = match;
  return { length, format: `${monthFormat(month)}${afterMonth}%d${afterDay}${yearFormat(year)}` };
}

function clockPiece(text: string): Piece {
  if (COMPACT_CLOCK.test(text)) return { length: 7, format: 'T%H%M%S' };
  const match = CLOCK.exec(text);
  if (!match) return { length: 0, format: '' };
  const [{ length }, lead, seconds, point, beforeHalf] = match;
  const rest = `:%M${seconds ? ':%S' : ''}${point ? `${point}%f` : ''}`;
  const format = beforeHalf === undefined ? `${lead}%H${rest}` : `${lead}%I${rest}${beforeHalf}%p`;
  return { length, format };
}

export function timeForm(cell: string): TimeForm | undefined {
  const { text, rewrites } = usualSpelling(cell);
  const form = usualForm(text, rewrites);
  const translation = form ? undefined : intoEnglish(text);
  return translation ? usualForm(text.replace(...translation), [...rewrites, translation]) : form;
}

function usualForm(example: string, rewrites: Rewrite[]): TimeForm | undefined {
  const [weekday = '', weekdayName = '', afterWeekday = ''] = WEEKDAY.exec(example) ?? [];
  const date = datePiece(example.slice(weekday.length));
  if (!date) return undefined;
  const afterDate = example.slice(weekday.length + date.length);
  const clock = clockPiece(afterDate);
  const zone = ZONE.exec(afterDate.slice(clock.length));
  if (!zone) return undefined;
  const [, beforeOffset, offset, beforeName, zoneName] = zone;
  if ((zoneName !== undefined && !isZoneName(zoneName)) || (offset && clock.length === 0)) return undefined;
  const weekdayFormat = weekday && (weekdayName.length === 3 ? '%a' : '%A') + afterWeekday;
  return {
    format: weekdayFormat + date.format + clock.format,
    ...(date.open && { open: date.open }),
    beforeZone: beforeOffset ?? beforeName ?? '',
    offset,
    zoneName,
    rewrites,
  };
}

/** Nothing if the format cannot be in that order. */
export function inOrder(format: string, order: DateOrder): string | undefined {
  if (order === 'day-first') return format.replace('%1', '%d').replace('%2', '%m');
  if (order === 'month-first') return format.replace('%1', '%m').replace('%2', '%d');
  const ordered = format.replace(/%1(.)%2.%y/, '%y$1%m$1%d');
  return ordered.includes('%1') ? undefined : ordered;
}

const SPECIFIER_PATTERNS: Readonly<Record<string, string>> = {
  Y: '[0-9]{4}',
  y: '[0-9]{2}',
  f: '[0-9]{1,6}',
  a: '(?i:mon|tue|wed|thu|fri|sat|sun)',
  A: '(?i:[a-z]+day)',
  b: `(?i:${ENGLISH_MONTHS})`,
  B: `(?i:${FULL_MONTHS})`,
  p: '[A-Za-z]+',
};

/** `strptime` takes `26` for a four-digit year, among other things, so each format has a pattern to guard it. */
export const patternOf = (format: string): string =>
  format.replace(/%(.)|[.+]/g, (piece, specifier: string | undefined) => {
    if (specifier === undefined) return `\\${piece}`;
    return SPECIFIER_PATTERNS[specifier] ?? '[0-9]{1,2}';
  });
