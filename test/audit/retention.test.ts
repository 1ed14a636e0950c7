import { appendFileSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { expiredRuns } from '../../dist/audit/prune/retention.js';
import { backup, listRuns, prune, reconcile, replay, verify } from '../../dist/index.js';
import { withoutPruning } from '../../dist/store/pruning-lock.js';
import { daybook, daybookJson } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { demoHome, inHome } from './homes.js';

const day = (number: number) => new Date(Date.UTC(2026, 0, number)).toISOString().slice(0, 10);

const HEADERS = { orders: 'order_id', captures: 'capture_id,order_id', refunds: 'refund_id,capture_id' };

/** Adds a day to its fortnight's files: orders, yesterday's captures, a late refund and a conflict. */
function deliverDay(cwd: string, number: number) {
  const at = (posted: number) => `${day(posted)}T10:00:00Z,${day(number)}T11:00:00Z\n`;
  const ids = (of: number) => [1, 2, 3, 4, 5, 6].map((index) => `${of}-${index}`);
  const captures = ids(number - 1).map((id) => `c${id},o${id},USD,500,${at(number)}`);
  const rows = {
    orders: ids(number).map((id) => `o${id},USD,500,${at(number)}`),
    captures: [...captures, `c${number - 4}-1,o${number - 4}-1,USD,7,${at(number)}`],
    refunds: [`r${number},c${number - 5}-2,USD,100,${at(number - 2)}`],
  };
  for (const [feed, header] of Object.entries(HEADERS)) {
    const name = `${feed}/${Math.floor(number / 14)}.csv`;
    if (number % 14 === 0) writeFiles(cwd, { [name]: `${header},currency,amount_minor,posted_at,received_at\n` });
    appendFileSync(join(cwd, name), rows[feed].join(''));
  }
}

test('thirty daily runs replay after the inputs are gone, after a prune, and from a restored backup', async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  const feeds = { orders: 'orders', captures: 'captures', refunds: 'refunds' };
  const runs = [];
  for (let number = 0; number < 63; number++) {
    deliverDay(cwd, number);
    if (number >= 28) runs.push(await reconcile({ ...feeds, cwd, home, cutoff: day(number + 1) }));
  }
  for (const feed of Object.values(feeds)) rmSync(join(cwd, feed), { recursive: true });
  const kept = runs.slice(5);
  const layers = await inHome(home, ({ steps }) => steps.checkpoint(kept[0].id, 'aggregate').facts.below);
  expect(layers.length, 'the oldest kept run builds on pruned ones').toBeGreaterThan(0);

  const pruning = await prune({ home, keepLast: 30 });
  expect(pruning.removed.map(({ id }) => id).reverse()).toEqual(runs.slice(0, 5).map(({ id }) => id));
  const restored = join(cwd, 'restored');
  expect((await backup(restored, { home })).ok).toBe(true);

  const notices = [];
  for (const folder of [home, restored]) {
    for (const { id } of kept) {
      expect((await replay(id, { home: folder, onNotice: (notice) => notices.push(notice) })).identical).toBe(true);
    }
    expect(await verify({ home: folder, seals: runs.map(({ seal }) => seal) })).toMatchObject({
      ok: true,
      rebuilt: [],
    });
    rmSync(folder, { recursive: true });
  }
  expect(notices, 'nothing had to be rebuilt').toEqual([]);
}, 900_000);

test('nothing goes without a rule or on a dry run, and a prune gives the space back', async () => {
  const rows = Array.from({ length: 40_000 }, (_, index) => `order-${index * 7919},USD,${index + 1}`);
  const cwd = scratchFolder({ 'orders.csv': ordersCsv(...rows) });
  const home = join(cwd, '.daybook');
  const old = await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01' });
  writeFiles(cwd, { 'orders.csv': ordersCsv('o1,USD,1') });
  await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01' });
  const storeBytes = () => statSync(join(home, 'daybook.sqlite')).size;
  const before = storeBytes();

  expect((await daybookJson(['prune'], { cwd })).removed).toEqual([]);
  const planned = await daybookJson(['prune', '--keep-last', '1', '--dry-run'], { cwd });
  expect(planned).toMatchObject({ removed: [{ id: old.id }], kept: 1, evidence: 1 });
  expect([await listRuns({ home }), readdirSync(join(home, 'evidence'))].map((list) => list.length)).toEqual([2, 2]);

  expect(await daybookJson(['prune', '--keep-last', '1'], { cwd })).toEqual({ ...planned, dryRun: false });
  expect(existsSync(join(home, 'evidence', old.files[0].sha256))).toBe(false);
  expect(storeBytes()).toBeLessThan(before - 500_000);
  expect(await verify({ home, seals: [old.seal] })).toMatchObject({ ok: true, pruned: [old.id] });
  expect((await daybook(['show', old.id], { cwd })).stderr).toContain('was pruned');
});

