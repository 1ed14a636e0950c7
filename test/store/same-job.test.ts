import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { acceptBreaks, explain, listBreaks, listRuns, prune, reconcile, showRun, verify } from '../../dist/index.js';
import { jobsToday } from '../../dist/server/today.js';
import { inHome } from '../audit/homes.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const TIMES = '2026-01-01T00:00:00Z,2026-01-01T00:00:00Z';
const orders = (...ids: string[]) =>
  `order_id,currency,amount_minor,posted_at,received_at\n${ids.map((id) => `${id},EUR,100,${TIMES}\n`).join('')}`;
const captures = (...ids: string[]) =>
  `capture_id,order_id,currency,amount_minor,posted_at,received_at\n${ids.map((id) => `c${id},${id},EUR,100,${TIMES}\n`).join('')}`;
const many = (prefix: string, length: number) => Array.from({ length }, (_, index) => `${prefix}${index}`);

function books(files: Record<string, string>) {
  const cwd = scratchFolder(files);
  const home = join(cwd, 'home');
  let day = 1;
  const run = (options) => reconcile({ cwd, home, cutoff: `2026-01-${String(++day).padStart(2, '0')}`, ...options });
  return { cwd, home, run };
}

test('a job keeps its acceptances and its yesterday through a glob, one more path and a renamed folder', async () => {
  const { cwd, home, run } = books({ 'o/1.csv': orders('A'), 'o/2.csv': orders('B'), 'c.csv': captures('B') });
  const first = await run({ orders: ['o/1.csv'] });
  await acceptBreaks(['A'], { home, reason: 'written off', by: 'finance' });
  const later = [await run({ orders: ['o/1.csv', 'o/2.csv'] }), await run({ orders: 'o', captures: 'c.csv' })];
  renameSync(join(cwd, 'o'), join(cwd, 'p'));
  later.push(await run({ orders: 'p', captures: 'c.csv' }));
  // The same paths are the same job, whatever they hold by now.
  writeFiles(cwd, { 'p/1.csv': orders('A', 'X', 'Y'), 'p/2.csv': orders('Z'), 'c.csv': captures('Z') });
  later.push(await run({ orders: 'p', captures: 'c.csv' }));

  expect(first.isNewJob).toBe(true);
  for (const [index, each] of later.entries()) {
    expect(each).toMatchObject({ jobId: first.jobId, isNewJob: false, summary: { breaks: { accepted: 1 } } });
    expect(each.summary.breaks.comparedWith).toBe([first, ...later][index].cutoff);
  }
  expect((await listBreaks({ home, job: first.jobId })).run).toBe(later[3].id);
  expect((await prune({ home, keepLast: 1 })).removed).toHaveLength(4);
  expect((await showRun('latest', { home })).isNewJob).toBe(false);
  expect((await verify({ home })).damage).toEqual([]);
});

test.each([
  ['its end', ['A'], ['A', 'B', 'C']],
  ['the end of a long file', many('A', 400), [...many('A', 400), ...many('B', 400)]],
  ['the start of a long file', many('A', 400), [...many('B', 400), ...many('A', 400)]],
])('a download under a new name continues its job when it has grown at %s', async (_where, before, after) => {
  const { run } = books({ 'jan/orders.csv': orders(...before), 'feb/orders (1).csv': orders(...after) });
  const first = await run({ orders: 'jan' });
  expect(await run({ orders: 'feb' })).toMatchObject({ jobId: first.jobId, isNewJob: false });
});

