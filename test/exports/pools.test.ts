import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { ROOT, tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const NAMES = ['a.csv', 'b.csv', 'c.csv', 'd.csv', 'e.csv'];

/** Downloads that overlap: the last lacks the last row, and the others differ only in their empty lines. */
function overlapping(path) {
  const lines = readFileSync(join(ROOT, path), 'utf8').trimEnd().split('\n');
  const textOf = (index) => [...(index === 4 ? lines.slice(0, -1) : lines), ...Array(index + 1).fill('')].join('\n');
  return Object.fromEntries(NAMES.map((name, index) => [`in/${name}`, textOf(index)]));
}

function parsedIn(home) {
  const store = new Sqlite(join(home, 'daybook.sqlite'));
  const rows = store.prepare("SELECT facts, tables FROM checkpoints WHERE step = 'parse' ORDER BY key").all();
  store.close();
  return {
    facts: rows.map(({ facts }) => facts),
    pooled: rows.filter(({ tables }) => tables.includes('member')).length,
  };
}

test.each([
  'examples/shop/downloads/stripe-itemized.csv',
  'examples/shop/downloads/shopify-orders.csv',
  'test/fixtures/field-cases/adyen-refund-names-payment/settlement.csv',
  'test/fixtures/field-cases/shopify-split-tender/transactions_export.csv',
])('%s gives the same in a pool as file by file', async (path) => {
  const cwd = scratchFolder(overlapping(path));
  const run = (home, input, out) => reconcile({ input, cutoff: '2027-01-01', cwd, home: join(cwd, home), out });
  // Three files are too few for a pool, and the last run finds them parsed.
  await run('alone', 'in/[abc].csv');
  await run('alone', 'in', 'alone-out');
  await run('pooled', 'in', 'pooled-out');

  const [alone, pooled] = [parsedIn(join(cwd, 'alone')), parsedIn(join(cwd, 'pooled'))];
  expect(alone.pooled).toBe(0);
  expect(pooled.pooled).toBeGreaterThanOrEqual(4);
  expect(pooled.facts).toEqual(alone.facts);
  expect(tableBytes(join(cwd, 'pooled-out'))).toEqual(tableBytes(join(cwd, 'alone-out')));
});

test.each([
  ['as its neighbours do, keeps them in the pool', '2026-01-20 23:30:00 +0100', 5],
  ['in a spelling of its own, is read all the same', '20/01/2026 22:30', 0],
])('a column that is filled only far down, %s', async (_how, cancelledAt, pooled) => {
  const download = (name) => {
    const row = (number) => `#${name}${number},2026-01-02 09:00:00 +0100,pending,EUR,10.00,0.00,`;
    const rows = Array.from({ length: 200 }, (_, number) => row(number));
    return `Name,Created at,Financial Status,Currency,Total,Refunded Amount,Cancelled at\n${rows.join('\n')}${cancelledAt}\n`;
  };
  const cwd = scratchFolder(Object.fromEntries(NAMES.map((name) => [`in/${name}`, download(name[0])])));
  const ordersAt = async (cutoff) =>
    (await reconcile({ input: 'in', cutoff, cwd, home: join(cwd, 'home') })).summary.orders;

  expect(await ordersAt('2026-01-20T22:30:00Z')).toEqual({ unpaid: 1000 });
  expect(await ordersAt('2026-01-20T22:30:01Z')).toEqual({ unpaid: 995, cancelled: 5 });
  expect(parsedIn(join(cwd, 'home')).pooled).toBe(pooled);
});
