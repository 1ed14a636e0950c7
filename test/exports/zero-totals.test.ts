import { expect, test } from 'vitest';
import { shopExport } from './shop-export.js';
import { lines, runOn, shopifyTransactions } from './support.js';

const sale = (order: number, kind: string, amount: number) =>
  `50${order},#${order},${kind},manual,2026-01-05 10:00:05 +0000,success,${amount},EUR`;

test('an order that is edited down to zero owes nothing, and one that was always free is set aside', async () => {
  const files = {
    'early.csv': shopExport({ order: 1 }, { order: 2 }, { order: 3, id: '' }, { order: 4, total: 0 }),
    'late.csv': shopExport(
      ...[1, 3, 4].map((order) => ({ order, total: 0 })),
      { order: 2, total: 0, refunds: 100 },
      { order: 5, day: '01-20' },
    ),
    't.csv': shopifyTransactions(
      sale(2, 'sale', 100),
      sale(2, 'refund', 100),
      sale(4, 'sale', 0),
      sale(5, 'sale', 100),
    ),
  };
  const after = await runOn(files, { cutoff: '2026-02-01' });
  expect(lines(after.orders, 'order_id', 'expected_minor', 'status')).toEqual([
    '501 0 cancelled',
    '502 0 fully_refunded',
    '503 0 cancelled',
    '505 10000 paid',
  ]);
  expect(after.exceptions).toEqual([]);
  expect(after.run.summary.breaks.largestNew).toEqual([]);
  expect(after.run.summary.setAside.free_order).toBe(2);

  const before = await runOn(files, { cutoff: '2026-01-07' });
  expect(lines(before.orders, 'order_id', 'expected_minor')).toEqual(['501 10000', '502 10000', '503 10000']);
});
