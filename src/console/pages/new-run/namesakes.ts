// Each month's download has the same name, and so has a corrected file. Only the days that they cover tell them apart.
import { DAY_MS } from '../../../core/days.js';
import type { Days } from '../../../reconcile/preview/contents.js';

const DAYS_TO_CORRECT = 7;

export interface DatedFile {
  id: string;
  name: string;
  /** Null if it cannot be read, or has no dated row. */
  days: Days | null;
  /** A completed run has counted it. */
  isKept?: boolean;
}

export interface Namesake {
  of: DatedFile;
  isReplaced: boolean;
}

const daysFrom = (start: string, end: string): number => (Date.parse(end) - Date.parse(start)) / DAY_MS;

/** Without the number that a run puts before a name that is taken. */
const givenName = (name: string): string => name.replace(/^\(\d+\) /, '').toLowerCase();

/** Whether two names differ in no more than their digits, as those of two months' downloads do. */
export const areOfOneSeries = (one: string, other: string): boolean =>
  givenName(one).replace(/[\d\s()]+/g, '') === givenName(other).replace(/[\d\s()]+/g, '');

function overlapByHalf(one: Days, other: Days): boolean {
  const shorter = Math.min(daysFrom(one.first, one.last), daysFrom(other.first, other.last));
  const shared = Math.min(shorter, daysFrom(one.first, other.last), daysFrom(other.first, one.last));
  return shared >= 0 && shared * 2 >= shorter;
}

/** A file that has been counted gives way only to one that has all of its days, and is no later download. */
function corrects(days: Days | null, { days: old, isKept }: DatedFile): boolean {
  if (!days || !old) return !isKept;
  if (!isKept) return overlapByHalf(days, old);
  return days.first <= old.first && days.last >= old.last && daysFrom(old.last, days.last) <= DAYS_TO_CORRECT;
}

/** The earlier file of the same name that this one corrects, or else the latest of that name. */
export function namesakeOf(file: DatedFile, earlier: readonly DatedFile[]): Namesake | undefined {
  const namesakes = earlier.filter(({ name }) => givenName(name) === givenName(file.name));
  const corrected = namesakes.findLast((old) => corrects(file.days, old));
  const of = corrected ?? namesakes.at(-1);
  return of && { of, isReplaced: corrected !== undefined };
}
