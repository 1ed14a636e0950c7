import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';
import { refusal } from './capped.js';

const reconcile = (orders) => ['reconcile', '--orders', orders, '--cutoff', '2026-02-01', '--out', 'out'];

test('more than 100,000 files are refused before any is copied', async () => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'orders'));
  for (let file = 0; file <= 100_000; file++) writeFileSync(join(cwd, 'orders', `${file}.csv`), '');
  expect(await refusal(reconcile('orders'), { cwd })).toContain('more than the 100,000 files');
});

test('a total past 64 bits is refused, and is never wrapped or rounded', async () => {
  const cwd = scratchFolder();
  const fewest = 2n ** 63n / 10n ** 12n + 1n;
  await scratchSession().run(sql`
    COPY (
      SELECT n::VARCHAR AS order_id, 'USD' AS currency, ${10n ** 12n} AS amount_minor,
        TIMESTAMP '2026-01-01' AS posted_at, posted_at AS received_at
      FROM range(${fewest}) AS every(n)
    ) TO ${join(cwd, 'orders.parquet')}`);
  const message = await refusal(reconcile('orders.parquet'), { cwd, megabytes: 1500, cpuSeconds: 60 });
  expect(message).toContain('a total is past 9,223,372,036,854,775,807');
});
