import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explain, listBreaks } from '../../dist/index.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { type ShopOrder, shopExport } from './shop-export.js';
import {
  adyenSettlement,
  itemized,
  lines,
  orders,
  paypal,
  runIn,
  shopifyOrders,
  shopifyPayments,
  shopifyTransactions,
} from './support.js';

async function closeIn(cwd: string, cutoff = '2026-02-01', options = {}) {
  const home = join(scratchFolder(), 'home');
  const result = await runIn(cwd, { input: '.', cutoff, home, ...options });
  const { breaks } = await listBreaks({ home, estimate: false, sort: 'id' });
  return {
    ...result,
    home,
    owed: lines(result.orders, 'order_id', 'expected_minor', 'status'),
    breaks: breaks.map(({ id, kind, amount }) => `${id} ${kind} ${amount}`),
  };
}

const close = (files: Record<string, string>, cutoff?: string, options = {}) =>
  closeIn(scratchFolder(files), cutoff, options);

/** A row of Stripe's itemized report. `id` is the refund's, and the charge is named after the order. */
const stripe = (category: string, order: number, day: string, amount: number, id = `ch_${order}`) =>
  `txn_${category}_${id},2026-${day} 10:00:05,${category},${id},ch_${order},${order},eur,${amount},0,${amount},,`;
const paid = (order: number, day = '01-05', amount = 100) => stripe('charge', order, day, amount);
const refunded = (order: number, day: string, amount: number, id = `re_${order}`) =>
  stripe('refund', order, day, -amount, id);
const failed = (order: number, day: string, amount: number) =>
  stripe('refund_failure', order, day, amount, `re_${order}`);
const listed = (order: number, kind: string, gateway: string, day: string, amount: number, status = 'success') =>
  `50${order},#${order},${kind},${gateway},2026-${day} 10:00:05 +0000,${status},${amount},EUR`;

test.each([
  ['cancelled-not-refunded', ['6001 0 over_captured'], ['refunds:6001 cancelled_not_refunded 10000']],
  ['refund-sent-twice', ['6001 10000 partially_refunded'], ['refunds:6001 refund_sent_twice 4000']],
  ['shopify-cancelled-order', ['7002101 0 cancelled', '7002102 3000 paid'], []],
  ['shopify-edited-order', ['7002501 7000 paid', '7002502 1200 paid'], []],
  ['shopify-test-order', ['7002702 3000 paid'], []],
  ['shopify-two-payment-ids', ['7002401 9500 paid'], []],
])('the field case %s', async (name, owed, breaks) => {
  expect(await closeIn(join(ROOT, 'test/fixtures/field-cases', name))).toMatchObject({ owed, breaks });
});

