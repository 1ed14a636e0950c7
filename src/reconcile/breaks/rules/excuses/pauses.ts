// No download says which days it was asked for. Only its own rhythm tells a quiet spell from days that are missing.
import { isWeekend } from '../../../../core/days.js';
import { hasFiles, type Reach } from './model.js';

/** So that a sender that rests at weekends may also rest on a long one. */
const MARGIN = 1.5;
/** One in five of a sender's pauses may be a weekend, which is then usual. Downloads are skipped more seldom. */
const USUAL_SHARE = 0.9;
/** Fewer active days show no habit. */
const FEWEST_DAYS = 5;
/** A late start means nothing unless about so many rows would have come in that time. */
const TELLING_ROWS = 20;
/** So many paid orders in a row that the files lack are no accident, however short the pause. */
export const TELLING_ORDERS = 3;

type Rhythm = Pick<Reach, 'days' | 'rows'>;

function isUnusual(quietDays: number, { days }: Rhythm): boolean {
  const longest = days.reduce((most, day, index) => Math.max(most, day - (days[index - 1] ?? day) - 1), 0);
  return quietDays > longest * MARGIN;
}

/** Whether the files plainly lack the first days of the books. What they do not have may then be from those days. */
export function beginsLate(rhythm: Rhythm, fromDay: number): boolean {
  const [firstDay = fromDay] = rhythm.days;
  const rowsPerDay = rhythm.rows / ((rhythm.days.at(-1) ?? firstDay) - firstDay + 1);
  return isUnusual(firstDay - fromDay, rhythm) && (firstDay - fromDay) * rowsPerDay >= TELLING_ROWS;
}

/** Days without a row, from the `first` to the `last`. */
export interface Pause {
  first: number;
  last: number;
}

/**
 * The pauses before a sender's last row that are longer than its habit explains, such as a carrier's weekly advice. One
 * can begin on `fromDay`, the first of the books.
 */
export function unusualPauses({ days }: Rhythm, fromDay: number | undefined): Pause[] {
  const pauses = days.map((day, index) => {
    const earlier = days[index - 1];
    return { first: earlier === undefined ? Math.min(fromDay ?? day, day) : earlier + 1, last: day - 1 };
  });
  const lengthOf = ({ first, last }: Pause): number => last - first + 1;
  const lengths = pauses.map(lengthOf).sort((one, other) => one - other);
  const usual = lengths[Math.floor((lengths.length - 1) * USUAL_SHARE)] ?? 0;
  return pauses.filter((pause) => lengthOf(pause) > usual * MARGIN);
}

/** Whether a Monday to Friday lies after one day, up to another. */
export const hasWeekday = (after: number, upTo: number): boolean =>
  [1, 2, 3].some((later) => after + later <= upTo && !isWeekend(after + later));

/** `lastDay` is the last day before the cutoff. `paidOrders` is how many orders the shop shows as paid since the files end. */
export function endsEarly(reach: Reach, lastDay: number, paidOrders: number): boolean {
  if (paidOrders >= TELLING_ORDERS) return true;
  if (!hasFiles(reach)) return false;
  const isLongPause = hasWeekday(reach.lastDay, lastDay) && isUnusual(lastDay - reach.lastDay, reach);
  return isLongPause && (paidOrders > 1 || reach.days.length >= FEWEST_DAYS);
}
