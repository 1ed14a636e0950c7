import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { fates, repeatedOrders } from '../../dist/normalize/rules/tables.js';
import { checkedTally } from '../../dist/normalize/rules/tally.js';
import { scratchSession } from '../support/scratch.js';

const records = sql`
  SELECT position, 10 AS bytes, if(position = 3, 'null_items', '') AS reasons, 'USD' AS currency,
    1 AS item_count, 6 AS gross_minor
  FROM range(4) AS every(position)`;
const items = sql`
  SELECT position, 'a' AS source_id, 'b' AS source_sha256, position + 1 AS line_number, 'O' AS order_id,
    'L' AS line_id, 'S' AS sku, 2 AS quantity, 3 AS unit_price_minor
  FROM range(3) AS every(position)`;
const sound = fates({ records, items }, sql`(position = 2)`);
const input = { records: 4, bytes: 40 };

test('sound results pass', async () => {
  const { counts } = await checkedTally(scratchSession(), sound, input);
  expect(counts).toEqual({ orders: 2, lines: 2, rejects: 2 });
});

test.each([
  ['a lost record', 'rejected', sql`FROM ${sound.rejected} LIMIT 1`, 'exactly one'],
  [
    'one record in place of another',
    'rejected',
    sql`SELECT * REPLACE (0 AS position) FROM ${sound.rejected}`,
    'exactly one',
  ],
  ['a shortened record', 'accepted', sql`SELECT * REPLACE (9 AS bytes) FROM ${sound.accepted}`, 'every byte'],
  ['a line of a rejected order', 'kept', items, 'add up'],
])('%s fails the check', async (_, name, rows, promise) => {
  await expect(checkedTally(scratchSession(), { ...sound, [name]: rows }, input)).rejects.toThrow(promise);
});

test('shares of the ids together find every repeat once', async () => {
  const session = scratchSession();
  const orders = sql`SELECT position, 'O' || position % 80 AS order_id, '' AS reasons FROM range(100) AS every(position)`;
  const found = [];
  for (const index of [0, 1, 2]) found.push(...(await session.all(repeatedOrders(orders, { index, of: 3 }))));
  const repeats = Array.from({ length: 100 }, (_, position) => position).filter((position) => position % 80 < 20);
  expect(found.map((row) => Number(row.position)).sort((left, right) => left - right)).toEqual(repeats);
});
