import { expect, test } from 'vitest';
import { inspect } from '../../dist/index.js';
import { lines, runIn } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';
import { read, TIME } from './support.js';

const MAPPING = { columns: { amount: 'total', received_at: 'posted_at' } };
const refunds = (prefix: string, ...amounts: string[]) =>
  `refund_id,capture_id,currency,total,posted_at\n${amounts.map((amount, n) => `${prefix}${n},c,EUR,${amount},${TIME}\n`).join('')}`;

test('if every refund in a mapped file is negative, that is their sign', async () => {
  const amountsOf = (mapping, ...amounts: string[]) => read(refunds('r', ...amounts), { feed: 'refund', mapping });
  expect(await amountsOf(MAPPING, '-5.00', '(7.50)', '0.00', '')).toMatchObject({
    amounts: ['500', '750', '0', null],
    notices: [expect.stringContaining('every amount is negative')],
  });
  expect((await amountsOf(MAPPING, '-5.00', '7.50')).amounts).toEqual(['-500', '750']);
  expect((await amountsOf({ ...MAPPING, sign: 'keep' }, '-5.00')).amounts).toEqual(['-500']);
  expect((await amountsOf({ ...MAPPING, sign: 'flip' }, '5.00')).amounts).toEqual(['-500']);
});

test('small files of refunds that are read together each keep their own sign', async () => {
  const amounts = { a: ['1.00'], b: ['-2.00'], c: ['3.00', '-4.00'], d: ['-5.00'], e: ['6.00'] };
  const files = Object.entries(amounts).map(([name, own]) => [`r/${name}.csv`, refunds(name, ...own)]);
  const found = await runIn(scratchFolder(Object.fromEntries(files)), { refunds: 'r', mappings: { refunds: MAPPING } });
  expect(lines(found.ledger, 'record_id', 'amount_minor')).toEqual(['a0 100', 'b0 200', 'c0 300', 'd0 500', 'e0 600']);
});

test('a mapping by position does not take the first order for a header', async () => {
  const cwd = scratchFolder({ 'o.csv': 'A1,jane@example.com,10.00,2026-01-02 10:00\nA2,,11.00,2026-01-03 10:00\n' });
  const columns = { order_id: '1', amount: '3', posted_at: '4', received_at: 'posted_at', currency: { value: 'EUR' } };
  const run = runIn(cwd, { orders: 'o.csv', mappings: { orders: { columns, ignore: 'others' } } });
  await expect(run).rejects.toThrow('o.csv:1: this row looks like data, and the file has no header');
});

async function suggestion(as, header: string, row = header.replace(/[^,]+/g, '1')) {
  return (await inspect('f.csv', { cwd: scratchFolder({ 'f.csv': `${header}\n${row}\n` }), as })).problem;
}

test.each([
  ['orders', 'shipping_total,tax_total,order_subtotal,order_total', 'order_total'],
  ['orders', 'Subtotal,Discount_Amount,Total_Tax,Total,Refunded_Amount', 'Total'],
  ['orders', 'item_price,total_excl_tax,total_incl_tax', 'total_incl_tax'],
  ['orders', 'fee_amount,amount', 'amount'],
  ['orders', 'shipping_total,tax_total', 'COLUMN'],
  ['captures', 'order_total,amount_paid', 'amount_paid'],
  ['refunds', 'order_total,refund_amount', 'refund_amount'],
])('for %s with %s, the amount that is suggested is %s, and the others are named', async (as, amounts, best) => {
  const problem = await suggestion(as, `order_id,date,currency,${amounts}`);
  expect(problem).toContain(`"amount":"${best}"`);
  const [doubt] = /Check the choice for amount: .*/.exec(problem);
  for (const other of amounts.split(',').filter((name) => name !== best)) expect(doubt).toContain(`"${other}"`);
});

test('the date of the order is preferred to others, and an intact id to a rounded one', async () => {
  const problem = await suggestion('orders', 'order_ref,order_no,paid_date,order_date,total', '5.1E+12,7,1,1,1');
  expect(problem).toMatch(/"order_id":"order_no".*"posted_at":"order_date"/);
});

test('a suggestion that would ignore the status of orders points to a layout, which reads it', async () => {
  expect(await suggestion('orders', 'order_no,Order Status,date,total')).toMatch(/not read "Order Status".*--draft/);
  expect(await suggestion('orders', 'order_no,date,total')).not.toContain('--draft');
});
