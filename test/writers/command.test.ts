import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { daybookJson, tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { readWorkbook } from './support.js';

const FEEDS = {
  'orders.csv': `order_id,currency,amount_minor,posted_at,received_at
007,USD,1250,2026-01-01T12:00:00Z,2026-01-01T12:00:00Z
1e3,JPY,900,2026-01-01T12:00:00Z,2026-01-01T12:00:00Z
`,
  'captures.csv': `capture_id,order_id,currency,amount_minor,posted_at,received_at
c1,007,USD,1250,2026-01-02T12:00:00Z,2026-01-02T12:00:00Z
c2,lost,USD,5,2026-01-02T12:00:00Z,2026-01-02T12:00:00Z
`,
};

/** Runs in two homes and two time zones, which must agree to the byte, and gives one of the files. */
async function reconciled(format: string) {
  const cwd = scratchFolder(FEEDS);
  const job = ['reconcile', '--orders', 'orders.csv', '--captures', 'captures.csv', '--cutoff', '2026-02-01'];
  for (const [name, TZ] of Object.entries({ east: 'Pacific/Kiritimati', west: 'America/Los_Angeles' })) {
    await daybookJson([...job, '--format', format, '--out', name, '--home', `${name}-home`], { cwd, env: { TZ } });
  }
  const files = tableBytes(join(cwd, 'east'));
  expect(Object.keys(files)).toEqual([`daybook.${format}`]);
  expect(tableBytes(join(cwd, 'west'))).toEqual(files);
  return join(cwd, 'east', `daybook.${format}`);
}

test('--format xlsx gives one workbook that opens on a summary', async () => {
  const workbook = await readWorkbook(await reconciled('xlsx'));
  expect(workbook.names.slice(0, 5)).toEqual(['Summary', 'orders', 'ledger', 'exceptions', 'accounting']);
  expect(workbook.rows('orders').map(([id]) => id)).toEqual(['order_id', '007', '1e3']);
  expect(workbook.rows('Summary')).toEqual(
    expect.arrayContaining([
      ['2 open breaks need a person, with 900 JPY and 0.05 USD at stake.'],
      ['As of 2026-02-01 00:00:00 UTC.'],
      ['USD', 12.5, 12.5, 0, 12.5, 0.05, 0],
      ['JPY', 900, 0, 0, 0, 0, 0],
      ['unpaid', 1],
      ['missing_order', 1],
      ['orders', 2],
    ]),
  );
});

test('--format sqlite gives one file of tables', async () => {
  const database = new Sqlite(await reconciled('sqlite'), { readonly: true });
  const orders = database.prepare('SELECT order_id, net_minor, status FROM orders').raw().all();
  database.close();
  expect(orders).toEqual([
    ['007', 1250, 'paid'],
    ['1e3', 0, 'unpaid'],
  ]);
});

test('normalized events get a summary of their own, and keep their lists', async () => {
  const cwd = scratchFolder({ 'events.jsonl': 'not json\n' });
  await daybookJson(['normalize', '--input', 'events.jsonl', '--format', 'xlsx', '--out', 'out'], { cwd });
  const workbook = await readWorkbook(join(cwd, 'out/daybook.xlsx'));
  expect(workbook.names).toEqual(['Summary', 'orders', 'lines', 'rejects']);
  expect(workbook.rows('Summary')).toContainEqual(['rejected', 1]);
  expect(workbook.rows('rejects')[1]).toContain('["malformed_json"]');
});
