import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle, explain, inspect, replay } from '../../dist/index.js';
import { balances, itemized, lines, orders, reasons, runIn } from '../exports/support.js';
import { scratchFolder } from '../support/scratch.js';
import { runWith, text } from './support.js';

const TILL = text(
  'name: Till',
  'outgoing: positive',
  'rows:',
  '  - { are: ignored, when: { Note: "*training (1)*" } }',
  '  - { are: payments, when: { Kind: Sale } }',
  '  - { are: refunds, when: { Kind: Return } }',
  '  - { are: disputes, when: { Kind: Dispute } }',
  '  - { are: fees, when: { Kind: Rent } }',
  '  - { are: payouts, when: { Kind: Payout } }',
  'columns: { id: No, order: Order, date: Day, currency: { value: EUR }, gross: Sum, fee: Fee, batch: Batch }',
  'states:',
  '  failed: { Result: { not: OK } }',
);
const till = (...rows: string[]) => text('No,Kind,Result,Order,Day,Sum,Fee,Batch,Note', ...rows);

test('rules give each row its kind, and unsigned amounts their direction', async () => {
  const result = await runWith({
    'till.yaml': TILL,
    'orders.csv': orders('A 10000', 'B 4000', 'C 500'),
    'till.csv': till(
      '1,Sale,OK,A,2026-01-05,100.00,1.00,B-700001,',
      '2,SALE,OK,B,2026-01-05,40.00,0.50,B-700001,',
      '3,Sale,Declined,C,2026-01-05,5.00,,,',
      '4,Sale,OK,C,2026-01-05,5.00,,,Staff training (1) day',
      '5,Return,OK,A,2026-01-06,10.00,,B-700001,',
      '6,Dispute,OK,B,2026-01-06,40.00,15.00,B-700001,',
      '7,Dispute,OK,B,2026-01-07,-40.00,,B-700001,',
      '8,Rent,OK,,2026-01-07,9.00,,B-700001,',
      '9,Payout,OK,,2026-01-08,104.50,,B-700001,',
      '10,Return,OK,A,2026-01-09,-10.00,,,',
    ),
  });
  expect(balances(result)).toEqual(['A 10000 1000 partially_refunded', 'B 4000 0 paid', 'C 0 0 unpaid']);
  expect(lines(result.exceptions, 'reason')).toEqual(['unknown_kind']);
  const columns = [
    'payout_id',
    'gross_minor',
    'refunds_minor',
    'fees_minor',
    'disputes_minor',
    'paid_out_minor',
    'status',
  ];
  expect(lines(result.settlement, ...columns)).toContain('B-700001 14000 1000 2550 0 10450 closed');
});

const SHOP = text(
  'name: Web shop',
  'rows: orders',
  'columns: { id: Bestellung, date: Zeit, currency: { value: EUR }, total: Größe, status: Stand, paymentMethod: Weg }',
  'states:',
  '  cancelled: { status: storniert }',
  'encoding: windows-1252',
  'timezone: Asia/Tokyo',
);
const PHONE = text('name: Phone', 'rows: orders', 'columns: { id: Ref, date: Taken, currency: Ccy, total: Due }');
const BANK = text(
  'name: My bank',
  'rows: bank lines',
  'columns: { date: Wann, amount: Wieviel, currency: { value: EUR }, reference: Wozu }',
  'encoding: utf-16le',
);

