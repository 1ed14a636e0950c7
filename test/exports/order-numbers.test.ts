import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptBreaks, explain, listBreaks, reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import {
  balances,
  itemized,
  jsonLines,
  lines,
  orders,
  reasons,
  runIn,
  runOn,
  shopifyOrders,
  shopifyTransactions,
} from './support.js';

const TIME = '2026-01-01T00:00:00Z';
const cell = (text: string) => `"${text.replaceAll('"', '""')}"`;
const ordersOf = (ids: string[]) => orders() + ids.map((id) => `${cell(id)},EUR,1000,${TIME},${TIME}\n`).join('');
const chargesFor = (ids: string[]) =>
  itemized(
    ...ids.map((id, n) => `txn_${n},2026-01-02 10:00:00,charge,ch_${n},ch_${n},${cell(id)},eur,10.00,0,10.00,,`),
  );

test('an order meets its charge however each side spells the same number', async () => {
  // As the shop writes it, as the processor does, and the id.
  const spellings = [
    ['#1001', '#1001', '1001'],
    ['#1002', '1002', '1002'],
    ['1003', '# 1003', '1003'],
    ['EU#1004', 'EU#1004', 'EU1004'],
    ['WC-2026/0412', 'WC\u20112026/0412', 'WC-2026/0412'],
    ['INV/2026/00041', '\u202AINV/2026/00041\u202C', 'INV/2026/00041'],
    ['RE 2026/002', 'RE 2026/002', 'RE 2026/002'],
    ['RE\u00A02026/003', 'RE  2026/003', 'RE 2026/003'],
    ['Bestellung Nr. 7', 'Bestellung Nr. 7', 'Bestellung Nr. 7'],
    ['Ma\u0308rz-7', 'M\u00E4rz-7', 'M\u00E4rz-7'],
    ['ЗАКАЗ-15', 'ЗАКАЗ-15', 'ЗАКАЗ-15'],
    ['注文1005', '＃注文1005', '注文1005'],
    ['आदेश-9', 'आदेश-9\u200E', 'आदेश-9'],
    ['1006(2)', '1006(2)', '1006(2)'],
  ];
  const found = await runOn({
    'orders.csv': ordersOf(spellings.map(([shop]) => shop)),
    'stripe.csv': chargesFor(spellings.map(([, processor]) => processor)),
  });
  expect(balances(found).sort()).toEqual(spellings.map(([, , id]) => `${id} 1000 0 paid`).sort());
  expect(found.exceptions).toEqual([]);
});

test('quotes, commas, control characters, formulas and damaged cells are no ids', async () => {
  const ids = ['a"b', "a'b", 'a,b', 'a\tb', 'a\nb', '10\u202E01', '=1+1', '+1', '-1+1', '@a', 'a@b.c', '#', '#N/A'];
  const found = await runOn({ 'orders.csv': ordersOf([...ids, '8.83612E+15', 'sound']) });
  expect(lines(found.orders, 'order_id')).toEqual(['sound']);
  expect(lines(found.exceptions, 'reason')).toEqual(Array(ids.length + 1).fill('invalid_id'));
});

test("a customer's name or address in place of the order reaches no table", async () => {
  const texts = [
    ...['Q Quillon', 'Q\u00A0Quillon', 'Quillon 1001', 'Q Quillon 1001', 'Quillonweg 12', '12 Quillon Road'],
    ...['ANN QUILLON 7', 'Order 7 for Quillon', 'quillon7@example.com', 'DE89 3704 0044 0532 0130 00'],
  ];
  const found = await runOn({ 'stripe.csv': chargesFor(texts) });
  expect(lines(found.ledger, 'parent_id')).toEqual(texts.map(() => '-'));
});

test("typed feeds and strict reading keep the contract's ids, and a mapped typed file does not", async () => {
  const order = (id: string) => ({
    order_id: id,
    currency: 'EUR',
    amount_minor: 5,
    posted_at: TIME,
    received_at: TIME,
  });
  const cwd = scratchFolder({ 'o.jsonl': jsonLines(order('#1'), order('A/2')), 'o.csv': ordersOf(['#1', 'A/2']) });
  const refused = ['#1 invalid_id', 'A/2 invalid_id'];
  expect(reasons((await runIn(cwd, { orders: 'o.jsonl' })).exceptions)).toEqual(refused);
  expect(reasons((await runIn(cwd, { orders: 'o.csv', reading: { strict: true } })).exceptions)).toEqual(refused);
  const mapped = await runIn(cwd, { orders: 'o.jsonl', mappings: { orders: { ignore: 'others' } } });
  expect(lines(mapped.orders, 'order_id')).toEqual(['1', 'A/2']);
});

test('an intact id column stands in for one that a spreadsheet has rounded', async () => {
  const shopify = await runOn({
    'orders.csv': shopifyOrders(
      '#1001,5.12346E+12,2026-01-01 10:00:00 +0000,paid,EUR,10.00,0',
      '#1002,5.12346E+12,2026-01-01 11:00:00 +0000,paid,EUR,20.00,0',
    ),
    'transactions.csv': shopifyTransactions(
      '5123456789012,#1001,sale,manual,2026-01-01 10:00:00 +0000,success,10.00,EUR',
      '5.12346E+12,#1002,sale,manual,2026-01-01 11:00:00 +0000,success,20.00,EUR',
    ),
  });
  expect(balances(shopify)).toEqual(['1001 1000 0 paid', '1002 2000 0 paid']);

  const cwd = scratchFolder({ 'o.csv': `id,number,currency,amount_minor,posted_at\n"5,1E+12",A/1,EUR,5,${TIME}\n` });
  const columns = { order_id: { first: ['id', 'number'] }, received_at: 'posted_at' };
  const mapped = await runIn(cwd, { orders: 'o.csv', mappings: { orders: { columns } } });
  expect(lines(mapped.orders, 'order_id')).toEqual(['A/1']);
});

test('an id that has gained decimals is pointed out, on either side', async () => {
  const { run } = await runOn({ 'orders.csv': ordersOf(['7', '1001.0']), 'stripe.csv': chargesFor(['7.0']) });
  expect(run.notices).toEqual([
    expect.stringMatching(/^orders.csv: .*added decimals to 1 id .*"1001.0" on line 3, which is not the id "1001"/),
    expect.stringMatching(/^stripe.csv: .*added decimals to 1 id .*"7.0" on line 2/),
  ]);
});

test('such an order is explained and accepted by its id, or as the shop prints it', async () => {
  const cwd = scratchFolder({ 'o.csv': ordersOf(['RE 2026/002', '#1001', 'M\u00E4rz/7']) });
  const home = join(cwd, 'home');
  await reconcile({ cwd, home, engine: 'direct', orders: 'o.csv', cutoff: '2026-02-01' });
  expect((await listBreaks({ home, search: '#1001' })).breaks).toMatchObject([{ id: 'order:1001' }]);
  const names = { 'RE\u00A02026/002': 'RE 2026/002', 'order:#1001': '1001', 'Ma\u0308rz/7': 'M\u00E4rz/7' };
  for (const [typed, id] of Object.entries(names)) {
    expect((await explain(typed, { home })).breaks.map((each) => each.id)).toEqual([`order:${id}`]);
    await acceptBreaks([typed], { home, reason: 'paid in cash' });
    expect((await explain(`order:${id}`, { home })).breaks).toMatchObject([{ standing: 'accepted' }]);
  }
});
