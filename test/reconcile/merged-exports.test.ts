import { copyFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dailyDownloads } from '../../bench/shop/daily.mjs';
import { prune, query, reconcile, verify } from '../../dist/index.js';
import { MergedParts } from '../../dist/store/merged-parts.js';
import { inHome } from '../audit/homes.js';
import { tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

/** The files of the cache that hold the captures of several exports. */
const mergedCaptures = (home: string) =>
  inHome(home, ({ indexes, checkpoints }) => indexes.find(['merged', 'capture'], checkpoints.ids()));

test('merged exports give what a full run gives, when one is doubled or leaves and when the merge is damaged', async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const arrive = dailyDownloads(join(cwd, 'in'), { days: 59, ordersADay: 30, seed: 5 });
  const shop = { cwd, input: 'in', from: '2026-01-01', reading: { dateOrder: 'day-first' }, format: 'parquet' };
  async function expectAsFull(cutoff: string) {
    await reconcile({ ...shop, cutoff, home, out: 'daily' });
    await reconcile({ ...shop, cutoff, home: join(scratchFolder(), 'home'), out: 'full' });
    const [daily, full] = ['daily', 'full'].map((out) => ({ ...tableBytes(join(cwd, out)), 'breaks.parquet': '' }));
    expect(daily).toEqual(full);
  }

  for (let day = 1; day < 10; day++) arrive();
  await reconcile({ ...shop, home, cutoff: arrive() });
  expect(await mergedCaptures(home)).toEqual([]);

  const [oldest, second] = readdirSync(join(cwd, 'in/stripe')).map((name) => join(cwd, 'in/stripe', name));
  copyFileSync(second, join(cwd, 'in/stripe/again.csv'));
  await expectAsFull(arrive());
  const merged = await mergedCaptures(home);
  expect(merged.map(({ checkpoints }) => checkpoints.length)).toContain(8);

  // The query must rebuild the run, and may then open only what is sealed.
  await inHome(home, ({ runs, steps, parts }) => {
    parts.markDamaged(steps.checkpoint(runs.get('latest').id, 'settle').tables.settlement.sha256);
  });
  expect((await query('FROM ledger LIMIT 1', { home })).rows).toHaveLength(1);

  for (const { path } of merged) writeFileSync(path, 'PAR1');
  await expectAsFull(arrive());
  const remade = await mergedCaptures(home);
  expect(remade).toHaveLength(merged.length);

  rmSync(oldest);
  await expectAsFull(arrive());
  expect(await mergedCaptures(home)).toEqual(remade);

  await verify({ home, repair: true });
  await reconcile({ ...shop, home, cutoff: arrive(), full: true });
  await prune({ home, keepLast: 1 });
  expect(remade.filter(({ path }) => existsSync(path))).toEqual([]);
  expect((await verify({ home })).damage).toEqual([]);
});

test('merged files and the rest together hold each checkpoint as often as it was asked for', async () => {
  const id = fc.nat(7);
  const merge = fc.record({ checkpoints: fc.uniqueArray(id, { minLength: 1, maxLength: 4 }), isCached: fc.boolean() });
  let used = 0;
  const property = fc.asyncProperty(fc.array(merge), fc.array(id, { maxLength: 12 }), async (merges, wanted) => {
    const parts = new MergedParts({ isCached: async (place) => merges[place].isCached });
    parts.use(
      'capture',
      merges.map(({ checkpoints }, place) => ({ checkpoints, sha256: place, path: place })),
    );
    const asked = wanted.map((each) => ({ id: each }));
    const { paths, rest } = await parts.cover(asked, 'capture');
    const read = [...paths.flatMap((place) => merges[place].checkpoints), ...rest.map((each) => each.id)];
    expect(read.sort()).toEqual(wanted.toSorted());
    expect(paths.filter((place) => !merges[place].isCached)).toEqual([]);
    expect(await parts.cover(asked, 'refund')).toEqual({ paths: [], rest: asked });
    used += paths.length;
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
  expect(used).toBeGreaterThan(50);
});
