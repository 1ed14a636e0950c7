// Rows of Stripe, Adyen and PayPal whose first reading is the wrong one.
import { describe, expect, test } from 'vitest';
import { adyenAccounting, allTransactions, balances, bank, itemized, lines, orders, paypal, runOn } from './support.js';

const FIGURES = ['gross_minor', 'refunds_minor', 'fees_minor', 'disputes_minor', 'other_minor', 'net_minor'];

test("Adyen's payment accounting takes what left the balance from Payable, and never from Main Amount", async () => {
  const row = (type: string, id: string, cells: string) => `2026-01-05 10:00:00,CET,${type},P1,${id},a,EUR,${cells}`;
  const result = await runOn({
    'o.csv': orders('a 10000'),
    'a.csv': adyenAccounting(
      row('SentForSettle', 'C1', '100.00,EUR,100.00,EUR,98.00,2.00'),
      row('SentForRefund', 'R1', ',EUR,10.10,EUR,-10.10,0.10'),
      row('Chargeback', 'D1', ',EUR,97.50,EUR,-97.50,7.50'),
      row('ChargebackReversed', 'D2', ',EUR,90.00,EUR,90.00,'),
      row('SecondChargeback', 'D3', ',EUR,95.00,EUR,-95.00,5.00'),
    ).replace('(PC)', '(PC),Main Currency,Main Amount,Settlement Currency,Payable (SC),Commission (SC)'),
  });
  expect(balances(result)).toEqual(['a 10000 1000 partially_refunded']);
  expect(lines(result.settlement, ...FIGURES)).toEqual(['10000 1000 1460 9000 0 -1460']);
});

describe("Stripe's export of payments", () => {
  const payment = (created: string) =>
    `id,${created},Amount,Amount Refunded,Currency,Captured,Converted Amount,Converted Currency,Fee,Taxes On Fee,Status\n` +
    'ch_1,2026-01-05 10:00,1000.00,0.00,thb,true,1000.00,thb,46.50,3.26,Paid\n';

  test.each(['Created date (UTC)', 'created'])('headed "%s" has the taxes on its fees', async (created) => {
    const { settlement, ledger } = await runOn({ 'p.csv': payment(created) });
    expect(settlement).toMatchObject([{ fees_minor: 4976, net_minor: 95024 }]);
    expect(lines(ledger, 'amount_minor', 'posted_at')).toEqual(['100000 2026-01-05T10:00:00Z']);
  });
});

test("the buyer's amount counts only where Stripe converted it", async () => {
  const { ledger } = await runOn({
    'i.csv': itemized(
      'txn_1,2026-01-05 10:00:00,charge,ch_1,ch_1,a,eur,55.20,0,55.20,,,60.00,usd',
      'txn_2,2026-01-05 10:00:00,charge,ch_2,ch_2,b,eur,40.00,0,40.00,,,45.00,eur',
    ).replace('_at_utc', '_at_utc,customer_facing_amount,customer_facing_currency'),
  });
  expect(lines(ledger, 'currency', 'amount_minor')).toEqual(['USD 6000', 'EUR 4000']);
});

describe('an instant payout', () => {
  const row = (id: number, cells: string) => `txn_${id},2026-01-06 12:00:00,${cells},po_auto,2026-01-08 00:00:00`;
  const rows = [
    row(1, 'charge,ch_1,ch_1,a,eur,500.00,14.80,485.20'),
    row(2, 'advance,po_instant,,,eur,203.00,0,203.00'),
    row(3, 'advance_funding,po_instant,,,eur,-203.00,0,-203.00'),
    row(4, 'payout,po_instant,,,eur,-200.00,3.00,-203.00'),
  ];

  test.each([
    ['only named', [], 'po_auto 1780 28220 - unstated'],
    ['stated', [row(5, 'payout,po_auto,,,eur,-282.20,0,-282.20')], 'po_auto 1780 28220 28220 closed'],
  ])('lessens an automatic payout that is %s, and is looked for by itself', async (_, more, batch) => {
    const { settlement, deposits } = await runOn({
      'i.csv': itemized(...rows, ...more),
      'bank.csv': bank('2026-01-06,STRIPE INSTANT,200.00,EUR', '2026-01-30,Rent,-500.00,EUR'),
    });
    expect(lines(settlement, 'payout_id', 'fees_minor', 'net_minor', 'paid_out_minor', 'status')).toEqual([
      batch,
      'po_instant 0 20000 20000 closed',
    ]);
    expect(lines(deposits, 'payout_id', 'amount_minor', 'due_on', 'status')).toEqual([
      'po_auto 28220 2026-01-08 missing',
      'po_instant 20000 2026-01-06 matched',
    ]);
  });
});

