import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { normalize, reconcile } from '../../dist/index.js';
import { runDemo } from '../../dist/runs/run-job.js';
import { TableCopies } from '../../dist/server/tables/copies.js';
import { prepareTables, tableChoices, tablePage } from '../../dist/server/tables/pages.js';
import { searchIds } from '../../dist/server/tables/search.js';
import { jobsToday } from '../../dist/server/today.js';
import { Home } from '../../dist/store/home.js';
import { scratchFolder } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';

const { signal } = new AbortController();

async function copiesOf(path: string) {
  const home = await Home.open(path);
  onTestFinished(() => home.close());
  return new TableCopies(home, signal);
}

test('a page is the same slice of the published table, however it is searched, filtered and sorted', async () => {
  // More rows than one of the copy's groups holds.
  const orders = Array.from(
    { length: 20_000 },
    (_, n) => `Ord-${n},${n % 3 ? 'USD' : 'JPY'},${1 + ((n * 7919) % 500)}`,
  );
  const cwd = scratchFolder({ 'orders.csv': ordersCsv(...orders) });
  const home = join(cwd, 'home[1]');
  const run = await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01' });
  const [published, copies] = [await run.table('orders'), await copiesOf(home)];

  const nearest = async () =>
    (await searchIds(copies, { run: run.id, text: 'ORD-199' }, signal)).hits.map(({ id }) => id);

  // Neither a page at either end nor a search waits for a sorted copy.
  const early = await tablePage(copies, { run: run.id, table: 'orders', offset: 50, limit: 50 }, signal);
  expect(early.rows).toEqual(published.slice(50, 100).map(Object.values));
  for (const table of ['orders', 'ledger'] as const) {
    const all = await run.table(table);
    for (const offset of [19_900, 19_980, 20_000, 20_100]) {
      const late = await tablePage(copies, { run: run.id, table, offset, limit: 50 }, signal);
      expect(late.rows).toEqual(all.slice(offset, offset + 50).map(Object.values));
    }
  }
  const hits = await nearest();
  expect(hits.slice(0, 2)).toEqual(['Ord-199', 'Ord-1990']);
  const scratch = readdirSync(join(home, 'work'), { recursive: true, withFileTypes: true });
  expect(scratch.filter((entry) => entry.isFile() && !entry.name.endsWith('lock'))).toEqual([]);

  const requests = fc.record({
    offset: fc.oneof(fc.nat(50), fc.nat(21_000), fc.constant(8190)),
    limit: fc.integer({ min: 1, max: 60 }),
    search: fc.constantFrom('', 'ord-1', '99', '%', "'"),
    currency: fc.constantFrom('', 'JPY'),
    sort: fc.constantFrom(undefined, 'expected_minor'),
    descending: fc.boolean(),
  });
  // 99 is also an amount: 99 yen, or 99.00 dollars.
  const isFound = (row, search: string) =>
    row.order_id.toLowerCase().includes(search) ||
    (search === '99' && row.currency === 'JPY' && row.expected_minor === 99n);
  const isSlice = fc.asyncProperty(requests, async ({ currency, ...request }) => {
    const { offset, limit, search, sort, descending } = request;
    const matching = published
      .filter((row) => isFound(row, search) && row.currency.includes(currency))
      .sort((a, b) => (sort ? Number(a.expected_minor - b.expected_minor) * (descending ? -1 : 1) : 0));
    if (descending && !sort) matching.reverse();
    const where = currency ? { currency } : undefined;
    const page = await tablePage(copies, { ...request, where, run: run.id, table: 'orders' }, signal);
    expect(page.matching).toBe(matching.length);
    expect(page.rows).toEqual(matching.slice(offset, offset + limit).map(Object.values));
  });
  await fc.assert(isSlice, { seed: 9, numRuns: 80 });

  await prepareTables(copies, run.id);
  expect(await nearest()).toEqual(hits);
  const choices = await tableChoices(copies, { run: run.id, table: 'orders' });
  expect(choices).toEqual({ currency: ['JPY', 'USD'], status: ['unpaid'] });
});

test("the other jobs' tables page with their published values", async () => {
  const home = join(scratchFolder(), 'home');
  const runs = [await normalize({ home }), await runDemo('card-lag', { home })];
  const copies = await copiesOf(home);
  for (const run of runs) {
    for (const table of Object.keys(run.counts)) {
      const page = await tablePage(copies, { run: run.id, table, offset: 1, limit: 5 }, signal);
      const published: object[] = await Reflect.apply(run.table, run, [table]);
      expect(page.total).toBe(published.length);
      expect(page.rows).toEqual(published.slice(1, 6).map(Object.values));
      await copies.copy(run.id, table);
      expect(await tablePage(copies, { run: run.id, table, offset: 1, limit: 5 }, signal)).toEqual(page);
    }
  }
});

test("Today still shows the other jobs when one job's results are damaged", async () => {
  const path = join(scratchFolder(), 'home');
  const [damaged, sound] = [await runDemo('card-lag', { home: path }), await normalize({ home: path })];
  const { home } = await copiesOf(path);
  home.store.run("UPDATE checkpoints SET facts = '{}' WHERE id = ?", home.steps.checkpoint(damaged.id, 'adjust').id);
  // The home that found the checkpoint remembers it as it was.
  const reopened = await copiesOf(path);
  expect(jobsToday(reopened.home, [])).toMatchObject([
    { result: { id: sound.id }, damage: null },
    { result: null, damage: { fault: { code: 'damaged' } } },
  ]);
});
