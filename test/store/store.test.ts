import { readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { isFinal } from '../../dist/core/failure.js';
import { sql } from '../../dist/core/sql.js';
import { CancelledError, prune, reconcile } from '../../dist/index.js';
import { batchesOf } from '../../dist/steps/batches.js';
import { runStep } from '../../dist/steps/step.js';
import { Home } from '../../dist/store/home.js';
import { MIGRATIONS, migrate } from '../../dist/store/migrate.js';
import { scratchFolder } from '../support/scratch.js';
import { ordersCsv, shopFolder } from '../support/shop.js';

const REQUEST = { job: 'reconcile', cwd: '/', inputs: [], settings: {}, full: false };
const run = (cwd) => reconcile({ orders: 'orders.csv', cutoff: '2026-02-01', cwd, home: join(cwd, 'home') });

async function openHome(path = scratchFolder()) {
  const home = await Home.open(path);
  onTestFinished(() => home.close());
  return home;
}

test('a newer store is refused, and left as it is', async () => {
  const path = scratchFolder();
  await (await Home.open(path)).close();
  const database = new Sqlite(join(path, 'daybook.sqlite'));
  database.pragma(`user_version = ${MIGRATIONS.length + 1}`);
  database.close();
  const before = readFileSync(join(path, 'daybook.sqlite'));

  await expect(Home.open(path)).rejects.toThrow('a newer daybook wrote this store');
  expect(readFileSync(join(path, 'daybook.sqlite')).equals(before)).toBe(true);
});

test('migrations run once, in order, and whole or not at all', () => {
  const database = new Sqlite(join(scratchFolder(), 'store'));
  const first = ['CREATE TABLE t (n); INSERT INTO t VALUES (1)'];
  migrate(database, first);
  expect(() => migrate(database, [...first, 'UPDATE t SET n = 5', 'nonsense'])).toThrow();
  migrate(database, [...first, 'UPDATE t SET n = n + 1']);
  expect(database.prepare('SELECT n, user_version FROM t, pragma_user_version').get()).toEqual({
    n: 2,
    user_version: 2,
  });
  database.close();
});

test('an attempt that wakes after its replacement has finished stores nothing', async () => {
  const home = await openHome();
  const context = {
    home,
    run: home.runs.get(home.runs.start(REQUEST, 'direct')),
    signal: new AbortController().signal,
  };
  const step = { name: 'slow', version: '1', dependsOn: null };

  const stale = runStep(context, step, async () => {
    await runStep(context, step, async () => 'replacement');
    return 'stale';
  });

  // It may be tried again, since a woken worker can as well shut out its own replacement.
  await expect(stale).rejects.toSatisfy((error) => error.code === 'superseded' && !isFinal(error));
  expect((await runStep(context, step, async () => 'third')).facts).toBe('replacement');
});

test('a large table that is stored while the next is computed is whole, and can still be replaced', async () => {
  const home = await openHome();
  const run = home.runs.get(home.runs.start(REQUEST, 'direct'));
  const context = { home, run, signal: new AbortController().signal };
  const checkpoint = await runStep(context, { name: 'large', version: '1', dependsOn: null }, async ({ save }) => {
    await save('replaced', sql`FROM range(100_000)`);
    const kept = await save('kept', sql`FROM range(100_001)`);
    await save('replaced', sql`SELECT count(*) AS rows FROM ${kept}`);
    return {};
  });

  rmSync(join(home.path, 'cache'), { recursive: true });
  const read = (table) => home.checkpoints.read(checkpoint, table);
  const query = sql`SELECT max(range) AS last, max(rows) AS rows FROM ${await read('kept')}, ${await read('replaced')}`;
  expect(await home.tables.withSession((session) => session.one(query))).toEqual({ last: 100_000n, rows: 100_001n });
});

test('a run whose owner has gone shows as failed, and takes no more steps', async () => {
  const path = scratchFolder();
  const owner = await Home.open(path);
  const other = await openHome(path);
  const id = owner.runs.start(REQUEST, 'direct');
  expect(other.runs.get(id).status).toBe('running');
  expect(() => other.runs.reopen(id, 'direct')).toThrow('is running');

  await owner.close();
  expect(other.runs.get(id).status).toBe('failed');
  expect(() => other.steps.begin({ run: id, name: 'late' })).toThrow(CancelledError);
});

test('a changed input is noticed though its size and modification time are as they were', async () => {
  const cwd = shopFolder({ 'orders.csv': ordersCsv('o1,USD,100') });
  const path = join(cwd, 'orders.csv');
  utimesSync(path, 1e9, 1e9);
  // Only a file that has been still for two seconds is remembered.
  await setTimeout(2100);
  await run(cwd);
  writeFileSync(path, ordersCsv('o1,USD,999'));
  utimesSync(path, 1e9, 1e9);
  expect((await run(cwd)).summary.money[0].expected).toBe('999');
});

test('a damaged cache is unpacked again, and a damaged checkpoint computed again', async () => {
  const cwd = shopFolder();
  const expected = await (await run(cwd)).table('orders');
  const cache = join(cwd, 'home/cache');

  for (const name of readdirSync(cache))
    writeFileSync(join(cache, name), Buffer.alloc(statSync(join(cache, name)).size));
  expect(await (await run(cwd)).table('orders')).toEqual(expected);

  rmSync(cache, { recursive: true });
  (await openHome(join(cwd, 'home'))).store.run('UPDATE part_chunks SET data = zeroblob(length(data))');
  const rebuilt = await run(cwd);
  expect(rebuilt.steps.find((step) => step.name === 'parse').reused).toBe(false);
  expect(await rebuilt.table('orders')).toEqual(expected);
});

test('10,000 files make at most a hundred batches, which cover each file once', () => {
  const batches = batchesOf(Array(10_000).fill(20_000));
  expect(batches.length).toBeLessThanOrEqual(100);
  expect([0, ...batches.map((batch) => batch.to)]).toEqual([...batches.map((batch) => batch.from), 10_000]);
});

test('a prune leaves no trace of the rows that it removes', async () => {
  // The row is invalid, because a counted one that leaves the inputs is remembered as missing.
  const cwd = shopFolder({ 'orders.csv': ordersCsv('o1,USD,1', 'private-id,USD,0') });
  const home = join(cwd, 'home');
  const holders = () =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes('private-id'))
      .map(({ name }) => name);
  await run(cwd);
  expect(holders()).toContain('daybook.sqlite');

  writeFileSync(join(cwd, 'orders.csv'), ordersCsv('o1,USD,1'));
  await run(cwd);
  await prune({ home, keepLast: 1 });
  expect(holders()).toEqual([]);
});
