import { expect, test } from 'vitest';
import { csv, manyOrders, order, read } from './support.js';

test('a file of plain ids is saved once', async () => {
  const { saves, ids } = await read(csv(...manyOrders(300)));
  expect([saves, ids.at(-1)]).toEqual([1, 'o299']);
});

test.each([
  ['#1001', '1001'],
  [' o-7 ', 'o-7'],
  ['RE  2026/002', 'RE 2026/002'],
  ['1001.0', '1001.0'],
  ['8.83612E+15', '8.83612E+15'],
  ['a@b', 'a@b'],
])('the id %j is read far down as it is in the first row', async (cell, id) => {
  const first = await read(csv(order(cell), ...manyOrders(300)));
  const last = await read(csv(...manyOrders(300), order(cell)));
  expect([first.ids[0], last.ids.at(-1)]).toEqual([id, id]);
  expect([first.saves, last.saves]).toEqual([1, 2]);
  expect(last.notices).toEqual(first.notices.map((notice) => notice.replace('line 2', 'line 302')));
});

test.each([
  ['usd', 'USD'],
  [' EUR\t', 'EUR'],
  ['="GBP"', 'GBP'],
  ['US', 'US'],
  [' ', null],
])('the currency %j is read far down as it is in the first row', async (cell, currency) => {
  const odd = order('odd').replace('USD', () => cell);
  const first = await read(csv(odd, ...manyOrders(300)));
  const last = await read(csv(...manyOrders(300), odd));
  expect([first.rows[0]?.[2], last.rows.at(-1)?.[2]]).toEqual([currency, currency]);
  expect([last.unreadable, last.notices]).toEqual([[], []]);
});
