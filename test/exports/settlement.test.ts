import { expect, test } from 'vitest';
import { adyenSettlement, allTransactions, bank, itemized, lines, paypal, runOn, shopifyPayments } from './support.js';

const FIGURES = ['gross', 'refunds', 'fees', 'disputes', 'other', 'net', 'paid_out', 'difference'];
const batches = ({ settlement }: Awaited<ReturnType<typeof runOn>>) =>
  lines(settlement, 'payout_id', ...FIGURES.map((figure) => `${figure}_minor`), 'status');
const outcomes = ({ deposits }: Awaited<ReturnType<typeof runOn>>) =>
  lines(deposits, 'payout_id', 'status', 'matched_by', 'credited_on');

/** A payout of one charge, due on a day. */
const payout = (id: string, amount: string, due: string) =>
  `txn_${id},2026-01-02 00:00:00,charge,ch_${id},ch_${id},o,eur,${amount},0,${amount},po_${id},${due} 00:00:00`;

test('a batch shows each kind of money, and the difference that a lost row leaves', async () => {
  const rows = [
    'txn_1,2026-01-02 10:00:00,charge,ch_1,ch_1,a,eur,100.00,3.00,97.00,po_1,',
    'txn_2,2026-01-02 11:00:00,refund,re_1,ch_1,a,eur,-10.00,0,-10.00,po_1,',
    'txn_3,2026-01-02 12:00:00,dispute,dp_1,ch_1,a,eur,-20.00,15.00,-35.00,po_1,',
    'txn_4,2026-01-02 13:00:00,dispute_reversal,dp_1,ch_1,a,eur,5.00,0,5.00,po_1,',
    'txn_5,2026-01-02 14:00:00,risk_reserved_funds,,,,eur,-7.00,0,-7.00,po_1,',
    'txn_6,2026-01-02 15:00:00,fee,,,,eur,-1.00,0,-1.00,po_1,',
    'txn_7,2026-01-03 00:00:00,payout,po_1,,,eur,-49.00,0,-49.00,,',
    'txn_8,2026-01-04 00:00:00,charge,ch_2,ch_2,b,eur,8.00,0,8.00,,',
  ];
  const open = '- 800 0 0 0 0 800 0 800 open';
  expect(batches(await runOn({ 'a.csv': itemized(...rows) }))).toEqual([
    open,
    'po_1 10000 1000 1900 1500 -700 4900 4900 0 closed',
  ]);
  expect(batches(await runOn({ 'a.csv': itemized(...rows.toSpliced(5, 1)) }))).toEqual([
    open,
    'po_1 10000 1000 1800 1500 -700 5000 4900 100 differs',
  ]);
});

test('a row that several downloads list settles once, in the payout that the later one knows', async () => {
  const result = await runOn({
    'early.csv': itemized('txn_1,2026-01-02 10:00:17,charge,ch_1,ch_1,a,eur,100.00,3.00,97.00,,'),
    'late.csv': allTransactions(
      'txn_1,2026-01-02 10:00,charge,ch_1,a,eur,100.00,3.00,97.00,po_1',
      'txn_2,2026-01-03 10:00,payout,po_1,,eur,-97.00,0,-97.00,po_1',
    ),
  });
  expect(batches(result)).toEqual(['po_1 10000 0 300 0 0 9700 9700 0 closed']);
});

test('a payout that a report only names is not said to close', async () => {
  const result = await runOn({
    'a.csv': shopifyPayments(
      '2026-01-02 10:00:00 +0100,charge,#1,paid,2026-01-05,7700123,50.00,1.00,49.00,EUR',
      '2026-01-02 11:00:00 +0100,chargeback,#0,paid,2026-01-05,7700123,-9.00,0,-9.00,EUR',
    ),
    'bank.csv': bank('2026-01-05,Shopify,40.00,EUR'),
  });
  expect(batches(result)).toEqual(['7700123 5000 0 100 900 0 4000 - - unstated']);
  expect(outcomes(result)).toEqual(['7700123 matched amount 2026-01-05']);
});

