import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { exponentOf, formatMoney } from '../../dist/core/currencies.js';
import { formatInstant, parseCutoff } from '../../dist/core/time.js';
import { scratchSession } from '../support/scratch.js';
import { csv, HEADER, manyOrders, order, read, TIME } from './support.js';

const withAmounts = (cells: string[], separator = '\t') =>
  [HEADER.split(','), ...cells.map((cell) => ['a', 'USD', `"${cell}"`, TIME, TIME])]
    .map((row) => row.join(separator))
    .join('\n');
const withTimes = (cells: string[]) => csv(...cells.map((cell) => order('a', 1, `"${cell}"`)));
const MAJOR = { mapping: { columns: { amount: 'amount_minor' } } };

describe('whole numbers', () => {
  test.each([
    [
      ['1,234', '600'],
      ['1234', '600'],
    ],
    [
      ['1.000', '600'],
      ['1000', '600'],
    ],
    [
      ['1.000', '1.234.567'],
      ['1000', '1234567'],
    ],
    [
      ['1.000,00', '12,0'],
      ['1000', '12'],
    ],
    [
      ['1 234', '1\u202F234', "1'234", '12,34,567'],
      ['1234', '1234', '1234', '1234567'],
    ],
    [
      ['12.0', '+7', '007', '1.3935E+04'],
      ['12', '7', '7', '13935'],
    ],
    [
      ['(5)', '5-', '−5', '-0'],
      ['-5', '-5', '-5', '0'],
    ],
    [
      ['9223372036854775807', '9223372036854775808'],
      ['9223372036854775807', null],
    ],
  ])('%j', async (cells, expected) => {
    expect((await read(withAmounts(cells))).amounts).toEqual(expected);
  });

  test('nothing is rounded or guessed', async () => {
    const cells = ['12.5', '12.345', '0x10', '1_000', '$12', '1.23457E+11', '1.25e1', '12,34,5', 'NaN', '#N/A', '1 2'];
    const { amounts, unreadable } = await read(withAmounts(['1', ...cells]));
    expect(amounts).toEqual(['1', ...cells.map(() => null)]);
    expect(unreadable).toEqual([
      { column: 'amount_minor', cells: 11, example: '12.5', line: 3, expected: 'a whole number, such as 1250' },
    ]);
  });

  test.each([
    [['1,000', '2,000'], '\t'],
    [['1.234', '600'], ','],
    [['1,234', '600'], ';'],
  ])('%j between %j is ambiguous', async (cells, separator) => {
    await expect(read(withAmounts(cells, separator))).rejects.toThrow(/the-file:2: .*\n.*--decimal-mark/);
  });

  test('twenty cells with none readable are a wrong type', async () => {
    expect((await read(withAmounts(Array(19).fill('x')))).unreadable[0].cells).toBe(19);
    await expect(read(withAmounts(Array(20).fill('x')))).rejects.toThrow(/the-file:2: column "amount_minor"/);
  });
});

