import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, sums } from '../close/support.js';
import { readWorkbook } from '../writers/support.js';
import { closedShop, REASON } from './shop.js';

// A spreadsheet counts days from 30 December 1899.
const january = (day: number) => 46_022 + day;

async function sheetsOf(folder: string) {
  const workbook = await readWorkbook(join(folder, 'pack.xlsx'));
  // The test's reader gives a blank cell as zero.
  const filled = (name: string) => workbook.rows(name).flatMap((row) => [row.filter(Boolean)]);
  return { ...workbook, filled, below: (name: string, rows: number) => filled(name).slice(rows) };
}

function csvRows(text: string) {
  const [header, ...rows] = text
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at]])));
}

test('the pack says where the money is, and its journal leads to the rows', { timeout: 120_000 }, async () => {
  const shop = await closedShop();
  const [first, second] = [await sheetsOf(shop.january), await sheetsOf(shop.february)];

  expect(first.filled('Summary')).toEqual(
    expect.arrayContaining([
      ['Pots & <Pans>: January 2026'],
      ['3 breaks were open, and are carried forward.'],
      ['Sales, without the tax that orders state', 1515.56],
      ['Sales tax, less that on refunds', 19],
      ['Owed by customers', 1274.56],
    ]),
  );
  // The payout that is due in February is still at Stripe.
  expect(first.below('Payouts in transit', 3)).toEqual([
    ['Stripe', 'po_2', january(30), 'On its way', 'EUR', 25],
    ['Total', 'EUR', 25],
  ]);
  expect(first.below('Bank reconciliation', 4)).toEqual([
    ['Opening balance (stated in the files)', 1000],
    ['Payouts from Stripe', 1, 207],
    ['Other money in: interest', 1, 1],
    ['Other money out', 1, -500],
    ['Closing balance in the books', 708],
    ['Closing balance on the statement', 708],
    ['Difference'],
  ]);
  expect(first.below('Owed to customers', 3)[0]).toEqual(['#1004', january(8), 'Paid too much', 'Open', 'EUR', 5]);
  expect(first.below('Foreign sales', 3)[0]).toEqual(['#1002', january(6), 'Stripe', 'USD', 100, 'EUR', 91]);
  expect(first.below('Decisions', 3)[0].slice(3)).toEqual([
    ...['Order #1005', 'Written off to Expenses:Bad debts', 'EUR', 1, REASON],
  ]);
  expect(first.xml('Journal')).toMatch(/state="frozen".*<autoFilter/);

  expect(second.filled('Bank reconciliation')).toContainEqual([
    'Balance on the statement, which ends on 31 Jan 2026',
    708,
  ]);
  expect(second.below('Corrections', 6)).toEqual([
    [
      ...[january(31), 'Payment ch_6, of order #1006', 'Payments', 'Late file', 'Assets:Receivable', 'EUR', 40],
      ...['in/stripe-late.csv', 2],
    ],
    ['Total', 'EUR', 40.5, 40.5],
  ]);

  const [files, later] = [filesIn(shop.january), filesIn(shop.february)];
  expect(csvRows(later['receivables.csv'])).toMatchObject([
    { order_id: '6001003', age_days: '52', days_0_to_30_minor: '', days_31_to_60_minor: '123456' },
  ]);
  expect(files['decisions.csv']).toContain("'=1+1");
  expect(files['pack.html']).toContain('=1+1 &lt;b&gt;');
  expect(files['pack.html']).not.toMatch(/<b>|<Pans>|under_captured/);

  const lineOf = ({ entry, entry_line, account }: Record<string, string>) => `${entry} ${entry_line} ${account}`;
  for (const month of [files, later]) {
    const lines = sums(csvRows(month['journal.csv']), lineOf);
    expect(Object.keys(lines).length).toBeGreaterThan(3);
    expect(sums(csvRows(month['postings.csv']), lineOf)).toEqual(lines);
  }
  expect(files['postings.csv']).toContain(
    'Liabilities:Sales tax,EUR,-1900,order,order:6001001,"#1001",in/orders.csv,2,',
  );
  expect(filesIn(await shop.close('2026-01', 'again'))).toEqual(files);
});
