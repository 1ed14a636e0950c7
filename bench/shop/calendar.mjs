// A time is the shop's wall clock, in milliseconds as if it were UTC. No profile's clocks change in these months.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The shop traded before its books began. */
export const OPENED = Date.UTC(2025, 11, 18);
export const JANUARY = Date.UTC(2026, 0, 1);
export const FEBRUARY = Date.UTC(2026, 1, 1);
export const END = Date.UTC(2026, 2, 1);

export const MONTHS = { jan: { start: JANUARY, end: FEBRUARY }, feb: { start: FEBRUARY, end: END } };

/** One of January's files stops here, and the rest of it comes with February's. */
export const EARLY_END = Date.UTC(2026, 0, 28);

export const midnight = (at) => at - (at % DAY);
export const isoTime = (at) => new Date(at).toISOString().slice(0, 19);
export const isoDate = (at) => isoTime(at).slice(0, 10);
export const dateAndTime = (at) => isoTime(at).replace('T', ' ');

/** Fills a pattern such as `DD/MM/YYYY`. */
export function spellDate(at, pattern) {
  const [year, month, day] = isoDate(at).split('-');
  return pattern.replace('YYYY', year).replace('YY', year.slice(2)).replace('MM', month).replace('DD', day);
}

export const isWeekend = (at) => [0, 6].includes(new Date(at).getUTCDay());

/** The first business day from `at` on, or the one that is `later` business days after it. */
export function businessDay({ holidays }, at, later = 0) {
  let day = midnight(at);
  while (isWeekend(day) || holidays.includes(day)) day += DAY;
  return later === 0 ? day : businessDay({ holidays }, day + DAY, later - 1);
}

export const byTime = (one, other) => one.at - other.at;
export const during = (rows, { start, end }) => rows.filter(({ at }) => start <= at && at < end);
