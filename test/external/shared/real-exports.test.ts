import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, runIn } from '../../exports/support.js';
import { ROOT } from '../../support/daybook.js';

// Public sample exports, which their licences keep out of this project, against totals that were summed without daybook.
const FOLDER = join(ROOT, '../shared/real-files');

interface Control {
  rows: number;
  zone?: string;
  /** `source currency records total`. */
  money: string[];
  /** `currency total`, where it is not zero. */
  fees: string[];
  /** The number of rows of each kind that is set aside, and the sums of some. */
  aside: Record<string, number>;
  sums?: Record<string, number>;
}

const CONTROLS: Record<string, Control> = {
  'stripe/payout-itemized-chf.csv': {
    rows: 2,
    zone: 'UTC',
    money: ['capture CHF 2 50800'],
    fees: ['CHF 1645'],
    aside: {},
  },
  'stripe/balance-itemized-local-time.csv': {
    ...{ rows: 12, zone: 'Europe/Zurich', money: ['capture TES 6 61875'], fees: ['TES 2138'] },
    ...{ aside: { reserve: 6 }, sums: { reserve: 9382 } },
  },
  'stripe/all-transactions-decimal-comma.csv': {
    ...{ rows: 18, money: ['capture POR 5 40263'], fees: ['POR 1775'] },
    ...{ aside: { payout: 5, reserve: 8 }, sums: { payout: -29106, reserve: 0 } },
  },
  'stripe/payments-all-columns.csv': { rows: 1, money: ['capture USD 1 1500'], fees: [`THB ${3540 + 248}`], aside: {} },
  'stripe/payout-itemized-mixed.csv': {
    ...{ rows: 7, zone: 'UTC', money: ['capture USD 2 3500', 'refund USD 1 1000'], fees: ['USD 195'] },
    ...{ aside: { fee: 2, dispute_reversal: 1, payout: 1 }, sums: { fee: -100, dispute_reversal: 335, payout: 2400 } },
  },
  'stripe/events.jsonl': {
    ...{ rows: 3, money: ['capture AUD 1 100', 'refund EUR 1 1234'], fees: [] },
    ...{ aside: { test: 1 }, sums: { test: 30000000 } },
  },
  'adyen/settlement-batch-380.csv': {
    ...{ rows: 228, money: ['capture USD 220 5682775', 'refund USD 6 109195'], fees: [`USD ${38923 + 40 + 3810}`] },
    ...{ aside: { fee: 1, payout: 1 }, sums: { fee: -3810, payout: -5530807 } },
  },
  'adyen/settlement-refund.csv': {
    ...{ rows: 3, money: ['refund USD 1 100'], fees: ['USD 180'] },
    ...{ aside: { fee: 1, payout: 1 }, sums: { payout: -403 } },
  },
  'adyen/settlement-foreign-currency.csv': {
    ...{ rows: 2, money: ['capture EUR 1 535'], fees: ['USD 27'] },
    ...{ aside: { payout: 1 }, sums: { payout: -76 } },
  },
  'adyen/payment-accounting-lifecycle.csv': {
    // The processing fee is a second entry of the row that was received.
    ...{ rows: 4 + 1, money: ['capture USD 1 1040'], fees: [`USD ${38 + 8}`] },
    ...{ aside: { attempt: 1, authorization: 1, later_stage: 1, fee: 1 }, sums: { fee: -8 } },
  },
  'paypal/activity-merchant.csv': {
    ...{ rows: 76, money: ['capture USD 26 7066080'], fees: ['USD 292588'] },
    aside: { payout: 14, conversion: 32, hold: 1, release: 1, purchase: 2 },
    sums: { payout: -5938368, purchase: -10000 - 19500 },
  },
  'paypal/activity-2014-layout.csv': {
    ...{ rows: 57, money: ['capture GBP 1 200', 'capture USD 2 1100'], fees: ['GBP 27', 'USD 64'] },
    aside: { purchase: 15, purchase_refund: 2, conversion: 26, deposit: 4, hold: 4, authorization: 1, memo: 2 },
    sums: { purchase_refund: 20895 },
  },
  'paypal/activity-french.csv': {
    ...{ rows: 21, money: [], fees: [] },
    ...{ aside: { purchase: 6, conversion: 12, deposit: 3 }, sums: { purchase: -23490, deposit: 60000 } },
  },
  'shopify/orders-nine-columns.csv': {
    // Each refunded amount is a second entry of its order's row.
    ...{ rows: 249 + 8, money: [], fees: [] },
    ...{ aside: { line_item: 122, order_refund_check: 8 }, sums: { order_refund_check: 42375 } },
  },
};

type Rows = Record<string, unknown>[];
const sum = (rows: Rows, column: string) => rows.reduce((total, row) => total + Number(row[column]), 0);
const where = (rows: Rows, column: string, value: unknown) => rows.filter((row) => row[column] === value);

test.each(Object.entries(CONTROLS))('%s gives its control totals', async (input, control) => {
  const result = await runIn(FOLDER, { input, reading: { inputTimezone: control.zone } });
  const currencies = [...new Set(result.settlement.map(({ currency }) => currency))].sort();
  const fees = currencies.map((code) => `${code} ${sum(where(result.settlement, 'currency', code), 'fees_minor')}`);

  expect(lines(result.accounting, 'source', 'currency', 'records', 'total_minor')).toEqual(control.money);
  expect(fees.filter((text) => !text.endsWith(' 0'))).toEqual(control.fees);
  expect(result.run.summary.setAside).toEqual(control.aside);
  for (const [kind, total] of Object.entries(control.sums ?? {})) {
    expect(sum(where(result.setAside, 'kind', kind), 'amount_minor'), kind).toBe(total);
  }
  expect(sum([...result.ledger, ...result.setAside], 'deliveries')).toBe(control.rows);
});

test("Adyen's whole batch closes to zero, and its extracts do not", async () => {
  const { settlement } = await runIn(FOLDER, { input: 'adyen/settlement-*.csv' });
  expect(lines(settlement, 'payout_id', 'status').sort()).toEqual(['3 differs', '380 closed', '630 differs']);
  expect(where(settlement, 'payout_id', '380')).toMatchObject([{ paid_out_minor: 5530807, difference_minor: 0 }]);
});

test("Stripe's payouts close", async () => {
  const all = await runIn(FOLDER, { input: 'stripe/all-transactions-decimal-comma.csv' });
  expect(all.run.summary).toMatchObject({ batches: { closed: 5, open: 1 }, settled: [{ gross: '40263' }] });
  const mixed = await runIn(FOLDER, { input: 'stripe/payout-itemized-mixed.csv', reading: { inputTimezone: 'UTC' } });
  expect(where(mixed.settlement, 'payout_id', 'po_test123')).toMatchObject([
    { paid_out_minor: 2305, status: 'closed' },
  ]);
});

test("Shopify's orders give their total", async () => {
  const { orders } = await runIn(FOLDER, { input: 'shopify/orders-nine-columns.csv' });
  expect([orders.length, sum(orders, 'expected_minor')]).toEqual([127, 1506300]);
});

test('a Stripe report in an unstated zone is refused until the zone is given', async () => {
  await expect(runIn(FOLDER, { input: 'stripe/balance-itemized-local-time.csv' })).rejects.toThrow(
    '`reading.inputTimezone',
  );
});
