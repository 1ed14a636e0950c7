import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explain, listBreaks, reconcile } from '../../dist/index.js';
import { STANDINGS } from '../../dist/reconcile/breaks/rules/model.js';
import { describeComparison } from '../../dist/reconcile/breaks/text.js';
import { reconciliationSections } from '../../dist/reconcile/results/sections.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capture, openShop, order } from './support.js';

const csv = (header: string, rows: unknown[][]) => `${[header, ...rows.map((row) => row.join(','))].join('\n')}\n`;

/** Times are `MM-DD` in 2026, at noon. */
const noon = (day: string) => `2026-${day} 12:00:00`;

const ordersFile = (orders) =>
  csv(
    'Name,Financial Status,Currency,Total,Created at,Paid at,Payment Method,Refunded Amount',
    orders.map(({ number, on, total = 10, status = 'paid', paidOn = on, method = 'Stripe', refunded = 0 }) => [
      ...[`#${number}`, status, 'EUR', total, `${noon(on)} +0000`],
      ...[status === 'pending' ? '' : `${noon(paidOn)} +0000`, method, refunded],
    ]),
  );

const stripeFile = (rows) =>
  csv(
    'balance_transaction_id,created_utc,reporting_category,source_id,charge_id,payment_metadata[order_id],' +
      'currency,gross,fee,net,automatic_payout_id',
    rows.map(({ id, on, amount = 10, kind = 'charge', of = id, number = '', payout = '' }) => [
      ...[`txn_${id}`, noon(on), kind, id, kind === 'payout' ? '' : of, number, 'eur', amount, 0, amount, payout],
    ]),
  );

const bankFile = (lines) =>
  csv(
    'Id,Date,Payer,Description,Amount,Currency',
    lines.map(({ id, on, amount, text }) => [id, `2026-${on}`, '', text, amount, 'EUR']),
  );

/** An order and its charge on each of some days of January, numbered from 1101. */
function trade(days: number[]) {
  const orders = days.map((day, index) => ({ number: 1101 + index, on: `01-${String(day).padStart(2, '0')}` }));
  return { orders, charges: orders.map((each) => ({ ...each, id: `ch_${each.number}` })) };
}

const upTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1);

function shopWith(files: Record<string, string>) {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const put = (more) =>
    writeFiles(
      cwd,
      Object.fromEntries(Object.entries(more).map(([name, text]) => [name === 'bank.csv' ? name : `in/${name}`, text])),
    );
  put(files);
  async function close(more = {}) {
    const options = { bank: files['bank.csv'] && 'bank.csv', ...more };
    const run = await reconcile({ cwd, home, engine: 'direct', input: 'in', cutoff: '2026-02-01', ...options });
    const list = await listBreaks({ home, run: run.id, standing: STANDINGS, sort: 'id', estimate: false });
    const lines = list.breaks.map(({ id, standing }) => `${id} ${standing}`);
    return { ...list, run, lines };
  }
  return { cwd, home, put, close };
}