describe('a cancelled order', () => {
  test('owes nothing from the time of its cancellation, whichever export shows it', async () => {
    const waiting = { status: 'pending', outstanding: 100 };
    const files = {
      'a.csv': shopExport(...[1, 2, 3, 4].map((order) => ({ order, ...waiting }))),
      'b.csv': shopExport(
        { order: 1, ...waiting, cancelled: '01-20' },
        { order: 2, ...waiting, cancelled: '02-02' },
        { order: 3, status: 'voided' },
        { order: 5, status: 'voided' },
      ),
      'without-ids.csv': shopExport({ order: 4, id: '', ...waiting, cancelled: '01-06' }),
    };
    const january = await close(files);
    expect(lines(january.orders, 'status')).toEqual(['cancelled', 'unpaid', 'cancelled', 'cancelled', 'cancelled']);
    expect(january.breaks).toEqual(['order:502 unpaid 10000']);
    expect(january.run.summary.money).toMatchObject([{ expected: '10000' }]);
    const early = await close(files, '2026-01-06');
    expect(lines(early.orders, 'status')).toEqual(['unpaid', 'unpaid', 'unpaid', 'unpaid', 'cancelled']);
  });

  test('is a break for as much as was kept at the cutoff', async () => {
    const cancelled = (order: number, refunds: number): ShopOrder => ({ order, cancelled: '01-06', refunds });
    const { breaks, home } = await close({
      'o.csv': shopExport(cancelled(1, 100), cancelled(2, 30), cancelled(3, 100), cancelled(4, 100), cancelled(5, 0)),
      's.csv': itemized(
        ...[1, 2, 3, 4, 5].map((order) => paid(order)),
        refunded(1, '01-06', 100),
        refunded(2, '01-06', 30),
        refunded(3, '02-02', 100),
        ...[refunded(4, '01-06', 100), failed(4, '01-09', 100)],
        refunded(5, '01-07', 100),
      ),
    });
    expect(breaks).toEqual([
      'refunds:502 cancelled_not_refunded 7000',
      'refunds:503 cancelled_not_refunded 10000',
      'refunds:504 refund_failed 10000',
    ]);
    expect(await explain('#2', { home })).toMatchObject({
      orders: [
        { rule: expect.stringMatching(/^it was cancelled, and only part .*; the customer is still owed money$/) },
      ],
      breaks: [{ id: 'refunds:502' }],
    });
  });

  test('owes the customer nothing that a chargeback has returned', async () => {
    const { breaks } = await close({
      'o.csv': shopExport({ order: 1, cancelled: '01-06' }),
      's.csv': itemized(paid(1), stripe('dispute', 1, '01-09', -100, 'du_1')),
    });
    expect(breaks).toEqual([expect.stringMatching(/^dispute:stripe:ch_1:EUR .* 10000$/)]);
  });

  test('that a feed paid is a break only beside a feed of refunds', async () => {
    const files = {
      'o.csv': shopExport({ order: 1, cancelled: '01-06' }),
      'c.csv': `capture_id,order_id,currency,amount_minor,posted_at,received_at
c,501,EUR,10000,2026-01-05T10:00:00Z,2026-01-05T10:00:00Z\n`,
    };
    expect((await close(files)).breaks).toEqual([]);
    const refunds = 'refund_id,capture_id,currency,amount_minor,posted_at,received_at\n';
    expect((await close({ ...files, 'r.csv': refunds })).breaks).toEqual(['refunds:501 cancelled_not_refunded 10000']);
  });
});

test('a test order is set aside with its payments and refunds, and real money never is', async () => {
  const bogus = 'Bogus Gateway (for testing)';
  const result = await close({
    'o.csv': shopExport(
      { order: 1, method: bogus, refunds: 10 },
      { order: 2, method: '' },
      { order: 3, method: bogus },
      { order: 4, method: bogus },
    ),
    't.csv': shopifyTransactions(
      ...[listed(1, 'sale', 'bogus', '01-05', 80), listed(1, 'sale', 'gift_card', '01-05', 20)],
      listed(1, 'refund', 'bogus', '01-06', 10),
      listed(2, 'sale', 'bogus', '01-05', 100),
      listed(9, 'sale', 'bogus', '01-05', 100),
    ),
    's.csv': itemized(paid(4)),
  });
  expect(result).toMatchObject({ owed: ['504 10000 paid'], breaks: [], exceptions: [], run: { notices: [] } });
  expect(result.run.summary.setAside).toEqual({ test: 9 });
});

