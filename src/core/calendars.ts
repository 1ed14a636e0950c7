import { type DayNumber, isWeekend, yearOf } from './days.js';
import { type Calendar, holidaysOf } from './holidays.js';

export type { DayNumber };

/** The calendars that a card profile may name. */
export const CALENDARS = ['us-fed', 'target2'] as const satisfies Calendar[];
export type CalendarName = (typeof CALENDARS)[number];

const CALENDAR_OF_CURRENCY: Record<string, Calendar> = {
  AUD: 'australia',
  CAD: 'canada',
  CHF: 'switzerland',
  CZK: 'czechia',
  DKK: 'denmark',
  GBP: 'england',
  ISK: 'iceland',
  JPY: 'japan',
  NOK: 'norway',
  PLN: 'poland',
  SEK: 'sweden',
  USD: 'us-fed',
};

/** TARGET2's few holidays are kept by most countries' banks, so it serves the euro and every currency not listed. */
export const calendarOf = (currency: string): Calendar => CALENDAR_OF_CURRENCY[currency] ?? 'target2';

const holidaysByYear = new Map<string, Set<DayNumber>>();

export function isBusinessDay(calendar: Calendar, day: DayNumber): boolean {
  if (isWeekend(day)) return false;
  const key = `${calendar} ${yearOf(day)}`;
  const holidays = holidaysByYear.get(key) ?? new Set(holidaysOf(calendar, yearOf(day)));
  holidaysByYear.set(key, holidays);
  return !holidays.has(day);
}

/** A negative count goes back. */
export function addBusinessDays(calendar: Calendar, day: DayNumber, count: number): DayNumber {
  let reached = day;
  for (let left = Math.abs(count); left > 0; left -= Number(isBusinessDay(calendar, reached))) {
    reached += Math.sign(count);
  }
  return reached;
}

/** The business days after `from`, up to and including `to`. The count is negative if `to` is the earlier. */
export function businessDaysBetween(calendar: Calendar, from: DayNumber, to: DayNumber): number {
  let count = 0;
  for (let day = Math.min(from, to) + 1; day <= Math.max(from, to); day++) {
    if (isBusinessDay(calendar, day)) count += Math.sign(to - from);
  }
  return count;
}

/** The closed days in the blocks of the given days, each with the first business day after it. */
export function fillDays(calendar: CalendarName, days: readonly DayNumber[]): Map<DayNumber, DayNumber> {
  const closed = new Map<DayNumber, DayNumber>();
  for (const day of days) {
    let fillDay = day;
    while (!isBusinessDay(calendar, fillDay)) fillDay++;
    for (let earlier = fillDay - 1; !isBusinessDay(calendar, earlier); earlier--) closed.set(earlier, fillDay);
  }
  return closed;
}
