import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { acceptBreaks } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import {
  adyenSettlement,
  balances,
  charge,
  itemized,
  lines,
  orders,
  reasons,
  refund,
  runOn,
  shopifyOrders,
  shopifyTransactions,
} from './support.js';

const shopifyOrder = (name: string, id: string) => `${name},${id},2026-01-01 00:00:00 +0000,paid,EUR,30.00,0`;

describe("Shopify's transactions with different columns", () => {
  const sale = '501,#1,sale,manual,2026-01-02 10:00:00 +0000,success,15.00,EUR';
  const refunded = '501,#1,refund,manual,2026-01-03 10:00:00 +0000,success,5.00,EUR';
  const other = '502,#2,sale,manual,2026-01-02 10:00:00 +0000,success,15.00,EUR';
  const both = shopifyTransactions;
  const byName = (...rows: string[]) => both(...rows).replace(/^[^,\n]*,/gm, '');
  const byId = (...rows: string[]) => both(...rows).replace(/^([^,\n]*),[^,]*/gm, '$1');

  test.each([
    ['both, and the name', both, byName],
    ['the id, and the name', byId, byName],
    ['both, and the id', both, byId],
  ])('count once with %s', async (_, one, another) => {
    const result = await runOn({
      'o.csv': shopifyOrders(shopifyOrder('#1', '501'), shopifyOrder('#2', '502')),
      'a.csv': one(sale, refunded),
      'b.csv': another(other, sale, sale, refunded),
    });
    expect(balances(result)).toEqual(['501 3000 500 partially_refunded', '502 1500 0 under_captured']);
    expect(result.exceptions).toEqual([]);
  });

  test('are refused where nothing links the id to the name', async () => {
    const files = { 'a.csv': byId(sale), 'b.csv': byName(sale) };
    const message = /a\.csv has a capture for the order with the id 501, and b\.csv .* named 1; [\s\S]*orders export/;
    await expect(runOn(files)).rejects.toThrow(message);
    await expect(runOn({ ...files, 'o.csv': shopifyOrders(shopifyOrder('#2', '502')) })).rejects.toThrow(message);

    const apart = await runOn({ 'a.csv': byId(sale), 'b.csv': byName(other.replace('10:00:00', '10:00:01')) });
    expect(lines(apart.ledger, 'parent_id')).toEqual(['2', '501']);
  });

  test('count once without the orders', async () => {
    const { ledger } = await runOn({ 'a.csv': both(sale), 'b.csv': byName(sale) });
    expect(lines(ledger, 'parent_id', 'amount_minor')).toEqual(['501 1500']);
  });
});

test.each(['EUR', 'USD'])('an Adyen totals row in %s and EUR is left out with a notice', async (currency) => {
  const result = await runOn({
    'o.csv': orders('a 1000'),
    's.csv': adyenSettlement(
      '2026-01-02 00:00:00,CET,Settled,P1,C1,a,EUR,,10.00,EUR,,10.00,,1',
      `Total,,,,,,${currency},,10.00,EUR,,10.00,,`,
    ),
  });
  expect([balances(result), result.exceptions]).toEqual([['a 1000 0 paid'], []]);
  expect(JSON.stringify(result.run.notices)).toContain('line 3 is a totals row');
});

test.each([
  [['1,049.00 CR', '12.50 DR'], 'matched'],
  [['1049,00Cr.', '1.049,00Dr.'], 'matched'],
  [['1,049.00 DR', '12.50 CR'], 'waiting'],
  [['1,049.00', '1,049.00 DR'], 'matched'],
  [['1,049.00', '12.50 CR'], 'waiting'],
  [['1,049.00', '-3.00', '12.50 CR'], 'matched'],
])('bank amounts %j leave a payout %s', async (amounts, status) => {
  const { deposits } = await runOn({
    'p.csv': itemized('txn_1,2026-01-05 00:00:00,payout,po_1,,,eur,-1049.00,0,-1049.00,,'),
    'bank.csv': `Date,Amount,Currency\n${amounts.map((amount) => `2026-01-05,"${amount}",EUR\n`).join('')}`,
  });
  expect(lines(deposits, 'payout_id', 'status')).toEqual([`po_1 ${status}`]);
});

describe("pages of Stripe's API", () => {
  const page = (data: object[], has_more = false) => ({ object: 'list', data, has_more, url: '/v1/charges' });
  const charges = page([charge('ch_a', 'a', 1000), charge('ch_b', 'b', 500)], true);

  test('are read, indented or not, alone or joined', async () => {
    const result = await runOn({
      'o.csv': orders('a 1000', 'b 500'),
      'charges.json': `\uFEFF${JSON.stringify(charges, null, 2)}`,
      'refunds.json': [page([refund('re_1', 'ch_a', 100)], true), page([refund('re_2', 'ch_x', 200)])]
        .map((each) => JSON.stringify(each))
        .join(''),
      'none.json': JSON.stringify(page([])),
    });
    expect(balances(result)).toEqual(['a 1000 100 partially_refunded', 'b 500 0 paid']);
    expect(reasons(result.exceptions)).toEqual(['re_2 missing_capture']);
    expect(JSON.stringify(result.run.notices).match(/has_more/g)).toHaveLength(1);
  });

  test('are refused if cut short', async () => {
    await expect(runOn({ 'c.json': JSON.stringify(charges).slice(0, -60) })).rejects.toThrow('damaged or cut short');
  });
});

test("a break is accepted by its order's name, unless several orders have it", async () => {
  const home = join(scratchFolder(), 'home');
  const rows = [
    ['#1003', '503'],
    ['#1004', ''],
    ['#1005', '505'],
    ['#1005', '506'],
    ['#1007', '507'],
  ] as const;
  await runOn({ 'o.csv': shopifyOrders(...rows.map(([name, id]) => shopifyOrder(name, id))) }, { home });
  const accept = (...names: string[]) => acceptBreaks(names, { home, reason: 'known', by: 'test' });
  expect((await accept('#1003', '#1004', '1007')).map(({ id }) => id)).toEqual([
    'order:503',
    'order:1004',
    'order:507',
  ]);
  await expect(accept('#1005')).rejects.toThrow('several breaks');
  await expect(accept('#503')).rejects.toThrow('has no break');
});

test("an export under a feed's flag is sent to --input, and a layout that only resembles one to a mapping", async () => {
  const asOrders = (file: string) => runOn({ 'o.csv': file }, { input: undefined, orders: 'o.csv' });
  await expect(asOrders(shopifyOrders(shopifyOrder('#1', '501')))).rejects.toThrow(
    /This is Shopify's orders export\. Give it as/,
  );
  await expect(asOrders('Name,Currency,Total,Created at\na,EUR,1,2026-01-01\n')).rejects.toThrow('with a mapping');
});
