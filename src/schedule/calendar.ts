import { tzOffset } from '@date-fns/tz/tzOffset';
import { addDays, DAY_MS } from '../core/days.js';
import { instantsShowing } from '../core/time.js';

// A day is written `YYYY-MM-DD`, a time of day `HH:MM`, and an instant is milliseconds since 1970.

export const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'] as const;

/** A time of day in a zone. */
export interface Daily {
  time: string;
  timezone: string;
}

export const weekdayOf = (day: string): string => WEEKDAYS[new Date(day).getUTCDay()] as string;

/** From `first` to `last`, both included. */
export function daysBetween(first: string, last: string): string[] {
  const length = Math.max(0, (Date.parse(last) - Date.parse(first)) / DAY_MS + 1);
  return Array.from({ length }, (_, index) => addDays(first, index));
}

/** What the zone's clocks show at an instant, as `YYYY-MM-DDTHH:MM`. */
export const clockAt = (instant: number, timezone: string): string =>
  new Date(instant + tzOffset(timezone, new Date(instant)) * 60_000).toISOString().slice(0, 16);

export const instantText = (instant: number): string => new Date(instant).toISOString().replace('.000Z', 'Z');

export const dayAt = (instant: number, timezone: string): string => clockAt(instant, timezone).slice(0, 10);

/** Every day has one such instant: the first of a repeated time, and a skipped time moved on as the clocks were. */
export function instantOn(day: string, { time, timezone }: Daily): number {
  const { instants, ifUnchanged } = instantsShowing(Date.parse(`${day}T${time}Z`), timezone);
  return instants[0] ?? ifUnchanged;
}

export const startOfDay = (day: string, timezone: string): number => instantOn(day, { time: '00:00', timezone });

/** The newest day whose time had come by `instant`. */
export function lastDueDay(instant: number, daily: Daily): string {
  let day = addDays(dayAt(instant, daily.timezone), 1);
  while (instantOn(day, daily) > instant) day = addDays(day, -1);
  return day;
}

/** What the clocks show in place of the time, on each day of a span on which they skip it. */
export function standIns(daily: Daily, first: string, last: string): string[] {
  const clocks = daysBetween(first, last).map((day) => clockAt(instantOn(day, daily), daily.timezone));
  return clocks.filter((clock) => !clock.endsWith(daily.time));
}

export const withDay = (path: string, day: string): string =>
  path.replaceAll('{date}', day).replaceAll('{yesterday}', addDays(day, -1));
