import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capture, day, openShop, order } from './support.js';

const restatementIn = ({ notices }) => notices.find((notice) => notice.startsWith('These figures replace'));

test('other figures for a cutoff that was reported say so, and what changed', async () => {
  const shop = openShop({ 'orders/a': [order('A', 1000), order('B', 1000)] });
  const first = await shop.run(3, { out: 'out' });
  expect(restatementIn(await shop.run(4))).toBeUndefined();

  shop.put({ 'captures/late': [capture('c', 'A', 1000)] });
  const second = await shop.run(3, { out: 'out' });
  expect(restatementIn(second)).toBe(
    `These figures replace those that run ${first.id} reported for ${day(3)}: 1 order changed (A), ` +
      'USD captured from 4.00 to 14.00, USD net from 3.95 to 13.95, paid orders from 79 to 80, unpaid orders from 2 to 1.',
  );
  expect(readFileSync(join(shop.cwd, 'out/report.html'), 'utf8')).toContain('These figures replace');

  shop.put({ 'captures/late': [capture('c', 'B', 1000)] });
  expect(restatementIn(await shop.run(3))).toMatch(/: 2 orders changed \(A, B\)\.$/);
});

test('the same figures are not remarked on, whatever else the files now hold', async () => {
  const shop = openShop();
  await shop.run(3);
  expect(restatementIn(await shop.run(3, { full: true }))).toBeUndefined();
  shop.put({ 'orders/later': [order('A', 1000, 5)], 'orders/again': [order('quiet1', 5, 0)] });
  expect(restatementIn(await shop.run(3))).toBeUndefined();
});