test('two shops stay two jobs, whatever else they share, and both together are a third', async () => {
  const shared = { 'shared/1.csv': captures(...many('X', 50)), 'shared/2.csv': captures(...many('Y', 50)) };
  const { run } = books({ 'a.csv': orders('A'), 'b.csv': orders('B'), 'none.csv': captures(), ...shared });
  const runs = [await run({ orders: 'a.csv', captures: 'shared' }), await run({ orders: 'b.csv', captures: 'shared' })];
  runs.push(await run({ orders: ['a.csv', 'b.csv'], captures: 'shared' }));
  expect(runs.map(({ isNewJob }) => isNewJob)).toEqual([true, true, true]);

  const downloads = books({ 'a.csv': orders('A'), 'b.csv': orders('B'), ...shared });
  await downloads.run({ input: ['a.csv', 'shared'] });
  expect((await downloads.run({ input: ['b.csv', 'shared'] })).isNewJob).toBe(true);

  const empty = books({ 'none.csv': orders(), 'a.csv': captures('A'), 'b.csv': captures('B') });
  await empty.run({ orders: 'none.csv' });
  expect((await empty.run({ orders: 'none.csv', captures: 'b.csv' })).isNewJob).toBe(true);
});

test('only a name joins a named job, and the summary says which job a run is', async () => {
  const { cwd, home, run } = books({ 'a.csv': orders('A'), 'b.csv': orders('B') });
  const command = (...words: string[]) =>
    daybook(['reconcile', '--home', home, '--engine', 'direct', '--cutoff', '2026-02-01', ...words], { cwd });
  await run({ orders: 'a.csv', name: 'shop', keepFiles: true });
  await acceptBreaks(['A'], { home, reason: 'written off', by: 'finance' });

  const unnamed = (await command('--orders', 'a.csv')).stdout;
  expect(unnamed).toMatch(/^Job: [0-9a-f]{8}, a new one\./m);
  expect(unnamed).toContain('To continue that job, give --name shop.');
  expect((await command('--orders', 'b.csv', '--name', 'shop')).stdout).toContain('Job: shop, continued.');
  expect((await showRun('latest', { home })).files.map(({ name }) => name)).toEqual(['a.csv', 'b.csv']);
  await expect(run({ orders: 'a.csv', name: '' })).rejects.toThrow('`name` is empty');
});

test("a cutoff in the future is never a job's current result, and is pruned", async () => {
  const { home, run } = books({ 'a.csv': orders('A') });
  const shop = (cutoff: string) => run({ orders: 'a.csv', name: 'shop', cutoff });
  const typo = await shop('2962-01-02');
  await expect(listBreaks({ home, job: 'shop' })).rejects.toThrow('has only run with a cutoff in the future');
  expect((await prune({ home, keepLast: 1 })).removed).toEqual([]);

  const real = await shop('2026-01-03');
  const laterTypo = await shop('2963-01-02');
  expect(laterTypo.summary.breaks.comparedWith).toBe(real.cutoff);
  expect((await listBreaks({ home, job: 'shop' })).run).toBe(real.id);
  expect((await listBreaks({ home })).run).toBe(real.id);
  expect((await listBreaks({ home, run: typo.id })).run).toBe(typo.id);
  expect((await explain('A', { home })).run).toBe(real.id);
  expect(await inHome(home, (opened) => jobsToday(opened, []))).toMatchObject([
    { result: { id: real.id }, trend: [{ run: real.id }] },
  ]);
  await acceptBreaks(['A'], { home, job: 'shop', reason: 'written off', by: 'finance' });
  expect(await inHome(home, ({ acceptances }) => acceptances.list())).toMatchObject([{ run: real.id }]);

  await prune({ home, keepLast: 1, keepMonthly: 12 });
  expect((await listRuns({ home })).map(({ id }) => id)).toEqual([real.id]);
});

test('once its cutoff has come, a run that was made early still yields to those made after it', () =>
  inHome(scratchFolder(), ({ runs }) => {
    const complete = (cutoff: number) => {
      const request = { job: 'reconcile', cwd: '/', inputs: [], settings: { cutoff: String(cutoff) }, full: false };
      const id = runs.start(request, 'direct');
      runs.finish(id, 'completed');
      return runs.get(id);
    };
    const tomorrow = (Date.now() + 86_400_000) * 1000;
    const early = complete(tomorrow);
    const real = complete(early.finishedAt);
    expect(runs.results(real, { asOf: tomorrow }).map(({ id }) => id)).toEqual([real.id, early.id]);
  }));