test('sheets with different columns, encodings and zones run together, and replay without their layout files', async () => {
  const cwd = scratchFolder({
    'shop.yaml': SHOP,
    'phone.yaml': PHONE,
    'till.yaml': TILL,
    'bank.yaml': BANK,
    'in/shop.csv': Buffer.from(
      text(
        'Bestellung;Zeit;Größe;Stand;Weg',
        'W1;2026-02-01 08:00;12,50;offen;Till',
        'W2;2026-01-05 08:00;9,00;storniert;Till',
      ),
      'latin1',
    ),
    'in/phone.csv': text('Ref,Taken,Ccy,Due', 'Pé1,2026-01-31 23:00,EUR,7.00', 'P2,2026-02-01 08:00,EUR,7.00'),
    'in/till.csv': till('1,Sale,OK,Pé1,2026-01-20,7.00,,B-700001,'),
    'in/bank.csv': Buffer.from(`\uFEFF${text('Wann;Wieviel;Wozu', '2026-01-21;7,00;TILL')}`, 'utf16le'),
  });
  const home = join(scratchFolder(), 'home');
  const layouts = ['shop.yaml', 'phone.yaml', 'till.yaml', 'bank.yaml'];
  const result = await runIn(cwd, { home, input: 'in', layouts, cutoff: '2026-02-01' });
  expect(lines(result.orders, 'order_id', 'expected_minor', 'captured_minor')).toEqual([
    'Pé1 700 700',
    'W1 1250 0',
    'W2 0 0',
  ]);
  expect(lines(result.deposits, 'processor', 'status')).toEqual(['till matched']);

  rmSync(cwd, { recursive: true });
  const story = await explain('W1', { home });
  expect(JSON.stringify(story, (_key, value) => (typeof value === 'bigint' ? `${value}` : value))).toContain(
    'W1;2026-02-01 08:00',
  );
  const out = join(scratchFolder(), 'run.zip');
  await bundle(result.run.id, { home, out });
  expect(await replay(out, { home: join(scratchFolder(), 'home') })).toMatchObject({ ok: true, identical: true });
});

test('a changed layout reads its files again', async () => {
  const cwd = scratchFolder({ 'orders.csv': text('Ref,Taken,Ccy,Due,Tip', 'P1,2026-01-05,EUR,7.00,1.00') });
  const options = { home: join(scratchFolder(), 'home'), input: 'orders.csv' };
  const totalWith = async (total: string | { plus: string[] }) => {
    const layout = {
      name: 'Phone',
      rows: 'orders',
      columns: { id: 'Ref', date: 'Taken', currency: 'Ccy', total },
    } as const;
    return lines((await runIn(cwd, { ...options, layouts: [layout] })).orders, 'expected_minor');
  };
  expect(await totalWith('Due')).toEqual(['700']);
  expect(await totalWith({ plus: ['Due', 'Tip'] })).toEqual(['800']);
});

test("a layout of a few common columns does not take a processor's report", async () => {
  const loose = text(
    'name: Loose',
    'rows: payments',
    'columns: { date: created_utc, currency: currency, gross: gross }',
  );
  const cwd = scratchFolder({
    'loose.yaml': loose,
    'stripe.csv': itemized('t1,2026-01-05 10:00:00,charge,ch_1,ch_1,A,eur,1.00,0,1.00,,'),
  });
  expect(await inspect('stripe.csv', { cwd, layouts: 'loose.yaml' })).toMatchObject({
    layout: 'a Stripe itemized report',
  });
});

test('a name in the column of the order reaches no id', async () => {
  const cash = text(
    'name: Cash',
    'rows: payments',
    'columns: { order: For, date: Day, currency: { value: EUR }, gross: Sum }',
  );
  const result = await runWith({
    'cash.yaml': cash,
    'cash.csv': text('For,Day,Sum', 'Erika Mustermann,2026-01-05,5.00'),
  });
  expect(reasons(result.exceptions)).toEqual(['cash:capture:20260105T000000:500:1 missing_order']);
});

