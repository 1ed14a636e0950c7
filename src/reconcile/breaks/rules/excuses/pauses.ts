// No download says which days it was asked for. Only its own rhythm tells a quiet spell from days that are missing.
import { isWeekend } from '../../../../core/days.js';
import { hasFiles, type Reach } from './model.js';

/** So that a sender that rests at weekends may also rest on a long one. */
const MARGIN = 1.5;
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
