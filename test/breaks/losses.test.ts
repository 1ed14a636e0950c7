import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, forgetFile, listBreaks, prune, reconcile, replay, verify } from '../../dist/index.js';
import { Home } from '../../dist/store/home.js';
import * as downloads from '../exports/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capture, EVERYTHING, openShop, order, refund } from './support.js';

const FIELDS = ['amount', 'records', 'standing', 'change'];
const DAILY = { name: 'daily', graceDays: 0 };

test('a shrunken file is a break until its records return, on later days, on repeats and after a prune', async () => {
  const invoices = [order('A', 100), order('B', 200), order('C', 300)];
  const shop = openShop({ 'orders/invoices': invoices });
  const { home } = shop;
  await shop.run(2, DAILY);
  shop.put({ 'orders/invoices': invoices.slice(0, 1), 'captures/new': [capture('a', 'A', 100, 2)] });

  for (const _repeat of [1, 2]) {
    const { id, summary, notices } = await shop.run(3, { ...DAILY, out: 'out' });
    expect(await shop.lines(FIELDS)).toEqual([
      'file:orders/invoices:USD 500 2 open new',
      'order:A 100 - open resolved',
      'order:B 200 - open gone',
      'order:C 300 - open gone',
    ]);
    expect(summary.breaks).toMatchObject({ open: 1, resolved: 1, gone: 2, money: { gone: { USD: '500' } } });
    expect(notices).toContain('orders/invoices: 2 records (5.00 USD) that an earlier run counted are missing.');
    expect(readFileSync(join(shop.cwd, 'out/report.html'), 'utf8')).toContain('Gone from the inputs');
    expect((await replay(id, { home })).ok).toBe(true);
  }
  await expect(shop.accept(['B'])).rejects.toThrow(/"B" is gone in run/);
  const breakId = 'file:orders/invoices:USD';
  for (const name of [breakId, 'orders/invoices']) {
    expect(await explain(name, { home })).toMatchObject({ missing: [{ id: 'C' }, { id: 'B' }], truncated: false });
  }

  await prune({ home, keepLast: 1 });
  await shop.run(4, { ...DAILY, graceDays: 30, tolerance: { USD: '100' } });
  expect(await shop.lines(FIELDS)).toEqual([`${breakId} 500 2 open persisting`]);
  expect(await explain('B', { home })).toMatchObject({ missing: [{ amount: 200n }], breaks: [{ id: breakId }] });

  shop.put({ 'orders/again': invoices });
  await shop.run(5, DAILY);
  expect(await shop.lines(['change'])).toEqual([`${breakId} resolved`, 'order:B new', 'order:C new']);
});

test('an emptied file has a break for each currency; accepted, it reopens only if more is lost', async () => {
  const shop = openShop({ 'orders/a': [order('A', 100), order('B', 200, 1, { currency: 'EUR' })] });
  await shop.run(2);
  writeFileSync(join(shop.cwd, 'orders/a'), '');
  await shop.run(2);
  expect(await shop.lines(FIELDS)).toEqual(['file:orders/a:EUR 200 1 open new', 'file:orders/a:USD 100 1 open new']);
  expect(await shop.accept(['orders/a'])).toHaveLength(2);

  shop.put({ 'orders/a': [order('C', 50, 2)] });
  expect((await shop.run(3)).summary.breaks).toMatchObject({ open: 1, accepted: 2, losses: [] });
  shop.put({ 'orders/a': undefined });
  await shop.run(4);
  expect(await shop.lines(FIELDS, { standing: ['open'], change: ['new'] })).toEqual([
    'file:orders/a:USD 150 2 open new',
  ]);
});

test('an excess that ends because its payment or refund left is gone', async () => {
  const shop = openShop({
    'orders/a': [order('A', 100), order('B', 100)],
    'captures/a': [capture('a1', 'A', 100), capture('b', 'B', 100)],
    'captures/twice': [capture('a2', 'A', 100)],
    'refunds/much': [refund('r', 'b', 150)],
  });
  await shop.run(2);
  shop.put({ 'captures/twice': undefined, 'refunds/much': undefined });
  await shop.run(3);
  expect(await shop.lines(['change'], { search: 'order:' })).toEqual(['order:A gone', 'order:B gone']);
});