describe('the day the books begin', () => {
  const { orders, charges } = trade(upTo(31));
  const inPayout = (payout, from, to) => charges.slice(from, to).map((each) => ({ ...each, payout }));
  const files = {
    'orders.csv': ordersFile(orders),
    'stripe.csv': stripeFile([
      ...inPayout('po_first', 0, 2),
      { id: 'po_first', on: '01-05', kind: 'payout', amount: -90, payout: 'po_first' },
      ...inPayout('po_right', 2, 4),
      { id: 'po_right', on: '01-06', kind: 'payout', amount: -20, payout: 'po_right' },
      ...inPayout('po_wrong', 4, 5),
      { id: 'po_wrong', on: '01-07', kind: 'payout', amount: -15, payout: 'po_wrong' },
      ...charges.slice(5),
      { id: 'ch_earlier', on: '01-02', number: 1097, amount: 21 },
      { id: 'ch_unknown', on: '01-02', number: 1907, amount: 22 },
      { id: 'ch_nameless', on: '01-02', amount: 23 },
      { id: 're_earlier', on: '01-08', kind: 'refund', of: 'ch_december', amount: -24 },
      { id: 'du_earlier', on: '01-09', kind: 'dispute', of: 'ch_november', amount: -25 },
      { id: 'du_ours', on: '01-09', kind: 'dispute', of: 'ch_1107', amount: -10 },
    ]),
    'bank.csv': bankFile([
      { id: 'payout', on: '01-02', amount: 700, text: 'STRIPE' },
      { id: 'transfer', on: '01-02', amount: 26, text: 'Order 1095' },
      { id: 'first', on: '01-05', amount: 90, text: 'STRIPE' },
      { id: 'right', on: '01-06', amount: 20, text: 'STRIPE' },
      { id: 'wrong', on: '01-07', amount: 15, text: 'STRIPE' },
      { id: 'stray', on: '01-30', amount: 800, text: 'STRIPE' },
    ]),
  };

  test('carries in what is shown to be earlier, and nothing else; without it, it is suggested', async () => {
    const shop = shopWith(files);
    const without = await shop.close();
    expect(without.tally).toMatchObject({ open: 11, carried_in: 0 });
    expect(without.run.notices.join()).toMatch(/would explain 6 breaks.*--from 2026-01-01/);

    const { breaks, tally, run } = await shop.close({ from: '2026-01-01' });
    const amounts = (wanted) =>
      breaks.filter(({ standing }) => standing === wanted).map(({ amount }) => Number(amount) / 100);
    expect(amounts('carried_in').sort((a, b) => a - b)).toEqual([21, 24, 25, 26, 70, 700]);
    expect(amounts('open').sort((a, b) => a - b)).toEqual([5, 10, 22, 23, 800]);
    expect(tally.money).toMatchObject({ carried_in: { EUR: '86600' }, open: { EUR: '86000' } });
    expect(run.notices.join()).not.toContain('--from');

    const payoutsIn = ({ summary }) => reconciliationSections(summary).find(({ title }) => title === 'Batches').rows;
    expect(Object.fromEntries(payoutsIn(without.run))).toEqual({ closed: 1, differs: 2, open: 1 });
    expect(Object.fromEntries(payoutsIn(run))).toEqual({ closed: 1, differs: 1, carried_in: 1, open: 1 });
  });

  test('carries in nothing on the word of files that begin much later', async () => {
    const { tally, run } = await shopWith(files).close({ from: '2025-12-01' });
    expect(tally).toMatchObject({ open: 11, carried_in: 0 });
    expect(run.notices.join()).toContain('but the files of Stripe only on 2026-01-01');
  });

  test('must be a date before the cutoff', async () => {
    const shop = shopWith(files);
    await expect(shop.close({ from: '2026-02-30' })).rejects.toThrow('2026-02-30');
    await expect(shop.close({ from: '2026-03-01' })).rejects.toThrow('is after the cutoff');
  });
});

describe('terms', () => {
  const { orders, charges } = trade(upTo(31));
  const transfer = { method: 'Bank Deposit', status: 'pending' };
  const files = {
    'stripe.csv': stripeFile(charges),
    'orders.csv': ordersFile([
      ...orders,
      { number: 2001, on: '01-10', ...transfer },
      { number: 2002, on: '01-25', ...transfer },
      { number: 2003, on: '01-25' },
      { number: 2004, on: '01-25', method: 'Bank Deposit', paidOn: '02-03' },
      { number: 2005, on: '01-10', ...transfer, method: 'Invoice (30 days)' },
    ]),
  };

  test('give time to an order that was awaited at the cutoff, which is new when it falls due', async () => {
    const shop = shopWith(files);
    const january = await shop.close({ terms: { invoice: 30 } });
    expect(january.lines).toEqual([
      ...['order:2001 open', 'order:2002 not_due', 'order:2003 open'],
      ...['order:2004 not_due', 'order:2005 not_due'],
    ]);
    expect(january.breaks[1].why).toBe('The payment is due on 2026-02-08.');

    const later = await shop.close({ terms: { invoice: 30 }, cutoff: '2026-02-09' });
    const changes = later.breaks.map(({ subject, standing, change }) => `${subject} ${standing} ${change}`);
    expect(changes.filter((line) => /^200[25]/.test(line))).toEqual(['2002 open new', '2005 not_due persisting']);
    expect(later.run.summary.breaks.largestNew.map(({ subject }) => subject)).toContain('2002');
  });

  test('cover orders without a status only when they are given', async () => {
    const shop = openShop({
      'orders/1': [order('old', 100, 1), order('recent', 100, 9), order('half', 100, 9), order('short', 100, 9)],
      'captures/1': [capture('c1', 'half', 50, 9), capture('c2', 'short', 98, 9)],
    });
    expect((await shop.run(10)).summary.breaks).toMatchObject({ open: 4, not_due: 0 });
    await shop.run(10, { terms: 5 });
    expect(await shop.lines(['standing'])).toEqual([
      ...['order:half not_due', 'order:old open', 'order:recent not_due', 'order:short open'],
    ]);
  });
});

