import { appendFileSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diff, explain, listBreaks, reconcile } from '../../dist/index.js';
import { feeds, mapFeeds, TIMES, toJsonl } from '../reconcile/deliveries.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capturesCsv, ordersCsv } from '../support/shop.js';
import { demoHome } from './homes.js';

const fates = ({ timeline }) => timeline.map(({ record_id, outcome, label }) => `${record_id} ${outcome} ${label}`);

test("an order's story has every delivery, what left each out, and the sums", async () => {
  const { cwd, home, runs } = await demoHome('2026-01-13T10:30:00Z', '2026-02-01');
  rmSync(join(cwd, 'captures.csv'));
  const story = await explain('A-1005', { home });
  expect(fates(story)).toEqual([
    'A-1005 counted active_order',
    'ch_06 counted attributed',
    'ch_15 left_out conflicting_id',
    'ch_15 left_out conflicting_id',
  ]);
  expect(story.timeline[3]).toMatchObject({
    file: 'captures.csv',
    line: 18,
    text: 'ch_15,A-1005,USD,2050,2026-01-13T10:00:00Z,2026-01-13T11:00:20Z',
  });
  expect(story.orders).toMatchObject([
    { status: 'under_captured', captures: [{ record_id: 'ch_06', amount_minor: 20000n }] },
  ]);

  const earlier = await explain('A-1005', { home, run: runs[0].id });
  expect(fates(earlier).slice(2)).toEqual(['ch_15 counted attributed', 'ch_15 left_out not_yet_received']);
  expect(earlier.orders[0].status).toBe('paid');
});

test('a capture or a refund leads to its order, and an absent parent to what names it', async () => {
  const { cwd, home } = await demoHome('2026-02-01');
  expect(fates(await explain('ch_16', { home }))).toEqual([
    'A-1001 counted active_order',
    'ch_16 left_out invalid_amount',
    'ch_01 counted attributed',
    'ch_01 duplicate duplicate',
  ]);
  expect((await explain('re_04', { home })).orders).toMatchObject([{ order_id: 'A-1007', refunds: [{}, {}] }]);
  expect(fates(await explain('A-0987', { home }))).toEqual([
    'ch_14 unmatched missing_order',
    're_07 unmatched unmatched_capture_order',
  ]);
  expect((await daybook(['explain', 'A-1007'], { cwd })).stdout).toMatch(
    /refunded +74\.00 +re_03 64\.00 \+ re_04 10\.00/,
  );
  expect((await daybook(['explain', "a-1007'"], { cwd })).status).toBe(2);
});

test('original text is shown harmlessly, and is stored nowhere but in the evidence', async () => {
  const orders = ordersCsv('o1,USD,5').replace('\n', ',name\n').replace(/Z\n$/, 'Z,Private \x1b[2JName\n');
  const cwd = scratchFolder({ 'orders.csv': orders });
  const home = join(cwd, '.daybook');
  await reconcile({
    cwd,
    home,
    orders: 'orders.csv',
    cutoff: '2026-02-01',
    mappings: { orders: { ignore: 'others' } },
  });
  expect((await daybook(['explain', 'o1'], { cwd })).stdout).toContain('Private \\x1b[2JName');
  const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const holding = files.filter((file) => readFileSync(join(file.parentPath, file.name)).includes('Private'));
  expect(holding.map((file) => file.parentPath)).toEqual([join(home, 'evidence')]);
});

test('for an order with very many captures, a story and a diff are cut short and say so, and sums stay whole', async () => {
  const captures = Array.from({ length: 5000 }, (_, index) => `c${index},o1,USD,1`);
  const cwd = scratchFolder({ 'o.csv': ordersCsv('o1,USD,5000'), 'c.csv': capturesCsv(...captures) });
  const home = join(cwd, 'home');
  const before = await reconcile({ cwd, home, orders: 'o.csv', cutoff: '2026-02-01' });
  await reconcile({ cwd, home, orders: 'o.csv', captures: 'c.csv', cutoff: '2026-02-01' });
  const { timeline, truncated, orders, ledger } = await explain('o1', { home });
  expect([timeline.length, truncated, orders[0].captured_minor]).toEqual([1000, true, 5000n]);
  expect(ledger.length).toBeLessThan(2000);
  const last = await explain('c999', { home });
  expect(fates(last)).toContain('c999 counted attributed');
  expect(last.orders).toMatchObject([{ status: 'paid' }]);
  expect((await daybook(['explain', 'o1', '--home', home], { cwd })).stdout).toContain(' + 4,980 not listed');

  const [changed] = (await diff(before.id, 'latest', { home })).orders;
  expect([changed.causes.length, changed.causeCount]).toEqual([100, 5000]);
});

test('the story of an id that thousands of rows share is cut short too', async () => {
  const orders = Array.from({ length: 3000 }, (_, index) => [`none,USD,${3000 - index}`, `N=A,USD,${3000 - index}`]);
  const cwd = scratchFolder({ 'o.csv': ordersCsv(...orders.flat()) });
  const home = join(cwd, 'home');
  await reconcile({ cwd, home, orders: 'o.csv', cutoff: '2026-02-01' });
  for (const [id, reason] of Object.entries({ none: 'conflicting_id', 'N=A': 'invalid_id' })) {
    const story = await explain(id, { home });
    expect([...new Set(fates(story))]).toEqual([`${id} left_out ${reason}`]);
    expect([story.truncated, story.exceptions.length < 1100]).toEqual([true, true]);
  }
});