test('records that move, grow, are corrected or were not yet counted are no loss, and store nothing', async () => {
  const shop = openShop({ 'orders/a': [order('A', 100), order('B', 100), order('later', 100, 9)] });
  await shop.run(2);
  shop.put({ 'orders/a': [order('A', 150)], 'orders/b': [order('B', 100), order('C', 100)] });
  const { id } = await shop.run(10);
  expect(await shop.lines(['change'])).toEqual(['order:A persisting', 'order:B persisting', 'order:C new']);
  const home = await Home.open(shop.home);
  expect(Object.keys(home.steps.checkpoint(id, 'breaks').tables).sort()).toEqual(['closed', 'kept', 'opened']);
  await home.close();
});

test('a kept file is no loss, and neither is one that was forgotten, whose breaks are gone', async () => {
  const shop = openShop({ 'orders/a': [order('A', 100)] });
  const keeping = { ...DAILY, keepFiles: true };
  await shop.run(2, keeping);
  shop.put({ 'orders/a': undefined });
  await shop.run(3, keeping);
  expect(await shop.lines(['change'])).toEqual(['order:A persisting']);
  await forgetFile('orders/a', { home: shop.home, job: 'daily', reason: 'test orders', by: 'finance' });
  await shop.run(4, keeping);
  expect(await shop.lines(['change'])).toEqual(['order:A gone']);
});

test('a run that is rebuilt after the one before it was pruned still knows what is missing', async () => {
  const shop = openShop({ 'orders/a': [order('A', 100)] });
  await shop.run(2, DAILY);
  shop.put({ 'orders/a': undefined });
  const { id } = await shop.run(3, DAILY);
  await prune({ home: shop.home, keepLast: 1 });
  const home = await Home.open(shop.home);
  home.store.run("UPDATE checkpoints SET facts = '{}' WHERE id = ?", home.steps.checkpoint(id, 'aggregate').id);
  await home.close();

  expect((await verify({ home: shop.home, repair: true })).ok).toBe(true);
  expect(await shop.lines(['amount', 'standing'], { change: ['new'] })).toEqual(['file:orders/a:USD 100 open']);
});

/** The breaks of files, and those that ended, after the downloads have changed. `bank/` holds the statements. */
async function afterReplacing(before: Record<string, string>, after: Record<string, string>) {
  const cwd = scratchFolder(before);
  const home = join(cwd, 'home');
  const run = (files, cutoff) => {
    const bank = Object.keys(files).some((name) => name.startsWith('bank/')) ? 'bank' : undefined;
    return reconcile({ cwd, home, name: 'daily', input: 'in', bank, cutoff });
  };
  await run(before, '2026-03-01');
  for (const name of Object.keys(before)) rmSync(join(cwd, name));
  writeFiles(cwd, after);
  await run(after, '2026-03-02');
  const { breaks } = await listBreaks({ home, ...EVERYTHING });
  return breaks
    .filter(({ source, change }) => source === 'file' || change === 'gone' || change === 'resolved')
    .map(({ id, amount, records, change }) => `${id} ${amount} ${records ?? change}`);
}

