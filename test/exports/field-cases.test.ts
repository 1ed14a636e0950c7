import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daybook, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { balances, lines, reasons, runIn, runOn } from './support.js';

const folder = (name: string) => join(ROOT, 'test/fixtures/field-cases', name);
const fieldCase = (name: string, input: string | string[], cutoff: string, home?: string) =>
  runIn(folder(name), { orders: 'orders.csv', input, cutoff, home });

test('an Adyen refund names a payment that was captured twice', async () => {
  const result = await fieldCase('adyen-refund-names-payment', 'settlement.csv', '2026-02-13');
  expect(balances(result)).toEqual(['p-1 11000 8500 partially_refunded', 'p-2 3500 550 partially_refunded']);
  expect(lines(result.orders, 'capture_count', 'refund_count')).toEqual(['2 1', '1 1']);
  expect(result.exceptions).toEqual([]);
  expect(result.settlement).toMatchObject([
    { gross_minor: 14500, refunds_minor: 9050, fees_minor: 125, paid_out_minor: 5325, difference_minor: 0 },
  ]);
});

test.each([
  ['2026-10-25T00:00:00Z', ['d-1'], 1000],
  ['2026-10-25T01:00:00Z', ['d-1', 'd-2'], 3000],
  ['2026-10-25T23:00:00Z', ['d-1', 'd-2', 'd-3', 'd-4'], 15000],
])('local times on the 25-hour day, as of %s', async (cutoff, paid, captured) => {
  const { orders, accounting } = await fieldCase('clock-change-cutoff', 'settlement.csv', cutoff);
  expect(orders.filter(({ status }) => status !== 'unpaid').map(({ order_id }) => order_id)).toEqual(paid);
  expect(accounting).toMatchObject([{ attributed_minor: captured }]);
});

test("Stripe's smallest unit is not always ISO 4217's", async () => {
  const result = await fieldCase('currency-exponents', 'events.jsonl', '2026-04-07');
  expect(balances(result)).toEqual([
    'is-1 6900 0 paid',
    'jp-1 4800 0 paid',
    'kw-1 12750 0 paid',
    'mg-1 4200000 0 paid',
    'ug-1 95000 5000 partially_refunded',
    'us-1 1999 0 paid',
  ]);
  expect(result.exceptions).toEqual([]);
});

test('PayPal with a byte order mark, grouped digits and rows that are not sales', async () => {
  const result = await fieldCase('paypal-bom-and-thousands', 'Download.CSV', '2026-07-15');
  expect(balances(result)).toEqual(['8801 124050 100000 partially_refunded', '8802 7500 0 paid', '8803 0 0 unpaid']);
  expect(lines(result.accounting, 'source', 'records', 'total_minor')).toEqual(['capture 2 131550', 'refund 1 100000']);
  expect(result.settlement).toMatchObject([{ fees_minor: 3875 }]);
  expect(lines(result.setAside, 'kind', 'reason')).toEqual([
    'authorization memo',
    'capture denied',
    'hold not_a_sale',
    'payout not_a_sale',
    'purchase not_a_sale',
    'release not_a_sale',
  ]);
});

test('a refund fails after succeeding, and an old cutoff still gives its old answer', async () => {
  const home = join(scratchFolder(), 'home');
  const asOf = (cutoff: string) => fieldCase('refund-fails-later', 'events.jsonl', cutoff, home);
  const early = await asOf('2026-06-02');
  expect(balances(early)).toEqual(['f-1 6400 6400 fully_refunded', 'f-2 2200 0 paid']);
  expect(lines(early.setAside, 'record_id', 'reason', 'amount_minor')).toEqual(['re_f2 pending 700']);
  expect(reasons(early.exceptions)).toEqual(['re_f1 not_yet_received', 're_f2 not_yet_received']);
  const late = await asOf('2026-06-04');
  expect(balances(late)).toEqual(['f-1 6400 0 paid', 'f-2 2200 700 partially_refunded']);
  expect(lines(late.setAside, 'record_id', 'reason', 'amount_minor')).toEqual(['re_f1 failed 6400']);
  expect(late.exceptions).toEqual([]);
  expect({ ...(await asOf('2026-06-02')), run: null }).toEqual({ ...early, run: null });
});

test('one refund with many webhooks, in any order', async () => {
  const read = (name: string) => readFileSync(join(folder('refund-webhook-twice'), name), 'utf8');
  const events = read('events.jsonl').trim().split('\n');
  for (const ordered of [events, events.toReversed()]) {
    const result = await runOn({ 'orders.csv': read('orders.csv'), 'events.jsonl': ordered.join('\n') });
    expect(balances(result)).toEqual(['w-1 9000 3000 partially_refunded']);
    expect(lines(result.orders, 'capture_count', 'refund_count')).toEqual(['1 2']);
    expect(result.exceptions).toEqual([]);
  }
});

test("Shopify's line items and a split tender do not multiply money", async () => {
  const input = ['orders_export.csv', 'transactions_export.csv'];
  const result = await runIn(folder('shopify-split-tender'), { input, cutoff: '2026-03-04' });
  expect(balances(result)).toEqual([
    '5100000002101 8400 1200 partially_refunded',
    '5100000002102 3000 0 paid',
    '5100000002103 0 0 unpaid',
  ]);
  expect(lines(result.orders, 'expected_minor', 'capture_count')).toEqual(['8400 2', '3000 1', '5700 0']);
  expect(result.exceptions).toEqual([]);
  expect(result.run.summary.setAside).toEqual({ line_item: 3, authorization: 1, capture: 2 });
});

test("Stripe's columns may move, and two downloads change only the delivery counts", async () => {
  const from = (...input: string[]) => fieldCase('stripe-columns-moved', input, '2026-08-05');
  const before = await from('before.csv');
  expect(balances(before)).toEqual(['m-1 5200 0 paid', 'm-2 12000 2000 partially_refunded']);
  expect(before.exceptions).toEqual([]);
  expect(before.settlement).toMatchObject([{ currency: 'EUR', fees_minor: 524 }]);
  const after = await from('after.csv');
  const settlement = [{ payout_id: 'po_m1', fees_minor: 524 }];
  expect(after).toMatchObject({ ...before, run: {}, settlement });

  const both = await from('before.csv', 'after.csv');
  expect([both.orders, both.settlement]).toEqual([after.orders, after.settlement]);
  expect(both.setAside).toEqual(before.setAside.map((row) => ({ ...row, deliveries: 2 })));
  expect(both.ledger).toEqual(before.ledger.map((row) => ({ ...row, deliveries: row.source === 'order' ? 1 : 2 })));
});

test('a Stripe report without reporting_category fails by name and publishes nothing', async () => {
  const scratch = scratchFolder();
  const { status, stderr } = await daybook(
    ['reconcile', '--input', 'broken.csv', '--cutoff', '2026-08-05', '--out', join(scratch, 'out')],
    { cwd: folder('stripe-columns-moved'), env: { DAYBOOK_HOME: join(scratch, 'home') } },
  );
  expect(status).toBe(2);
  expect(stderr).toMatch(/broken\.csv:1: .*Stripe itemized report.*"reporting_category"/);
  expect(existsSync(join(scratch, 'out'))).toBe(false);
});
