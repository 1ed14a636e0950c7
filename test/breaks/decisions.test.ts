import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  acceptBreaks,
  explain,
  exportRun,
  forgetFile,
  listBreaks,
  listDecisions,
  noteBreaks,
  query,
  reconcile,
  replay,
  undoDecisions,
  verify,
} from '../../dist/index.js';
import { shopExport } from '../exports/shop-export.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { capture, openShop, order } from './support.js';

const ORDERS = { 'orders/a': [order('A', 30), order('B', 50), order('C', 900), order('Y', 5, 1, { currency: 'JPY' })] };
const idsOf = (breaks) => breaks.map(({ id }) => id);

test('a filter accepts just the breaks that were stated, and an undo opens them again', async () => {
  const shop = openShop(ORDERS);
  const { home } = shop;
  await shop.run(2);
  const small = { kind: ['unpaid'], currency: ['usd'], maxAmount: '0.50' };

  await expect(shop.accept({ search: '' })).rejects.toThrow('no filter is given');
  await expect(shop.accept({ kinds: ['unpaid'] })).rejects.toThrow('no option named "kinds"');
  await expect(shop.accept({ maxAmount: '1' })).rejects.toThrow('`maxAmount` needs exactly one `currency`');
  await expect(shop.accept(small, { count: 3 })).rejects.toThrow('would accept 2 breaks, for 0.80 USD');
  await expect(shop.accept(small, { total: { USD: '0.81' } })).rejects.toMatchObject({ code: 'not_as_stated' });
  const accepted = await shop.accept(small, { count: 2, total: { USD: '0.8' }, account: 'Bad debts' });
  expect(accepted).toMatchObject([
    { id: 'order:B', acceptance: { decision: 1, account: 'Bad debts' } },
    { id: 'order:A', acceptance: { decision: 2 } },
  ]);
  expect(idsOf((await shop.list()).breaks)).toEqual(['order:C', 'order:Y']);

  const undo = (...names) => undoDecisions(names, { home, reason: 'too soon', by: 'audit' });
  expect(await undo('A')).toMatchObject([{ decision: 2, kind: 'accept', undoneBy: 3 }]);
  await expect(undo('decision:1-2')).rejects.toThrow('audit has already undone decision:2');
  await expect(undo('decision:3')).rejects.toMatchObject({ code: 'not_undoable' });
  await expect(undo('decision:9')).rejects.toMatchObject({ code: 'unknown_decision' });
  await undo('decision:1');
  expect((await shop.list()).tally).toMatchObject({ open: 4, accepted: 0 });
  expect((await listDecisions({ home })).map(({ kind, id, undoneBy }) => [kind, id, undoneBy])).toEqual([
    ['accept', 'order:B', 4],
    ['accept', 'order:A', 3],
    ['undo', 'decision:2', null],
    ['undo', 'decision:1', null],
  ]);
  expect(await verify({ home })).toMatchObject({ ok: true, checked: { decisions: 4 } });
});

test('notes stay with a break, and a decision is refused when somebody else was first', async () => {
  const shop = openShop(ORDERS);
  const { home } = shop;
  await shop.run(2);
  const { lastDecision } = await shop.list();
  const note = (names, options) => noteBreaks(names, { home, by: 'sales', ...options });
  const listed = async (filter) => idsOf((await shop.list({ ...filter, sort: 'id' })).breaks);

  await expect(note(['A'], {})).rejects.toThrow('nothing to note');
  await expect(note(['A'], { followUp: '2026-02-30' })).rejects.toThrow('a day, such as');
  await note(['A', 'B'], { text: 'reminder sent', assignee: 'Support', followUp: '2026-01-10' });
  await note(['B'], { assignee: 'none', followUp: '2026-01-20' });
  await shop.run(3);
  expect(await listed({ assignee: 'support' })).toEqual(['order:A']);
  expect(await listed({ followUpBy: '2026-01-19' })).toEqual(['order:A']);
  expect(await listed({ followUpBy: '2026-01-20' })).toEqual(['order:A', 'order:B']);

  await expect(shop.accept(['C', 'A'], { lastDecision })).rejects.toThrow(
    /^sales put a note on order:A .*reminder sent/,
  );
  const race = await Promise.allSettled(['finance', 'audit'].map((by) => shop.accept(['C'], { by })));
  expect(race.filter(({ status }) => status === 'rejected')).toMatchObject([{ reason: { code: 'already_decided' } }]);
  await expect(shop.accept(['C'], { by: 'sales' })).rejects.toThrow(/^(finance|audit) accepted order:C/);

  await undoDecisions(['B'], { home, reason: 'a slip', by: 'sales' });
  expect((await shop.list({ search: 'order:B' })).breaks).toMatchObject([
    { assignee: 'Support', followUp: '2026-01-10', notes: [{ by: 'sales', text: 'reminder sent' }] },
  ]);
});

