import { expect, test } from 'vitest';
import { listAcceptances, prune, replay, showRun, verify } from '../../dist/index.js';
import { damageCheckpoint, tamper } from '../audit/homes.js';
import { coreTables } from '../reconcile/deliveries.js';
import { capture, day, openShop, order } from './support.js';

const computed = ({ steps }) => steps.filter((step) => !step.reused).map((step) => step.name);

test('a break keeps its id as it changes, and each job has its own memory', async () => {
  const shop = openShop({ 'orders/a': [order('a', 100), order('b', 100)] });
  await shop.run(2);
  shop.put({ 'captures/a': [capture('a', 'a', 40, 2), capture('b', 'b', 100, 2)], 'orders/b': [order('c', 7, 2)] });
  const { summary } = await shop.run(3);
  expect(summary.breaks).toMatchObject({ comparedWith: day(2), open: 2, new: 1, persisting: 1, resolved: 1 });
  expect(await shop.lines(['kind', 'amount', 'ageDays', 'change'])).toEqual([
    'order:a under_captured 60 1 persisting',
    'order:b unpaid 100 1 resolved',
    'order:c unpaid 7 0 new',
  ]);
  expect((await shop.run(4, { name: 'other' })).summary.breaks).toMatchObject({ comparedWith: null, new: 2 });
  await shop.run(2, { name: 'other' });
  expect((await shop.list({ job: 'other' })).cutoff).toBe(day(4));
});

test('a break is new on the day that it outgrows its grace, so that somebody is told', async () => {
  const shop = openShop({ 'orders/a': [order('a', 100)] });
  const tallies = [];
  for (const cutoff of [2, 3, 4, 5]) tallies.push((await shop.run(cutoff, { graceDays: 2 })).summary.breaks);
  expect(tallies.map((tally) => [tally.young, tally.new, tally.persisting].join())).toEqual([
    '1,0,0',
    '1,0,0',
    '0,1,0',
    '0,0,1',
  ]);
});

test('a policy recomputes only the breaks, keeps them counted, and alters no table', async () => {
  const shop = openShop({ 'orders/a': [order('a', 5), order('b', 6), order('c', 5, 1, { currency: 'JPY' })] });
  const plain = await shop.run(5);
  const lenient = await shop.run(5, { tolerance: { usd: 0.05 } });
  expect(computed(lenient)).toEqual(['manifest', 'breaks', 'publish']);
  expect(await coreTables(lenient)).toEqual(await coreTables(plain));
  expect(await shop.lines(['standing'])).toEqual(['order:a small', 'order:b open', 'order:c open']);
  expect(lenient.summary.breaks.money).toMatchObject({ small: { USD: '5' }, open: { JPY: '5', USD: '6' } });
  expect(computed(await shop.run(5, { tolerance: { USD: '0.050' } }))).toEqual(['manifest', 'publish']);
});

test('an acceptance holds until the facts change, and leaves sealed runs as they were', async () => {
  const shop = openShop({ 'orders/a': [order('a', 100)] });
  const { home } = shop;
  const first = await shop.run(2);
  await shop.accept(['a'], { reason: ' written off ' });
  expect((await shop.list()).tally).toMatchObject({ open: 0, accepted: 1 });
  expect((await showRun(first.id, { home })).summary).toEqual(first.summary);
  expect((await shop.run(3)).summary.breaks).toMatchObject({ open: 0, accepted: 1 });

  shop.put({ 'captures/a': [capture('a', 'a', 1, 3)] });
  expect((await shop.run(4)).summary.breaks).toMatchObject({ new: 1, accepted: 0 });
  expect((await shop.list()).breaks).toMatchObject([{ standing: 'open', acceptance: { reason: 'written off' } }]);
  await shop.accept(['order:a'], { reason: 'still written off' });
  expect(await listAcceptances({ home })).toMatchObject([
    { id: 'order:a', by: 'finance', reason: 'written off', run: first.id },
    { id: 'order:a', reason: 'still written off' },
  ]);
  expect((await verify({ home })).ok).toBe(true);
  expect((await replay(first.id, { home })).ok).toBe(true);
});