const { adyenAccounting, adyenSettlement, bank, itemized, payments, shopifyTransactions } = downloads;
const CHARGE = 'txn_1,2026-01-02 10:00:00,charge,ch_1,ch_1,A,eur,100.00,0.00,100.00,po_1,2026-01-05 00:00:00';
const REFUND = 'txn_2,2026-01-03 10:00:00,refund,re_1,ch_1,A,eur,-20.00,0.00,-20.00,po_1,2026-01-05 00:00:00';
const PAYOUT = 'txn_3,2026-01-05 00:00:00,payout,po_1,,,eur,-80.00,0.00,-80.00,po_1,2026-01-05 00:00:00';
const DISPUTE = 'txn_4,2026-01-09 10:00:00,dispute,du_1,ch_1,A,eur,-30.00,0.00,-30.00,,';
const PAYMENT = 'ch_1,2026-01-02 10:00:00,Paid,true,A,eur,100.00,20.00,2026-01-03 10:00:00';
const PAID = payments('ch_1,2026-01-02 10:00:00,Paid,true,A,eur,100.00,0.00,');
/** Its second payment shows that a download which ends earlier may lack the refund. */
const REFUNDED_LATER = payments(PAYMENT, 'ch_2,2026-01-19 10:00:00,Paid,true,Z,eur,7.00,0.00,');
const PLACED = '#A,,2026-01-02 09:00:00 +0000';
const LATER_FREE_ORDER = '#B,,2026-01-20 09:00:00 +0000,paid,EUR,0.00,0.00';
const cancelledAt = (time: string) =>
  downloads.shopifyOrders(`${PLACED},paid,EUR,100.00,0.00,${time}`).replace('\n', ',Cancelled at\n');
const CREDIT = '2026-01-05,STRIPE po_1,80.00,EUR';
const OTHER_CREDITS = ['2026-01-02,Interest,1.00,EUR', '2026-02-20,Interest,2.00,EUR'];
const sale = (order: string, second = '00') =>
  `${order},sale,manual,2026-01-02 10:00:${second} +0000,success,100.00,EUR`;
const withId = (id: string) => ({ 'in/a.csv': payments(`${id},2026-01-02 10:00:00,Paid,true,A,eur,100.00,0.00,`) });
const stripe = (...rows: string[]) => ({ 'in/a.csv': itemized(...rows) });

test.each([
  ['another report', stripe(CHARGE, REFUND), { 'in/b.csv': payments(PAYMENT) }],
  ['a report of single refunds', { 'in/b.csv': payments(PAYMENT) }, stripe(CHARGE, REFUND)],
  ['a report without source ids', stripe(CHARGE), stripe(CHARGE.replace('ch_1,ch_1', ','))],
  ['a copy whose ids lost their zeros', withId('0034'), withId('34')],
  ['the original of such a copy', withId('34'), withId('0034')],
  [
    'a later state',
    { 'in/a.csv': payments('ch_1,2026-01-02 10:00:00,Paid,true,A,eur,100.00,0.00,') },
    { 'in/b.csv': payments('ch_1,2026-01-02 10:00:00,Failed,false,A,eur,100.00,0.00,') },
  ],
  [
    'a download whose rows get other derived ids',
    { 'in/a.csv': shopifyTransactions(sale('6001,#1001', '27')) },
    { 'in/a.csv': shopifyTransactions(sale(',#1001')) },
  ],
  [
    "Adyen's other report",
    { 'in/a.csv': adyenAccounting('2026-01-02 10:00:00,UTC,SentForSettle,PSP1,,A,EUR,100.00') },
    { 'in/b.csv': adyenSettlement('2026-01-04 09:00:00,UTC,Settled,PSP1,MOD1,A,EUR,,100.00,EUR,,100.00,,7') },
  ],
  [
    'a statement with other wording',
    { ...stripe(CHARGE, REFUND, PAYOUT), 'bank/a.csv': bank(CREDIT) },
    { ...stripe(CHARGE, REFUND, PAYOUT), 'bank/b.csv': bank(CREDIT.replace('STRIPE', 'Stripe Payments')) },
  ],
])('the same records in %s are no loss', async (_what, before, after) => {
  expect((await afterReplacing(before, after)).filter((line) => line.startsWith('file:'))).toEqual([]);
});

