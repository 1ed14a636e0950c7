import { describe, expect, test } from 'vitest';
import {
  adyenSettlement,
  allTransactions,
  balances,
  bank,
  charge,
  event,
  itemized,
  jsonLines,
  lines,
  orders,
  paypal,
  reasons,
  refund,
  runOn,
  shopifyOrders,
  shopifyTransactions,
} from './support.js';

describe('two views of the same money', () => {
  test("the release of a partial capture is no refund, whichever of Stripe's reports lists it too", async () => {
    const result = await runOn({
      'o.csv': orders('a 600'),
      'i.csv': itemized(
        'txn_1,2026-01-02 00:00:00,charge,ch_a,ch_a,a,eur,10.00,0,10.00,,',
        'txn_2,2026-01-02 00:00:00,partial_capture_reversal,re_a,ch_a,a,eur,-4.00,0,-4.00,,',
      ),
      't.csv': allTransactions(
        'txn_1,2026-01-02 00:00,charge,ch_a,a,eur,10.00,0,10.00,',
        'txn_2,2026-01-02 00:00,refund,re_a,a,eur,-4.00,0,-4.00,',
      ),
      'e.jsonl': jsonLines(refund('re_a', 'ch_a', 400, { balance_transaction: 'txn_2' })),
    });
    expect([balances(result), result.exceptions]).toEqual([['a 600 0 paid'], []]);
    expect(result.settlement).toMatchObject([{ gross_minor: 600, refunds_minor: 0 }]);
  });

  test('an event from the second after creation does not undo what a bare object shows', async () => {
    const result = await runOn({
      'o.csv': orders('a 1000'),
      'e.jsonl': jsonLines(
        event('charge.succeeded', '2026-01-02T00:00:01Z', charge('ch_a', 'a', 1000, { captured: false })),
        charge('ch_a', 'a', 1000),
        event('refund.created', '2026-01-03T00:00:01Z', refund('re_1', 'ch_a', 100)),
        refund('re_1', 'ch_a', 100, { status: 'failed' }),
        event('refund.created', '2026-01-03T00:00:01Z', refund('re_2', 'ch_a', 200)),
        refund('re_2', 'ch_a', 200),
      ),
    });
    expect([balances(result), result.exceptions]).toEqual([['a 1000 200 partially_refunded'], []]);
  });

  test("a gateway's report of February does not take the place of Shopify's refunds of January", async () => {
    const result = await runOn({
      'o.csv': shopifyOrders('#1,501,2026-01-01 00:00:00 +0000,paid,EUR,30.00,17.00'),
      't.csv': shopifyTransactions(
        '501,#1,sale,stripe,2026-01-02 10:00:00 +0000,success,30.00,EUR',
        '501,#1,refund,stripe,2026-01-10 10:00:00 +0000,success,5.00,EUR',
      ),
      's.csv': itemized(
        'txn_1,2026-01-02 10:00:02,charge,ch_1,ch_1,501,eur,30.00,0,30.00,,',
        'txn_2,2026-02-10 10:00:02,refund,re_1,ch_1,501,eur,-7.00,0,-7.00,,',
        'txn_3,2026-02-11 10:00:02,refund,re_2,ch_1,501,eur,-5.00,0,-5.00,,',
      ),
    });
    expect(balances(result)).toEqual(['501 3000 1700 partially_refunded']);
  });

  test("two Adyen accounts' like fees are two fees", async () => {
    const fee = (account: string) =>
      adyenSettlement(`2026-01-02 00:00:00,CET,Fee,,Transaction Fees,,,,,EUR,5.00,,,1,${account}`).replace(
        'Batch Number',
        'Batch Number,Merchant Account',
      );
    const { settlement } = await runOn({ 'a.csv': fee('Shop'), 'b.csv': fee('Till') });
    expect(lines(settlement, 'account', 'fees_minor')).toEqual(['Shop 500', 'Till 500']);
  });
});

