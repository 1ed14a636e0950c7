/** Days since 1970-01-01. */
export type DayNumber = number;

const DAY_MS = 86_400_000;

export const [SUNDAY, MONDAY, THURSDAY, FRIDAY, SATURDAY] = [0, 1, 4, 5, 6];

const dateOf = (day: DayNumber): Date => new Date(day * DAY_MS);

export const weekdayOf = (day: DayNumber): number => dateOf(day).getUTCDay();

export const yearOf = (day: DayNumber): number => dateOf(day).getUTCFullYear();

export const isWeekend = (day: DayNumber): boolean => weekdayOf(day) === SATURDAY || weekdayOf(day) === SUNDAY;

// `Date.UTC` would take the year 24 for 1924.
export const dayOf = (year: number, month: number, date: number): DayNumber =>
  new Date(0).setUTCFullYear(year, month - 1, date) / DAY_MS;

export const onOrAfter = (day: DayNumber, weekday: number): DayNumber => day + ((weekday - weekdayOf(day) + 7) % 7);

/** As `YYYY-MM-DD`. */
export const formatDay = (day: DayNumber): string => dateOf(day).toISOString().slice(0, 10);