test('accepting takes all the breaks or none', async () => {
  const shop = openShop({ 'orders/a': [order('a', 1), order('b', 1)], 'captures/a': [capture('a', 'nobody', 1)] });
  await shop.run(2);
  shop.put({ 'captures/b': [capture('b', 'b', 1, 2)] });
  await shop.run(3);
  await expect(shop.accept(['order:a', 'order:z'])).rejects.toThrow('has no break "order:z"');
  await expect(shop.accept(['a'])).rejects.toThrow('Give one of capture:a, order:a');
  await expect(shop.accept(['b'])).rejects.toThrow('"b" is resolved');
  await expect(shop.accept(['order:a'], { reason: ' ' })).rejects.toThrow('`reason` is empty');
  expect(await listAcceptances({ home: shop.home })).toEqual([]);
});

test('a list can be filtered, sorted and paged, and its tally is always of the whole', async () => {
  const shop = openShop({
    'orders/a': [order('A-1', 30, 1), order('A-2', 10, 35), order('B-1', 20, 39, { currency: 'EUR' })],
    'captures/a': [capture("it's", 'A-9', 40, 30), capture('x', 'A-9', 5, 20)],
  });
  await shop.run(40);
  const ids = (options) => shop.lines([], { sort: 'largest', ...options });
  expect(await ids({ search: 'a-', limit: 2, offset: 1 })).toEqual(['order:A-1', 'order:A-2']);
  expect(await ids({ search: "'" })).toEqual(["capture:it's"]);
  expect(await ids({ search: '%' })).toEqual([]);
  expect(await ids({ kind: ['unpaid'], currency: ['USD'], sort: 'newest' })).toEqual(['order:A-2', 'order:A-1']);
  expect(await ids({ minAgeDays: 4, maxAgeDays: 19, sort: 'oldest' })).toEqual([
    'capture:x',
    "capture:it's",
    'order:A-2',
  ]);
  const { matching, tally } = await shop.list({ kind: ['unpaid'], limit: 1 });
  expect(matching).toBe(3);
  expect(tally.ages.map(({ breaks, money }) => [breaks, money])).toEqual([
    [1, { EUR: '20' }],
    [1, { USD: '10' }],
    [2, { USD: '45' }],
    [1, { USD: '30' }],
    [0, {}],
  ]);
});

test('a day stores only what changed, and a month of them survives compaction and pruning', async () => {
  const shop = openShop({ 'orders/a': [order('old', 9), order('older', 9)] });
  const stored = [];
  for (let today = 1; today <= 33; today++) {
    shop.put({ [`orders/${today}`]: [order(`day${today}`, 1, today)] });
    if (today > 1) shop.put({ [`captures/${today}`]: [capture(`paid${today}`, `day${today - 1}`, 1, today)] });
    stored.push((await shop.run(today + 1)).steps.find((step) => step.name === 'breaks').rows);
  }
  expect(stored).toEqual([3, ...Array(29).fill(2), 4, 2, 2]);
  await prune({ home: shop.home, keepLast: 1 });
  expect(await shop.lines(['change'])).toEqual([
    'order:day32 resolved',
    'order:day33 new',
    'order:old persisting',
    'order:older persisting',
  ]);
});

async function threeOrders() {
  const shop = openShop({ 'orders/a': [order('a', 1), order('b', 1, 2), order('c', 1, 3)] });
  await shop.run(2);
  return { shop, second: await shop.run(3) };
}

test("the next run finds an earlier one's damaged breaks again", async () => {
  const { shop, second } = await threeOrders();
  await damageCheckpoint(shop.home, second.id, 'breaks', 'opened');
  expect((await shop.run(4)).summary.breaks).toMatchObject({ comparedWith: day(3), new: 1, persisting: 2 });
});

test('a run that fails its seal is passed over, and once rebuilt knows only what it knew', async () => {
  const { shop, second } = await threeOrders();
  tamper(shop.home, `UPDATE checkpoints SET digest = '' WHERE step = 'breaks' AND made_by = '${second.id}'`);
  expect((await shop.run(4)).summary.breaks).toMatchObject({ comparedWith: day(2), new: 2, persisting: 1 });

  await shop.run(day(2, 18));
  await shop.accept(['order:a']);
  expect(await shop.lines(['change'], { run: second.id })).toEqual(['order:a persisting', 'order:b new']);
  expect((await showRun(second.id, { home: shop.home })).summary).toEqual(second.summary);
});
