import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reconcile } from '../../dist/index.js';
import { capturesCsv, shopFolder } from '../support/shop.js';

test('the report has the money, the breaks and the seal, keeps markup as text, and needs no other file', async () => {
  const cwd = shopFolder({ 'captures.csv': capturesCsv('c1,o1,USD,1250', '<script>alert(1)</script>,o1,USD,77') });
  const feeds = { orders: 'orders.csv', captures: 'captures.csv' };
  const { seal } = await reconcile({ ...feeds, cutoff: '2026-02-01', cwd, home: join(cwd, 'home'), out: 'out' });

  const page = readFileSync(join(cwd, 'out/report.html'), 'utf8');
  for (const text of ['As of 2026-02-01 00:00:00 UTC', '>12.50<', '>order:o2<', '<svg', seal])
    expect(page).toContain(text);
  expect(page).toContain('&lt;script&gt;');
  expect(page).not.toMatch(/<script|src=|href=|url\(/);
});