describe('a download that ends early', () => {
  test('is one break, under which its orders and refunds wait until the rest arrives', async () => {
    const { orders, charges } = trade(upTo(31));
    orders[19] = { ...orders[19], status: 'partially_refunded', refunded: 4 };
    const paid = charges.filter(({ number }) => number !== 1105 && number !== 1130);
    const shop = shopWith({ 'orders.csv': ordersFile(orders), 'stripe.csv': stripeFile(paid.slice(0, 26)) });
    const early = await shop.close({ out: 'out' });
    expect(early.lines).toEqual([
      ...['download:stripe open', 'order:1105 open'],
      ...[1128, 1129, 1130, 1131].map((number) => `order:${number} waiting`),
      'refunds:1120 waiting',
    ]);
    expect(early.breaks[0]).toMatchObject({ amount: 4400n, records: 5, why: 'The files of Stripe end on 2026-01-27.' });
    expect(early.tally.money).toMatchObject({ open: { EUR: '5400' }, waiting: { EUR: '4400' } });
    expect((await early.run.table('breaks')).filter((row) => row.waits_for === 'download:stripe')).toHaveLength(5);
    expect((await explain('download:stripe', { home: shop.home })).breaks).toHaveLength(6);
    expect(readFileSync(join(shop.cwd, 'out/report.html'), 'utf8')).toContain('Waiting for a file');

    const refund = { id: 're_1', on: '01-29', kind: 'refund', of: 'ch_1120', amount: -4 };
    shop.put({ 'stripe-rest.csv': stripeFile([...paid.slice(26), refund]) });
    const daily = await shop.close({ cutoff: '2026-02-02' });
    expect(daily.breaks.map(({ id, change }) => `${id} ${change}`)).toEqual([
      'order:1105 persisting',
      'order:1130 new',
    ]);
    expect(daily.tally).toMatchObject({ resolved: 5, resolvedFromOpen: 1 });
    expect(describeComparison(daily.tally, daily.comparedWith, 'UTC')).toMatch(/Of those resolved, 1 had been open.$/);
    const full = await shop.close({ cutoff: '2026-02-02', full: true });
    expect(await full.run.table('breaks')).toEqual(await daily.run.table('breaks'));
  });

  test('is not an ordinary pause, nor a long one that nothing waits for', async () => {
    const { orders, charges } = trade([1, 6, 11, 16, 21, 26, 29]);
    const shop = shopWith({ 'orders.csv': ordersFile(orders), 'stripe.csv': stripeFile(charges.slice(0, -1)) });
    expect((await shop.close()).lines).toEqual(['order:1107 open']);

    const closed = trade(upTo(10));
    const quiet = shopWith({
      'orders.csv': ordersFile(closed.orders),
      'stripe.csv': stripeFile(closed.charges.slice(1)),
    });
    expect((await quiet.close()).lines).toEqual(['order:1101 open']);
  });

  test("may be the bank's, or that of a gateway with no file at all", async () => {
    const { orders, charges } = trade(upTo(31));
    const byPaypal = [2001, 2002, 2003].map((number) => ({ number, on: '01-05', method: 'PayPal' }));
    const shop = shopWith({
      'orders.csv': ordersFile([
        ...orders,
        ...byPaypal,
        { number: 2004, on: '01-08', paidOn: '01-15', method: 'Bank Deposit' },
      ]),
      'stripe.csv': stripeFile([
        { ...charges[0], payout: 'po_1' },
        { id: 'po_1', on: '01-14', kind: 'payout', amount: -10, payout: 'po_1' },
        ...charges.slice(1),
      ]),
      'bank.csv': bankFile([{ id: 'rent', on: '01-09', amount: -500, text: 'Rent' }]),
    });
    const { breaks } = await shop.close();
    expect(breaks.map(({ id, waitsFor, why }) => `${id}: ${waitsFor ?? why}`)).toEqual([
      'download:bank: The files of the bank end on 2026-01-09.',
      'download:paypal: No file of PayPal is among the inputs.',
      ...[2001, 2002, 2003].map((number) => `order:${number}: download:paypal`),
      'order:2004: download:bank',
      'payout:stripe:po_1:EUR: download:bank',
    ]);
  });
});

