import { join } from 'node:path';
import { expect, test } from 'vitest';
import { explain, inspect, reconcile, replay } from '../../dist/index.js';
import { settingsOfFile } from '../../dist/reconcile/per-file.js';
import { previewFile } from '../../dist/reconcile/preview/file.js';
import { daybookJson } from '../support/daybook.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

const HEADER = 'No,Order,Day,Sum\n';
const columns = { id: 'No', order: 'Order', date: 'Day', currency: { value: 'EUR' }, gross: 'Sum' };
const TILL = { name: 'Till', rows: 'payments', columns } as const;
const KIOSK = { ...TILL, name: 'Kiosk', minorUnits: true } as const;

const FILES = {
  'orders.csv': Buffer.from(
    'order_id,currency,amount_minor,posted_at,received_at\nRé-1,EUR,2000,2026-01-02,2026-01-02\n',
    'latin1',
  ),
  'in/till-01.csv': Buffer.from(`\ufeff${HEADER}T1,Ré-1,03/01/2026,12.50\n`, 'utf16le'),
  'in/kiosk.csv': `${HEADER}K1,Ré-1,01/04/2026,750\n`,
};

test('each file is read with its own layout, encoding and date order, also for its story and a replay', async () => {
  const cwd = scratchFolder(FILES);
  const home = join(cwd, 'home');
  const perFile = {
    'orders.csv': { encoding: 'windows-1252' },
    'till-*.csv': { encoding: 'utf-16le', layout: 'Till', dateOrder: 'day-first' },
    'in/kiosk.csv': { layout: 'Kiosk', dateOrder: 'month-first' },
  } as const;
  const options = { cwd, home, input: ['orders.csv', 'in'], layouts: [TILL, KIOSK], cutoff: '2026-02-01' };
  const result = await reconcile({ ...options, perFile, engine: 'direct' });
  expect(await result.table('orders')).toMatchObject([{ order_id: 'Ré-1', status: 'paid', captured_minor: 2000n }]);
  expect(await explain('Ré-1', { home })).toMatchObject({
    timeline: [
      { file: 'orders.csv', line: 2 },
      { text: 'T1,Ré-1,03/01/2026,12.50', posted_at: '2026-01-03T00:00:00Z' },
      { text: 'K1,Ré-1,01/04/2026,750', posted_at: '2026-01-04T00:00:00Z' },
    ],
  });
  expect(await replay(result.id, { home })).toMatchObject({ identical: true });

  const misspelt = { ...perFile, 'in/kiosk.csv': { layout: 'Kiosc' } };
  await expect(reconcile({ ...options, perFile: misspelt, engine: 'direct' })).rejects.toThrow('the layout "Kiosc"');
});

test('the command takes the settings of one file', async () => {
  const cwd = scratchFolder(FILES);
  const flags = ['--orders', 'orders.csv', '--per-file', 'orders.csv:encoding=windows-1252', '--cutoff', '2026-02-01'];
  const report = await daybookJson(['reconcile', ...flags, '--engine', 'direct'], { cwd });
  expect(report).toMatchObject({ orders: 1, exceptions: 0 });
});

test("a file's exact name wins over a pattern, and a pattern must fit the whole name", () => {
  const all = { 'a/bank.csv': { sheet: 'exact' }, 'b*k*.csv': { sheet: 'pattern', encoding: 'latin1' } };
  expect(settingsOfFile(all, 'a/bank.csv')).toEqual({ sheet: 'exact', encoding: 'latin1' });
  for (const name of ['bank.csv.gz', 'my-bank.csv', 'b.csv', 'constructor'])
    expect(settingsOfFile(all, name)).toEqual({});
});

function previewOf(name: string, content: string, role: 'input' | 'bank' = 'input') {
  const path = join(scratchFolder({ [name]: content }), name);
  const settings = { cutoff: '0', timezone: 'Europe/Berlin', reading: {}, mappings: {} };
  return previewFile(scratchSession(), { path, name, role }, settings);
}

test('a preview counts what a run counts, and refuses what it refuses', async () => {
  const rows = ['o1,EUR,1250', 'o2,€,100', 'o3,EUR,50'].map((row) => `${row},2026-01-31T23:30:00Z,2026-02-01`);
  const orders = await previewOf('a.csv', `order_id,currency,amount_minor,posted_at,received_at\n${rows.join('\n')}\n`);
  expect(orders.read).toMatchObject({
    totals: [{ kind: 'order', currency: 'EUR', rows: 2n, amountMinor: 1300n }],
    refused: [{ reason: 'invalid_currency', rows: 1n, line: 3 }],
    days: { first: '2026-02-01', last: '2026-02-01' },
  });

  const lines = Array.from({ length: 9 }, (_, day) => `2026-01-0${day + 1},Rent,-1.50,EUR\n`).join('');
  const statement = `Date,Description,Amount,Currency\n${lines}`;
  const bad = await previewOf('b.csv', `${statement}2026-01-10,Fee,1.2.3,EUR\n`, 'bank');
  expect(bad).toMatchObject({ read: null, fault: { code: 'bad_row', at: { line: 11 } } });
  expect(await previewOf('b.csv', statement)).toMatchObject({
    fault: { code: 'unknown_layout' },
    table: { suggestion: { likely: 'bank lines', bankColumns: { date: 'Date', amount: 'Amount' } } },
  });
});

test('columns whose headings say nothing are drafted from their cells', async () => {
  const cwd = scratchFolder({ 'x.csv': 'Kod,Kiedy,Ile,Waluta\nZ-1,2026-01-05,12.50,PLN\nZ-2,2026-01-06,8.00,PLN\n' });
  const { draft } = await inspect('x.csv', { cwd, as: 'orders', draft: true });
  for (const line of ['id: Kod', 'date: Kiedy', 'total: Ile', 'currency: Waluta']) expect(draft).toContain(line);
});
