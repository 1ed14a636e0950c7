import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { parseCutoff } from '../../dist/core/time.js';
import { orderTaxes, taxShare } from '../../dist/reconcile/stored/taxes.js';
import { withHome } from '../../dist/runs/with-home.js';
import { runIn } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';

const text = (...rows: string[]) => `${rows.join('\n')}\n`;

test("an order's tax is read from Shopify, WooCommerce and a layout, in the download nearest to the cutoff", async () => {
  const shopify = 'Name,Id,Created at,Financial Status,Currency,Taxes,Total';
  const cwd = scratchFolder({
    'in/shopify-1.csv': text(shopify, '#1,11,2026-01-05 10:00:00 +0000,paid,EUR,19.00,119.00'),
    'in/shopify-2.csv': text(
      shopify,
      '#1,11,2026-01-05 10:00:00 +0000,paid,EUR,38.00,238.00',
      '#2,12,2026-01-30 10:00:00 +0000,paid,JPY,100,1100',
      '#3,13,2026-01-30 10:00:00 +0000,paid,EUR,,5.00',
    ),
    'in/woo.csv': text(
      'Order Number,Order Status,Order Date,Currency,Order Total Amount,Order Total Tax Amount',
      'W1,completed,2026-01-05 09:00,EUR,12.10,2.10',
      'W2,completed,2026-01-05 09:00,EUR,10.00,exempt',
    ),
    'in/phone.csv': text('Ref,Taken,Due,VAT', 'P1,2026-01-06,24.00,4.00'),
    'phone.yaml': text(
      'name: Phone',
      'rows: orders',
      'columns: { id: Ref, date: Taken, currency: { value: GBP }, total: Due, tax: VAT }',
    ),
  });
  const home = join(cwd, 'home');
  const { run, orders } = await runIn(cwd, { home, input: 'in', layouts: 'phone.yaml', cutoff: '2026-02-01' });
  expect(orders.map((order) => order.order_id)).toEqual(['11', '12', '13', 'P1', 'W1', 'W2']);

  const [taxes, shares] = await withHome({ home }, async (opened) => {
    const stated = await orderTaxes(opened, run.id, parseCutoff('2026-02-01'));
    const share = taxShare(sql`amount`, sql`1200`, sql`200`);
    return opened.tables.withSession(async (session) => [
      await session.all(sql`SELECT concat_ws(' ', *COLUMNS(*)) AS line FROM ${stated} ORDER BY order_id`),
      await session.all(sql`SELECT ${share} AS line FROM (SELECT unnest([1200, 3, -3, 2, 0]) AS amount)`),
    ]);
  });
  expect(taxes.map(({ line }) => line)).toEqual([
    '11 EUR 23800 3800',
    '12 JPY 1100 100',
    'P1 GBP 2400 400',
    'W1 EUR 1210 210',
  ]);
  expect(shares.map(({ line }) => line)).toEqual([200n, 1n, -1n, 0n, 0n]);
});
