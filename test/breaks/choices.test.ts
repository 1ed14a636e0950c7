import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  chooseVersion,
  explain,
  listVersions,
  matchPayment,
  reconcile,
  replay,
  retryRun,
  undoDecisions,
} from '../../dist/index.js';
import { shopExport } from '../exports/shop-export.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capture, openShop, order, refund } from './support.js';

const CONFLICT = {
  'orders/a': [order('A', 100), order('B', 70)],
  'captures/first': [capture('c1', 'A', 10), capture('c2', 'typo', 70)],
  'captures/second': [capture('c1', 'A', 100, 1, { received_at: '2026-01-01T18:00:00Z' })],
  'refunds/a': [refund('r1', 'c1', 100)],
};

test('a chosen version counts, until a version comes that nobody has seen', async () => {
  const shop = openShop(CONFLICT);
  const { home } = shop;
  const choose = (version, by) => chooseVersion('c1', version, { home, by });
  const conflict = async () => (await shop.list({ kind: ['conflicting_id'] })).breaks[0];
  await shop.run(2);
  expect((await conflict()).versions).toMatchObject([
    { number: 1, amount: '10', parent: 'A', files: ['captures/first'] },
    { number: 2, amount: '100', files: ['captures/second'] },
  ]);
  await expect(choose(3, 'sales')).rejects.toThrow('capture:c1 has no version 3');
  await expect(chooseVersion('A', 1, { home })).rejects.toThrow('has only one version');
  await choose(2, 'sales');
  await expect(choose(1, 'audit')).rejects.toThrow('sales chose a version of capture:c1');

  const chosen = await shop.run(2);
  expect(await conflict()).toBeUndefined();
  const ledger = await chosen.table('ledger');
  expect(ledger.find((row) => row.record_id === 'c1')).toMatchObject({ amount_minor: 100n, deliveries: 2n });
  expect(
    JSON.stringify(await explain('c1', { home }), (_key, value) => (typeof value === 'bigint' ? '' : value)),
  ).toContain('not_chosen');
  expect(await replay(chosen.id, { home })).toMatchObject({ identical: true });

  shop.put({ 'captures/third': [capture('c1', 'A', 99, 2)] });
  await shop.run(3);
  expect(await conflict()).toMatchObject({ versions: { length: 3 }, decisions: [{ isPending: false }] });
  await choose(2, 'audit');
  await shop.run(3);
  expect(await conflict()).toBeUndefined();
});

test('a daily run equals a full one while decisions are made and undone', async () => {
  const shop = openShop(CONFLICT);
  const options = { home: shop.home, reason: 'checked' };
  const days = [
    [() => chooseVersion('c1', 2, options), ['capture:c2', 'order:B']],
    [() => matchPayment('c2', ['B=0.50'], options), ['capture:c2:rest', 'order:B']],
    [() => matchPayment('c2', ['B'], options), []],
    [() => undoDecisions(['c1', 'decision:2-3'], options), ['capture:c1', 'capture:c2', 'order:B']],
  ] as const;
  const tablesOf = (run) => Promise.all(['orders', 'ledger', 'exceptions', 'accounting'].map(run.table));
  await shop.run(2);
  const daily = [];
  for (const [index, [decide, open]] of days.entries()) {
    await decide();
    const run = await shop.run(index + 3);
    const { breaks } = await shop.list({ sort: 'id', estimate: false });
    expect(breaks.map(({ id }) => id)).toEqual(open);
    // A daily run stages only the families that changed.
    expect(run.steps.find(({ name }) => name === 'scope').rows).toBeGreaterThan(0);
    daily.push(run);
  }
  // A replay computes everything afresh, and compares every row.
  for (const run of daily) expect(await replay(run.id, { home: shop.home })).toMatchObject({ identical: true });
  expect(await tablesOf(await shop.run(6, { full: true }))).toEqual(await tablesOf(daily.at(-1)));
});

test('a retry keeps the decisions that its run began with', async () => {
  const shop = openShop(CONFLICT);
  const { home } = shop;
  await shop.run(2);
  await chooseVersion('c1', 2, { home });
  let id = '';
  const blockOutput = (run) => {
    id = run;
    writeFiles(shop.cwd, { results: 'a file, where the run needs a folder' });
  };
  await expect(shop.run(3, { out: 'results/january', onStart: blockOutput })).rejects.toThrow();
  rmSync(join(shop.cwd, 'results'));
  await undoDecisions(['c1'], { home, reason: 'unsure' });
  await retryRun(id, { home });
  expect(await shop.list({ run: id, kind: ['conflicting_id'] })).toMatchObject({
    breaks: [],
    pending: [{ undoneBy: 2 }],
  });
});

test("of an edited order's two totals a person can choose either, and a later export is still believed", async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const totalAt = async (cutoff) => {
    const orders = await (await reconcile({ cwd, home, name: 'shop', input: 'in', cutoff })).table('orders');
    return orders.find((row) => row.order_id === '501001')?.expected_minor;
  };
  const last = { order: 1002, day: '01-20' };
  writeFiles(cwd, {
    'in/a.csv': shopExport({ order: 1001, total: 100 }, last),
    'in/b.csv': shopExport({ order: 1001, total: 120 }, last),
  });
  expect(await totalAt('2026-02-01')).toBeUndefined();
  expect((await listVersions('#1001', { home })).versions).toMatchObject([{ amount: '10000' }, { amount: '12000' }]);
  await chooseVersion('#1001', 2, { home });
  expect(await totalAt('2026-02-01')).toBe(12000n);
  await chooseVersion('1001', 1, { home });
  expect(await totalAt('2026-02-01')).toBe(10000n);

  writeFiles(cwd, { 'in/c.csv': shopExport({ order: 1001, total: 120 }, last, { order: 1003, day: '02-27' }) });
  expect(await totalAt('2026-03-01')).toBe(12000n);
  expect(await totalAt('2026-02-01')).toBe(10000n);
});
