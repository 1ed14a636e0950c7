import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addDays } from '../../dist/core/days.js';
import { instantOn, lastDueDay, standIns, startOfDay } from '../../dist/schedule/calendar.js';

const iso = (instant: number) => new Date(instant).toISOString().slice(0, 16);

test.each([
  ['America/New_York', '2026-03-08', '02:30', '2026-03-08T07:30', '2026-03-08T05:00'],
  ['America/New_York', '2026-11-01', '01:30', '2026-11-01T05:30', '2026-11-01T04:00'],
  ['America/Santiago', '2026-09-06', '00:00', '2026-09-06T04:00', '2026-09-06T04:00'],
  ['America/Havana', '2026-11-01', '00:30', '2026-11-01T04:30', '2026-11-01T04:00'],
  ['America/Nuuk', '2026-03-28', '23:30', '2026-03-29T01:30', '2026-03-28T02:00'],
  ['Australia/Lord_Howe', '2026-10-04', '02:15', '2026-10-03T15:45', '2026-10-03T13:30'],
])('in %s, %s at %s is due at %s with the cutoff %s', (timezone, day, time, due, cutoff) => {
  expect(iso(instantOn(day, { time, timezone }))).toBe(due);
  expect(iso(startOfDay(day, timezone))).toBe(cutoff);
  expect(lastDueDay(Date.parse(`${due}Z`), { time, timezone })).toBe(day);
});

test('only a day that skips the time has a stand-in', () => {
  const inNewYork = (time: string) => standIns({ time, timezone: 'America/New_York' }, '2026-01-01', '2026-12-31');
  expect(inNewYork('02:30')).toEqual(['2026-03-08T03:30']);
  expect(inNewYork('01:30')).toEqual([]);
});

test('each day falls due once, after its cutoff, in any zone and at any time', () => {
  const timezone = fc.constantFrom(...Intl.supportedValuesOf('timeZone'));
  const change = fc.constantFrom('2026-03-08', '2026-03-29', '2026-04-05', '2026-09-06', '2026-10-25', '2026-11-01');
  const time = fc.constantFrom('00:00', '00:30', '01:30', '02:00', '02:30', '03:00', '23:30');
  const property = fc.property(
    fc.record({ time, timezone }),
    change,
    fc.integer({ min: -1, max: 1 }),
    (daily, near, shift) => {
      const day = addDays(near, shift);
      const due = instantOn(day, daily);
      expect([lastDueDay(due - 1, daily), lastDueDay(due, daily)]).toEqual([addDays(day, -1), day]);
      expect(startOfDay(day, daily.timezone)).toBeLessThanOrEqual(due);
    },
  );
  fc.assert(property, { seed: 7, numRuns: 2000 });
});
