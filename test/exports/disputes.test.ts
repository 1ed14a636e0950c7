import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, listBreaks } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import {
  adyenAccounting,
  adyenSettlement,
  allTransactions,
  itemized,
  orders,
  paypal,
  runOn,
  shopifyOrders,
  shopifyPayments,
} from './support.js';

/** The breaks of disputes, as `order kind amount`. */
async function disputesIn(files: Record<string, string>, home = join(scratchFolder(), 'home')) {
  await runOn(files, { home });
  const { breaks } = await listBreaks({ home });
  const disputes = breaks.filter(({ source }) => source === 'dispute');
  return disputes.map(({ parent, kind, amount }) => `${parent} ${kind} ${amount}`).sort();
}

test("Stripe: a dispute is open until money returns or a report says that it is lost, and the buyer's sum decides", async () => {
  let count = 0;
  const row = (type: string, order: string, gross: string, facing = ',') =>
    `txn_${count++},2026-01-${type === 'dispute' ? 10 : 20} 00:00:00,${type},dp_${order},ch_${order},${order},eur,${gross},0,${gross},,,${facing}`;
  const status = (order: string, word: string) =>
    `ch_${order},2026-01-02 00:00,Paid,true,${order},eur,10.00,0,10.00,${word}\n`;
  const files = {
    'i.csv': itemized(
      ...[row('dispute', 'open', '-10.00'), row('dispute', 'lost', '-10.00')],
      ...[row('dispute', 'won', '-55.90', '-60.00,usd'), row('dispute_reversal', 'won', '45.00', '60.00,usd')],
      ...[row('dispute', 'part', '-55.90', '-60.00,usd'), row('dispute_reversal', 'part', '54.00', '59.00,usd')],
      ...[row('dispute', 'euro', '-10.00'), row('dispute_reversal', 'euro', '9.50')],
    ).replace('_at_utc', '_at_utc,customer_facing_amount,customer_facing_currency'),
    'p.csv':
      'id,Created (UTC),Status,Captured,order_id (metadata),Currency,Amount,Amount Refunded,Disputed Amount,Dispute Status\n' +
      [status('lost', 'under_review'), status('lost', 'lost'), status('later', 'needs_response')].join('') +
      [status('back', 'under_review'), status('back', 'won')].join(''),
  };
  expect(await disputesIn(files)).toEqual([
    'euro dispute_lost 50',
    'later dispute_open 1000',
    'lost dispute_lost 1000',
    'open dispute_open 1000',
    'part dispute_lost 190',
  ]);
});

test('a dispute that names only its charge shows on the order', async () => {
  const home = join(scratchFolder(), 'home');
  const files = {
    'o.csv': shopifyOrders('#1001,7001,2026-01-01 10:00:00 +0000,paid,EUR,10.00,0.00'),
    't.csv': allTransactions(
      'txn_1,2026-01-02 00:00,charge,ch_a,#1001,eur,10.00,0,10.00,,',
      'txn_2,2026-01-09 00:00,adjustment,du_1,,eur,-10.00,15.00,-25.00,,Chargeback withdrawal for ch_a',
    ).replace('Transfer', 'Transfer,Description'),
  };
  expect(await disputesIn(files, home)).toEqual(['7001 dispute_open 1000']);
  expect(await explain('#1001', { home })).toMatchObject({
    orders: [{ order_id: '7001', status: 'paid' }],
    breaks: [{ id: 'dispute:stripe:ch_a:EUR', kind: 'dispute_open' }],
  });
});

test('Adyen: a second chargeback is final, and either report may know of a chargeback first', async () => {
  const settled = (day: number, type: string, order: string, debit: string, credit: string) =>
    `2026-01-${day} 00:00:00,CET,${type},P${order},M${day},${order},EUR,${debit},${credit},EUR,${debit},${credit},,1`;
  const booked = (day: number, type: string, order: string, currency: string, payable: string) =>
    `2026-01-${day} 00:00:00,CET,${type},P${order},M${day},${order},${currency},,EUR,${payable}`;
  const files = {
    's.csv': adyenSettlement(
      settled(10, 'Chargeback', 'both', '5.00', ''),
      ...[settled(10, 'ChargebackReversed', 'twice', '', '6.00'), settled(20, 'SecondChargeback', 'twice', '6.00', '')],
    ),
    'a.csv': adyenAccounting(
      ...[booked(10, 'Chargeback', 'both', 'EUR', '-5.00'), booked(25, 'Chargeback', 'new', 'EUR', '-7.00')],
      ...[booked(10, 'Chargeback', 'yen', 'JPY', '-13.01'), booked(20, 'ChargebackReversed', 'yen', 'JPY', '12.60')],
    ).replace('(PC)', '(PC),Settlement Currency,Payable (SC)'),
  };
  expect(await disputesIn(files)).toEqual(['both dispute_open 500', 'new dispute_open 700', 'twice dispute_lost 600']);
});

test('PayPal holds the money while a case is open, and Shopify returns it at the rate of the day', async () => {
  const row = (type: string, gross: string, ids: string) =>
    `13/01/2026,10:00:00,CET,${type},Completed,EUR,${gross},0,${ids}`;
  const [hold, release] = ['Hold on Balance for Dispute Investigation', 'Cancellation of Hold for Dispute Resolution'];
  const chargeback = (type: string, order: string, amount: string) =>
    `2026-01-13 10:00:00 +0000,${type},#${order},paid,2026-01-15,9,${amount},0,${amount},EUR,GBP`;
  const files = {
    'o.csv': orders('a 500'),
    'p.csv': paypal(
      ...[row('Website Payment', '5.00', 'P1,,a'), row(hold, '-5.00', 'H1,P1,')],
      ...[row(hold, '-6.00', 'H2,P2,b'), row(release, '6.00', 'R2,H2,')],
      ...[row(hold, '-7.00', 'H3,P3,c'), row(release, '7.00', 'R3,H3,'), row('Payment Reversal', '-7.00', 'L3,P3,c')],
    ),
    's.csv': shopifyPayments(
      ...[chargeback('chargeback', '1', '-58.40'), chargeback('chargeback won', '1', '57.10')],
      chargeback('chargeback', '2', '-30.00'),
    ).replace('Currency', 'Currency,Presentment Currency'),
  };
  expect(await disputesIn(files)).toEqual(['2 dispute_open 3000', 'a dispute_open 500', 'c dispute_lost 700']);
});