describe('major units', () => {
  test.each([
    [
      ['96.9', '515', '.11', '19.990', '1.005'],
      ['9690', '51500', '11', '1999', null],
    ],
    [
      ['1,234', '0.5'],
      ['123400', '50'],
    ],
    [
      ['1,230', '0,5'],
      ['123', '50'],
    ],
    [
      ['4.626,81 $', '-3,50', 'US$ 1,00'],
      ['462681', '-350', '100'],
    ],
    [
      ['$1,653.75', '-$2', '($3.00)', 'USD 4.00', '5.00 EUR', '6.00 CR'],
      ['165375', '-200', '-300', '400', null, null],
    ],
    [
      ['92233720368547758.07', '92233720368547758.08', '9'.repeat(50)],
      ['9223372036854775807', null, null],
    ],
  ])('%j', async (cells, expected) => {
    expect((await read(withAmounts(cells), MAJOR)).amounts).toEqual(expected);
  });

  test('the last cell of a long column can settle it, or unsettle it', async () => {
    const many = Array(300).fill('1,230');
    expect((await read(withAmounts([...many, '0,5']), MAJOR)).amounts[0]).toBe('123');
    await expect(read(withAmounts(many), MAJOR)).rejects.toThrow('--decimal-mark');
    await expect(read(withAmounts(['0.5', ...many, '0,5']), MAJOR)).rejects.toThrow('both "0.5" and "0,5"');
    const hidden = [...Array(300).fill('1,000.50'), '1,230', '0,5'];
    await expect(read(withAmounts(hidden), MAJOR)).rejects.toThrow('--decimal-mark');
    expect((await read(withAmounts(many), { ...MAJOR, decimalMark: 'point' })).amounts[0]).toBe('123000');
  });

  test('any amount survives being formatted and read', async () => {
    const money = fc.tuple(fc.bigInt(-(10n ** 18n), 10n ** 18n), fc.constantFrom('USD', 'JPY', 'KWD', 'CLF', 'ZZZ'));
    const rows = fc.sample(money, { seed: 5, numRuns: 500 });
    const content = csv(...rows.map(([minor, code]) => `a,${code},"${formatMoney(minor, code)}",${TIME},${TIME}`));
    expect((await read(content, MAJOR)).amounts).toEqual(rows.map(([minor]) => String(minor)));
  });

  test('currencies have their own decimals', () => {
    expect(['JPY', 'USD', 'KWD', 'ZZZ'].map(exponentOf)).toEqual([0, 2, 3, 2]);
    expect([formatMoney(-5n, 'USD'), formatMoney(1234567n, 'JPY')]).toEqual(['-0.05', '1,234,567']);
  });
});

describe('times', () => {
  const SPELLINGS = [
    ...[
      '2026-01-15T14:30:00Z',
      '2026-01-15 14:30',
      '2026/1/15 14:30:00',
      '20260115T143000Z',
      '2026-01-15T14:30:00.0000000Z',
    ],
    ...['2026-01-15T20:00:00+05:30', '2026-01-15 09:30:00 -0500', '2026-01-15T15:30+01', '2026-01-15 14:30:00 UTC'],
    ...['15.01.2026 14:30', '15/01/26 14:30:00', '15-01-2026, 14:30', '1/15/2026 2:30 PM', '01/15/2026 02:30:00pm'],
    ...['15 Jan 2026 14:30', '15-Jan-26 14:30', 'January 15, 2026 at 2:30\u202FPM', 'Thu, 15 Jan 2026 14:30:00 GMT'],
    ...[
      '15/01/2026 06:30:00 PST',
      '15.01.2026 16:30:00 GMT+02:00',
      '2026-01-15 16:30 UTC+2',
      '2026-01-15 15:30:00 CET',
    ],
    ...['2026-01-15 15:30:00 Europe/Berlin', '46037.60416666666', '46037,60417', ' 2026-01-15T14:30:00Z '],
  ];

  test.each(SPELLINGS)('%s, also after many clean rows', async (cell) => {
    const session = scratchSession();
    expect((await read(withTimes([cell]), { session })).times).toEqual(['2026-01-15 14:30:00']);
    const late = await read(csv(...manyOrders(100), order('a', 1, `"${cell}"`)), { session });
    expect([late.times.at(-1), late.unreadable]).toEqual(['2026-01-15 14:30:00', []]);
  });

  test('a fraction is kept to the microsecond', async () => {
    const { times } = await read(withTimes(['2026-01-15T00:00:00.5Z', '2026-01-15T01:00:00.123456789+01:00']));
    expect(times).toEqual(['2026-01-15 00:00:00.5', '2026-01-15 00:00:00.123456']);
  });

  test('what is not a time is unreadable', async () => {
    const cells = [
      'infinity',
      'epoch',
      '2026-02-30',
      '2026-01-15T25:00:00Z',
      '2026-01-15 10:00 XYZ',
      '1768487400',
      '2026-01-15T10:00:00+99:99',
      '0000-01-01T00:00:00Z',
    ];
    const { times, unreadable } = await read(withTimes([TIME, ...cells]));
    expect(times.slice(1)).toEqual(cells.map(() => null));
    expect(unreadable).toMatchObject([{ column: 'posted_at', cells: cells.length, example: 'infinity', line: 3 }]);
  });

  test('the order of day and month is settled from the whole column, then from its neighbour', async () => {
    const many = Array(300).fill('01/02/2026');
    expect((await read(withTimes([...many, '13/02/2026']))).times[0]).toBe('2026-02-01 00:00:00');
    expect((await read(withTimes([...many, '02/13/2026']))).times[0]).toBe('2026-01-02 00:00:00');
    expect((await read(csv('a,USD,1,01/02/2026,02/13/2026'))).times).toEqual(['2026-01-02 00:00:00']);
    expect((await read(withTimes(['01.02.2026']))).times).toEqual(['2026-02-01 00:00:00']);
    expect((await read(withTimes(['02/02/2026']))).times).toEqual(['2026-02-02 00:00:00']);
    expect((await read(withTimes(many), { dateOrder: 'month-first' })).times[0]).toBe('2026-01-02 00:00:00');
  });

  test.each([
    [[...Array(300).fill('01/01/2026'), '01/02/2026'], 302],
    [[...Array(300).fill('13/01/2026'), '01/13/2026'], 302],
    [['26-01-15'], 2],
  ])('an order that stays open names --date-order: %#', async (cells, line) => {
    await expect(read(withTimes(cells))).rejects.toThrow(
      new RegExp(`the-file:${line}: .*"posted_at".*\n.*--date-order`),
    );
  });

  test('--input-timezone applies to times without a zone, across clock changes', async () => {
    const cells = ['2026-01-15 12:00', '2026-07-15 12:00', '2026-07-15', '2026-07-15T12:00:00Z'];
    expect((await read(withTimes(cells), { inputTimezone: 'Europe/Berlin' })).times).toEqual([
      ...['2026-01-15 11:00:00', '2026-07-15 10:00:00', '2026-07-14 22:00:00', '2026-07-15 12:00:00'],
    ]);
  });

  test('a repeated hour is taken as the later one, and a skipped hour is moved on', async () => {
    const { times } = await read(withTimes(['2026-10-25 02:30', '2026-03-29 02:30']), {
      inputTimezone: 'europe/berlin',
    });
    expect(times).toEqual(['2026-10-25 01:30:00', '2026-03-29 01:30:00']);
  });

  test('an abbreviation of several zones needs --input-timezone', async () => {
    const content = withTimes(['2026-01-15 12:00:00 CST']);
    await expect(read(content)).rejects.toThrow('--input-timezone');
    await expect(read(content, { inputTimezone: 'Europe/Berlin' })).rejects.toThrow('--input-timezone');
    expect((await read(content, { inputTimezone: 'America/Chicago' })).times).toEqual(['2026-01-15 18:00:00']);
  });
});

