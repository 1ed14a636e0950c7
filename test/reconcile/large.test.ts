import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { daybookJson, tableBytes } from '../support/daybook.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

const ORDERS = 130_000;

test('a ledger that is written a feed at a time is whole and in order, whatever the threads', async () => {
  const [cwd, session] = [scratchFolder(), scratchSession()];
  const payload = sql`'USD' AS currency, n + 1 AS amount_minor, TIMESTAMP '2026-01-01' AS posted_at, posted_at AS received_at`;
  const ids = {
    orders: sql`md5(n::VARCHAR) AS order_id`,
    captures: sql`'c' || n AS capture_id, md5(n::VARCHAR) AS order_id`,
  };
  for (const [feed, columns] of Object.entries(ids)) {
    await session.run(
      sql`COPY (SELECT ${columns}, ${payload} FROM range(${ORDERS}) AS every(n)) TO ${join(cwd, `${feed}.parquet`)}`,
    );
  }
  const args = ['reconcile', '--orders', 'orders.parquet', '--captures', 'captures.parquet', '--cutoff', '2026-02-01'];
  for (const limit of ['500MB', '2GB']) {
    await daybookJson([...args, '--out', limit, '--format', 'parquet'], { cwd, env: { DAYBOOK_MEMORY_LIMIT: limit } });
  }
  expect(tableBytes(join(cwd, '500MB'))['ledger.parquet'] === tableBytes(join(cwd, '2GB'))['ledger.parquet']).toBe(
    true,
  );

  const found = await session.one(sql`
    SELECT count(DISTINCT (source, record_id)) AS records, count(*) FILTER (place <> file_row_number) AS misplaced
    FROM (
      SELECT *, file_row_number, row_number() OVER (ORDER BY source, record_id) - 1 AS place
      FROM read_parquet(${join(cwd, '2GB', 'ledger.parquet')})
    )`);
  expect(found).toEqual({ records: BigInt(2 * ORDERS), misplaced: 0n });
});
