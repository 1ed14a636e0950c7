import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptBreaks, listBreaks, reconcile } from '../../dist/index.js';
import { bank, itemized, orders } from '../exports/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capture, day, EVERYTHING, openShop, order, refund } from './support.js';

async function breaksOf({ orders = [], captures = [], refunds = [] }) {
  const given = Object.entries({ 'orders/a': orders, 'captures/a': captures, 'refunds/a': refunds });
  const shop = openShop(Object.fromEntries(given.filter(([, rows]) => rows.length > 0)));
  await shop.run(10);
  return shop.lines(['kind', 'amount', 'currency']);
}

test('an order is a break by what it is short or over, whatever refund its status shows', async () => {
  const paid = { short: 60, over: 130, shortRefunded: 60, twice: 200, cancelled: 60, returned: 100, excess: 100 };
  const refunded = { shortRefunded: 10, twice: 100, cancelled: 60, returned: 30, excess: 125 };
  expect(
    await breaksOf({
      orders: ['unpaid', ...Object.keys(paid)].map((id) => order(id, 100)),
      captures: Object.entries(paid).map(([id, amount]) => capture(id, id, amount)),
      refunds: Object.entries(refunded).map(([id, amount]) => refund(id, id, amount)),
    }),
  ).toEqual([
    'order:excess over_refunded 25 USD',
    'order:over over_captured 30 USD',
    'order:short under_captured 40 USD',
    'order:shortRefunded under_captured 40 USD',
    'order:unpaid unpaid 100 USD',
  ]);
});

test('where one fault leaves several records out, only the cause is a break', async () => {
  expect(
    await breaksOf({
      orders: [order('a', 100), order('b', 100), order('b', 101), order('c', 100), order('d', 100)],
      captures: [
        ...[capture('a1', 'a', 100), capture('a1', 'a', 101), capture('b1', 'b', 100)],
        ...[capture('c1', 'c', 30), capture('c1', 'c', 31), capture('d1', 'd', 40), capture('d2', 'd', 60)],
        capture('stray', 'nobody', 70),
      ],
      refunds: [refund('ra', 'a1', 5), refund('rb', 'b1', 5), refund('rd', 'd1', 45), refund('rs', 'stray', 70)],
    }),
  ).toEqual([
    'capture:a1 conflicting_id 101 USD',
    'capture:c1 conflicting_id 31 USD',
    'capture:d1 over_refunded 5 USD',
    'capture:stray missing_order 70 USD',
    'order:b conflicting_id 101 USD',
    'order:c unpaid 69 USD',
  ]);
});

test('what comes after the cutoff is no break, and closes none', async () => {
  expect(
    await breaksOf({
      orders: [order('a', 100), order('later', 100, 11)],
      captures: [capture('late', 'a', 100, 1, { received_at: day(10) }), capture('unreadable', 'a', 0, 11)],
    }),
  ).toEqual(['order:a unpaid 100 USD']);
});

test('a row that cannot be read is a break until a valid delivery puts it right', async () => {
  const shop = openShop({ 'orders/a': [order('a', 0), order(null, 7), order(null, 8), order('?b', 9)] });
  await shop.run(3);
  shop.put({ 'orders/b': [order('a', 5, 3), order('?b', 9)], 'captures/b': [capture('a', 'a', 5, 3)] });
  await shop.run(4);
  expect(await shop.lines(['kind', 'amount', 'change'], { sort: 'largest' })).toEqual([
    'order:?b invalid_id 9 persisting',
    expect.stringMatching(/^order:\?\w{12} invalid_id 8 persisting$/),
    expect.stringMatching(/^order:\?\w{12} invalid_id 7 persisting$/),
    'order:a invalid_amount - resolved',
  ]);
});

test('largest first allows for the decimals and the small units of each currency', async () => {
  const amounts = { USD: 60_000, JPY: 9000, KWD: 70_000, EUR: 400, IDR: 2_000_000 };
  const shop = openShop({
    'orders/a': Object.entries(amounts).map(([currency, amount]) => order(currency, amount, 1, { currency })),
  });
  const { summary } = await shop.run(3);
  const inOrder = ['order:USD', 'order:JPY', 'order:KWD', 'order:EUR', 'order:IDR'];
  expect(await shop.lines([], { sort: 'largest' })).toEqual(inOrder);
  expect(summary.breaks.largestNew.map(({ id }) => id)).toEqual(inOrder);
});

test('batches, payouts and disputes are breaks, and resolve like the others', async () => {
  const sale = (id, amount, due) =>
    `txn_${id},2026-01-02 00:00:00,charge,ch_${id},ch_${id},${id},eur,${amount},0,${amount},po_${id},${due} 00:00:00`;
  const cwd = scratchFolder({
    'in/orders.csv': orders('a1 1000', 'b1 2000', 'c1 3000', 'd1 4000', 'e1 5000'),
    'in/stripe.csv': itemized(
      ...[sale('a1', '10.00', '2026-01-05'), sale('b1', '20.00', '2026-01-05'), sale('c1', '30.00', '2026-01-19')],
      ...[sale('d1', '40.00', '2026-01-05'), sale('e1', '50.00', '2026-01-05')],
      'txn_p,2026-01-05 00:00:00,payout,po_d1,,,eur,-38.00,0,-38.00,,',
      'txn_x,2026-01-06 00:00:00,dispute,dp_1,ch_a1,a1,eur,-10.00,15.00,-25.00,,',
      'txn_y,2026-01-21 00:00:00,dispute_reversal,dp_1,ch_a1,a1,eur,10.00,0,10.00,,',
    ),
    'bank/a.csv': bank(
      '2026-01-05,Stripe,10.00,EUR',
      '2026-01-05,Stripe,38.00,EUR',
      '2026-01-05,po_e1,49.00,EUR',
      '2026-01-19,Rent,-1.00,EUR',
    ),
  });
  const home = join(cwd, 'home');
  const linesAt = async (cutoff) => {
    await reconcile({ cwd, home, input: 'in', bank: 'bank', cutoff });
    const { breaks } = await listBreaks({ home, ...EVERYTHING });
    return breaks.map(({ id, kind, amount, ageDays, change }) => [id, kind, amount, ageDays, change].join(' '));
  };
  expect(await linesAt('2026-01-20')).toEqual([
    'batch:stripe:po_d1:EUR batch_differs 200 15 new',
    'dispute:stripe:ch_a1:EUR dispute_open 1000 14 new',
    'payout:stripe:po_b1:EUR payout_missing 2000 15 new',
    'payout:stripe:po_e1:EUR payout_differs 100 15 new',
  ]);
  const accepted = await acceptBreaks(['po_e1'], { home, reason: 'a bank fee' });
  expect(accepted).toMatchObject([{ id: 'payout:stripe:po_e1:EUR', standing: 'accepted' }]);
  writeFiles(cwd, { 'bank/b.csv': bank('2026-01-21,po_b1,20.00,EUR') });
  expect(await linesAt('2026-01-22')).toEqual([
    'batch:stripe:po_d1:EUR batch_differs 200 17 persisting',
    'dispute:stripe:ch_a1:EUR dispute_open 1000 16 resolved',
    'payout:stripe:po_b1:EUR payout_missing 2000 17 resolved',
    'payout:stripe:po_e1:EUR payout_differs 100 17 persisting',
  ]);
});
