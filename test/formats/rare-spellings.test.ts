import { expect, test } from 'vitest';
import { Sql, sql } from '../../dist/core/sql.js';
import { numberText } from '../../dist/files/read/xlsx/cells.js';
import { scratchSession } from '../support/scratch.js';
import { csv, HEADER, order, parquetOf, read } from './support.js';

const withTimes = (...times: string[]) => csv(...times.map((time) => order('a', 1, `"${time}"`)));
const withAmounts = (...amounts: string[]) => csv(...amounts.map((amount) => order('a', `"${amount}"`)));

test('times as other locales and programs write them', async () => {
  const times = [
    '15.9.2025 14.00',
    '15.09.2025 14.00.00',
    '15. 9. 2025 14:00',
    '2025. 09. 15. 14:00',
    '2025年9月15日 14:00',
    '15/09/2025 - 14:00',
    '2025-09-15\u00A014:00',
    '2025-Sep-15 14:00 (UTC)',
    'Sept. 15th, 2025 2\u202FPM',
    'Sep 15, 25 2:00 p.m.',
    'Mon Sep 15 16:00:00 CEST 2025',
    'Mon Sep 15 2025 16:00:00 GMT+0200 (Central European Summer Time)',
    '2025-09-15T16:00:00+02:00[Europe/Berlin]',
    '2025-09-15 09:00:00−05:00',
    '2025-09-15 4:00 PM GMT+2',
  ];
  expect((await read(withTimes(...times))).times).toEqual(times.map(() => '2025-09-15 14:00:00'));
});

test('a time that the clocks repeated or skipped gets a notice, and its neighbours do not', async () => {
  const inBerlin = (...times: string[]) => read(withTimes(...times), { inputTimezone: 'Europe/Berlin' });
  const clear = await inBerlin('2025-10-26 01:59', '2025-10-26 03:00', '2025-03-30 03:30', '2025-10-26T02:30+02:00');
  expect(clear.notices).toEqual([]);
  const { times, notices, unreadable } = await inBerlin('2025-10-25 02:30', '2025-10-26 02:30', '2025-03-30 02:30');
  expect(times).toEqual(['2025-10-25 00:30:00', '2025-10-26 01:30:00', '2025-03-30 01:30:00']);
  expect(notices).toEqual([expect.stringMatching(/repeated or skipped 2 times.*"2025-10-26 02:30" on line 3/)]);
  expect(unreadable).toEqual([]);
});

test("a spreadsheet's accounting format", async () => {
  const file = withAmounts(' $1,234.50 ', ' $(12.50)', ' $    7.00 ', ' $-   ');
  const { amounts } = await read(file, { mapping: { columns: { amount: 'amount_minor' } } });
  expect(amounts).toEqual(['123450', '-1250', '700', '0']);
});

test('a stray fraction among minor units does not turn a thousand into one', async () => {
  const file = withAmounts('1,000', '2,500', '12,5');
  await expect(read(file)).rejects.toThrow(/"1,000".*--decimal-mark/s);
  expect((await read(file, { decimalMark: 'point' })).amounts).toEqual(['1000', '2500', null]);
});

test('major units under amount_minor are refused, even where some are round', async () => {
  const prices = Array.from({ length: 24 }, (_, index) => `${index + 1}.${index % 4 ? '50' : '00'}`);
  await expect(read(withAmounts(...prices))).rejects.toThrow(/none of its 24 values/);
});

test('padding in the empty columns, and the mark that Windows puts at the end of joined files', async () => {
  expect((await read(`${csv(`${order('a')},,`, `${order('b')}, ,`)}\x1A`)).ids).toEqual(['a', 'b']);
});

test('utf-16 follows its byte order mark', async () => {
  const bigEndian = Buffer.from(`\uFEFF${csv(order('a'))}`, 'utf16le').swap16();
  expect((await read(bigEndian, { encoding: 'utf-16' })).ids).toEqual(['a']);
});

test('records without any key are not an empty file', async () => {
  await expect(read('{}\n{}\n')).rejects.toThrow(`expected "${HEADER.split(',')[0]}"`);
});

test.each(['TIMESTAMPTZ_NS', 'TIMESTAMP_NS'])('%s, as pandas writes it, is cut to microseconds', async (type) => {
  const session = scratchSession();
  const written = ['2026-01-31 23:59:59.999999999', '2026-01-01 00:00:00.000001001', '1969-12-31 23:59:59.999999999'];
  const file = await parquetOf(
    session,
    sql`SELECT 'a' AS order_id, 'USD' AS currency, 1 AS amount_minor, time AS posted_at, time AS received_at
      FROM (SELECT unnest(${written})::${new Sql(type)} AS time)`,
  );
  const { times } = await read(file, { session, inputTimezone: type.includes('TZ') ? 'Asia/Tokyo' : undefined });
  expect(times).toEqual(written.map((time) => time.slice(0, -3)));
});

test('a mapped id that is stored as a double has no fraction added', async () => {
  const session = scratchSession();
  const file = await parquetOf(
    session,
    sql`SELECT 1000::DOUBLE AS id, 'USD' AS currency, 1 AS amount_minor, NULL AS posted_at, NULL AS received_at`,
  );
  expect((await read(file, { session, mapping: { columns: { order_id: 'id' } } })).ids).toEqual(['1000']);
});

test('two-digit years that may stand first are not taken for days', async () => {
  const file = withTimes('26/01/15', '26/01/31', '26/02/01');
  await expect(read(file)).rejects.toThrow(/could stand first or last.*year-first/s);
  const days = async (...args: Parameters<typeof read>) => (await read(...args)).times.map((time) => time.slice(0, 10));
  expect(await days(file, { dateOrder: 'year-first' })).toEqual(['2026-01-15', '2026-01-31', '2026-02-01']);
  expect(await days(withTimes('31/12/25', '15/01/26'))).toEqual(['2025-12-31', '2026-01-15']);
});

test('a cell that stands in for a second field is reported once', async () => {
  const mapping = { columns: { posted_at: 'posted_at', received_at: 'posted_at' }, ignore: 'others' };
  expect((await read(withTimes('soon'), { mapping })).unreadable).toMatchObject([{ column: 'posted_at', cells: 1 }]);
});

test("a sheet's length of time keeps its hours", () => {
  const shown = ['0.4375', '1.5', '46037.5'].map((serial) => numberText(serial, 'time', false));
  expect(shown).toEqual(['10:30:00', '36:00:00', '2026-01-15 12:00:00']);
});