test('a diff rolls each currency forward, and names the delivery behind each change', async () => {
  const { cwd, home, runs } = await demoHome('2026-01-13T10:30:00Z', '2026-01-31T23:50:00Z', '2026-02-02');
  const first = await diff(runs[0].id, runs[1].id, { home });
  expect(first.rollForward.at(-1)).toEqual({
    currency: 'USD',
    opening: 83400n,
    new: 18800n,
    late: 0n,
    reclassified: -2500n,
    closing: 99700n,
  });
  expect(first.orders.find(({ order_id }) => order_id === 'A-1005')).toMatchObject({
    before: { status: 'paid' },
    after: { status: 'under_captured' },
    causes: [{ record_id: 'ch_15', amount_minor: 2050n, file: 'captures.csv', line: 18 }],
  });

  const { stdout } = await daybook(['diff', runs[1].id, runs[2].id], { cwd });
  expect(stdout).toMatch(/USD +997\.00 +0\.00 +88\.00 +0\.00 +1,085\.00/);
  expect(stdout).toContain(
    'A-1011: unpaid, net 0.00 USD → paid, net 88.00 USD\n  late capture ch_13, 88.00 USD, at captures.csv:15',
  );
  expect(await diff('latest', 'latest', { home })).toMatchObject({ changedOrders: 0, orders: [] });
});

const sum = (values) => values.reduce((total, value) => total + value, 0n);

test('on any history, every changed order has a cause, and every story adds up to its row', async () => {
  const cutoff = fc.constantFrom(...TIMES.slice(2));
  const history = fc.record({ early: feeds, late: feeds, cutoffs: fc.tuple(cutoff, cutoff), isReversed: fc.boolean() });
  const holds = async ({ early, late, cutoffs, isReversed }) => {
    const cwd = scratchFolder();
    const home = join(cwd, 'home');
    const runs = [];
    for (const [day, rows] of [early, late].entries()) {
      for (const [feed, each] of Object.entries(rows)) writeFiles(cwd, { [`${feed}/${day}.jsonl`]: toJsonl(each) });
      runs.push(await reconcile({ cwd, home, ...mapFeeds((feed) => feed), cutoff: cutoffs[day] }));
    }
    if (isReversed) runs.reverse();
    const [before, after] = [await runs[0].table('orders'), await runs[1].table('orders')];
    const rowOf = (rows, id) => rows.find((row) => row.order_id === id) ?? null;
    const text = (row) => String(row && Object.values(row));
    const ids = [...new Set([...before, ...after].map((row) => row.order_id))].sort();

    const { orders, rollForward } = await diff(runs[0].id, runs[1].id, { home });
    expect(orders.map((order) => order.order_id).sort()).toEqual(
      ids.filter((id) => text(rowOf(before, id)) !== text(rowOf(after, id))),
    );
    expect(orders.filter((order) => order.causes.length === 0)).toEqual([]);
    for (const { currency, opening, late, reclassified, ...line } of rollForward) {
      const net = (rows) => sum(rows.filter((row) => row.currency === currency).map((row) => row.net_minor));
      expect([opening, opening + line.new + late + reclassified]).toEqual([net(before), net(after)]);
    }

    for (const row of after.slice(0, 3)) {
      const story = await explain(row.order_id, { home, run: runs[1].id });
      const order = rowOf(story.orders, row.order_id);
      expect(order).toMatchObject(row);
      const totals = [order.captures, order.refunds].map((terms) => sum(terms.map((term) => term.amount_minor)));
      expect(totals).toEqual([row.captured_minor, row.refunded_minor]);
      for (const entry of story.timeline) {
        expect(JSON.parse(entry.text)[`${entry.source}_id`]).toBe(entry.record_id);
        expect(entry.label).not.toBe('superseded');
      }
    }
  };
  await fc.assert(fc.asyncProperty(history, holds), { seed: 8, numRuns: 12, endOnFailure: true });
});

test('every break can be explained by its id, down to a row, and shows who accepted it', async () => {
  const { cwd, home, run } = await demoHome();
  appendFileSync(join(cwd, 'orders.csv'), ',USD,700,2026-01-20T00:00:00Z,2026-01-20T00:00:01Z\n');
  await run('2026-02-01');
  const { breaks } = await listBreaks({ home, estimate: false });
  expect(breaks.map(({ id }) => id)).toContainEqual(expect.stringMatching(/^order:\?/));
  for (const { id, subject } of breaks) {
    const story = await explain(id, { home });
    expect(story.breaks.map((each) => each.id)).toContain(id);
    expect(story.timeline.map((entry) => entry.record_id)).toContain(subject.startsWith('?') ? null : subject);
    expect(story.timeline.map((entry) => entry.label)).not.toContain('not_eligible');
  }

  await daybook(['accept', 'order:A-1006', '--reason', 'charged twice, credited by hand'], { cwd });
  const { stdout } = await daybook(['explain', 'ch_07'], { cwd });
  expect(stdout).toMatch(
    /Break order:A-1006: over_captured, 99\.00 USD.*accepted\.\n.*: charged twice, credited by hand/,
  );
});

test('under strict reading, an id with a # in it is not taken for the one without', async () => {
  const cwd = scratchFolder({ 'orders.csv': ordersCsv('#1001,USD,100', '1001,USD,250', '#1002,USD,300') });
  const home = join(cwd, 'home');
  await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01', reading: { strict: true } });
  expect(fates(await explain('#1001', { home }))).toEqual(['#1001 left_out invalid_id']);
  expect(fates(await explain('#1002', { home }))).toEqual(['#1002 left_out invalid_id']);
});
