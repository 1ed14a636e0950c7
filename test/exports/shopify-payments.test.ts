import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { balances, bank, lines, runIn, runOn, shopifyOrders, shopifyPayments, shopifyTransactions } from './support.js';

const at = (day: number, time = '10:00') => `2026-01-${String(day).padStart(2, '0')} ${time}:00 +0000`;
const order = (name: number, total: string) => `#${name},700${name},${at(5)},paid,EUR,${total},0.00`;
const row = (type: string, name: string, amount: string, day = 5) =>
  `${at(day)},${type},${name},paid,2026-01-12,9,${amount},0,${amount},EUR`;
const inShop = (name: number, kind: string, gateway: string, amount: string, time = '10:00') =>
  `700${name},#${name},${kind},${gateway},${at(5, time)},success,${amount},EUR`;
const breaksOf = ({ run }) => run.summary.breaks.largestNew.map(({ kind, amount }) => `${kind} ${amount}`);

test("a row counts for its own amount, in the shop's currency, whatever was presented to the buyer", async () => {
  const result = await runOn({
    'o.csv': shopifyOrders(order(1, '58.40'), order(2, '80.00')),
    'p.csv': shopifyPayments(
      `${row('charge', '#1', '58.40')},50.00,GBP`,
      `${row('charge', '#2', '81.50')},80.00,EUR`,
      `${row('refund', '#2', '-1.50')},80.00,EUR`,
    ).replace('Currency', 'Currency,Presentment Amount,Presentment Currency'),
  });
  expect(balances(result)).toEqual(['7001 5840 0 paid', '7002 8150 150 partially_refunded']);
  expect(result.settlement).toMatchObject([{ gross_minor: 13990, refunds_minor: 150 }]);
});

test('withheld tax and the like are ordinary rows, with spaces or underscores', async () => {
  const kinds = {
    'marketplace sales tax': 'adjustment',
    marketplace_sales_tax: 'adjustment',
    'chargeback hold': 'reserve',
    'chargeback fee refund': 'fee',
    referral_fee_tax: 'fee',
    shop_cash_campaign_billing_debit: 'fee',
    'payout failure': 'payout_reversal',
  };
  const { setAside, exceptions, settlement } = await runOn({
    'p.csv': shopifyPayments(...Object.keys(kinds).map((type) => row(type, '#1', '-4.00'))),
  });
  expect(Object.fromEntries(setAside.map(({ type, kind }) => [type, kind]))).toEqual(kinds);
  expect(exceptions).toEqual([]);
  expect(settlement).toMatchObject([{ fees_minor: 1200, other_minor: -1600, net_minor: -2800 }]);
});