test('a job that keeps its files still has those that left before the pruned runs', async () => {
  const cwd = scratchFolder({ 'in/a.csv': ordersCsv('a,USD,1') });
  const options = { cwd, home: join(cwd, 'home'), orders: 'in', cutoff: '2026-02-01', keepFiles: true };
  await reconcile(options);
  rmSync(join(cwd, 'in/a.csv'));
  writeFiles(cwd, { 'in/b.csv': ordersCsv('b,USD,1') });
  await reconcile(options);
  expect((await prune({ home: options.home, keepLast: 1 })).removed).toHaveLength(1);
  expect((await reconcile({ ...options, full: true })).counts.orders).toBe(2);
});

test('each rule keeps its runs, job by job', () => {
  const micros = (time: string) => Date.parse(time) * 1000;
  const runs = [
    ['shop', 'completed', '2025-12-31T23:00:00Z'],
    ['shop', 'completed', '2026-01-30T23:00:00Z'],
    ['shop', 'completed', '2026-01-31T23:00:00Z'],
    ['shop', 'failed', '2026-02-01T23:00:00Z'],
    ['shop', 'completed', '2026-02-02T23:00:00Z'],
    ['shop', 'failed', '2026-02-03T23:00:00Z'],
    [undefined, 'completed', '2026-01-01T00:00:00Z'],
    [undefined, 'running', '2026-01-02T00:00:00Z'],
  ].map(([name, status, cutoff], position) => ({
    position,
    status,
    series: String(name),
    startedAt: micros(cutoff),
    cutoff: micros(cutoff),
    request: { name, settings: { timezone: 'Europe/Berlin' } },
  }));
  const expired = (rules, now = '2026-02-04') =>
    expiredRuns(runs.toReversed(), rules, micros(now)).map((run) => run.position);
  expect(expired({ keepLast: 2 })).toEqual([3, 1, 0]);
  expect(expired({ keepMonthly: 3 })).toEqual([3, 1]);
  expect(expired({ keepDays: 3 })).toEqual([6, 2, 1, 0]);
  expect(expired({ keepDays: 3 }, '2030-01-01')).toEqual([6, 3, 2, 1, 0]);
});

test('a prune waits for a job that is at work, and for a backup', async () => {
  const { home, runs } = await demoHome('2026-01-10', '2026-02-01');
  const notices = [];
  const pruneSoon = () => prune({ home, keepLast: 1, onNotice: (notice) => notices.push(notice) });
  const waited = async (count: number) => {
    while (notices.length < count) await setTimeout(10);
    expect((await listRuns({ home })).map(({ id }) => id)).toContain(runs[0].id);
  };
  await inHome(home, async (opened) => {
    const run = opened.runs.start(opened.runs.get('latest').request, 'direct');
    opened.steps.begin({ run, name: 'manifest' });
    const pruning = pruneSoon();
    await waited(1);
    await withoutPruning(opened, async () => {
      opened.runs.finish(run, 'cancelled');
      await setTimeout(300);
      await waited(1);
    });
    expect((await pruning).removed.map(({ id }) => id)).toEqual([runs[0].id]);
    expect(notices).toEqual([`Waiting for run ${run} to finish.`]);
  });
});

test('backups and prunes beside running jobs leave every copy whole', async () => {
  const { cwd, home } = await demoHome('2026-01-10');
  const feeds = ['--orders', 'orders.csv', '--captures', 'captures.csv', '--refunds', 'refunds.csv'];
  let isOver = false;
  const jobs = (async () => {
    const statuses = [];
    for (const cutoff of ['2026-01-25', '2026-01-26', '2026-01-10', '2026-01-27']) {
      statuses.push((await daybook(['reconcile', ...feeds, '--cutoff', cutoff, '--out', 'out'], { cwd })).status);
    }
    isOver = true;
    return statuses;
  })();
  for (let copy = 0; !isOver; copy++) {
    const [copied] = await Promise.all([backup(join(cwd, `copy-${copy}`), { home }), prune({ home, keepLast: 1 })]);
    expect(copied.damage).toEqual([]);
  }
  expect(await jobs).toEqual([0, 0, 0, 0]);
  expect((await verify({ home })).damage).toEqual([]);
  await expect(backup(cwd, { home })).rejects.toThrow('the folder is not empty');
});