test('undoing a forget brings the file back, also after the job has run without it', async () => {
  const shop = openShop(ORDERS);
  const decider = { home: shop.home, job: 'daily', reason: 'test orders', by: 'finance' };
  const ordersOn = async (cutoff) => (await shop.run(cutoff, { name: 'daily', keepFiles: true })).counts.orders;
  await ordersOn(2);
  shop.put({ 'orders/a': undefined });
  await forgetFile('orders/a', decider);
  expect(await ordersOn(3)).toBe(80);
  await undoDecisions(['orders/a'], decider);
  expect(await ordersOn(4)).toBe(84);
  await forgetFile('orders/a', decider);
  expect(await ordersOn(5)).toBe(80);
});

test("the table of breaks has the run's own decisions for good, and a replay leaves it out", async () => {
  const shop = openShop(ORDERS);
  const { home } = shop;
  await shop.run(2);
  await shop.accept(['C'], { account: 'Goodwill' });
  await noteBreaks(['A'], { home, by: 'sales', text: '=called', followUp: '2026-01-10' });
  const run = await shop.run(4, { out: 'out' });
  const rows = await run.table('breaks');
  expect(rows).toMatchObject([
    { id: 'order:B', kind: 'unpaid', amount_minor: 50n, age_days: 2n, standing: 'open', change: 'persisting' },
    { id: 'order:A', note: '=called', follow_up: '2026-01-10', accepted_by: null },
    { id: 'order:Y' },
    { id: 'order:C', standing: 'accepted', accepted_by: 'finance', account: 'Goodwill' },
  ]);

  await undoDecisions(['C', 'A'], { home, reason: 'a slip', by: 'finance' });
  await exportRun(run.id, { home, out: join(shop.cwd, 'again') });
  const csvIn = (folder) => readFileSync(join(shop.cwd, folder, 'breaks.csv'), 'utf8');
  expect(csvIn('again')).toBe(csvIn('out'));
  for (const format of ['xlsx', 'sqlite', 'parquet'] as const) {
    expect((await exportRun(run.id, { home, format, out: join(shop.cwd, format) })).counts.breaks).toBe(4);
  }
  expect((await query("SELECT id FROM breaks WHERE standing = 'accepted'", { home })).rows).toHaveLength(1);
  const replayed = await replay(run.id, { home });
  expect([replayed.ok, replayed.tables.some(({ table }) => table === 'breaks')]).toEqual([true, false]);
});

test('what is at stake counts money once that two breaks show', async () => {
  const inMemory = await reconcile({
    orders: [order('A', 100), order('B', 100), order('C', 40)],
    captures: [capture('a', 'lost', 100), capture('x', 'stranger', 7)],
    cutoff: '2026-02-01',
  });
  expect(inMemory.summary.breaks.money).toMatchObject({ new: { USD: '347' }, open: { USD: '247' } });
  expect(await inMemory.table('breaks')).toHaveLength(5);

  const shop = openShop({ 'orders/a': [order('A', 100), order('B', 20)], 'captures/a': [capture('a', 'A', 100)] });
  await shop.run(2);
  shop.put({ 'captures/a': undefined });
  await shop.run(3);
  expect((await shop.list()).tally).toMatchObject({ open: 3, money: { open: { USD: '120' } } });
});

test('breaks show, and are found by, the number that staff know', async () => {
  const orders = shopExport({ order: 1783, id: '6100000032768' }, { order: 1784, id: '6100000065536', total: 20 });
  const cwd = scratchFolder({ 'in/orders.csv': orders });
  const home = join(cwd, '.daybook');
  const { summary } = await reconcile({ cwd, home, input: 'in', cutoff: '2026-02-01', out: 'out' });
  expect(summary.breaks.largestNew[0]).toMatchObject({ id: 'order:6100000032768', orderNumber: '#1783' });
  expect(readFileSync(join(cwd, 'out/report.html'), 'utf8')).toContain('#1783');
  expect(readFileSync(join(cwd, 'out/breaks.csv'), 'utf8')).toContain('order:6100000032768,"#1783",unpaid');
  expect(idsOf((await listBreaks({ home, search: '#1784' })).breaks)).toEqual(['order:6100000065536']);
  expect(await explain('#1783', { home })).toMatchObject({ breaks: [{ orderNumber: '#1783' }] });
  expect(idsOf(await acceptBreaks(['#1784'], { home, reason: 'a gift', by: 'sales' }))).toEqual([
    'order:6100000065536',
  ]);

  const run = async (...args) => (await daybook(args, { cwd, env: { DAYBOOK_USER: 'finance' } })).stdout;
  await run('note', '1783', '--assignee', 'sales', '--text', 'called');
  const listed = await run('breaks', '--assignee', 'sales');
  expect(listed).toMatch(/^#1783 +order:6100000032768 +unpaid .*assigned to sales; finance: called$/m);
  expect(listed).toMatch(/^\d open breaks? needs? a person, with 100.00 EUR at stake\.\n/);
  expect(listed).toContain('unpaid: No payment was found for the order.\n  Add the file');
  expect(await run('accept', '--kind', 'unpaid', '--reason', 'old')).toContain('You accepted 1 break, for 100.00 EUR.');
  expect(await run('undo', '#1784', '--reason', 'no gift')).toContain('You took back 1 decision.');
  expect(await run('breaks', '--log')).toMatch(/^decision:1 .* accept +order:6100000065536 .*undone by decision:4$/m);
});
