import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportRun, listRuns, retryRun, verify } from '../../dist/index.js';
import { parseJobs } from '../../dist/schedule/config/load.js';
import { openShop, order } from '../breaks/support.js';

const published = ({ cwd }, out = 'out') => readFileSync(join(cwd, out, 'orders.csv'), 'utf8');

test('a link to a folder that is missing is refused, wherever it lies in the path', async () => {
  const shop = openShop();
  const { cwd, home } = shop;
  symlinkSync('share/books', join(cwd, 'out'));
  const refusal = /out: this is a link to share\/books, which does not exist/;
  await expect(shop.run(2, { out: 'out' })).rejects.toThrow(refusal);
  await expect(shop.run(2, { out: 'out/2026/january' })).rejects.toThrow(refusal);
  const { id } = await shop.run(2);
  await expect(exportRun(id, { home, out: join(cwd, 'out') })).rejects.toThrow(refusal);

  mkdirSync(join(cwd, 'share/books'), { recursive: true });
  await shop.run(2, { out: 'out' });
  expect(readdirSync(join(cwd, 'share/books'))).toContain('orders.csv');
});

test("a named job's folder takes no other job's result, from any home", async () => {
  const shop = openShop({ 'orders/eu': [order('EU1', 10)] });
  const { cwd, home } = shop;
  const eu = await shop.run(2, { name: 'eu', out: 'out' });
  shop.put({ 'orders/eu': undefined });
  const refusal = /holds the result of another job, "eu"/;
  await expect(shop.run(2, { name: 'us', out: 'out' })).rejects.toThrow(refusal);
  await expect(shop.run(2, { out: 'out', home: join(cwd, 'another') })).rejects.toThrow(refusal);
  const us = await shop.run(2, { name: 'us' });
  await expect(exportRun(us.id, { home, out: join(cwd, 'out') })).rejects.toThrow(refusal);
  expect(published(shop)).toContain('EU1');

  await shop.run(3, { name: 'eu', out: 'out' });
  expect(published(shop)).not.toContain('EU1');
  await exportRun(eu.id, { home, out: join(cwd, 'out') });
  expect(published(shop)).toContain('EU1');
});

test('the check of daybook.yaml refuses two jobs whose folders meet', () => {
  const job = (name, out) => `  ${name}: { job: reconcile, orders: o, out: "${out}" }\n`;
  const check = (one, other) => () => parseJobs(`jobs:\n${job('eu', one)}${job('us', other)}`, '/shop/daybook.yaml');
  expect(check('results', './results/')).toThrow(/:3: jobs.us.out: job eu writes to the same folder/);
  expect(check('results/{date}', '/shop/results/{yesterday}')).toThrow(/the same folder/);
  expect(check('results/us', 'results')).toThrow(/one lies in the other/);
  expect(check('results', 'results-us')()).toHaveLength(2);
  expect(check('results/{date}/eu', 'results/{date}/us')()).toHaveLength(2);
});

test.each([
  ['a later day', 4, false],
  ['the same day', 3, false],
  ['an earlier day', 2, true],
  ['a cutoff in the future', '2999-01-01', true],
])('a retry after the job has published %s', async (_what, cutoff, replaces) => {
  const shop = openShop();
  const { cwd, home } = shop;
  const options = { name: 'daily', out: 'out' };
  await shop.run(2, options);
  appendFileSync(join(cwd, 'out/orders.csv'), '\n');
  await expect(shop.run(3, options)).rejects.toThrow(/was edited/);
  const [failed] = await listRuns({ home });
  rmSync(join(cwd, 'out'), { recursive: true });
  shop.put({ 'orders/newer': [order('newer', 10)] });
  await shop.run(cutoff, options);

  const { status, out, notices } = await retryRun(failed.id, { home });
  expect(status).toBe('completed');
  expect(published(shop).includes('newer')).toBe(!replaces);
  expect(out).toBe(replaces ? join(cwd, 'out') : null);
  expect(notices.join().includes('keeps its later result')).toBe(!replaces);
  expect((await verify({ home })).ok).toBe(true);
});
