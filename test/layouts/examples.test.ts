import { expect, test } from 'vitest';
import { balances, lines, orders, reasons } from '../exports/support.js';
import { example, runWith, text } from './support.js';

const BATCH = ['processor', 'payout_id', 'gross_minor', 'refunds_minor', 'fees_minor', 'disputes_minor', 'net_minor'];

test("a carrier's advices pay their orders, and are payouts that the bank matches", async () => {
  const advice = (...rows: string[]) => text('Advice,Date,Parcel,Reference,Collected,Fee', ...rows);
  const first = ['NN20260108,08.01.2026,003401,1001,39.40,2.00', 'NN20260108,08.01.2026,003402,1002,60.60,2.00'];
  const result = await runWith(
    {
      'orders.csv': orders('1001 3940', '1002 6060', '1003 1000'),
      'week-1.csv': advice(...first),
      'month.csv': advice(...first, 'NN20260115,15.01.2026,003403,1003,10.00,2.00'),
      'bank.csv': text(
        'Date,Description,Amount,Currency',
        '2026-01-08,AVIS NN20260108,96.00,EUR',
        '2026-01-16,NACHNAHME,8.00,EUR',
      ),
    },
    { layouts: example('cod-remittance'), timezone: 'Europe/Berlin' },
  );
  expect(balances(result)).toEqual(['1001 3940 0 paid', '1002 6060 0 paid', '1003 1000 0 paid']);
  expect(lines(result.settlement, ...BATCH)).toEqual([
    'cash_on_delivery NN20260108 10000 0 400 0 9600',
    'cash_on_delivery NN20260115 1000 0 200 0 800',
  ]);
  expect(lines(result.deposits, 'payout_id', 'status', 'matched_by')).toEqual([
    'NN20260108 matched reference',
    'NN20260115 matched amount',
  ]);
});

test("Checkout.com's rows share their payment's id, and its fees have fractions of a cent", async () => {
  const header =
    'Type,Payment ID,Reference,Processed On,Available On,Holding Currency,Payout ID,Gross In Holding Currency,' +
    'Deduction In Holding Currency,Net In Holding Currency,Processing Currency,Gross In Processing Currency';
  const row = (type: string, id: string, hour: number, amounts: string) =>
    `${type},${id},2026-01-05T${hour}:00:00.000,2026-01-06T00:00:00.000,EUR,0000000ABCDE,${amounts}`;
  const result = await runWith(
    {
      'orders.csv': orders('A 5000', 'B 2000'),
      'report.csv': text(
        header,
        row('Charge', 'pay_a,A', 10, '50,-0.71499999,49.28500001,EUR,50'),
        row('Charge', 'pay_b,B', 11, '20,-0.3,19.7,EUR,20'),
        row('Partial Refund', 'pay_a,A', 12, '-5,0,-5,EUR,-5'),
        row('Partial Refund', 'pay_a,A', 13, '-5,0,-5,EUR,-5'),
        row('Chargeback', 'pay_b,B', 14, '-20,-15,-35,EUR,-20'),
        row('Network Token Update', 'pay_a,A', 15, '0,-0.1,-0.1,,0'),
        row('Network Token Update', 'pay_a,A', 15, '0,-0.1,-0.1,,0'),
        row('Charge', 'pay_c,C', 16, '0,-0.25,-0.25,EUR,0'),
        row('Merchant Payout', ',', 17, '0,-2,-2,EUR,0'),
      ),
    },
    { layouts: example('checkout-com') },
  );
  expect(result.exceptions).toEqual([]);
  expect(lines(result.orders, 'order_id', 'captured_minor', 'refunded_minor')).toEqual(['A 5000 1000', 'B 2000 0']);
  expect(lines(result.settlement, ...BATCH)).toEqual(['checkout_com 0000000ABCDE 7000 1000 1846 2000 2154']);
});

test("SumUp's two rows for one payment count once, in the payout that the second names", async () => {
  const result = await runWith(
    {
      'orders.csv': orders('R1 1200', 'R2 500'),
      'report.csv': text(
        'Zeitstempel,Transaktionscode,Transaktionsart,Status,Referenz,Zahlungsmethode,Beschreibung,Betrag,Gebührenbetrag,Auszahlungsdatum,Auszahlungs-ID',
        '2026-01-05 10:00:50,T1,Zahlung,Erfolgreich,R1,POS,Tee,12.0,0.17,,',
        '2026-01-05 10:01:10,T1,Auszahlung,Gezahlt,,,,12.0,0.17,2026-01-06,700001',
        '2026-01-05 11:00:00,T2,Zahlung,Fehlgeschlagen,R2,POS,Tee,5.0,0.0,,',
        '2026-01-05 11:01:00,T3,Zahlung,Erfolgreich,,CASH,Tee,5.0,0.0,,',
        '2026-01-05 12:00:00,T4,Gutschrift,Erfolgreich,,POS,Tee,3.0,0.0,,',
      ),
    },
    { layouts: example('sumup') },
  );
  expect(balances(result)).toEqual(['R1 1200 0 paid', 'R2 0 0 unpaid']);
  expect(reasons(result.exceptions)).toEqual(['T4 unknown_kind']);
  expect(lines(result.settlement, ...BATCH)).toContain('sumup 700001 1200 0 17 0 1183');
});