describe('an edited order', () => {
  const later = (order: number, day: string): ShopOrder => ({ order, day, total: 0 });
  const exports = (before: string, after: string) => ({
    'z.csv': shopExport({ order: 1, total: 50 }, later(8, before)),
    'a.csv': shopExport({ order: 1, total: 70 }, later(9, after)),
  });
  const topUp = (day: string) => ({ 's.csv': itemized(paid(1, '01-05', 50), stripe('charge', 1, day, 20, 'ch_b')) });

  test.each([
    ['the last export before the cutoff', exports('01-06', '01-30'), '01-09', '501 7000 paid'],
    ['the first export after the cutoff', exports('02-02', '02-20'), '02-10', '501 5000 paid'],
    ['the far export, if the edit was paid in time', exports('01-30', '02-20'), '01-31', '501 7000 paid'],
    ['the far export, if the edit was paid later', exports('01-06', '02-03'), '02-02', '501 5000 paid'],
  ])('has the total of %s', async (_name, files, paidOn, owed) => {
    expect(await close({ ...files, ...topUp(paidOn) })).toMatchObject({ owed: [owed], breaks: [] });
  });

  test('has the total of the nearest export, if its payments fit neither', async () => {
    expect((await close(exports('01-06', '02-03'))).breaks).toEqual(['order:501 unpaid 7000']);
    expect((await close(exports('01-30', '02-20'))).breaks).toEqual(['order:501 unpaid 5000']);
  });

  test('is one order when the later export has no ids', async () => {
    const files = {
      ...exports('01-06', '01-30'),
      'a.csv': shopExport({ order: 1, id: '', total: 70 }, later(9, '01-30')),
    };
    expect(await close({ ...files, ...topUp('01-09') })).toMatchObject({ owed: ['501 7000 paid'], breaks: [] });
  });

  test('is one break where the exports reach equally far', async () => {
    const { breaks } = await close({
      ...exports('01-30', '01-30'),
      ...topUp('01-09'),
      'r.csv': itemized(refunded(1, '01-10', 5)),
    });
    expect(breaks).toEqual(['order:501 conflicting_id 7000']);
  });

  test('keeps the payment names of every export', async () => {
    const payment = (id: string, amount: number) =>
      `13/01/2026,10:00:00,UTC,Website Payment,Completed,EUR,${amount},0,${id},,r${id}`;
    const { owed, home } = await close({
      'a.csv': shopExport({ order: 1, total: 50, payments: 'rA' }),
      'b.csv': shopExport({ order: 1, total: 90, payments: 'rB + rC' }, later(9, '01-20')),
      'p.csv': paypal(payment('A', 50), payment('B', 25), payment('C', 15)),
    });
    expect(owed).toEqual(['501 9000 paid']);
    expect(await explain('C', { home })).toMatchObject({ orders: [{ order_id: '501', capture_count: 3n }] });
  });
});

