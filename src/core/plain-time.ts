// Days and moments as a person writes them, whatever the machine's locale. `zone` is a name, or an offset like +01:00.
import { addDays } from './days.js';
import { cutoffInZone } from './time.js';

const MONTHS = 'January February March April May June July August September October November December'.split(' ');

/** `2026-01` as "January 2026". */
export const monthInWords = (month: string): string => `${MONTHS[Number(month.slice(5, 7)) - 1]} ${month.slice(0, 4)}`;

/** `2026-01-31` as "31 January 2026". */
export const dayInWords = (day: string): string => `${Number(day.slice(8, 10))} ${monthInWords(day)}`;

/** `2026-01-31` as "31 Jan 2026". */
export const shortDay = (day: string): string => dayInWords(day).replace(/(?<=[A-Za-z]{3})[a-z]+/, '');

const zoneInWords = (zone: string): string => (/^[+-]/.test(zone) ? `UTC${zone}` : zone);

function wallClock(instant: string, zone: string): { day: string; clock: string } {
  const [day = '', clock = ''] = cutoffInZone(instant, zone).split(/[ TZ]/);
  return { day, clock: clock.replace(/^(\d\d:\d\d):00$/, '$1') };
}

/** An instant in ISO 8601 as the day that it was in a zone: "31 January 2026". */
export const localDayInWords = (instant: string, zone: string): string => dayInWords(wallClock(instant, zone).day);

/** The same to the minute: "3 February 2026 at 09:30 (Europe/Berlin)". */
export function momentInWords(instant: string, zone: string): string {
  const { day, clock } = wallClock(instant, zone);
  return `${dayInWords(day)} at ${clock.slice(0, 5)} (${zoneInWords(zone)})`;
}

/** A cutoff with every digit that it has. One at midnight is named by the day that it ends, as an accountant would. */
export function cutoffInWords(cutoff: string, zone: string): string {
  const { day, clock } = wallClock(cutoff, zone);
  if (clock !== '00:00') return `${dayInWords(day)} at ${clock} (${zoneInWords(zone)})`;
  return `the end of ${dayInWords(addDays(day, -1))} (${zoneInWords(zone)})`;
}

/** The month, such as `2026-01`, if the cutoff is exactly its end in the zone. */
export function monthThatEndsAt(cutoff: string, zone: string): string | undefined {
  const { day, clock } = wallClock(cutoff, zone);
  if (clock !== '00:00' || !day.endsWith('-01')) return undefined;
  return addDays(day, -1).slice(0, 7);
}

// The word before it, and the end of a word after it, keep this away from a date in a file's name.
const TIME_IN_SENTENCE =
  /(?<=\b(?:on|for|from|to|and|since|after|before|until|by|of|covers) )(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d(?:\.\d+)?Z)?(?=[,;:.)]?(?: |$))/g;

/** A sentence that was written for a terminal, with its ISO days and instants in words. */
export const withTimesInWords = (sentence: string, zone: string): string =>
  sentence.replace(TIME_IN_SENTENCE, (whole, day, clock) => (clock ? cutoffInWords(whole, zone) : dayInWords(day)));