describe('days that are missing between two statements', () => {
  const { orders, charges } = trade(upTo(31));
  const transfer = (number, paidOn) => ({ number, on: '01-02', paidOn, method: 'Bank Deposit', total: number });
  const paidOut = (index, on) => [
    { ...charges[index], payout: `po_${index}` },
    { id: `po_${index}`, on, kind: 'payout', amount: -10, payout: `po_${index}` },
  ];
  async function waitingWith(earlier: string, later: string, more = {}) {
    const files = {
      'orders.csv': ordersFile([...orders, transfer(2001, '01-05'), transfer(2002, '01-14'), transfer(2003, '01-21')]),
      'stripe.csv': stripeFile([...paidOut(0, '01-12'), ...paidOut(1, '01-20'), ...charges.slice(2)]),
      ...more,
    };
    const shop = shopWith({ ...files, 'bank.csv': earlier, 'bank-later.csv': later });
    const input = Object.keys(files).map((name) => `in/${name}`);
    const { breaks } = await shop.close({ bank: ['bank.csv', 'in/bank-later.csv'], input });
    return breaks.map(({ id, waitsFor, why }) => `${id}: ${waitsFor ?? why}`);
  }

  test("are one break, which names them all, whatever gap a processor's balance has", async () => {
    const rent = (...days) => bankFile(days.map((on) => ({ id: on, on, amount: -500, text: 'Rent' })));
    const paypal = csv(
      'Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Transaction ID,Balance',
      [13, 16].map((day) => [
        `2026-01-${day}`,
        '12:00:00',
        'UTC',
        'Website Payment',
        'Completed',
        'EUR',
        1,
        0,
        `T${day}`,
        day,
      ]),
    );
    const waiting = await waitingWith(rent('01-02', '01-07'), rent('01-27', '01-30'), { 'paypal.csv': paypal });
    expect(waiting.filter((line) => !line.startsWith('capture:'))).toEqual([
      'balance:paypal:EUR:2026-01-13..2026-01-16: null',
      'download:bank: The statements in EUR lack days between 2026-01-12 and 2026-01-27.',
      ...['order:2001: null', 'order:2002: download:bank', 'order:2003: download:bank'],
      ...['payout:stripe:po_0:EUR: download:bank', 'payout:stripe:po_1:EUR: download:bank'],
    ]);
  });

  test('are the gap in the balances, if those show one, and no day before it is excused', async () => {
    const rent = (...lines) =>
      csv(
        'Date,Description,Amount,Balance,Currency',
        lines.map(([on, balance]) => [`2026-${on}`, 'Rent', '-5.00', balance, 'EUR']),
      );
    const gap = 'balance:bank:EUR:2026-01-15..2026-01-27';
    const earlier = rent(['01-02', '95.00'], ['01-07', '90.00'], ['01-15', '85.00']);
    expect(await waitingWith(earlier, rent(['01-27', '3000.00'], ['01-30', '2995.00']))).toEqual([
      ...[`${gap}: null`, 'order:2001: null', 'order:2002: null', `order:2003: ${gap}`],
      ...[`payout:stripe:po_0:EUR: ${gap}`, `payout:stripe:po_1:EUR: ${gap}`],
    ]);
  });
});