describe('cutoffs', () => {
  test.each([
    ['2026-02-01', undefined, '2026-02-01T00:00:00Z'],
    ['2026-02-01', 'Europe/Berlin', '2026-01-31T23:00:00Z'],
    ['2026-03-29', 'Europe/Berlin', '2026-03-28T23:00:00Z'],
    ['2026-03-30', 'Europe/Berlin', '2026-03-29T22:00:00Z'],
    ['2018-11-04', 'America/Sao_Paulo', '2018-11-04T03:00:00Z'],
    ['2025-11-02', 'America/Havana', '2025-11-02T04:00:00Z'],
    ['2026-02-01 12:00', 'Asia/Kolkata', '2026-02-01T06:30:00Z'],
    ['2026-02-01T12:00:00.5-05:00', 'Asia/Tokyo', '2026-02-01T17:00:00.500000Z'],
    ['1969-12-31T23:59:59.999999Z', undefined, '1969-12-31T23:59:59.999999Z'],
    ['0001-01-01', undefined, '0001-01-01T00:00:00Z'],
  ])('%s in %s is %s', (text, zone, instant) => {
    expect(formatInstant(parseCutoff(text, zone))).toBe(instant);
  });

  test.each([
    ['2026-02-30', undefined, '--cutoff'],
    ['01/02/2026', undefined, '--cutoff'],
    ['2026-03-29 02:30', 'Europe/Berlin', 'never happened'],
    ['2026-10-25 02:30', 'Europe/Berlin', 'happened twice'],
    ['2026-02-01', 'Berlin', '--timezone'],
    ['2026-02-01', 'IST', '--timezone'],
  ])('%s in %s is refused', (text, zone, message) => {
    expect(() => parseCutoff(text, zone)).toThrow(message);
  });
});
