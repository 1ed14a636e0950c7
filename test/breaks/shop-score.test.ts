import { join } from 'node:path';
import { expect, test } from 'vitest';
import { judge, readTruth } from '../../bench/shop/judge.mjs';
import { makeShop } from '../../bench/shop/shop.mjs';
import { listBreaks, reconcile } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';

test("a generated shop's January has every planted problem, few false breaks and no wrong link", async () => {
  const cwd = scratchFolder();
  const home = join(cwd, 'home');
  makeShop(cwd, { country: 'uk', seed: 3, orders: 1200 });
  const books = { from: '2026-01-01', cutoff: '2026-02-01', timezone: 'Europe/London' };
  const run = await reconcile({ cwd, home, engine: 'direct', input: 'jan', ...books });
  const { breaks } = await listBreaks({ home, estimate: false });

  const score = judge(readTruth(cwd, 'jan'), { breaks, ledger: await run.table('ledger') });
  expect(score.problems).toBeGreaterThan(10);
  expect(score).toMatchObject({ missed: [], wrongLinks: [], passes: true });
  expect(breaks.filter(({ source }) => source === 'download').map(({ id }) => id)).toEqual(['download:paypal']);
});
