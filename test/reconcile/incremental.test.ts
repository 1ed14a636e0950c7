import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prune, reconcile, verify } from '../../dist/index.js';
import { tableBytes } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { coreTables, DELIVERY, FEEDS, mapFeeds, TIMES, toJsonl } from './deliveries.js';
import { reference } from './reference.js';

const settled = (ids) => ({ ...ids, currency: 'USD', amount_minor: 5n, posted_at: TIMES[0], received_at: TIMES[0] });
const numbers = Array.from({ length: 80 }, (_, index) => index);

// Enough quiet history that building on the last run is worth it.
const HISTORY = {
  'orders/old': numbers.map((n) => settled({ order_id: `o${n}` })),
  'captures/old': numbers.map((n) => settled({ capture_id: `c${n}`, order_id: `o${n}` })),
  'refunds/old': [settled({ refund_id: 'r0', capture_id: 'c0' })],
};

const edit = fc.constantFrom(...FEEDS).chain((feed) =>
  fc.record({
    name: fc.constantFrom(`${feed}/a`, `${feed}/b`),
    rows: fc.option(fc.array(DELIVERY[feed], { minLength: 1, maxLength: 8, size: 'max' }), { freq: 5 }),
  }),
);
const day = fc.record({
  edits: fc.array(edit, { maxLength: 5, size: 'max' }),
  cutoff: fc.constantFrom(...TIMES.slice(1)),
});

function openShop() {
  const cwd = scratchFolder();
  const files = new Map();
  const shop = {
    cwd,
    put(name, rows) {
      files.set(name, rows ?? []);
      if (rows) writeFiles(cwd, { [name]: toJsonl(rows) });
      else rmSync(join(cwd, name), { force: true });
    },
    run: (options) => reconcile({ ...mapFeeds((feed) => feed), cwd, home: join(cwd, 'home'), ...options }),
    deliveries: () => mapFeeds((feed) => [...files].flatMap(([name, rows]) => (name.startsWith(feed) ? rows : []))),
  };
  for (const [name, rows] of Object.entries(HISTORY)) shop.put(name, rows);
  return shop;
}

const rowsInScope = (result) => result.steps.find((step) => step.name === 'scope').rows;

test('whatever happens to the files and the cutoff, a daily run equals the reference, and stays readable', async () => {
  let increments = 0;
  const property = fc.asyncProperty(fc.array(day, { minLength: 7, maxLength: 7 }), async (days) => {
    const shop = openShop();
    const runs = [];
    for (const { edits, cutoff } of days) {
      for (const { name, rows } of edits) shop.put(name, rows);
      runs.push({ result: await shop.run({ cutoff }), expected: reference(shop.deliveries(), cutoff) });
    }
    for (const { result, expected } of runs) expect(await coreTables(result)).toEqual(expected);
    increments += runs.filter(({ result }) => rowsInScope(result) > 0).length;
  });
  await fc.assert(property, { seed: 20260104, numRuns: 8, endOnFailure: true });
  expect(increments).toBeGreaterThan(35);
});

test('a new day recomputes only the families that it touches, and writes the bytes of a full run', async () => {
  const shop = openShop();
  await shop.run({ cutoff: TIMES[1] });
  // One capture id under a second order ties both orders, and the first one's refund, into one family.
  shop.put('captures/new', [settled({ capture_id: 'c0', order_id: 'o1' })]);

  const daily = await shop.run({ cutoff: TIMES[5], out: 'daily', format: 'parquet' });
  const full = await shop.run({ cutoff: TIMES[5], out: 'full', format: 'parquet', full: true });

  expect(rowsInScope(daily)).toBe(['o0', 'o1', 'c0', 'c0', 'c1', 'r0'].length);
  expect(full.steps.filter((step) => step.reused)).toEqual([]);
  expect(daily.summary.exceptions).toEqual({ conflicting_id: 2, missing_capture: 1 });
  expect(tableBytes(join(shop.cwd, 'daily'))).toEqual(tableBytes(join(shop.cwd, 'full')));
});

