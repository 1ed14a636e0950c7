import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { money } from '../../dist/sources/layouts/layout.js';
import { SHOPIFY_PAYMENTS_TRANSACTIONS } from '../../dist/sources/shopify/transactions.js';
import { scratchFolder } from '../support/scratch.js';
import {
  allTransactions,
  charge,
  itemized,
  jsonLines,
  lines,
  orders,
  runIn,
  runOn,
  shopifyPayments,
} from './support.js';

test('a layout that gives the ledger another amount than the settlement publishes nothing', async () => {
  const { fields } = SHOPIFY_PAYMENTS_TRANSACTIONS;
  const { amount } = fields;
  onTestFinished(() => void Object.assign(fields, { amount }));
  fields.amount = [money('Presentment Amount', 'Presentment Currency')];

  const cwd = scratchFolder({
    'p.csv': shopifyPayments(
      '2026-01-05 10:00:00 +0000,refund,#1,paid,2026-01-08,9,-0.99,0,-0.99,EUR,56.04,EUR',
    ).replace('Currency', 'Currency,Presentment Amount,Presentment Currency'),
  });
  await expect(runIn(cwd, { input: 'p.csv', out: 'out' })).rejects.toThrow(
    /ledger and settlement count the same money for 1:refund:\S+ in shopify-payments/,
  );
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});

test('overlap, reversals, partial captures and conflicts part the totals, and fail no run', async () => {
  const row = (id: number, cells: string, amount: string) =>
    `txn_${id},2026-01-02 00:00:00,${cells},eur,${amount},0,${amount},,`;
  const { accounting, settlement } = await runOn({
    'o.csv': orders('a 800', 'b 2000', 'c 3000', 'd 4000'),
    'i.csv': itemized(
      ...[row(1, 'charge,ch_a,ch_a,a', '10.00'), row(2, 'partial_capture_reversal,re_a,ch_a,a', '-2.00')],
      ...[row(3, 'charge,ch_b,ch_b,b', '20.00'), row(4, 'charge_failure,ch_b,ch_b,b', '-20.00')],
      ...[row(5, 'charge,ch_c,ch_c,c', '30.00'), row(6, 'charge,ch_c,ch_c,c', '31.00')],
    ),
    't.csv': allTransactions('txn_1,2026-01-02 00:00,charge,ch_a,a,eur,10.00,0,10.00,'),
    'e.jsonl': jsonLines(charge('ch_d', 'd', 4000)),
  });
  expect(lines(accounting, 'source', 'total_minor')).toEqual(['capture 4800']);
  expect(lines(settlement, 'gross_minor')).toEqual(['6900']);
});
