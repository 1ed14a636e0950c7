import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { identifier, joinSql, sql } from '../../dist/core/sql.js';
import { TEXT_FORMS, written } from './support.js';

async function databaseOf(query: Parameters<typeof written>[1]) {
  const database = new Sqlite(await written('sqlite', query), { readonly: true }).defaultSafeIntegers();
  onTestFinished(() => void database.close());
  const column = (statement: string) => database.prepare(statement).pluck().all();
  return {
    rows: database.prepare('SELECT * FROM things ORDER BY _rowid_').raw().all(),
    names: column(`SELECT name FROM pragma_table_info('things')`),
    types: column(`SELECT type FROM pragma_table_info('things')`),
    indexed: column(`SELECT info.name FROM pragma_index_list('things') list, pragma_index_info(list.name) info`).sort(),
    integrity: column('PRAGMA integrity_check'),
  };
}

test('columns are typed and values are exact', async () => {
  const { rows, types } = await databaseOf(`
    SELECT 9223372036854775807 AS a, 5::HUGEINT AS b, true AS c, 0.1::DOUBLE + 0.2 AS d, 0.1::FLOAT AS e,
      'nan'::DOUBLE AS f, '007' || chr(0) || '😀' AS g, 12.50 AS h, '\\x00\\xFF'::BLOB AS i, NULL::BIGINT AS j`);
  expect(types.join(' ')).toBe('INTEGER INTEGER INTEGER REAL REAL REAL TEXT TEXT BLOB INTEGER');
  expect(rows).toEqual([[2n ** 63n - 1n, 5n, 1n, 0.1 + 0.2, 0.1, 'NaN', '007\0😀', '12.50', Buffer.of(0, 255), null]]);
});

test('any integer and any float comes back as it was', async () => {
  const sampling = { seed: 5, numRuns: 1000 };
  const integers = fc.sample(fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }), sampling);
  // SQLite has no negative zero.
  const floats = [Infinity, -Infinity, ...fc.sample(fc.double({ noNaN: true }), sampling).map((float) => float + 0)];
  const { rows } = await databaseOf(
    sql`SELECT unnest(${floats.map(String)})::DOUBLE AS float, unnest(${integers.map(String)})::BIGINT AS integer`,
  );
  expect(rows).toEqual(floats.map((float, at) => [float, integers[at] ?? null]));
});

test('every other type is text with nothing lost', async () => {
  const { rows } = await databaseOf(`SELECT ${TEXT_FORMS.map(([value], at) => `${value} AS c${at}`)}`);
  expect(rows).toEqual([TEXT_FORMS.map(([, text]) => text)]);
});

test('columns keep any name', async () => {
  const expected = ['order', 'a"); DROP TABLE things; --', '2', '1', '__proto__', 'rowid', '?', 'field_0'];
  const { names, rows } = await databaseOf(
    sql`SELECT ${joinSql(expected.map((name, at) => sql`${at} AS ${identifier(name)}`))}`,
  );
  expect(names).toEqual(expected);
  expect(rows).toEqual([expected.map((_, at) => BigInt(at))]);
});

test('rows keep their order, and each id has an index', async () => {
  const { rows, indexed, integrity } = await databaseOf(
    'SELECT range AS paid, range AS order_id, range AS "cardId" FROM range(5003) ORDER BY paid DESC',
  );
  expect(rows).toEqual(Array.from({ length: 5003 }, (_, at) => Array(3).fill(BigInt(5002 - at))));
  expect(indexed).toEqual(['cardId', 'order_id']);
  expect(integrity).toEqual(['ok']);
});

test('a table without an id is indexed by its first column, even when empty', async () => {
  expect(await databaseOf('SELECT 1 AS day, 2 AS factor LIMIT 0')).toMatchObject({ rows: [], indexed: ['day'] });
});

test('each value of a wide row is in its own column', async () => {
  const values = Array.from({ length: 2000 }, (_, at) => BigInt(at));
  expect((await databaseOf(`SELECT ${values.map((at) => `${at} AS c${at}`)}`)).rows).toEqual([values]);
});

test('long rows with line breaks come back whole', async () => {
  const { rows } = await databaseOf(`SELECT 1 AS id, repeat('é' || chr(10), range * 400000) AS text FROM range(4)`);
  expect(rows.map(([, text], at) => text === 'é\n'.repeat(at * 400_000))).toEqual([true, true, true, true]);
});

test('a table wider than SQLite allows is refused', async () => {
  const query = `SELECT ${Array.from({ length: 2001 }, (_, at) => `1 AS c${at}`)}`;
  await expect(written('sqlite', query)).rejects.toMatchObject({ code: 'too_many_columns' });
});
