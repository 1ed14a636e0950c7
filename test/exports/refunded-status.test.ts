import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import { itemized, lines } from './support.js';

const charge = (order: string) =>
  `txn_${order},2026-01-05 10:00:00,charge,ch_${order},ch_${order},${order},eur,20.00,0,20.00,,`;
const STRIPE = itemized(
  ...['1', '2', '3'].map(charge),
  'txn_r,2026-01-06 10:00:00,refund,re_2,ch_2,2,eur,-20.00,0,-20.00,,',
);

test.each([
  ['Shopify', 'Name,Financial Status,Created at,Total,Currency', ['refunded', 'refunded', 'paid']],
  [
    'WooCommerce',
    'Order Number,Order Status,Order Date,Order Total,Currency',
    ['Rückerstattet', 'wc-refunded', 'Completed'],
  ],
])('where %s gives no refunded amount, the status "refunded" claims the total', async (_, header, statuses) => {
  const rows = statuses.map((status, index) => `${index + 1},${status},2026-01-05 10:00:00 +0000,20.00,EUR`);
  const cwd = scratchFolder({ 'in/orders.csv': `${[header, ...rows].join('\n')}\n`, 'in/stripe.csv': STRIPE });
  const result = await reconcile({ cwd, home: `${cwd}/home`, input: 'in', cutoff: '2026-02-01' });
  expect(lines(await result.table('breaks'), 'id', 'kind', 'amount_minor')).toEqual(['refunds:1 refund_not_sent 2000']);
});
