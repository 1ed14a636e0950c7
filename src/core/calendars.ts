export const CALENDARS = ['us-fed', 'target2'] as const;
export type CalendarName = (typeof CALENDARS)[number];

/** Days since 1970-01-01. */
export type DayNumber = number;

const DAY_MS = 86_400_000;
const [SUNDAY, MONDAY, THURSDAY, SATURDAY] = [0, 1, 4, 6];

const dateOf = (day: DayNumber): Date => new Date(day * DAY_MS);
const weekdayOf = (day: DayNumber): number => dateOf(day).getUTCDay();

// `Date.UTC` would take the year 24 for 1924.
const dayOf = (year: number, month: number, date: number): DayNumber =>
  new Date(0).setUTCFullYear(year, month - 1, date) / DAY_MS;

const onOrAfter = (day: DayNumber, weekday: number): DayNumber => day + ((weekday - weekdayOf(day) + 7) % 7);

function federalReserveHolidays(year: number): DayNumber[] {
  const juneteenth = year >= 2022 ? [dayOf(year, 6, 19)] : [];
  const fixed = [dayOf(year, 1, 1), ...juneteenth, dayOf(year, 7, 4), dayOf(year, 11, 11), dayOf(year, 12, 25)];
  const nth = (n: number, weekday: number, month: number): DayNumber =>
    onOrAfter(dayOf(year, month, 7 * n - 6), weekday);
  return [
    // The Reserve Banks stay open on the Friday before a Saturday holiday.
    ...fixed.map((day) => (weekdayOf(day) === SUNDAY ? day + 1 : day)),
    nth(3, MONDAY, 1),
    nth(3, MONDAY, 2),
    onOrAfter(dayOf(year, 5, 25), MONDAY),
    nth(1, MONDAY, 9),
    nth(2, MONDAY, 10),
    nth(4, THURSDAY, 11),
  ];
}

/** The Sunday after the Gregorian calendar's paschal full moon. */
function easter(year: number): DayNumber {
  const century = Math.floor(year / 100);
  const lunarYear = year % 19;
  const correction = century - Math.floor(century / 4) - Math.floor((8 * century + 13) / 25);
  const daysToFullMoon = (19 * lunarYear + 15 + correction) % 30;
  const isPulledBack = daysToFullMoon === 29 || (daysToFullMoon === 28 && lunarYear > 10);
  const fullMoon = dayOf(year, 3, 21) + daysToFullMoon - Number(isPulledBack);
  return onOrAfter(fullMoon + 1, SUNDAY);
}

function target2Holidays(year: number): DayNumber[] {
  const sunday = easter(year);
  return [dayOf(year, 1, 1), sunday - 2, sunday + 1, dayOf(year, 5, 1), dayOf(year, 12, 25), dayOf(year, 12, 26)];
}

const HOLIDAYS: Record<CalendarName, (year: number) => DayNumber[]> = {
  'us-fed': federalReserveHolidays,
  target2: target2Holidays,
};

export function isBusinessDay(calendar: CalendarName, day: DayNumber): boolean {
  const weekday = weekdayOf(day);
  if (weekday === SATURDAY || weekday === SUNDAY) return false;
  return !HOLIDAYS[calendar](dateOf(day).getUTCFullYear()).includes(day);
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