test('payouts are matched by reference, then by amount, and never between equals', async () => {
  const result = await runOn(
    {
      'a.csv': itemized(
        payout('a1', '10.00', '2026-01-05'),
        payout('a2', '10.00', '2026-01-05'),
        payout('b1', '20.00', '2026-01-05'),
        payout('b2', '20.00', '2026-01-06'),
        payout('c1', '30.00', '2026-01-05'),
        payout('d1', '40.00', '2026-01-05'),
        payout('e1', '50.00', '2026-01-29'),
        payout('f1', '60.00', '2026-01-05'),
      ),
      'bank.csv': bank(
        '2026-01-05,STRIPE,10.00,EUR',
        '2026-01-06,STRIPE PO_A1,10.00,EUR',
        '2026-01-06,STRIPE,20.00,EUR',
        '2026-01-05,STRIPE,30.00,EUR',
        '2026-01-05,STRIPE,30.00,EUR',
        '2026-01-02,too early,40.00,EUR',
        '2026-01-05,other currency,40.00,USD',
        '2026-01-05,a debit,-40.00,EUR',
        '2026-02-01,after the cutoff,50.00,EUR',
        '2026-01-20,po_f1 less charges,58.50,EUR',
      ),
    },
    { cutoff: '2026-02-01' },
  );
  expect(outcomes(result)).toEqual([
    'po_a1 matched reference 2026-01-06',
    'po_a2 matched amount 2026-01-05',
    'po_b1 ambiguous - -',
    'po_b2 ambiguous - -',
    'po_c1 credited_twice amount 2026-01-05',
    'po_d1 missing - -',
    'po_e1 in_transit - -',
    'po_f1 differs reference 2026-01-20',
  ]);
  expect(result.deposits.at(-1)).toMatchObject({ difference_minor: 150 });
});

test('the window counts business days, and overlapping statements give a credit once', async () => {
  // Good Friday and Easter Monday fall between.
  const statement = bank('2026-04-07,STRIPE,10.00,EUR');
  const files = {
    'a.csv': itemized(payout('a', '10.00', '2026-04-02')),
    'bank1.csv': statement,
    'bank2.csv': statement,
  };
  expect(outcomes(await runOn(files, { bankWindow: 1 }))).toEqual(['po_a matched amount 2026-04-07']);
  expect(outcomes(await runOn(files, { bankWindow: 0 }))).toEqual(['po_a missing - -']);
});

test("a bank's own layout is read through a mapping, and without one", async () => {
  const files = {
    'adyen.csv': adyenSettlement(
      '2026-01-05 01:00:00,CET,MerchantPayout,,"TX12345XT batch 7, Shop",,,,,EUR,1200.50,,,7',
    ),
    'paypal.csv': paypal('13.01.2026,10:00:00,CET,General Withdrawal,Pending,EUR,-75.00,0.00,W1,,'),
    'bank.csv':
      'Tag;Text;Soll;Haben\n27.01.2026;ADYEN TX12345XT;;1.200,50\n14.01.2026;PAYPAL;;75,00\n15.01.2026;Miete;9,00;\n',
  };
  const columns = { date: 'Tag', amount: 'Haben', reference: 'Text', currency: { value: 'EUR' } };
  const expected = ['7 matched reference 2026-01-27', 'W1 matched amount 2026-01-14'];
  expect(outcomes(await runOn(files, { mappings: { bank: { columns } } }))).toEqual(expected);
  expect(outcomes(await runOn(files))).toEqual(expected);
});

test('a credit that cannot be read fails the run', async () => {
  const files = { 'a.csv': itemized(payout('a', '10.00', '2026-01-05')), 'bank.csv': bank('2026-01-05,x,ten,EUR') };
  await expect(runOn(files)).rejects.toThrow(/bank\.csv:2: the amount/);
});