test.each([
  [
    'a dispute',
    stripe(CHARGE, DISPUTE),
    stripe(CHARGE),
    ['dispute:stripe:ch_1:EUR 3000 gone', 'file:in/a.csv:EUR 3000 1'],
  ],
  [
    'a payout that never reached the bank, with its batch',
    {
      ...stripe(CHARGE, REFUND, PAYOUT),
      'in/o.csv': downloads.orders('A 10000'),
      'bank/a.csv': bank(...OTHER_CREDITS),
    },
    { 'in/o.csv': downloads.orders('A 10000'), 'bank/a.csv': bank(...OTHER_CREDITS) },
    ['file:in/a.csv:EUR 12000 3', 'payout:stripe:po_1:EUR 8000 gone'],
  ],
  [
    'the only bank statement',
    { ...stripe(CHARGE, REFUND, PAYOUT), 'bank/a.csv': bank(...OTHER_CREDITS) },
    stripe(CHARGE, REFUND, PAYOUT),
    [
      expect.stringMatching(/^bank:2026-01-02:.* 100 gone$/),
      expect.stringMatching(/^bank:2026-02-20:.* 200 gone$/),
      'file:bank/a.csv:EUR 300 2',
      'payout:stripe:po_1:EUR 8000 gone',
    ],
  ],
  [
    'an order whose refund no processor made',
    {
      'in/a.csv': downloads.shopifyOrders('#A,,2026-01-02 09:00:00 +0000,refunded,EUR,100.00,100.00'),
      'in/b.csv': payments('ch_1,2026-01-02 10:00:00,Paid,true,A,eur,100.00,0.00,'),
    },
    { 'in/b.csv': payments('ch_1,2026-01-02 10:00:00,Paid,true,A,eur,100.00,0.00,') },
    ['file:in/a.csv:EUR 10000 1', 'refunds:A 10000 gone'],
  ],
  [
    'a refund that the shop stated, from a download that still has the order',
    { 'in/a.csv': downloads.shopifyOrders(`${PLACED},refunded,EUR,100.00,100.00`), 'in/b.csv': PAID },
    { 'in/a.csv': downloads.shopifyOrders(`${PLACED},paid,EUR,100.00,0.00`), 'in/b.csv': PAID },
    ['refunds:A 10000 gone'],
  ],
  [
    'a cancellation, from a download that still has the order',
    { 'in/a.csv': cancelledAt('2026-01-02 09:30:00 +0000'), 'in/b.csv': PAID },
    { 'in/a.csv': cancelledAt(''), 'in/b.csv': PAID },
    ['refunds:A 10000 gone'],
  ],
  [
    'nothing, where a newer download shows the refund of a cancelled order',
    { 'in/a.csv': cancelledAt('2026-01-02 09:30:00 +0000'), 'in/b.csv': PAID },
    { 'in/a.csv': cancelledAt('2026-01-02 09:30:00 +0000'), 'in/b.csv': payments(PAYMENT.replace('20.00', '100.00')) },
    ['refunds:A 10000 resolved'],
  ],
  [
    'nothing, where a newer download takes a stated refund back',
    { 'in/a.csv': downloads.shopifyOrders(`${PLACED},refunded,EUR,100.00,100.00`), 'in/b.csv': PAID },
    { 'in/a.csv': downloads.shopifyOrders(`${PLACED},paid,EUR,100.00,0.00`, LATER_FREE_ORDER), 'in/b.csv': PAID },
    ['refunds:A 10000 resolved'],
  ],
  [
    'the days on which the shop should have shown a refund',
    {
      'in/a.csv': downloads.shopifyOrders(`${PLACED},paid,EUR,100.00,0.00`, LATER_FREE_ORDER),
      'in/b.csv': REFUNDED_LATER,
    },
    { 'in/a.csv': downloads.shopifyOrders(`${PLACED},paid,EUR,100.00,0.00`), 'in/b.csv': REFUNDED_LATER },
    ['refunds:A 2000 gone'],
  ],
  [
    'one of two like payments',
    { 'in/a.csv': shopifyTransactions(sale('6001,#1001'), sale('6001,#1001')) },
    { 'in/a.csv': shopifyTransactions(sale('6001,#1001'), sale('6002,#1002')) },
    [expect.stringMatching(/^capture:.* gone$/), 'file:in/a.csv:EUR 10000 1'],
  ],
])('downloads that lose %s', async (_what, before, after, expected) => {
  expect(await afterReplacing(before, after)).toEqual(expected);
});
