import { tzOffset } from '@date-fns/tz/tzOffset';
import { DAY_MS } from './days.js';
import { badOption, InputError } from './errors.js';
import { type Mention, option, type Words, words } from './phrases.js';

const MINUTE_MS = 60_000;
const ISO_TIME =
  /^(?<day>\d{4}-\d\d-\d\d)(?:[T ](?<clock>\d\d:\d\d)(?::(?<second>\d\d)(?:\.(?<fraction>\d{1,6})0*)?)? ?(?<offset>Z|UTC|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$/i;

export function isTimezone(zone: string): boolean {
  // The usual zone must not wait for Intl to load its tables.
  if (zone === 'UTC') return true;
  // Intl takes EST or IST for some city's zone, which is seldom what was meant.
  if (/^[+-]|^(?!UTC|GMT|CET|EET|WET)[A-Z]{3}$/i.test(zone)) return false;
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: zone }));
  } catch {
    return false;
  }
}

/** `subject` is the option or setting to blame. */
export const unknownZone = (zone: string, subject: Mention | string): { problem: Words; remedy: string } => ({
  problem: words`${subject} is "${zone}", which is not the name of a time zone`,
  remedy: 'Give an IANA name such as Europe/Berlin, America/New_York or UTC.',
});

export function checkTimezone(zone: string, subject: Mention | string): void {
  if (!isTimezone(zone)) throw new InputError({ code: 'bad_option', ...unknownZone(zone, subject) });
}

/** A cutoff as `parseCutoff` takes it. */
export const cutoffText = (cutoff: string | Date): string => String(cutoff instanceof Date ? cutoff.toJSON() : cutoff);

/** A cutoff in UTC microseconds. Without an offset of its own it is a time in `timezone`, and a date is midnight. */
export function parseCutoff(text: string, timezone?: string): bigint {
  if (timezone !== undefined) checkTimezone(timezone, option('timezone'));
  const { day, clock, second = '00', fraction = '', offset } = ISO_TIME.exec(text.trim())?.groups ?? {};
  const written = `${day}T${clock ?? '00:00'}:${second}`;
  const wallMs = Date.parse(`${written}Z`);
  // Date.parse turns 30 February into a day in March.
  if (Number.isNaN(wallMs) || !new Date(wallMs).toISOString().startsWith(written)) {
    throw badCutoff(text, 'is not a date or time', 'Write it like 2026-02-01 or 2026-02-01T00:00:00Z.');
  }
  const inMicros = (ms: number): bigint => BigInt(ms) * 1000n + BigInt(fraction.padEnd(6, '0'));
  if (offset !== undefined) return inMicros(wallMs - offsetMs(offset));
  if (timezone === undefined || timezone === 'UTC') return inMicros(wallMs);

  const { instants, ifUnchanged } = instantsShowing(wallMs, timezone);
  // Where the clocks skip or repeat midnight, the day still has one first instant.
  if (clock === undefined || instants.length === 1) return inMicros(instants[0] ?? ifUnchanged);
  const fault = instants.length === 0 ? 'never happened' : 'happened twice';
  throw badCutoff(text, `${fault} in ${timezone}, because the clocks changed`, 'Add an offset, such as +01:00.');
}

/** The offset that a cutoff was written with, such as `+01:00`. Nothing if it has none, or is in UTC. */
export function offsetOfCutoff(text: string): string | undefined {
  const digits = ISO_TIME.exec(text.trim())?.groups?.offset?.replace(':', '') ?? '';
  if (!/[1-9]/.test(digits)) return undefined;
  return `${digits.slice(0, 3)}:${digits.slice(3) || '00'}`;
}

const zoneOffsetMs = (zone: string, ms: number): number =>
  /^[+-]/.test(zone) ? offsetMs(zone) : Math.round(tzOffset(zone, new Date(ms)) * MINUTE_MS);

/** The instants, earliest first, at which a zone's clocks showed a time. */
export function instantsShowing(wallMs: number, zone: string): { instants: number[]; ifUnchanged: number } {
  const offsetAt = (ms: number): number => zoneOffsetMs(zone, ms);
  const ifUnchanged = wallMs - offsetAt(wallMs - DAY_MS);
  const candidates = new Set([ifUnchanged, wallMs - offsetAt(wallMs + DAY_MS)]);
  return { instants: [...candidates].filter((ms) => ms + offsetAt(ms) === wallMs), ifUnchanged };
}

function offsetMs(offset: string): number {
  const digits = offset.replace(/\D/g, '');
  const minutes = Number(digits.slice(0, 2)) * 60 + Number(digits.slice(2));
  return (offset.startsWith('-') ? -minutes : minutes) * MINUTE_MS;
}

const badCutoff = (text: string, fault: string, remedy: string): InputError =>
  badOption(words`${option('cutoff')} "${text}" ${fault}`, remedy);

/** A cutoff in ISO 8601, as the person who gave it in `zone` knows it: `2026-02-01 00:00 Europe/Berlin`. */
export function cutoffInZone(cutoff: string, zone: string | null): string {
  if (zone === null || zone === 'UTC') return cutoff;
  const ms = Date.parse(cutoff);
  const wallMs = ms + zoneOffsetMs(zone, ms);
  const fraction = /\.\d+/.exec(cutoff)?.[0] ?? '';
  const clock = `${new Date(wallMs).toISOString().slice(0, -'.000Z'.length)}${fraction}`;
  const shown = `${clock.replace('T', ' ').replace(/:00$/, '')} ${zone}`;
  // In the hour that the clocks repeat, the local time alone would stand for two cutoffs.
  return instantsShowing(wallMs, zone).instants.length > 1 ? `${shown} (${cutoff})` : shown;
}

/** ISO 8601 in UTC, with a six-digit fraction unless it is zero. */
export function formatInstant(micros: bigint): string {
  const fraction = ((micros % 1_000_000n) + 1_000_000n) % 1_000_000n;
  const wholeSeconds = new Date(Number((micros - fraction) / 1000n)).toISOString().slice(0, -'.000Z'.length);
  return fraction === 0n ? `${wholeSeconds}Z` : `${wholeSeconds}.${String(fraction).padStart(6, '0')}Z`;
}
