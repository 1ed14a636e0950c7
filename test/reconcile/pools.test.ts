import { rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { explain, query, reconcile, replay, showRun, verify } from '../../dist/index.js';
import { workbookOf } from '../formats/support.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { coreTables, FEEDS, feeds, mapFeeds, toCsv } from './deliveries.js';
import { reference } from './reference.js';

const HEADER = 'order_id,currency,amount_minor,posted_at,received_at\n';

function smallFiles(extra = {}) {
  const usual = [1, 2, 3, 4, 5, 6].map((n) => [`orders/${n}.csv`, ordersCsv(`a${n},USD,${n}`, `b${n},USD,${n}`)]);
  const cwd = scratchFolder({ ...Object.fromEntries(usual), ...extra });
  const home = join(cwd, 'home');
  return { cwd, home, run: (options) => reconcile({ orders: 'orders', cutoff: '2027-01-01', cwd, home, ...options }) };
}

function inStore(home, work) {
  const store = new Sqlite(join(home, 'daybook.sqlite'));
  try {
    return work(store);
  } finally {
    store.close();
  }
}

const pooledFiles = (home) =>
  inStore(home, (store) =>
    store.prepare(`SELECT count(*) FROM checkpoints WHERE tables LIKE '%"member"%'`).pluck().get(),
  );

test('a file for each delivery gives the reference, also once some have gone', async () => {
  let pooled = 0;
  await fc.assert(
    fc.asyncProperty(feeds, async (rows) => {
      const files = FEEDS.flatMap((feed) => rows[feed].map((row, index) => [`${feed}/${index}.csv`, toCsv([row])]));
      const cwd = scratchFolder({ ...Object.fromEntries(FEEDS.map((feed) => [`${feed}/none.csv`, ''])) });
      writeFiles(cwd, Object.fromEntries(files));
      const [home, cutoff] = [join(cwd, 'home'), '2026-01-03T00:00:00Z'];
      const tables = async () => coreTables(await reconcile({ ...mapFeeds((feed) => feed), cutoff, cwd, home }));
      expect(await tables()).toEqual(reference(rows, cutoff));
      pooled += pooledFiles(home);

      for (const feed of FEEDS) rmSync(join(cwd, feed, '0.csv'), { force: true });
      const others = mapFeeds((feed) => rows[feed].slice(1));
      expect(await tables()).toEqual(reference(others, cutoff));
    }),
    { seed: 20270102, numRuns: 8, endOnFailure: true },
  );
  expect(pooled).toBeGreaterThan(20);
});

test.each(['orders', 'input'])('each file given as %s keeps its own step, rows and lines', async (flag) => {
  const { home, cwd, run } = smallFiles({ 'orders/7.csv': ordersCsv('a7,USD,7').replace('\n', '\n\n\n') });
  const options = { orders: undefined, [flag]: 'orders' };
  await run(options);
  expect(pooledFiles(home)).toBe(7);
  expect((await explain('b3', { home })).timeline).toMatchObject([{ file: 'orders/3.csv', line: 3 }]);
  expect((await explain('a7', { home })).timeline).toMatchObject([{ file: 'orders/7.csv', line: 4 }]);
  const found = await query("SELECT item, record_number FROM parse_order WHERE record_id = 'b5'", { home });
  expect(found.rows).toEqual([{ item: 'orders/5.csv', record_number: 2n }]);

  writeFiles(cwd, { 'orders/8.csv': ordersCsv('a8,USD,8') });
  await run(options);
  const parsed = (await showRun('latest', { home })).steps.filter(({ name }) => name === 'parse');
  expect(parsed.map(({ reused, rows }) => [reused, rows])).toEqual([
    ...Array(6).fill([true, 2]),
    [true, 1],
    [false, 1],
  ]);
});

test('the same bytes under two names are delivered twice', async () => {
  const { run } = smallFiles({ 'orders/copy.csv': ordersCsv('a1,USD,1', 'b1,USD,1') });
  const twice = (await (await run()).table('ledger')).filter(({ deliveries }) => Number(deliveries) === 2);
  expect(twice.map(({ record_id }) => record_id)).toEqual(['a1', 'b1']);
});

test('one file does not settle how another writes its dates', async () => {
  const dated = (id, date) => `${HEADER}${id},USD,1,${date},${date}\n`;
  const dayFirst = [13, 14, 15, 16].map((day) => [`orders/d${day}.csv`, dated(`d${day}`, `${day}/02/2026`)]);
  const { run, home, cwd } = smallFiles({
    ...Object.fromEntries(dayFirst),
    'orders/m.csv': dated('m1', '03/13/2026') + dated('m2', '03/04/2026').slice(HEADER.length),
  });
  const ledger = await (await run()).table('ledger');
  expect(pooledFiles(home)).toBe(10);
  expect(ledger.find(({ record_id }) => record_id === 'm2').posted_at).toMatch(/^2026-03-04/);

  writeFiles(cwd, { 'orders/open.csv': dated('x', '03/04/2026') });
  await expect(run({ full: true })).rejects.toThrow(/orders\/open\.csv:2.*day-first or month-first/);
});

test('a file with an odd cell or a broken row is reported by its own name', async () => {
  const { run, home, cwd } = smallFiles({ 'orders/odd.csv': ordersCsv('x1,USD,5', 'x2,USD,five') });
  expect((await run()).notices).toContainEqual(expect.stringMatching(/^orders\/odd\.csv:3: amount_minor "five"/));
  expect(pooledFiles(home)).toBe(6);

  writeFiles(cwd, { 'orders/short.csv': `${ordersCsv('y1,USD,5')}y2,USD\n` });
  await expect(run({ full: true })).rejects.toThrow(/orders\/short\.csv:3: this row is too short/);
});

test('a lost pool is computed again, and its run still verifies and replays', async () => {
  const { run, home } = smallFiles();
  const before = await coreTables(await run());
  rmSync(join(home, 'cache'), { recursive: true });
  inStore(home, (store) =>
    store.exec(`
      UPDATE part_chunks SET data = x'00'
      WHERE sha256 IN (SELECT tables ->> '$.order.sha256' FROM checkpoints WHERE step = 'parse')`),
  );
  expect(await coreTables(await run())).toEqual(before);
  expect((await verify({ home })).damage).toEqual([]);
  expect(await replay('latest', { home })).toMatchObject({ identical: true });
});

test('sql shows the columns of every pool, where exports stand beside plain files', async () => {
  const header = 'Name,Financial Status,Currency,Total,Created at';
  const exports = [1, 2, 3, 4].map((n) => [`orders/s${n}.csv`, `${header}\nS${n},paid,USD,1.00,2026-01-01T00:00Z\n`]);
  const { run, home } = smallFiles(Object.fromEntries(exports));
  await run({ orders: undefined, input: 'orders' });
  expect(pooledFiles(home)).toBe(10);
  const found = await query('SELECT report, count(*) AS n FROM parse_order GROUP BY ALL ORDER BY n', { home });
  expect(found.rows).toEqual([
    { report: 'shopify-orders', n: 4n },
    { report: null, n: 12n },
  ]);
});

test('ids that are refused are explained once for the whole run', async () => {
  const { run } = smallFiles({ 'orders/typed.csv': ordersCsv('INV=1,USD,5', '?2,USD,5') });
  expect((await run()).notices).toContainEqual(expect.stringMatching(/invalid_id: 2 rows.*only ASCII letters/));
});

const ISO = '2026-01-15T10:00:00Z';
const TILL = {
  columns: { order_id: 'Nr', currency: { value: 'EUR' }, amount: 'Σ', posted_at: 'Tag', received_at: 'Tag' },
};
const sheetOf = (n) => [['Orders'], HEADER.trim().split(','), [], [`o${n}`, 'EUR', n * 100, ISO, ISO]];

test.each([
  ['strictly', (n) => `${HEADER}o${n},EUR,${n}00,${ISO},${ISO}\n`, { reading: { strict: true } }, 2],
  [
    'in UTF-16',
    (n) => Buffer.from(`\uFEFF${HEADER}\no${n},eur,${n}00,${ISO},${ISO}`, 'utf16le'),
    { reading: { encoding: 'utf-16le' } },
    3,
  ],
  [
    'with a mapping',
    (n) => `Kasse ${n}\nNr;Σ;Tag\no${n};${n},00;15.01.2026 11:00\n`,
    { mappings: { orders: TILL }, reading: { inputTimezone: 'Europe/Berlin' } },
    3,
  ],
  ['from workbooks', (n) => workbookOf({ Orders: sheetOf(n) }), {}, 4],
])('files that are read %s are pooled with the right values and lines', async (_how, contentOf, options, line) => {
  const numbers = [1, 2, 3, 4];
  const files = await Promise.all(numbers.map(async (n) => [`orders/${n}`, await contentOf(n)]));
  const cwd = scratchFolder(Object.fromEntries(files));
  const home = join(cwd, 'home');
  const result = await reconcile({ orders: 'orders', cutoff: '2027-01-01', cwd, home, ...options });

  expect(pooledFiles(home)).toBe(4);
  const posted_at = expect.stringMatching(/^2026-01-15T10:00:00/);
  expect(await result.table('ledger')).toMatchObject(
    numbers.map((n) => ({ record_id: `o${n}`, currency: 'EUR', amount_minor: BigInt(n * 100), posted_at })),
  );
  expect((await explain('o3', { home })).timeline).toMatchObject([{ file: 'orders/3', line }]);
});