test("a chargeback is found among the adjustments of Stripe's transactions", async () => {
  const { settlement } = await runOn({
    'a.csv': allTransactions(
      'txn_1,2026-01-02 00:00,adjustment,ch_a,,eur,-10.00,15.00,-25.00,,Chargeback withdrawal for ch_a',
      'txn_2,2026-01-02 00:00,adjustment,,,eur,1.00,0,1.00,,Goodwill',
    ).replace('Transfer', 'Transfer,Description'),
  });
  expect(settlement).toMatchObject([{ disputes_minor: 1000, fees_minor: 1500, other_minor: 100 }]);
});

test('serial dates are read beside a column of zones', async () => {
  const { ledger } = await runOn({
    'a.csv': adyenSettlement(
      '46024.41666667,CET,Settled,P1,C1,a,EUR,,6,EUR,,6,,1',
      '46025,CET,Settled,P2,C2,a,EUR,,6,EUR,,6,,1',
    ),
    'p.csv': paypal('46035,0.378472222,PST,Website Payment,Completed,USD,1653.75,-3,X1,,a'),
  });
  expect(lines(ledger, 'record_id', 'posted_at')).toEqual([
    'C1 2026-01-02T09:00:00Z',
    'C2 2026-01-02T23:00:00Z',
    'X1 2026-01-13T17:05:00Z',
  ]);
});

test("PayPal's whole yen and forints are grouped, and never have three decimals", async () => {
  const { ledger } = await runOn({
    'y.csv': paypal('13/01/2026,10:00:00,JST,Website Payment,Completed,JPY,"12,000","-1,094",P1,,a'),
    'f.csv': paypal('13.01.2026,10:00:00,CET,Website Payment,Completed,HUF,1.500,-94,P2,,a'),
  });
  expect(lines(ledger, 'record_id', 'amount_minor')).toEqual(['P1 12000', 'P2 150000']);
});

test('an order is known by a name with # inside, and its unexplained refunds get a notice', async () => {
  const result = await runOn({
    'o.csv': shopifyOrders('EU#1,,2026-01-01 00:00:00 +0000,refunded,EUR,30.00,30.00'),
    't.csv': shopifyTransactions(',EU#1,sale,manual,2026-01-02 10:00:00 +0000,success,30.00,EUR'),
  });
  expect([balances(result), reasons(result.setAside)]).toEqual([['EU1 3000 0 paid'], ['EU1:refunded unexplained']]);
  expect(result.run.notices).toEqual([expect.stringContaining('Shopify shows more refunded on 1 order')]);
});

test('a file without a header is refused without quoting its customer', async () => {
  const error = await runOn({ 'a.csv': 'Q Quillon,quillon@example.com,10.00\nA,a@example.com,3.00\n' }).catch(String);
  expect(error).toMatch(/first line is a record/);
  expect(error).not.toMatch(/quillon/i);
});

describe('the bank', () => {
  const PAYOUT = 'txn_1,2026-01-05 00:00:00,payout,po_1,,,eur,-49.00,0,-49.00,,';
  const statuses = async (files: Record<string, string>) =>
    lines((await runOn({ 'a.csv': itemized(PAYOUT), ...files })).deposits, 'payout_id', 'status');

  test('a payout that failed leaves the credit to the one that was sent in its place', async () => {
    const files = {
      'b.csv': itemized(
        'txn_2,2026-01-06 00:00:00,payout_reversal,po_1,,,eur,49.00,0,49.00,,',
        'txn_3,2026-01-07 00:00:00,payout,po_2,,,eur,-49.00,0,-49.00,,',
      ),
      'bank.csv': bank('2026-01-08,STRIPE,49.00,EUR'),
    };
    expect(await statuses(files)).toEqual(['po_1 failed', 'po_2 matched']);
  });

  test.each([
    ['an unsigned debit is no credit', 'Date,Amount,Debit/Credit,Currency\n2026-01-05,49.00,D,EUR\n', 'missing'],
    ['a balance is no credit', bank('2026-01-05,STRIPE,49.00,EUR', ',Closing balance,49.00,EUR'), 'matched'],
    ['the currency may be in a heading', 'Buchungstag;Verwendungszweck;Betrag (€)\n05.01.26;S;49,00\n', 'matched'],
  ])('%s', async (_, statement, status) => {
    expect(await statuses({ 'bank.csv': statement })).toEqual([`po_1 ${status}`]);
  });
});
