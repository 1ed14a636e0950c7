import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createActivities } from '../../dist/activities/index.js';
import { parseCutoff } from '../../dist/core/time.js';
import { reconcile } from '../../dist/index.js';
import { rowBatches } from '../../dist/runs/tables.js';
import { withHome } from '../../dist/runs/with-home.js';
import { reconcile as workflow } from '../../dist/workflows/reconcile.js';
import { coreTables, FEEDS, feeds, mapFeeds, TIMES, toJsonl } from '../reconcile/deliveries.js';
import { reference } from '../reconcile/reference.js';
import { daybook, daybookJson } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

/** Runs the workflow as a cluster would, but with every step in this process. */
function splitRun(cwd, cutoff, partitionDeliveries) {
  const home = join(cwd, '.daybook');
  return withHome({ home }, async (opened) => {
    const settings = { cutoff: String(parseCutoff(cutoff)), timezone: 'UTC', reading: {}, mappings: {} };
    const inputs = FEEDS.map((feed) => ({ role: feed.slice(0, -1), path: feed }));
    const id = opened.runs.start({ job: 'reconcile', cwd, inputs, settings, full: false }, 'direct');
    const { signal } = new AbortController();
    await workflow(
      createActivities(opened, () => ({ signal })),
      id,
      partitionDeliveries,
    );
    async function table(name) {
      const rows = [];
      for await (const batch of rowBatches(id, name, { home })) rows.push(...batch);
      return rows;
    }
    return { id, table, partitions: opened.steps.checkpoints(id, 'partition').length };
  });
}

const folderOf = (deliveries) =>
  scratchFolder(Object.fromEntries(FEEDS.map((feed) => [`${feed}/first`, toJsonl(deliveries[feed])])));

test('however the ids collide, conflict and straddle the cutoff, partitions give the reference result', async () => {
  let splits = 0;
  const property = fc.asyncProperty(
    feeds,
    fc.constantFrom(...TIMES.slice(2)),
    fc.integer({ min: 4, max: 9 }),
    async (deliveries, cutoff, size) => {
      const run = await splitRun(folderOf(deliveries), cutoff, size);
      expect(await coreTables(run)).toEqual(reference(deliveries, cutoff));
      if (run.partitions > 1) splits++;
    },
  );
  await fc.assert(property, { seed: 10, numRuns: 15, endOnFailure: true });
  expect(splits).toBeGreaterThan(10);
});

const paid = (ids, time = TIMES[0]) => ({
  ...ids,
  currency: 'USD',
  amount_minor: 5n,
  posted_at: time,
  received_at: time,
});
const numbers = Array.from({ length: 30 }, (_, index) => index);
const HISTORY = {
  orders: numbers.map((n) => paid({ order_id: `o${n}` })),
  // Each capture is also claimed by another order, but only after the cutoff.
  captures: numbers.flatMap((n) => [
    paid({ capture_id: `c${n}`, order_id: `o${n}` }),
    ...(n < 8 ? [paid({ capture_id: `c${n}`, order_id: `a${n}` }, TIMES[5])] : []),
  ]),
  refunds: numbers.slice(0, 12).map((n) => paid({ refund_id: `r${n}`, capture_id: `c${n}` })),
};

test("a daily run builds on a split run, and the auditor's tools take it as any other", async () => {
  const cwd = folderOf(HISTORY);
  const split = await splitRun(cwd, TIMES[1], 20);
  expect(split.partitions).toBe(4);
  expect(await coreTables(split)).toEqual(reference(HISTORY, TIMES[1]));

  const late = paid({ refund_id: 'late', capture_id: 'c20' });
  writeFiles(cwd, { 'refunds/second': toJsonl([late]) });
  const daily = await reconcile({ ...mapFeeds((feed) => feed), cwd, home: join(cwd, '.daybook'), cutoff: TIMES[1] });
  expect(daily.steps.find((step) => step.name === 'scope').rows).toBe(3);
  const expected = reference({ ...HISTORY, refunds: [...HISTORY.refunds, late] }, TIMES[1]);
  expect(await coreTables(daily)).toEqual(expected);

  rmSync(join(cwd, '.daybook/cache'), { recursive: true });
  expect(await daybookJson(['replay', split.id], { cwd })).toMatchObject({ identical: true, changedRules: [] });
  expect((await daybook(['explain', 'o3', '--run', split.id], { cwd })).stdout).toContain('r3');
  expect((await daybook(['verify'], { cwd })).status).toBe(0);
  await daybookJson(['prune', '--keep-last', '1'], { cwd });
  expect((await daybook(['show', split.id], { cwd })).stderr).toContain('was pruned');
  expect((await daybook(['verify'], { cwd })).status).toBe(0);
  expect(await coreTables(daily)).toEqual(expected);
});

test('a damaged part of a split run is rebuilt from the evidence', async () => {
  const cwd = folderOf(HISTORY);
  const split = await splitRun(cwd, TIMES[1], 20);
  await withHome({ home: join(cwd, '.daybook') }, (home) => {
    const { sha256 } = home.steps.checkpoint(split.id, 'partition').tables.orders;
    home.store.run("UPDATE part_chunks SET data = x'00' WHERE sha256 = ?", sha256);
    home.parts.uncache(sha256);
  });
  expect((await daybook(['verify'], { cwd })).status).toBe(3);
  await daybook(['verify', '--repair'], { cwd });
  expect((await daybook(['verify'], { cwd })).status).toBe(0);
  expect(await coreTables(split)).toEqual(reference(HISTORY, TIMES[1]));
});