describe("the shop's word on refunds", () => {
  test('is held against what the processor sent', async () => {
    const { breaks, home } = await close({
      'o.csv': shopExport(
        { order: 1, refunds: 40 },
        { order: 2, refunds: 40 },
        { order: 3, refunds: 40 },
        { order: 4 },
        { order: 5, refunds: 40 },
        { order: 6, outstanding: -25 },
        { order: 7, refunds: 100 },
        { order: 8, total: 80, outstanding: -20 },
      ),
      's.csv': itemized(
        ...[1, 2, 3, 4, 5, 6, 7, 8].map((order) => paid(order)),
        refunded(2, '01-07', 15),
        ...[refunded(3, '01-07', 40), failed(3, '01-09', 40)],
        refunded(4, '01-07', 40),
        ...[refunded(5, '01-07', 40), refunded(5, '01-08', 40, 're_b')],
        ...[refunded(7, '01-07', 100), refunded(7, '01-08', 100, 're_c')],
      ),
    });
    expect(breaks).toEqual([
      'order:507 over_refunded 10000',
      'order:508 over_captured 2000',
      'refunds:501 refund_not_sent 4000',
      'refunds:502 refund_not_sent 2500',
      'refunds:503 refund_failed 4000',
      'refunds:504 refund_not_in_shop 4000',
      'refunds:505 refund_sent_twice 4000',
      'refunds:506 refund_owed 2500',
    ]);
    const story = await explain('refunds:505', { home });
    expect(story.timeline.find(({ kind }) => kind === 'order_refund_check').label).toBe('exceeded');
    expect(story.orders[0].rule).toMatch(/sent a refund twice/);
  });

  test('is no break where the money is right', async () => {
    const { breaks } = await close({
      'o.csv': shopExport(
        { order: 1, refunds: 40 },
        { order: 2, refunds: 40 },
        { order: 3 },
        { order: 4, refunds: 40 },
      ),
      's.csv': itemized(
        ...[1, 2, 3, 4].map((order) => paid(order)),
        ...[refunded(1, '01-07', 40), failed(1, '01-09', 40), refunded(1, '01-10', 40, 're_again')],
        refunded(2, '02-02', 40),
        ...[stripe('charge', 3, '01-05', 100, 'ch_second'), refunded(3, '01-05', 100)],
        ...[refunded(4, '01-07', 40, 're_first'), refunded(4, '01-08', 40), failed(4, '01-09', 40)],
      ),
    });
    expect(breaks).toEqual([]);
  });

  test('is held against every processor', async () => {
    const { breaks } = await close({
      'o.csv': shopExport(
        { order: 1, refunds: 10, method: 'PayPal Express Checkout', payments: 'rA' },
        { order: 2, refunds: 20, method: 'Adyen' },
        { order: 3, refunds: 30, method: 'Shopify Payments' },
        { order: 4, refunds: 40, method: 'manual' },
        { order: 5, refunds: 50, method: 'PayPal Express Checkout', payments: 'rB' },
      ),
      'p.csv': paypal(
        '05/01/2026,10:00:00,UTC,Website Payment,Completed,EUR,100.00,0,A,,rA',
        '05/01/2026,10:00:00,UTC,Website Payment,Completed,EUR,100.00,0,B,,rB',
        '13/01/2026,10:00:00,UTC,Payment Refund,Pending,EUR,-50.00,0,R,B,rB',
      ),
      'a.csv': adyenSettlement('2026-01-05 10:00:00,UTC,Settled,P,M,2,EUR,,100,EUR,,100,,1'),
      's.csv': shopifyPayments('2026-01-05 10:00:00 +0000,charge,#3,pending,,,100,0,100,EUR'),
      't.csv': shopifyTransactions(listed(4, 'sale', 'manual', '01-05', 100)),
    });
    expect(breaks).toEqual([1, 2, 3, 4].map((order) => `refunds:50${order} refund_not_sent ${order}000`));
  });

  test("is also in the shop's transactions, which date it", async () => {
    const { breaks } = await close({
      'o.csv': shopExport(...[1, 2, 3].map((order) => ({ order, refunds: 40, fulfilled: '02-10' }))),
      't.csv': shopifyTransactions(
        ...[1, 2, 3].map((order) => listed(order, 'sale', 'stripe', '01-05', 100)),
        ...[1, 2].map((order) => listed(order, 'refund', 'stripe', '01-07', 40)),
        ...[
          listed(3, 'refund', 'stripe', '01-07', 40, 'pending'),
          listed(3, 'refund', 'stripe', '01-08', 40, 'failure'),
        ],
      ),
      's.csv': itemized(paid(1), paid(2), paid(3), refunded(2, '01-07', 40)),
    });
    expect(breaks).toEqual(['refunds:501 refund_not_sent 4000', 'refunds:503 refund_failed 4000']);
  });

  test('is not needed for a refund that failed and was not sent again', async () => {
    const { breaks } = await close({
      'o.csv': orders('1 10000', '2 10000'),
      's.csv': itemized(
        ...[1, 2].flatMap((order) => [paid(order), refunded(order, '01-07', 40), failed(order, '01-09', 40)]),
        refunded(2, '01-10', 40, 're_again'),
      ),
    });
    expect(breaks).toEqual(['refunds:1 refund_failed 4000']);
  });

  test.each([
    [
      "the processor's report was not given",
      { 'o.csv': shopExport({ order: 1, refunds: 40, cancelled: '01-06' }) },
      [],
    ],
    [
      "the processor's report stops before the shop's export does",
      { 'o.csv': shopExport({ order: 1, refunds: 40 }, { order: 2, day: '01-20' }), 's.csv': itemized(paid(1)) },
      ['order:502 unpaid 10000'],
    ],
    [
      'part of the payment is in no file',
      { 'o.csv': shopExport({ order: 1, refunds: 20 }), 's.csv': itemized(paid(1, '01-05', 80)) },
      ['order:501 under_captured 2000'],
    ],
    [
      'the refund may lie after the cutoff',
      { 'o.csv': shopExport({ order: 1, refunds: 40, fulfilled: '02-02' }), 's.csv': itemized(paid(1)) },
      [],
    ],
    [
      "the shop's export is older than the refund",
      {
        'january.csv': shopExport({ order: 1 }),
        'later.csv': shopExport({ order: 2, day: '01-20' }),
        's.csv': itemized(paid(1), refunded(1, '01-10', 40), paid(2, '01-20')),
      },
      [],
    ],
    [
      "the shop's export does not state refunds",
      {
        'o.csv': shopifyOrders('#1,501,2026-01-05 10:00:00 +0000,paid,EUR,100,'),
        's.csv': itemized(paid(1), refunded(1, '01-10', 40)),
      },
      [],
    ],
  ])('makes no break where %s', async (_name, files, others) => {
    expect((await close(files)).breaks).toEqual(others);
  });
});
