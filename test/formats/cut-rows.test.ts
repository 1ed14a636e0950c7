import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { isCutShort } from '../../dist/files/read/csv/cut-cell.js';
import { csv, manyOrders, order, read, TIME } from './support.js';

const COLUMNS = {
  iso: ['2026-01-05T10:00:00Z', '2026-01-25T11:30:00Z'],
  offset: ['2026-01-05 10:00:00 +0100', '2026-01-25 11:30:00 +0100'],
  day: ['2026-01-05', '2026-01-25'],
  german: ['05.01.2026 10:00', '25.01.2026 11:30'],
  american: ['1/5/2026 9:05 AM', '12/25/2026 11:30 PM'],
  named: ['05-Jan-2026', '25-Feb-2026'],
  amount: ['49.00', '1,250.75'],
  comma: ['49,00', '1.250,75'],
  currency: ['EUR', 'USD', 'EUR'],
  status: ['Completed', 'Completed', 'Completed', 'Completed'],
  series: ['ORD-1001', 'ORD-1002', 'ORD-1003', 'ORD-1004'],
  epoch: ['1767607200', '1767607300', '1767607400', '1767607500'],
};

test.each(Object.entries(COLUMNS))('a cell of the kind "%s" is found out wherever it is cut', (_, cells) => {
  const others = cells.slice(0, -1);
  const whole = cells.at(-1);
  const beginnings = Array.from({ length: whole.length - 1 }, (_, index) => whole.slice(0, index + 1).trim());
  expect(beginnings.filter((cell) => !isCutShort(cell, others, undefined))).toEqual([]);
  expect(isCutShort(whole, others, undefined)).toBe(false);
});

test.each([
  ['900', ['5000', '1000', '2500']],
  ['49', ['15.55', '12.25']],
  ['15.5', ['49', '12.25']],
  ['1/5/2026', ['12/25/2026', '11/15/2026']],
  ['25/01/26', ['05/01/2026']],
  ['2026/2/5', ['2026/1/15', '2026/1/25']],
  ['2026-01-25', ['2026-01-05', '2026-01-05T10:00:00Z']],
  ['2026-01-25T10:00:00Z', ['2026-01-05T10:00:00.123Z']],
  ['2026-01-25 10:00:00', ['2026-01-05 10:00:00.123456']],
  ['2026-01-25T10:00:00Z', ['2026-01-05T10:00:00+01:00']],
  ['46037', ['2026-01-05']],
  ['pending', ['2026-01-05']],
  ['Cash', ['Stripe', 'Stripe', 'Stripe']],
  ['Ann', ['Anna', 'Annette', 'Bob']],
  ['paid', ['paid_out', 'paid_out', 'paid_out']],
  ['B-7', ['A-1001', 'A-1002', 'A-1003']],
  ['2026-01-25', []],
])('%s is whole below %j', (cell, others) => {
  expect(isCutShort(cell, others, undefined)).toBe(false);
});

test('a last row that was cut short is left out, and its line is named', async () => {
  for (const rows of [[order('a')], manyOrders(2000)]) {
    const cut = `${csv(...rows)}z,USD,100,${TIME},2026-01-2`;
    for (const content of [cut, cut.replaceAll('\n', '\r\n'), gzipSync(cut)]) {
      const { ids, notices } = await read(content);
      expect([ids.length, ids.includes('z')]).toEqual([rows.length, false]);
      expect(notices).toEqual([expect.stringMatching(`^line ${rows.length + 2} was left out.*cut short.*received_at`)]);
    }
  }
});

test('a row is whole if it has a line end or a closing quote, or looks like the others', async () => {
  for (const end of ['2026-01-25\n', '"2026-01-25"', TIME]) {
    const found = await read(`${csv(order('a'))}z,USD,100,${TIME},${end}`);
    expect(found).toMatchObject({ ids: ['a', 'z'], notices: [] });
  }
  const mapping = { columns: { amount: 'total', received_at: 'posted_at' } };
  const inYen = `order_id,currency,posted_at,total\na,USD,${TIME},49.00\nz,JPY,${TIME},1200`;
  expect(await read(inYen, { mapping })).toMatchObject({ amounts: ['4900', '1200'], notices: [] });
});
