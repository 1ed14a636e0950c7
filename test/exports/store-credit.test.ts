import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import { itemized, lines, shopifyOrders, shopifyTransactions } from './support.js';

test('a card payment that is refunded as store credit is refunded, and no break', async () => {
  const cwd = scratchFolder({
    'in/orders.csv': shopifyOrders('#1,61,2026-01-05 10:00:00 +0000,partially_refunded,EUR,30.00,10.00'),
    'in/transactions.csv': shopifyTransactions(
      '61,#1,sale,stripe,2026-01-05 10:00:00 +0000,success,30.00,EUR',
      '61,#1,refund,shopify_store_credit,2026-01-09 10:00:00 +0000,success,10.00,EUR',
    ),
    'in/stripe.csv': itemized('txn_1,2026-01-05 10:00:00,charge,ch_1,ch_1,1,eur,30.00,0,30.00,,'),
  });
  const result = await reconcile({ cwd, home: `${cwd}/home`, input: 'in', cutoff: '2026-02-01' });
  expect(lines(await result.table('orders'), 'captured_minor', 'refunded_minor')).toEqual(['3000 1000']);
  expect(await result.table('breaks')).toEqual([]);
});