describe("Stripe's export of payouts", () => {
  const list = [
    'id,Amount,Created (UTC),Currency,Livemode,Arrival Date (UTC),Status,Balance Transaction,Failure Balance Transaction',
    'po_1,10.00,2026-01-05 00:18,eur,true,2026-01-07 00:00,paid,txn_p1,',
    'po_2,20.00,2026-01-06 00:18,eur,true,2026-01-08 00:00,failed,txn_p2,txn_f2',
    'po_3,30.00,2026-01-06 00:18,eur,false,2026-01-08 00:00,paid,txn_p3,',
  ];
  const whole = `${list.join('\n')}\n`;
  const withoutTransactions = `${list.map((line) => line.split(',').slice(0, -2).join(',')).join('\n')}\n`;
  const report = allTransactions(
    'txn_1,2026-01-02 10:00,charge,ch_1,a,eur,10.00,0,10.00,po_1',
    'txn_p1,2026-01-05 00:18,payout,po_1,,eur,-10.00,0,-10.00,po_1',
    'txn_p2,2026-01-06 00:18,payout,po_2,,eur,-20.00,0,-20.00,',
    'txn_f2,2026-01-09 00:18,payout_failure,po_2,,eur,20.00,0,20.00,',
  );

  test.each([
    ['alone', { 'p.csv': whole }, ['- 2000 3000']],
    ['beside a report', { 'p.csv': whole, 't.csv': report }, ['- 2000 2000', 'po_1 1000 1000']],
    ['with few columns', { 'p.csv': withoutTransactions, 't.csv': report }, ['- 2000 2000', 'po_1 1000 1000']],
  ])('gives each payout once, %s', async (_, files, batches) => {
    const { settlement, deposits } = await runOn({ ...files, 'bank.csv': bank('2026-01-07,Stripe,10.00,EUR') });
    expect(lines(settlement, 'payout_id', 'net_minor', 'paid_out_minor')).toEqual(batches);
    expect(lines(deposits, 'payout_id', 'amount_minor', 'status')).toEqual(['po_1 1000 matched', 'po_2 2000 failed']);
  });
});

const kindsOf = ({ setAside }) => Object.fromEntries(setAside.map(({ type, kind }) => [type, kind]));

test("Stripe's validations, overdraft disputes and old transfers are known", async () => {
  const kinds = {
    adjusted_for_overdraft_transaction: 'dispute',
    recipient_transfer: 'transfer',
    recipient_transfer_cancel: 'transfer',
    recipient_transfer_failure: 'transfer',
    transferred_to_balance_transaction: 'reserve',
    currency_conversion: 'conversion',
  };
  const result = await runOn({
    't.csv': allTransactions(
      ...Object.keys(kinds).map((type, n) => `txn_${n},2026-01-02 10:00,${type},,,eur,-1,0,-1,`),
      'txn_v,2026-01-02 10:00,validation,ch_v,,eur,0,0.02,-0.02,',
      'txn_w,2026-01-02 10:00,validation,ch_w,a,eur,1,0,1,',
    ),
    'o.csv': orders('a 100'),
  });
  expect(kindsOf(result)).toEqual({ ...kinds, validation: 'authorization' });
  expect(balances(result)).toEqual(['a 100 0 paid']);
  expect(result.settlement).toMatchObject([{ fees_minor: 2, disputes_minor: 100 }]);
});

test("PayPal's funding rows are no sales, and a credit without a reference is a refund", async () => {
  const row = (type: string, gross: string, id: string, order = '') =>
    `13/01/2026,10:00:00,CET,${type},Completed,EUR,${gross},0,${id},,${order}`;
  const kinds = {
    'Non Reference Credit Payment': 'purchase_refund',
    'Überweisung als Zahlungsquelle': 'deposit',
    'ACH-Überweisung als Zahlungsquelle für Ausgleich von Kontoguthaben': 'deposit',
    'PayPal Buyer Credit Payment Funding': 'deposit',
    'Rückbuchung allgemeiner Einbehaltung': 'release',
    'Rückbuchung von ACH-Abbuchung': 'payout_reversal',
    'General Card Withdrawal': 'transfer',
  };
  const result = await runOn({
    'o.csv': orders('a 1000'),
    'p.csv': paypal(
      ...Object.keys(kinds).map((type, n) => row(type, '5.00', `T${n}`)),
      row('Website Payment', '10.00', 'P1', 'a'),
      row('Non Reference Credit Payment', '-4.00', 'R1', 'a'),
    ),
  });
  expect(kindsOf(result)).toEqual(kinds);
  expect(balances(result)).toEqual(['a 1000 400 partially_refunded']);
  expect(result.exceptions).toEqual([]);
});
