import { describe, expect, test } from 'vitest';
import {
  adyenAccounting,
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
  payments,
  paypal,
  reasons,
  refund,
  runOn,
  shopifyOrders,
  shopifyPayments,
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
      'p.csv': payments('ch_a,2026-01-02 00:00:00,Paid,true,a,eur,10.00,4.00,2026-01-02 00:00:00'),
      'e.jsonl': jsonLines(
        charge('ch_a', 'a', 1000, { amount_captured: 600, amount_refunded: 400 }),
        refund('re_a', 'ch_a', 400, { balance_transaction: 'txn_2' }),
      ),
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

  test("Adyen's two reports give each capture and each reversal once, under whatever ids", async () => {
    const result = await runOn({
      'o.csv': orders('a 1000', 'b 1000'),
      's.csv': adyenSettlement(
        '2026-01-02 00:00:00,CET,Settled,P1,P1,a,EUR,,10.00,EUR,,10.00,,1',
        '2026-01-03 00:00:00,CET,Refunded,P1,R1,a,EUR,3.00,,EUR,3.00,,,1',
        '2026-01-04 00:00:00,CET,Refunded,P1,R2,a,EUR,3.00,,EUR,3.00,,,1',
        '2026-01-05 00:00:00,CET,RefundedReversed,P1,X1,a,EUR,,3.00,EUR,,3.00,,1',
        '2026-01-02 00:00:00,CET,Settled,P2,P2,b,EUR,,5.00,EUR,,5.00,,1',
      ),
      'a.csv': adyenAccounting(
        '2026-01-02 00:00:05,CET,SentForSettle,P1,C1,a,EUR,10.00',
        '2026-01-05 10:00:00,CET,RefundedReversed,P1,X1,a,EUR,3.00',
        '2026-01-02 00:00:05,CET,SentForSettle,P2,P2,b,EUR,5.00',
        '2026-01-06 00:00:05,CET,SentForSettle,P2,C2,b,EUR,5.00',
      ),
    });
    expect([balances(result), result.exceptions]).toEqual([['a 1000 300 partially_refunded', 'b 1000 0 paid'], []]);
  });

  test('a later Adyen booking of another amount under the same id is a conflict, and no revision', async () => {
    const { exceptions } = await runOn({
      's.csv': adyenSettlement(
        '2026-01-02 00:00:00,CET,Settled,P1,,a,EUR,,6.00,EUR,,6.00,,1',
        '2026-01-03 00:00:00,CET,Settled,P1,,a,EUR,,4.00,EUR,,4.00,,1',
      ),
    });
    expect(reasons(exceptions)).toEqual(['P1 conflicting_id', 'P1 conflicting_id']);
  });

  test("Shopify Payments' failed refund stops counting, in downloads with and without the buyer's currency", async () => {
    const rows = [
      '2026-01-02 10:00:00 +0100,charge,#1,paid,2026-01-05,7700123,10.00,1.00,9.00,EUR',
      '2026-01-03 10:00:00 +0100,refund,#1,paid,2026-01-05,7700123,-4.00,0,-4.00,EUR',
      '2026-01-06 10:00:00 +0100,refund_failure,#1,paid,2026-01-08,7700124,4.00,0,4.00,EUR',
    ];
    const presented = ['11.00', '-4.40', '4.40'].map((amount, index) => `${rows[index]},${amount},USD`);
    const result = await runOn({
      'o.csv': shopifyOrders('#1,5,2026-01-01 00:00:00 +0000,paid,EUR,10.00,0'),
      'old.csv': shopifyPayments(...rows),
      'new.csv': shopifyPayments(...presented).replace('Currency', 'Currency,Presentment Amount,Presentment Currency'),
      't.csv': shopifyTransactions('5,#1,refund,shopify_payments,2026-01-03 09:59:58 +0100,success,4.40,USD'),
    });
    expect([balances(result), result.exceptions]).toEqual([['5 1000 0 paid'], []]);
    expect(lines(result.settlement, 'net_minor')).toEqual(['500', '400']);
  });

  test('a copy that lost its seconds in a spreadsheet adds nothing to the original', async () => {
    const stripe = (time: string) => itemized(`txn_1,${time},charge,ch_a,ch_a,a,eur,10,0,10,,`);
    const adyen = (time: string) =>
      adyenSettlement(`${time},CET,Settled,P1,C1,b,EUR,,6,EUR,,6,,1`, `${time},CET,Fee,,Fees,,,,,EUR,1,,,1`);
    const [original, saved] = ['2026-01-13 10:00:17', '1/13/2026 10:00'];
    const result = await runOn({
      'o.csv': orders('a 1000', 'b 600'),
      ...{ 's1.csv': stripe(original), 's2.csv': stripe(saved), 'a1.csv': adyen(original), 'a2.csv': adyen(saved) },
    });
    expect([balances(result), result.exceptions]).toEqual([['a 1000 0 paid', 'b 600 0 paid'], []]);
    expect(lines(result.settlement, 'processor', 'net_minor')).toEqual(['adyen 500', 'stripe 1000']);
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

test('a PayPal chargeback that was won is no loss, whether its reversal names the payment or the chargeback', async () => {
  const row = (type: string, gross: string, ids: string) =>
    `13/01/2026,10:00:00,CET,${type},Completed,EUR,${gross},0,${ids},`;
  const { run } = await runOn({
    'p.csv': paypal(
      ...[row('Chargeback', '-5.00', 'D1,P1'), row('Chargeback Reversal', '5.00', 'W1,P1')],
      ...[row('Chargeback', '-6.00', 'D2,P2'), row('Chargeback Reversal', '6.00', 'W2,D2')],
      row('Chargeback', '-7.00', 'D3,P3'),
    ),
  });
  expect(run.summary.breaks.largestNew).toMatchObject([{ kind: 'dispute_open', amount: '700' }]);
});

test("a dispute that only Stripe's events tell of is a break until it is won", async () => {
  const dispute = (day: number, id: string, amount: number, status: string) =>
    event(
      'charge.dispute.updated',
      `2026-01-0${day}T00:00Z`,
      refund(`dp_${id}`, `ch_${id}`, amount, { object: 'dispute', status }),
    );
  const files = {
    'e.jsonl': jsonLines(
      ...[dispute(4, 'a', 100, 'needs_response'), dispute(6, 'a', 100, 'won'), dispute(4, 'b', 200, 'needs_response')],
      ...[dispute(6, 'b', 200, 'lost'), dispute(4, 'c', 300, 'warning_needs_response'), dispute(4, 'd', 400, 'lost')],
    ),
    'i.csv': itemized('txn_1,2026-01-04 00:00:00,dispute,dp_d,ch_d,,eur,-4.00,0,-4.00,,'),
  };
  const lost = async (cutoff: string) =>
    (await runOn(files, { cutoff })).run.summary.breaks.largestNew.map(({ amount }) => amount);
  expect(await lost('2026-01-05')).toEqual(['400', '200', '100']);
  expect(await lost('2026-01-07')).toEqual(['400', '200']);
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
    [
      'an unsigned debit is no credit',
      'Date,Amount,Debit/Credit,Currency\n2026-01-05,49.00,D,EUR\n2026-01-30,1.00,D,EUR\n',
      'missing',
    ],
    ['a balance is no credit', bank('2026-01-05,STRIPE,49.00,EUR', ',Closing balance,49.00,EUR'), 'matched'],
    ['the currency may be in a heading', 'Buchungstag;Verwendungszweck;Betrag (€)\n05.01.26;S;49,00\n', 'matched'],
  ])('%s', async (_, statement, status) => {
    expect(await statuses({ 'bank.csv': statement })).toEqual([`po_1 ${status}`]);
  });
});
