import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { dailyDownloads } from '../../bench/shop/daily.mjs';
import { relationOf } from '../../dist/core/sql.js';
import { prune, reconcile, replay, verify } from '../../dist/index.js';
import { revising } from '../../dist/steps/revised-tables.js';
import { runStep } from '../../dist/steps/step.js';
import { inHome } from '../audit/homes.js';
import { tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

test("a shop's day stores only the matches and bank lines that changed, and equals a full run", async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const arrive = dailyDownloads(join(cwd, 'in'), { days: 59, ordersADay: 500, seed: 3 });
  const shop = { cwd, home, input: 'in', from: '2026-01-01', reading: { dateOrder: 'day-first' }, format: 'parquet' };
  for (let day = 1; day < 13; day++) arrive();
  await reconcile({ ...shop, cutoff: arrive() });
  await reconcile({ ...shop, cutoff: arrive() });
  const cutoff = arrive();
  const daily = await reconcile({ ...shop, cutoff, out: 'daily' });

  const tables = await inHome(home, ({ steps }) => {
    const [settled, matched] = ['settle', 'match'].map((step) => steps.checkpoint(daily.id, step).tables);
    return [settled.bank, settled.bank_clues, matched.matches, matched.capture, matched.bank];
  });
  for (const { rows, revises } of tables) expect(revises.rows).toBeLessThan(rows / 4);

  await reconcile({ ...shop, cutoff, out: 'full', full: true });
  expect(tableBytes(join(cwd, 'daily'))).toEqual(tableBytes(join(cwd, 'full')));

  await prune({ home, keepLast: 2 });
  expect((await verify({ home })).damage).toEqual([]);
  expect((await replay(daily.id, { home })).identical).toBe(true);
}, 300_000);

test('a table that is revised day after day always reads as it was saved, and its stack stays short', async () => {
  const schema = { id: 'INTEGER', value: 'INTEGER' };
  // Few ids and values, so that rows repeat, vanish and come back.
  const row = fc.record({ id: fc.option(fc.nat(5)), value: fc.option(fc.nat(2)) });
  const days = fc.sample(fc.array(row, { maxLength: 8 }), { seed: 20260106, numRuns: 70 });
  const quiet = Array.from({ length: 600 }, (_, index) => ({ id: 100 + index, value: 0 }));
  const sorted = (rows) => rows.map((each) => JSON.stringify(each)).sort();

  await inHome(join(scratchFolder(), 'home'), async (home) => {
    const stored = [];
    for (const [day, changing] of days.entries()) {
      const rows = [...quiet, ...changing];
      const id = home.runs.start(
        { job: 'reconcile', name: 'shop', cwd: '.', inputs: [], settings: {}, full: false },
        'direct',
      );
      const context = { home, run: home.runs.get(id), signal: new AbortController().signal };
      const step = { name: 'settle', version: '1', dependsOn: day };
      const checkpoint = await runStep(context, step, async (work) => {
        await (await revising(context, step, work)).saveRevised('lines', relationOf(schema, rows), 'id');
        return {};
      });
      home.store.transaction(() => home.runs.finish(id, 'completed'));

      const lines = await home.checkpoints.read(checkpoint, 'lines');
      expect(sorted(await home.tables.withSession((session) => session.all(lines)))).toEqual(sorted(rows));
      stored.push(checkpoint);
    }
    expect(stored.filter(({ tables }) => !tables.lines.revises)).toHaveLength(1);
    expect(Math.max(...stored.map(({ needs }) => needs.length))).toBeLessThan(30);
  });
}, 120_000);