describe("a shop's export that ends before the payments do", () => {
  const { orders, charges } = trade(upTo(31));
  const strays = (...days) =>
    days.map((on, index) => ({ id: `ch_stray${index}`, on, number: 9000 + index, amount: 7 }));

  test('is one break, under which the later payments wait until their orders arrive', async () => {
    const shop = shopWith({
      'orders.csv': ordersFile(orders.slice(0, 24)),
      'stripe.csv': stripeFile([...charges, ...strays('01-10', '01-29')]),
    });
    const early = await shop.close();
    expect(early.lines.filter((line) => line.endsWith('open'))).toEqual([
      'capture:ch_stray0 open',
      'download:orders open',
    ]);
    expect(early.run.summary.breaks.downloads).toMatchObject([
      { records: 8, amount: '7700', why: 'The orders of Shopify end on 2026-01-24.' },
    ]);

    shop.put({ 'orders-rest.csv': ordersFile(orders.slice(24)) });
    const { breaks } = await shop.close({ cutoff: '2026-02-02' });
    expect(breaks.map(({ id, change }) => `${id} ${change}`)).toEqual([
      'capture:ch_stray0 persisting',
      'capture:ch_stray1 new',
    ]);
  });

  const LATE = ['01-26', '01-27', '01-28', '01-29', '01-30'];
  const BUSY = Array.from({ length: 200 }, (_, index) => 1 + (index % 24));
  test.each([
    ['they are too few to tell', trade(upTo(24)), LATE.slice(1)],
    ['they all come on the day of the last order', trade(upTo(24)), Array(5).fill('01-24')],
    ['the export has too few orders to show a pace', trade([1, 6, 24]), LATE],
    ['they came as often before', trade(upTo(24)), ['01-03', '01-06', '01-09', '01-12', '01-15', '01-18', ...LATE]],
    ['the shop has far more orders in such a time, and so has closed', trade(BUSY), LATE],
  ])('hides no payment if %s', async (_why, traded, days) => {
    const stripe = stripeFile([...traded.charges, ...strays(...days)]).replace(/(stray\d,\S+) 12:00/g, '$1 23:00');
    const { tally } = await shopWith({ 'orders.csv': ordersFile(traded.orders), 'stripe.csv': stripe }).close();
    expect(tally).toMatchObject({ open: days.length, waiting: 0 });
  });
});

describe("days that a processor's downloads skip", () => {
  const { orders, charges } = trade(upTo(31));
  const without = (...days) => stripeFile(charges.filter((_charge, index) => !days.includes(index + 1)));
  const waitingIn = ({ breaks }) => breaks.map(({ id, waitsFor, why }) => `${id}: ${waitsFor ?? why}`);

  test('are one break, under which their orders and credits wait', async () => {
    const shop = shopWith({
      'orders.csv': ordersFile(orders),
      'stripe.csv': without(5, 10, 11, 12, 13),
      'bank.csv': bankFile([
        { id: 'inside', on: '01-14', amount: 500, text: 'STRIPE' },
        { id: 'outside', on: '01-30', amount: 600, text: 'STRIPE' },
      ]),
    });
    const skipped = await shop.close();
    expect(waitingIn(skipped)).toEqual([
      ...['bank:inside: download:stripe', 'bank:outside: null'],
      'download:stripe: The files of Stripe lack days between 2026-01-10 and 2026-01-13.',
      'order:1105: null',
      ...[1110, 1111, 1112, 1113].map((number) => `order:${number}: download:stripe`),
    ]);

    shop.put({ 'stripe-rest.csv': stripeFile(charges.slice(9, 12)) });
    const { lines } = await shop.close({ cutoff: '2026-02-02' });
    expect(lines).toEqual(['bank:inside open', 'bank:outside open', 'order:1105 open', 'order:1113 open']);
  });

  test('can be the first of the books, if those have a first day', async () => {
    const shop = shopWith({ 'orders.csv': ordersFile(orders), 'stripe.csv': without(1, 2, 3) });
    expect((await shop.close()).tally).toMatchObject({ open: 3, waiting: 0 });
    expect(waitingIn(await shop.close({ from: '2026-01-01' }))).toEqual([
      'download:stripe: The files of Stripe lack days between 2026-01-01 and 2026-01-03.',
      ...[1101, 1102, 1103].map((number) => `order:${number}: download:stripe`),
    ]);
  });

  test('are not those between the rows of a sender that reports once a week', async () => {
    const weekly = charges.map((each, index) => ({ ...each, on: orders[Math.min(Math.ceil(index / 7) * 7, 30)].on }));
    const stripe = stripeFile(weekly.filter(({ number }) => ![1110, 1111, 1112].includes(number)));
    const { tally } = await shopWith({ 'orders.csv': ordersFile(orders), 'stripe.csv': stripe }).close();
    expect(tally).toMatchObject({ open: 3, waiting: 0 });
  });
});
