import { join } from 'node:path';
import { expect, test } from 'vitest';
import { closePeriod, explain, listBreaks, matchPayment, reconcile, rejectMatch } from '../../dist/index.js';
import { ordersCsv, postings, stripeCsv, sums } from '../close/support.js';
import { shopifyTransactions } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';
import { bankFile, matched, ordersFile, stripeFile } from './support.js';

const refundedOf = async (run) =>
  Object.fromEntries((await run.table('orders')).map((row) => [row.order_id.slice(-4), Number(row.refunded_minor)]));

test('a debit is a refund only if more than a number says so', async () => {
  const numbers = ['1001', '1002', '1003', '1004', '1005', '1006'];
  const { run, home } = await matched({
    'orders.csv': ordersFile(numbers.map((n) => ({ name: `#${n}`, total: '50', at: '10 10:00:00', who: 'Ada Quill' }))),
    'stripe.csv': stripeFile(numbers.map((n) => ({ id: `ch_${n}`, amount: '50', at: '10 10:01:00', order: n }))),
    'bank.csv': bankFile([
      { id: 'same-day', amount: '-10', day: '10', who: 'Ada Quill', text: '1001' },
      { id: 'no-name', amount: '-20', day: '12', text: 'Rückerstattung Bestellung 1002' },
      { id: 'supplier', amount: '-50', day: '12', who: 'Clay Ltd', text: 'Invoice 1003' },
      { id: 'too-much', amount: '-51', day: '12', who: 'Ada Quill', text: 'Refund order 1004' },
      { id: 'two-orders', amount: '-30', day: '12', who: 'Ada Quill', text: 'Refund orders 1005, 1006' },
    ]),
  });
  expect(await refundedOf(run)).toEqual({ 1001: 1000, 1002: 2000, 1003: 0, 1004: 0, 1005: 0, 1006: 0 });
  const { timeline, matches } = await explain('1001', { home });
  expect(timeline.at(-1)).toMatchObject({ kind: 'refund', outcome: 'counted', file: 'bank.csv', line: 2 });
  expect(matches).toMatchObject([{ payment_id: 'same-day', amount_minor: -1000n }]);
});

test('a refund that both the shop and the bank list counts once', async () => {
  const { run, breaks } = await matched({
    'orders.csv': ordersFile([{ name: '#1001', total: '50', at: '10 10:00:00', method: 'Bank Deposit' }]),
    'transactions.csv': shopifyTransactions(
      '701001,#1001,sale,Bank Deposit,2026-01-12 09:00:00 +0000,success,50.00,EUR',
      '701001,#1001,refund,Bank Deposit,2026-01-19 09:00:00 +0000,success,20.00,EUR',
    ),
    'bank.csv': bankFile([
      { id: 'in', amount: '50', day: '11', text: 'Order 1001' },
      { id: 'out', amount: '-20', day: '21', text: 'Refund order 1001' },
    ]),
  });
  expect([await refundedOf(run), breaks]).toEqual([{ 1001: 2000 }, []]);
});

test('a refund by transfer ends its break and is booked as a refund, also where a person links it', async () => {
  const order = (name: string, more = {}) => ({ name, at: '2026-01-10', total: 11_900, tax: 1900, ...more });
  const orders = [order('1001', { refunded: 5950 }), order('1002', { cancelled: '2026-01-12' }), order('1003')];
  const cwd = scratchFolder({
    'in/orders.csv': ordersCsv(orders),
    'in/stripe.csv': stripeCsv(orders.map(({ name, at }) => ({ id: `ch_${name}`, at, order: name, gross: 11_900 }))),
    'in/bank.csv': bankFile([
      { id: 'quoted', amount: '-59.50', day: '20', text: 'Refund order 1001' },
      { id: 'silent', amount: '-119.00', day: '31', text: 'Sorry' },
      { id: 'wrong', amount: '-7.00', day: '31', text: 'Refund of postage, ref 1003' },
    ]),
  });
  const home = join(cwd, 'home');
  await reconcile({ cwd, home, input: 'in', cutoff: '2026-02-01', timezone: 'Europe/Berlin' });
  const { breaks } = await listBreaks({ home, estimate: false });
  expect(breaks.map(({ orderNumber, kind }) => `${orderNumber} ${kind}`)).toEqual([
    '#1002 cancelled_not_refunded',
    '#1003 refund_not_in_shop',
  ]);

  await matchPayment('silent', ['1002'], { home });
  await rejectMatch('wrong', ['1003'], { home });
  await closePeriod('2026-01', { home, complete: true, opening: { stripe: '0', bank: '0' } });
  expect(sums(await postings(home))).toEqual({
    'bank EUR': -18_550,
    'bank_other EUR': 700,
    'clearing stripe EUR': 35_700,
    'refunds EUR': 15_000,
    'sales EUR': -30_000,
    'sales_tax EUR': -2850,
  });
});

test('the refund of a payment for two orders is divided if it is whole, and otherwise follows the shop', async () => {
  const at = '2026-01-10';
  const refunded = { 1001: 3000, 1002: 4500, 1003: 0, 1004: 1000, 1005: 0, 1006: 0 };
  const orders = Object.entries(refunded).map(([name, minor], index) => {
    return { name, at, total: index % 2 ? 4500 : 3000, refunded: minor };
  });
  const charge = (id: string, text: string) => ({ id, amount: '75', at: '10 11:31:00', text });
  const refund = (of: string, amount: string) => ({ id: `re_${of}`, of, kind: 'refund', amount, at: '15 10:00:00' });
  const { run, breaks, home } = await matched({
    'orders.csv': ordersCsv(orders),
    'stripe.csv': stripeFile([
      ...[charge('a', 'Orders 1001, 1002'), refund('a', '-75')],
      ...[charge('b', 'Orders 1003, 1004'), refund('b', '-10')],
      ...[charge('c', 'Orders 1005, 1006'), refund('c', '-75')],
      { ...refund('c', '75'), kind: 'refund_failure', at: '17 10:00:00' },
    ]).replace('"txn_re_c","2026-01-17', '"txn_back","2026-01-17'),
  });
  expect([await refundedOf(run), breaks]).toEqual([refunded, []]);
  expect((await explain('1001', { home })).timeline).toContainEqual(
    expect.objectContaining({ record_id: 're_a:for:6001001', outcome: 'counted', file: 'stripe.csv', line: 3 }),
  );
  await closePeriod('2026-01', { home, complete: true, opening: { stripe: '0' } });
  expect(sums(await postings(home))).toEqual({
    'clearing stripe EUR': 14_000,
    'refunds EUR': 8500,
    'sales EUR': -22_500,
  });
});