test.each([
  ['a misspelt setting', TILL.replace('outgoing', 'outgoin'), /till.yaml:2: there is no option named "outgoin"/],
  ['an unknown kind', TILL.replace('are: fees', 'are: fee'), /till.yaml:8: .*"fee"\nGive one of orders, payments/],
  [
    'an unknown field',
    TILL.replace('gross:', 'amount:'),
    /till.yaml:10: these rows have no field "amount"\nTheir fields/,
  ],
  [
    'no currency',
    TILL.replace('currency: { value: EUR }, ', ''),
    /till.yaml:10: "currency" is missing.*\n.*value: EUR/,
  ],
  ['no sign', TILL.replace('outgoing: positive', ''), /till.yaml:6: the layout does not say which sign refunds have/],
  ['an unknown state', TILL.replace('failed', 'declined'), /till.yaml:12: these rows have no state "declined"/],
  [
    'orders among payments',
    TILL.replace('are: fees', 'are: orders'),
    /till.yaml:8: one file cannot hold both payments and orders/,
  ],
  ['an unknown zone', `${TILL}timezone: Berlin\n`, /till.yaml:13: .*Berlin/],
  ['a tab', TILL.replace('  failed', '\tfailed'), /till.yaml:12: this is not valid YAML/],
  ['a bare star', TILL.replace('Kind: Rent', 'Kind: *rent'), /till.yaml.*\n.*quotes around text that starts with \*/],
  ['a list that holds itself', TILL.replace('id: No', 'id: &id { first: [*id] }'), /till.yaml:10: /],
  ['nothing', '', /till.yaml:1: /],
])('a layout with %s is refused, with its line and a remedy', async (_fault, layout, message) => {
  const cwd = scratchFolder({ 'till.yaml': layout, 'till.csv': till() });
  await expect(inspect('till.csv', { cwd, layouts: 'till.yaml' })).rejects.toThrow(message);
});

test('a file that does not fit its layout is refused, with the cause', async () => {
  const sale = '1,Sale,OK,A,2026-01-05,100.00,-1.00,B-700001,';
  await expect(runWith({ 'till.yaml': TILL, 'till.csv': till(sale) })).rejects.toThrow(/fee: \{ minus: COLUMN \}/);
  const renamed = till(sale).replace('Batch', 'Lot');
  await expect(runWith({ 'till.yaml': `${TILL}header: [No, Kind, Result]\n`, 'till.csv': renamed })).rejects.toThrow(
    /till.csv:1: this looks like a file in your layout "Till", but it has no column "Batch"/,
  );
  const twin = TILL.replace('Till', 'Twin');
  await expect(runWith({ 'till.yaml': TILL, 'twin.yaml': twin, 'till.csv': till(sale) })).rejects.toThrow(
    /this could be .*"Till" or .*"Twin"/,
  );
});

test('stars that would make a backtracking matcher hang only fail to fit', async () => {
  const layout = TILL.replace('*training (1)*', `${'*a'.repeat(60)}*b`);
  const cwd = scratchFolder({
    'till.yaml': layout,
    'till.csv': till(`1,Sale,OK,A,2026-01-05,1.00,,,${'a'.repeat(5000)}`),
  });
  expect((await inspect('till.csv', { cwd, layouts: 'till.yaml' })).rows[0]?.[0]).toBe('capture');
});

test('a draft reads the file that it was drafted from, and quotes no customer', async () => {
  const cwd = scratchFolder({
    'acme-2026.csv': text(
      'Transaction ID,Type,Status,Order No,Created,Currency,Amount,Fee,Payout ID,Customer',
      't1,Sale,Success,A,2026-01-05 10:00,EUR,10.00,-0.30,P1,Erika Mustermann',
      't2,Refund,Success,A,2026-01-06 10:00,EUR,-4.00,0.00,P1,Erika Mustermann',
      't3,Odd: one,Failed,B,2026-01-06 10:00,EUR,1.00,0.00,P1,Erika Mustermann',
    ),
  });
  const { draft = '' } = await inspect('acme-2026.csv', { cwd, draft: true });
  expect(draft).toContain('fee: { minus: Fee }');
  expect(draft).toContain('outgoing: negative');
  expect(draft).not.toContain('Erika');
  writeFileSync(join(cwd, 'acme.yaml'), draft);
  const { rows, problem } = await inspect('acme-2026.csv', { cwd, layouts: 'acme.yaml' });
  expect(problem).toBeNull();
  expect(rows.map((row) => row.slice(0, 2).join(' '))).toEqual(['capture t1', 'refund t2', 'unknown t3']);
});
