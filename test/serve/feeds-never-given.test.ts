import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

async function silences(input: string, cutoff: string, quietDays: object) {
  const options = { cwd: join(ROOT, 'examples/shop/downloads'), home: join(scratchFolder(), 'home') };
  const { notices } = await reconcile({ ...options, input, cutoff, quietDays });
  return notices.filter((notice) => notice.includes('is silent'));
}

test("Shopify's orders export is a feed of orders, and of nothing else", async () => {
  expect(await silences('shopify-orders.csv', '2026-03-01', { orders: 2, captures: 2, refunds: 2 })).toEqual([
    expect.stringContaining('The orders feed from shopify'),
  ]);
});

test('a feed is not silent before its first record, but is once it has stopped', async () => {
  expect(await silences('stripe-itemized.csv', '2026-01-08', { refunds: 5 })).toEqual([]);
  expect(await silences('stripe-itemized.csv', '2026-01-20', { refunds: 5 })).toHaveLength(1);
});

test("a source of one's own goes by its layout's name", async () => {
  const cwd = scratchFolder({ 'till.csv': 'Day,Order,Sum\n2026-01-05,A,7.00\n' });
  const columns = { date: 'Day', order: 'Order', gross: 'Sum', currency: { value: 'EUR' } };
  const layouts = [{ name: 'The till', rows: 'payments' as const, columns }];
  const options = { cwd, home: join(cwd, 'home'), input: 'till.csv', layouts, cutoff: '2026-02-01' };
  const { notices } = await reconcile({ ...options, quietDays: { layouts: { 'The till': 3 } } });
  expect(notices).toContainEqual(expect.stringContaining('The captures feed from the_till is silent'));
  await expect(reconcile({ ...options, quietDays: { layouts: { Till: 3 } } })).rejects.toThrow('the layout "Till"');
});
