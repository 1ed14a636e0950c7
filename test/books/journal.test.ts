import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseJobs } from '../../dist/schedule/config/load.js';
import { carried, journalOf, transfer } from './support.js';

const DAY = [
  transfer(5, 'payment', 'clearing/stripe', 'receivable', 1000),
  transfer(5, 'payment', 'clearing/stripe', 'receivable', 250),
  transfer(5, 'payment', 'clearing/paypal', 'receivable', 900, { currency: 'JPY' }),
  transfer(5, 'payment', 'bank', 'receivable', 700),
  transfer(1, 'fee', 'fees/paypal', 'clearing/paypal', 30, { belongs_to: '2025-12-30', cause: 'late_file' }),
];

test('a day has an entry for each kind and currency, and corrections and the bank have their own', async () => {
  const { linesOf } = await journalOf(DAY, [carried('clearing', 'stripe', 500, 1750)]);
  expect(linesOf('journal.csv')).toEqual([
    'entry,entry_line,date,description,account,currency,debit,credit,amount_minor,records',
    'J202601-001,1,2026-01-01,Correction of closed months: fees,Expenses:Fees:PayPal,EUR,0.30,,30,1',
    'J202601-001,2,2026-01-01,Correction of closed months: fees,Assets:Clearing:PayPal:EUR,EUR,,0.30,-30,1',
    'J202601-002,1,2026-01-05,Payments,Assets:Clearing:Stripe:EUR,EUR,12.50,,1250,2',
    'J202601-002,2,2026-01-05,Payments,Assets:Receivable,EUR,,12.50,-1250,2',
    'J202601-003,1,2026-01-05,Payments,Assets:Clearing:PayPal:JPY,JPY,900,,900,1',
    'J202601-003,2,2026-01-05,Payments,Assets:Receivable,JPY,,900,-900,1',
    "J202601-004,1,2026-01-05,Customers' transfers,Assets:Bank,EUR,7.00,,700,1",
    "J202601-004,2,2026-01-05,Customers' transfers,Assets:Receivable,EUR,,7.00,-700,1",
  ]);
  expect(linesOf('journal.beancount')).toContain('2026-02-01 balance Assets:Clearing:Stripe:EUR 17.50 ~ 0 EUR');
});

test('no journal is written that does not balance, or does not lead to its closing balances', async () => {
  await expect(journalOf([DAY.flat().slice(1)], [])).rejects.toThrow(/payment entry of 2026-01-05 balances/);
  await expect(journalOf(DAY, [carried('clearing', 'stripe', 500, 1751)])).rejects.toThrow(/closing balance/);
});

test('the narrowest key names an account', async () => {
  const accounts = { clearing: 'Wallets:{name} {currency}', 'clearing.PayPal.jpy': '1362 Yen', fees: '=Fees' };
  const { linesOf } = await journalOf(DAY, [], { accounts });
  expect(new Set(linesOf('journal.csv').map((line) => line.split(',')[4]))).toEqual(
    new Set([
      'account',
      "'=Fees",
      'Wallets:PayPal EUR',
      'Wallets:Stripe EUR',
      '1362 Yen',
      'Assets:Receivable',
      'Assets:Bank',
    ]),
  );
});

test('daybook.yaml names accounts, and a key that is no role is refused', () => {
  const parsed = (accounts: string) =>
    parseJobs(`jobs:\n  shop:\n    job: reconcile\n    input: in\n    accounts: ${accounts}\n`, 'daybook.yaml');
  expect(parsed('{ fees.stripe: 6855 }')[0]?.accounts).toEqual({ 'fees.stripe': '6855' });
  expect(() => parsed('{ revenue: Sales }')).toThrow(/daybook.yaml:5: .*revenue.*clearing, in_transit/s);
});

test('Xero gets whole entries, one currency and at most 300 lines a file, and nothing of the bank', async () => {
  const events = ['order', 'payment', 'refund', 'fee', 'dispute'];
  const busy = events.flatMap((event) =>
    Array.from({ length: 30 }, (_, at) => transfer(at + 1, event, 'clearing/adyen', 'sales', 100)),
  );
  const accountCodes = { clearing: '610', 'clearing.paypal': '611', receivable: '620', sales: '200', fees: '404' };
  const settings = { journal: ['xero', 'quickbooks'], accountCodes, xeroTaxRate: 'No VAT' };
  const { folder, linesOf } = await journalOf([...busy, ...DAY], [], settings);

  expect(readdirSync(folder).filter((name) => !name.startsWith('journal'))).toEqual([
    ...['quickbooks-EUR.csv', 'quickbooks-JPY.csv'],
    ...['xero-EUR-1-of-2.csv', 'xero-EUR-2-of-2.csv', 'xero-JPY.csv'],
  ]);
  const parts = ['xero-EUR-1-of-2.csv', 'xero-EUR-2-of-2.csv'].map(linesOf);
  expect(parts.map(({ length }) => length)).toEqual([299, 7]);
  expect(parts.flat().join()).not.toContain('Bank');
  expect(linesOf('xero-JPY.csv')).toEqual([
    '*Narration,*Date,Description,*AccountCode,*TaxRate,*Amount,TrackingName1,TrackingOption1,TrackingName2,TrackingOption2',
    'J202601-024 Payments (JPY),5 Jan 2026,Assets:Clearing:PayPal:JPY,611,No VAT,900,,,,',
    'J202601-024 Payments (JPY),5 Jan 2026,Assets:Receivable,620,No VAT,-900,,,,',
  ]);
  expect(linesOf('quickbooks-JPY.csv')).toEqual([
    'Journal No.,Journal Date,Account Name,Debits,Credits,Description,Name',
    'J202601-024,2026-01-05,Assets:Clearing:PayPal:JPY,900,,J202601-024 Payments (JPY),',
    'J202601-024,2026-01-05,Assets:Receivable,,900,J202601-024 Payments (JPY),',
  ]);
  expect(linesOf('quickbooks-EUR.csv').join()).toContain('Assets:Bank,7.00');
});

test("Xero's files are refused until each account has its code", async () => {
  await expect(journalOf(DAY, [], { journal: ['xero'], accountCodes: { clearing: '610' } })).rejects.toThrow(
    /these have none: fees.paypal, receivable\n.*--account-code fees.paypal=610/,
  );
  // One code for both would put yen and euros into one account.
  await expect(journalOf(DAY, [], { journal: ['xero'] })).rejects.toThrow('clearing.paypal.EUR, clearing.paypal.JPY,');
});
