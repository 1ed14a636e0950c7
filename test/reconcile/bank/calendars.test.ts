import { expect, test } from 'vitest';
import { addBusinessDays, calendarOf, isBusinessDay } from '../../../src/core/calendars.js';
import { dayOf, formatDay, isWeekend } from '../../../src/core/days.js';

function closedWeekdays(currency: string, year: number) {
  const days = Array.from({ length: 365 }, (_, passed) => dayOf(year, 1, 1) + passed);
  const closed = days.filter((day) => !isWeekend(day) && !isBusinessDay(calendarOf(currency), day));
  return closed.map((day) => formatDay(day).slice(5)).join(' ');
}

test.each([
  ['GBP', 2026, '01-01 04-03 04-06 05-04 05-25 08-31 12-25 12-28'],
  ['GBP', 2022, '01-03 04-15 04-18 05-02 06-02 06-03 08-29 09-19 12-26 12-27'],
  ['CHF', 2026, '01-01 01-02 04-03 04-06 05-01 05-14 05-25 12-25'],
  [
    'JPY',
    2026,
    '01-01 01-02 01-12 02-11 02-23 03-20 04-29 05-04 05-05 05-06 07-20 08-11 09-21 09-22 09-23 10-12 11-03 11-23 12-31',
  ],
  ['CAD', 2026, '01-01 02-16 04-03 05-18 07-01 08-03 09-07 09-30 10-12 11-11 12-25 12-28'],
  ['AUD', 2026, '01-01 01-26 04-03 04-06 04-27 06-08 08-03 10-05 12-25 12-28'],
  ['SEK', 2026, '01-01 01-06 04-03 04-06 05-01 05-14 06-19 12-24 12-25 12-31'],
  ['NOK', 2026, '01-01 04-02 04-03 04-06 05-01 05-14 05-25 12-24 12-25'],
  ['DKK', 2026, '01-01 04-02 04-03 04-06 05-14 05-15 05-25 06-05 12-24 12-25 12-31'],
  ['ISK', 2026, '01-01 04-02 04-03 04-06 04-23 05-01 05-14 05-25 06-17 08-03 12-24 12-25 12-31'],
  ['NZD', 2026, '01-01 04-03 04-06 05-01 12-25'],
])('%s is closed on these weekdays of %i', (currency, year, right) => {
  expect(closedWeekdays(currency, year)).toBe(right);
});

test('business days are counted over a week of holidays, both ways', () => {
  expect(formatDay(addBusinessDays('japan', dayOf(2026, 4, 28), 3))).toBe('2026-05-07');
  expect(formatDay(addBusinessDays('japan', dayOf(2026, 5, 7), -1))).toBe('2026-05-01');
});
