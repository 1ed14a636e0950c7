import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { forgetFile, prune, reconcile, replay, verify } from '../../dist/index.js';
import { inHome } from '../audit/homes.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';

const TIMES = '2026-01-01T00:00:00Z,2026-01-01T00:00:00Z';
const order = (id: string, amount = 100) =>
  `order_id,currency,amount_minor,posted_at,received_at\n${id},EUR,${amount},${TIMES}\n`;
const BAD = `${order('bad')}half,EUR\n`;

function keepingJob(files: Record<string, string>) {
  const cwd = scratchFolder(files);
  const home = join(cwd, 'home');
  const run = (day: number, orders: string | string[] = 'in') =>
    reconcile({ cwd, home, name: 'daily', keepFiles: true, orders, cutoff: `2026-01-0${day + 1}` });
  const forget = (file: string, job = 'daily') => forgetFile(file, { home, job, reason: 'wrong', by: 'finance' });
  const replace = (gone: string, added: Record<string, string>) => {
    rmSync(join(cwd, gone));
    writeFiles(cwd, added);
  };
  return { cwd, home, run, forget, replace };
}

const idsOf = async (result) => (await result.table('orders')).map(({ order_id }) => order_id);

test("a failed day's files are kept, through a prune, and its bad one stops the job until it is forgotten", async () => {
  const { home, run, forget, replace } = keepingJob({ 'in/1.csv': order('A') });
  await run(1);
  replace('in/1.csv', { 'in/2.csv': order('B'), 'in/bad file.csv': BAD });
  await expect(run(2)).rejects.toThrow('bad file.csv');
  replace('in/2.csv', { 'in/3.csv': order('C') });
  replace('in/bad file.csv', {});
  await prune({ home, keepLast: 1 });

  await expect(run(3)).rejects.toThrow('run: daybook forget "in/bad file.csv" --job daily --reason TEXT');
  await forget('in/bad file.csv');
  expect(await idsOf(await run(3))).toEqual(['A', 'B', 'C']);
});

test("a failed day's dated paths are read again, whether a file was bad or missing", async () => {
  const { cwd, run } = keepingJob({ '1.csv': order('A'), '2.csv': BAD, '3.csv': order('C'), '4.csv': order('E') });
  await run(1, '1.csv');
  await expect(run(2, '2.csv')).rejects.toThrow('2.csv');
  await expect(run(3, ['3.csv', 'late.csv', 'never.csv'])).rejects.toThrow('no such file');
  writeFiles(cwd, { '2.csv': order('B'), 'late.csv': order('D') });
  expect(await idsOf(await run(4, '4.csv'))).toEqual(['A', 'B', 'C', 'D', 'E']);
});

test('forget drops one kept file, in the sealed log, and leaves earlier runs as they were', async () => {
  const { cwd, home, run, replace } = keepingJob({ 'in/1.csv': order('A'), 'in/2.csv': order('B', 99900) });
  const before = await run(1);
  replace('in/1.csv', {});
  replace('in/2.csv', { 'in/2-corrected.csv': order('B', 999) });
  const words = ['forget', '2.csv', '--job', 'daily', '--reason', 'wrong amount', '--by', 'finance', '--home', home];
  const { stdout } = await daybook(words, { cwd });
  expect(stdout).toContain('Forgot in/2.csv.');

  for (const day of [2, 3]) {
    const after = await run(day);
    expect(after.files.map(({ name }) => name)).toEqual(['in/1.csv', 'in/2-corrected.csv']);
    expect(after.notices.join()).not.toContain('in/2.csv');
  }
  const seals = [/Seal: (\w+)/.exec(stdout)[1]];
  expect(await verify({ home, seals })).toMatchObject({ ok: true, checked: { decisions: 1, acceptances: 0 } });
  expect(await inHome(home, ({ decisions }) => decisions.list())).toMatchObject([
    { kind: 'forget', subject: 'in/2.csv', by: 'finance', reason: 'wrong amount', run: before.id },
  ]);
  expect((await replay(before.id, { home })).identical).toBe(true);
});

test('a forgotten file that is in the inputs counts, and forget refuses what it cannot tell apart', async () => {
  const { run, forget, replace } = keepingJob({ 'in/a/1.csv': order('A'), 'in/b/1.csv': order('B') });
  await run(1);
  await expect(forget('1.csv')).rejects.toThrow('job daily keeps several files named "1.csv"');
  await expect(forget('2.csv')).rejects.toThrow('job daily keeps no file named "2.csv"');
  await expect(forget('in/a/1.csv', 'other')).rejects.toMatchObject({ code: 'unknown_job' });
  await forget('in/a/1.csv');
  await expect(forget('in/a/1.csv')).rejects.toMatchObject({ code: 'unknown_file' });

  expect((await run(2)).notices.join()).toContain('Forgotten, but in the inputs and so counted: in/a/1.csv.');
  replace('in/a/1.csv', {});
  expect(await idsOf(await run(3))).toEqual(['A', 'B']);
});