describe('Shop Cash', () => {
  test("is paid, refunded and reversed like a card, and counts once beside the shop's own rows", async () => {
    const result = await runOn({
      'o.csv': shopifyOrders(order(1, '64.00'), order(2, '30.00'), order(3, '9.00'), order(4, '7.00')),
      'p.csv': shopifyPayments(
        ...[row('charge', '#1', '44.00'), row('shop_cash_credit', '#1', '20.00', 8)],
        ...[row('shop_cash_credit', '#2', '30.00'), row('shop_cash_refund_debit', '#2', '-30.00', 7)],
        ...[row('shop_cash_credit', '#3', '9.00'), row('shop_cash_credit_reversal', '#3', '-9.00', 6)],
        ...[row('shop_cash_credit', '#4', '7.00'), row('shop_cash_refund_debit', '#4', '-7.00', 6)],
        row('shop_cash_refund_debit_reversal', '#4', '7.00', 7),
      ),
      't.csv': shopifyTransactions(
        inShop(1, 'sale', 'shopify_payments', '44.00'),
        inShop(1, 'sale', 'shop_cash', '20.00'),
      ),
    });
    expect(balances(result)).toEqual([
      '7001 6400 0 paid',
      '7002 3000 3000 fully_refunded',
      '7003 0 0 unpaid',
      '7004 700 0 paid',
    ]);
    expect(result.settlement).toMatchObject([{ gross_minor: 10100, refunds_minor: 3000, other_minor: 0 }]);
  });

  const shared = (amount: string) => ({
    'o.csv': shopifyOrders(order(1, '64.00'), order(2, '15.00')),
    'p.csv': shopifyPayments(row('charge', '#1', '44.00'), row('shop_cash_credit', '"#1, #2"', amount, 6)),
  });

  test('for several orders is split by what each lacks', async () => {
    const files = shared('35.00');
    const own = shopifyTransactions(inShop(1, 'sale', 'shop_cash', '20.00'), inShop(2, 'sale', 'shop_cash', '15.00'));
    for (const more of [{}, { 'again.csv': `${files['p.csv']}\n`, 't.csv': own }]) {
      const result = await runOn({ ...files, ...more });
      expect(balances(result)).toEqual(['7001 6400 0 paid', '7002 1500 0 paid']);
      expect(result.settlement).toMatchObject([{ gross_minor: 7900 }]);
      expect(result.accounting).toMatchObject([{ total_minor: 7900, unmatched_minor: 0 }]);
      expect(breaksOf(result)).toEqual([]);
    }
  });

  test('for several orders stays whole if what they lack is another sum', async () => {
    const result = await runOn(shared('34.00'));
    expect(balances(result)).toEqual(['7001 4400 0 under_captured', '7002 0 0 unpaid']);
    expect(lines(result.exceptions, 'amount_minor', 'reason')).toEqual(['3400 missing_order']);
  });

  test('for several orders is split by a daily run when the last of them arrives', async () => {
    const others = Array.from({ length: 20 }, (_, index) => order(100 + index, '1.00'));
    const cwd = scratchFolder({
      'in/o.csv': shopifyOrders(order(1, '64.00'), ...others),
      'in/p.csv': shared('35.00')['p.csv'],
    });
    const options = { input: 'in', home: join(cwd, 'home') };
    await runIn(cwd, options);
    writeFiles(cwd, { 'in/late.csv': shopifyOrders(order(2, '15.00')) });
    const [daily, full] = [await runIn(cwd, options), await runIn(cwd, { input: 'in' })];
    expect(balances(daily)).toContain('7001 6400 0 paid');
    expect([daily.ledger, daily.setAside, daily.exceptions]).toEqual([full.ledger, full.setAside, full.exceptions]);
  });
});

test('change lessens the cash that it was given on, whatever its sign', async () => {
  const transactions = shopifyTransactions(
    ...[inShop(1, 'sale', 'cash', '20.00'), inShop(1, 'change', 'cash', '3.50')],
    ...[inShop(2, 'sale', 'gift_card', '40.00'), inShop(2, 'sale', 'cash', '10.00', '09:00')],
    ...[inShop(2, 'sale', 'cash', '5.00'), inShop(2, 'change', 'cash', '-1.00')],
    inShop(3, 'change', 'cash', '2.00'),
    inShop(1, 'change', 'cash', '0.00'),
  );
  const result = await runOn({
    'o.csv': shopifyOrders(order(1, '16.50'), order(2, '54.00')),
    't.csv': transactions,
    'again.csv': `${transactions}\n`,
  });
  expect(balances(result)).toEqual(['7001 1650 0 paid', '7002 5400 0 paid']);
  const captured = result.ledger.filter(({ source, parent_id }) => source === 'capture' && parent_id === '7002');
  expect(lines(captured, 'amount_minor').sort()).toEqual(['1000', '400', '4000']);
  expect(lines(result.exceptions, 'amount_minor', 'reason')).toEqual(['200 unmatched_reversal']);
});

test('a pending row is in no payout, and a payout that failed is not missing', async () => {
  const charge = (name: number, status: string, payout: string) =>
    `${at(5)},charge,#${name},${status},2026-01-08,${payout},${name}.00,0,${name}.00,EUR`;
  const { settlement, deposits } = await runOn({
    'old.csv': shopifyPayments(charge(1, 'pending', ''), charge(2, 'in_transit', '22')),
    'new.csv': shopifyPayments(charge(1, 'paid', '11'), charge(2, 'failed', '22'), charge(3, 'pending', '')),
    'bank.csv': bank('2026-01-08,Shopify,1.00,EUR', '2026-01-30,Rent,-9.00,EUR'),
  });
  expect(lines(settlement, 'payout_id', 'net_minor', 'status')).toEqual([
    '- 300 open',
    '11 100 unstated',
    '22 200 unstated',
  ]);
  expect(lines(deposits, 'payout_id', 'status')).toEqual(['11 matched', '22 failed']);
});
