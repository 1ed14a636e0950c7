import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Sql, sql } from '../../dist/core/sql.js';
import { writeOutput } from '../../dist/files/write/output.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';

const COUNT = 5000;
// The first, one in the middle and the last are empty.
const BOUNDS = [0, 0, 1, 3000, 3000, COUNT, COUNT];
const USUAL = "n, 'v' || n % 3 AS label, if(n % 7 = 0, NULL, [{ 'price': (n / 100)::DECIMAL(20, 2) }]) AS nested";

async function publish(format, columns, isSliced) {
  const folder = scratchFolder();
  const between = (from, to) => sql`SELECT ${new Sql(columns)} FROM range(${from}, ${to}) AS every(n)`;
  const slices = isSliced ? BOUNDS.slice(1).map((to, index) => between(BOUNDS[index], to)) : undefined;
  const names = ['n', 'two\nlines', ''];
  const table = { name: 'rows', count: COUNT, names, rows: between(0, COUNT), streams: true, slices };
  await writeOutput(scratchSession(), { tables: [table], attachments: [] }, folder, { format });
  expect(readdirSync(folder)).toEqual([`rows.${format}`]);
  return join(folder, `rows.${format}`);
}

test.each(['csv', 'jsonl'])('slices give the same %s as the whole', async (format) => {
  const whole = readFileSync(await publish(format, USUAL, false), 'utf8');
  expect(readFileSync(await publish(format, USUAL, true), 'utf8')).toBe(whole);
});

test.each([
  ['usual types', USUAL, 3],
  ['a variant', "n, 'v' AS label, n::VARIANT AS nested", 1],
  ['a geometry', "n, 'v' AS label, ('POINT(1 ' || n || ')')::GEOMETRY AS nested", 1],
])('slices give the same Parquet rows as the whole, with %s', async (_, columns, groups) => {
  const session = scratchSession();
  const [whole, sliced] = [await publish('parquet', columns, false), await publish('parquet', columns, true)];
  const read = (path, kept) => session.all(sql`SELECT COLUMNS(*)::VARCHAR FROM read_parquet(${path}) WHERE ${kept}`);
  expect(await read(sliced, true)).toEqual(await read(whole, true));
  // A filter relies on each row group's statistics.
  expect(await read(sliced, sql`n = 4000`)).toHaveLength(1);
  expect(await session.one(sql`SELECT num_rows, num_row_groups FROM parquet_file_metadata(${sliced})`)).toEqual({
    num_rows: BigInt(COUNT),
    num_row_groups: BigInt(groups),
  });
});

test.each([
  ['fails', sql`SELECT error('no disk') AS n`, 'no disk'],
  ['is short', sql`SELECT 1 AS n LIMIT 0`, 'all 2 rows'],
])('a slice that %s fails the table', async (_, second, message) => {
  const first = sql`SELECT 1 AS n`;
  const table = { name: 'rows', count: 2, rows: first, streams: true, slices: [first, second] };
  const writing = writeOutput(scratchSession(), { tables: [table], attachments: [] }, scratchFolder(), {
    format: 'jsonl',
  });
  await expect(writing).rejects.toThrow(message);
});

test('a short table is written beside a long one, with the bytes that it has alone', async () => {
  const session = scratchSession();
  const numbers = (name, count) => ({ name, count, rows: sql`FROM range(${count}) ORDER BY ALL DESC` });
  const short = numbers('short', 10);
  const held = { name: 'held', count: 3, rows: await session.materialize(sql`FROM range(3)`) };
  const [alone, together] = [scratchFolder(), scratchFolder()];
  await writeOutput(session, { tables: [short], attachments: [] }, alone, { format: 'parquet' });
  const tables = [short, numbers('long', 130_000), held];
  await writeOutput(session, { tables, attachments: [] }, together, { format: 'parquet' });
  expect(readdirSync(together).sort()).toEqual(['held.parquet', 'long.parquet', 'short.parquet']);
  expect(readFileSync(join(together, 'short.parquet'))).toEqual(readFileSync(join(alone, 'short.parquet')));
});