test('a second copy of a file, and its removal, change the delivery counts', async () => {
  const shop = openShop();
  const refundDeliveries = async () => (await (await shop.run({ cutoff: TIMES[1] })).table('accounting'))[1].deliveries;
  expect(await refundDeliveries()).toBe(1n);
  shop.put('refunds/copy', HISTORY['refunds/old']);
  expect(await refundDeliveries()).toBe(2n);
  shop.put('refunds/copy', null);
  expect(await refundDeliveries()).toBe(1n);
});

test('layers are merged without a full run, and every day still equals the reference', async () => {
  const shop = openShop();
  const days = fc.sample(day, { seed: 20260105, numRuns: 65 });
  const runs = [];
  for (const [index, { edits, cutoff }] of days.entries()) {
    for (const { name, rows } of edits) shop.put(name, rows);
    // Each day also supersedes findings of the first, which the merged layers must go on hiding.
    shop.put(`refunds/day-${index}`, [settled({ refund_id: `late${index}`, capture_id: `c${index}` })]);
    runs.push({ result: await shop.run({ cutoff }), expected: reference(shop.deliveries(), cutoff) });
  }

  const merges = [...runs.keys()].filter((index) => runs[index].result.steps.some(({ name }) => name === 'compact'));
  expect(merges.length).toBeGreaterThanOrEqual(2);
  expect(runs.slice(1).filter(({ result }) => rowsInScope(result) === 0)).toEqual([]);
  for (const index of [...merges, 64]) expect(await coreTables(runs[index].result)).toEqual(runs[index].expected);

  const home = join(shop.cwd, 'home');
  await prune({ home, keepLast: 1 });
  expect((await verify({ home })).damage).toEqual([]);
  const [cutoff, format] = [TIMES[5], 'parquet'];
  const daily = await shop.run({ cutoff, format, out: 'daily' });
  const full = await shop.run({ cutoff, format, out: 'full', full: true });
  expect(daily.summary).toEqual(full.summary);
  expect(tableBytes(join(shop.cwd, 'daily'))).toEqual(tableBytes(join(shop.cwd, 'full')));
}, 300_000);

test('a family is followed through any number of files, and a lost or damaged index is made again', async () => {
  const shop = openShop();
  const hops = [1, 2, 3];
  // Each id is delivered under two orders, so the orders o1 to o4 are one family, with each link in a file of its own.
  for (const n of hops) shop.put(`captures/chain-${n}`, [settled({ capture_id: `c${n}`, order_id: `o${n + 1}` })]);
  await shop.run({ cutoff: TIMES[1] });
  const cache = join(shop.cwd, 'home/cache');
  const harms = [
    () => {},
    () => rmSync(cache, { recursive: true }),
    () => readdirSync(cache).map((name) => writeFileSync(join(cache, name), 'PAR1')),
  ];
  for (const [index, harm] of harms.entries()) {
    harm();
    shop.put(`refunds/day-${index}`, [settled({ refund_id: `late${index}`, capture_id: 'c4' })]);
    const daily = await shop.run({ cutoff: TIMES[1] });
    expect(rowsInScope(daily)).toBe(4 + 4 + hops.length + index + 1);
    expect(await coreTables(daily)).toEqual(reference(shop.deliveries(), TIMES[1]));
  }
});

test('a file that has left is called out, and a job may go on counting it', async () => {
  for (const keepFiles of [false, true]) {
    const shop = openShop();
    shop.put('refunds/new', [settled({ refund_id: 'r1', capture_id: 'c1' })]);
    await shop.run({ cutoff: TIMES[1], keepFiles });
    shop.put('refunds/new', null);
    const { notices, summary } = await shop.run({ cutoff: TIMES[1], keepFiles });
    expect(notices.join()).toMatch(keepFiles ? /still counted.*refunds\/new/ : /no longer counted: refunds\/new/);
    expect(summary.orders.fully_refunded).toBe(keepFiles ? 2 : 1);
  }
});
