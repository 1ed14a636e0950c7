import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptBreaks, closePeriod, matchPayment, reconcile } from '../../dist/index.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { ordersCsv, postings, stripeCsv, sums } from './support.js';

const order = (name: string, total: number, more = {}) => ({ name, at: '2026-01-10', total, ...more });
const charge = (name: string, gross: number, more = {}) => ({
  id: `ch_${name}`,
  at: '2026-01-10',
  order: name,
  gross,
  ...more,
});
const refund = (name: string, gross: number, at: string, more = {}) => {
  return { id: `re_${name}`, kind: 'refund', at, order: name, charge: `ch_${name}`, gross: -gross, ...more };
};

const ORDERS = [
  order('1', 11_900, { tax: 1900, refunded: 5950 }),
  order('2', 12_000, { tax: 2000, currency: 'USD' }),
  order('3', 3000),
  order('4', 4000),
  order('5', 5000),
  order('6', 6000, { refunded: 6000 }),
  order('7', 7000, { currency: 'USD' }),
  order('8', 800),
  order('9', 900),
  order('10', 1000),
];

const JANUARY = [
  charge('1', 11_900, { fee: 300 }),
  refund('1', 5950, '2026-01-20'),
  charge('2', 10_800, { facing: '120.00,usd' }),
  charge('3', 3000),
  charge('3', 3000, { id: 'ch_3b' }),
  charge('4', 4000),
  charge('5', 4990),
  charge('6', 6000),
  refund('6', 6000, '2026-01-28'),
  charge('X-77', 1750, { id: 'ch_x' }),
  charge('10', 1000),
];

const FEBRUARY = [
  refund('3', 3000, '2026-02-02', { charge: 'ch_3b' }),
  refund('4', 4000, '2026-02-04'),
  refund('6', -6000, '2026-02-03', { kind: 'refund_failure' }),
];

test('each record is booked to its accounts, and only what alters a closed month is a correction', async () => {
  const cwd = scratchFolder({ 'in/orders.csv': ordersCsv(ORDERS), 'in/stripe.csv': stripeCsv(JANUARY) });
  const home = join(cwd, 'home');
  const ofOrder = (rows, name: string) => sums(rows.filter(({ order_number }) => order_number === `#${name}`));
  await reconcile({ cwd, home, input: 'in', from: '2026-01-01', cutoff: '2026-02-01' });
  await acceptBreaks(['5'], { home, reason: 'rounding', account: 'Small differences' });
  await acceptBreaks(['7'], { home, reason: 'promised for March' });
  await closePeriod('2026-01', { home, reason: 'chasing', opening: { stripe: '0' } });

  const january = await postings(home, '2026-01');
  const stripe = 'clearing stripe EUR';
  expect(['1', '2', '3', '5', '7'].map((name) => ofOrder(january, name))).toEqual([
    { [stripe]: 5950, 'sales EUR': -10_000, 'sales_tax EUR': -950, 'refunds EUR': 5000 },
    { [stripe]: 10_800, 'sales EUR': -9000, 'sales_tax EUR': -1800 },
    { [stripe]: 6000, 'sales EUR': -3000, 'owed_to_customers EUR': -3000 },
    { [stripe]: 4990, 'sales EUR': -5000, 'write_offs Small differences EUR': 10 },
    { 'receivable USD': 7000, 'sales USD': -7000 },
  ]);
  expect(sums(january)).toMatchObject({ 'unmatched EUR': -1750, 'fees stripe EUR': 300 });

  const edited = ORDERS.map((each) =>
    each.name === '4' ? { ...each, cancelled: '2026-02-03', refunded: 4000 } : each,
  );
  writeFiles(cwd, {
    'in/orders.csv': ordersCsv(edited),
    'in/stripe.csv': stripeCsv(JANUARY.filter(({ id }) => id !== 'ch_10')),
    'in/february.csv': stripeCsv(FEBRUARY),
  });
  await matchPayment('ch_x', ['8=8.00', '9=9.00'], { home });
  await expect(closePeriod('2026-02', { home, reason: 'chasing' })).rejects.toMatchObject({ code: 'records_missing' });
  await acceptBreaks(['in/stripe.csv'], { home, reason: 'listed by mistake' });
  await closePeriod('2026-02', { home, reason: 'chasing' });

  const february = await postings(home, '2026-02');
  expect(['3', '4', '6', '8', '10'].map((name) => ofOrder(february, name))).toEqual([
    { [stripe]: -3000, 'owed_to_customers EUR': 3000 },
    { [stripe]: -4000, 'refunds EUR': 4000 },
    { [stripe]: 6000, 'owed_to_customers EUR': -6000 },
    { [stripe]: 800, 'receivable EUR': -800 },
    { [stripe]: -1000, 'receivable EUR': 1000 },
  ]);
  expect(sums(february)['unmatched EUR']).toBe(1700);
  const corrections = february.filter(({ cause }) => cause !== null);
  expect(
    new Set(corrections.map(({ day, record, cause, file, line }) => [day, record, cause, file, line].join(' '))),
  ).toEqual(
    new Set([
      '2026-02-01 capture:ch_x decision in/stripe.csv 11',
      '2026-02-01 capture:ch_10 removed_row in/stripe.csv 12',
    ]),
  );
});

test("the feeds in daybook's own layout close too, without a processor's balance", async () => {
  const home = join(scratchFolder(), 'home');
  const when = { currency: 'JPY', posted_at: '2026-01-05T10:00:00Z', received_at: '2026-01-05T10:00:00Z' };
  await reconcile({
    orders: [{ order_id: 'A-1', amount_minor: 900, ...when }],
    captures: [{ capture_id: 'c1', order_id: 'A-1', amount_minor: 900, ...when }],
    refunds: [{ refund_id: 'r1', capture_id: 'c1', amount_minor: 100, ...when }],
    cutoff: '2026-01-15',
    home,
  });
  expect(await closePeriod('2026-01', { home })).toMatchObject({ balances: [], notes: [] });
  expect(sums(await postings(home))).toEqual({ 'other_payments JPY': 800, 'refunds JPY': 100, 'sales JPY': -900 });
});
