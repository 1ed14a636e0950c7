import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { scratchSession } from '../support/scratch.js';
import { workspace } from './support.js';

test('an input that is published in slices keeps each row in its place, beside its own adjustment', async () => {
  const { cwd, lag, parquet } = workspace();
  const padding = Array.from({ length: 50 }, (_, index) => `true AS flag_${index}`).join();
  await parquet(
    'wide.parquet',
    `SELECT n, 'debit' AS card_type, DATE '2024-06-30' - (n % 101)::INTEGER AS date, DATE '2024-06-30' AS file_date,
      ${padding} FROM range(130001) AS every(n)`,
  );
  await lag({ input: 'wide.parquet', profile: {}, out: 'out', format: 'parquet' });
  const published = await scratchSession().one(sql`
    SELECT count(*) AS rows, count(*) FILTER (n = file_row_number AND current_lag_calculated = n % 101) AS sound
    FROM read_parquet(${join(cwd, 'out/transactions.parquet')})`);
  expect(published).toEqual({ rows: 130_001n, sound: 130_001n });
});
