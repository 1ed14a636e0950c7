/** Days since 1970-01-01. */
export type DayNumber = number;

export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
export const DAY_MICROS = BigInt(DAY_MS) * 1000n;

export const [SUNDAY, MONDAY, THURSDAY, FRIDAY] = [0, 1, 4, 5];
const SATURDAY = 6;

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

/** Whether the text is a day, written `YYYY-MM-DD`. `Date` alone would take 30 February for a day in March. */
export const isDay = (text: string): boolean => new Date(text).toJSON()?.slice(0, 10) === text;

/** Takes and gives `YYYY-MM-DD`. A negative count goes back. */
export const addDays = (day: string, days: number): string => formatDay(Date.parse(day) / DAY_MS + days);
