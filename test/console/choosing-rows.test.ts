import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { explain, reconcile } from '../../dist/index.js';
import { writeTable } from '../../dist/server/readers/downloads.js';
import { TableCopies } from '../../dist/server/tables/copies.js';
import { tablePage } from '../../dist/server/tables/pages.js';
import { Home } from '../../dist/store/home.js';
import { inPlainWords } from '../../src/console/plain-words.js';
import { scratchFolder } from '../support/scratch.js';
import { capturesCsv, ordersCsv } from '../support/shop.js';

const { signal } = new AbortController();

test('rows are chosen by label, amount and day in the zone of the books, and a download has just those', async () => {
  const order = (cells: string, at: string) => `${cells},${at},${at}\n`;
  const cwd = scratchFolder({
    'orders.csv':
      ordersCsv('euro,EUR,40471', 'yen,JPY,40471', 'dinar,KWD,404710', 'large,EUR,123450') +
      order('eve,EUR,100', '2026-01-09T22:59:59Z') +
      order('night,EUR,200', '2026-01-09T23:00:00Z'),
    'captures.csv': capturesCsv('x,large,EUR,123450'),
  });
  const inputs = { orders: 'orders.csv', captures: 'captures.csv', timezone: 'Europe/Berlin' };
  const { id: run } = await reconcile({ cwd, home: join(cwd, 'home'), ...inputs, cutoff: '2026-02-01' });
  const home = await Home.open(join(cwd, 'home'));
  onTestFinished(() => home.close());
  const copies = new TableCopies(home, signal);

  async function chosen(table: string, choice: object) {
    const column = table === 'orders' ? 0 : 1;
    const { rows } = await tablePage(copies, { run, table, offset: 0, limit: 50, ...choice }, signal);
    const file = await writeTable(home, { run, folder: cwd, signal }, { table, format: 'csv', ...choice });
    const [header, ...lines] = readFileSync(file, 'utf8').trimEnd().split('\n');
    expect(header).toContain('currency');
    expect(lines.map((line) => line.split(',')[column])).toEqual(rows.map((row) => row[column]));
    return rows.map((row) => row[column]).join(' ');
  }
  expect(await chosen('orders', { search: 'paid' })).toBe('large');
  expect(await chosen('orders', { search: 'Unpaid', sort: 'expected_minor', descending: true })).toBe(
    'dinar euro yen night eve',
  );
  expect(await chosen('orders', { search: '404.71' })).toBe('dinar euro');
  expect(await chosen('orders', { search: '404,71' })).toBe('dinar euro');
  expect(await chosen('orders', { search: '40,471' })).toBe('yen');
  expect(await chosen('orders', { search: '1,234.50' })).toBe('large');
  expect(await chosen('orders', { search: '404.72' })).toBe('');
  expect(await chosen('orders', { from: { expected_minor: '2' }, to: { expected_minor: '404.71' } })).toBe(
    'dinar euro night',
  );
  expect(await chosen('ledger', { search: '2026-01-10' })).toBe('night');
  expect(await chosen('ledger', { from: { posted_at: '2026-01-09' }, to: { posted_at: '2026-01-09' } })).toBe('eve');
  await expect(chosen('ledger', { to: { posted_at: '2026-02-30' } })).rejects.toThrow('is not a day');
  await expect(chosen('orders', { to: { net_minor: 'ten' } })).rejects.toThrow('is not an amount');
});

test('a name such as order:1 tells of that record alone, with or without a break', async () => {
  const cwd = scratchFolder({
    'orders.csv': ordersCsv('1,USD,100', '2,USD,200'),
    'captures.csv': capturesCsv('1,2,USD,200'),
  });
  const home = join(cwd, 'home');
  await reconcile({ cwd, home, orders: 'orders.csv', captures: 'captures.csv', cutoff: '2026-02-01' });
  expect(await explain('order:1', { home })).toMatchObject({
    orders: [{ order_id: '1' }],
    breaks: [{ kind: 'unpaid' }],
  });
  expect(await explain('capture:1', { home })).toMatchObject({ orders: [{ order_id: '2' }], breaks: [] });
});

test.each([
  [
    'give --from 2026-01-01 (in daybook.yaml, "from") to carry it in.',
    'give the setting "The books begin on" 2026-01-01 to carry it in.',
  ],
  ['name the key with --order-key.', 'name the key with the setting "Order key".'],
  ['Run "daybook verify --repair" to rebuild it.', 'Run a repair (docs/guides/backups.md says how) to rebuild it.'],
  ['run: daybook forget a.csv --job shop --reason TEXT', 'run: daybook forget a.csv'],
  ['see "unexplained" in set_aside.', 'see "unexplained" in the table "Set aside".'],
  ['a.csv:2: posted_at "x" cannot be read', 'a.csv:2: the time posted "x" cannot be read'],
  ['set_aside.csv has no "posted_at" column; a--b stays', 'set_aside.csv has no "posted_at" column; a--b stays'],
])('the console words %s', (stored, shown) => expect(inPlainWords(stored)).toBe(shown));
