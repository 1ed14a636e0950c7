import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { readFields } from '../../dist/files/read/fields.js';
import { nativeColumns } from '../../dist/files/read/json/native-types.js';
import { locateRecords, readTable } from '../../dist/files/read/table.js';
import { scratchSession } from '../support/scratch.js';
import { fileOf, parquetOf, read, TIME } from './support.js';

const GOOD = `{"order_id":"a","currency":"USD","amount_minor":1,"posted_at":"${TIME}","received_at":"${TIME}"}`;
const after = (line: string) => `\uFEFF${`${GOOD}\r\n`.repeat(200)}\n  \n${line}\n`;

describe('JSONL holds the contract to the letter', () => {
  test.each([
    [':1,', ':"1",', 'column "amount_minor" has "1"'],
    [':1,', ':1.0,', 'column "amount_minor" has 1.0'],
    [':1,', ':1e2,', 'column "amount_minor"'],
    [':1,', ':true,', 'column "amount_minor"'],
    [':1,', ':NaN,', 'column "amount_minor"'],
    ['"a"', '7', 'column "order_id" has 7'],
    ['"USD"', '["USD"]', 'column "currency"'],
    [`"${TIME}"`, '"15/01/2026"', 'column "posted_at"'],
    [`"${TIME}"`, '"2026-02-30T00:00:00Z"', 'column "posted_at"'],
    [`"${TIME}"`, '46037', 'column "posted_at"'],
    ['{', '{"fee":1,', 'unknown column "fee"'],
    ['"currency":"USD",', '', 'this record has no "currency"'],
    ['{', '{"currency":"EUR",', 'this record has the key "currency" twice'],
    ['}', '', 'this line is not one whole JSON object'],
    [GOOD, '[1]', 'this line is not one whole JSON object'],
  ])('%s as %s', async (good, bad, message) => {
    await expect(read(after(GOOD.replace(good, bad)))).rejects.toThrow(`the-file:203: ${message}`);
  });

  test('values stay as they are, and an offset counts', async () => {
    const line = GOOD.replace('"a"', '" a"').replace('USD', 'usd').replace('Z', '+02:00');
    expect((await read(after(line))).rows.at(-1).slice(0, 5)).toEqual([' a', null, 'usd', '1', '2026-01-15 08:00:00']);
  });

  test('an integer beyond 64 bits is only out of range', async () => {
    const { amounts, unreadable } = await read(after(GOOD.replace(':1,', `:${'9'.repeat(30)},`)));
    expect([amounts.at(-1), unreadable[0].line]).toEqual([null, 203]);
  });
});

describe('Parquet', () => {
  const withColumns = async (replacements, options = {}) => {
    const session = scratchSession();
    const file = await parquetOf(
      session,
      sql`SELECT * REPLACE (${replacements}) FROM (SELECT 'a' AS order_id, 'USD' AS currency, 1 AS amount_minor,
        TIMESTAMP '2026-01-15 10:00' AS posted_at, TIMESTAMP '2026-01-15 10:00' AS received_at)`,
    );
    return read(file, { session, ...options });
  };

  test('any integer and timestamp type will do', async () => {
    const zoned = sql`7::UTINYINT AS amount_minor, TIMESTAMPTZ '2026-01-15 10:00:00+02' AS posted_at,
      TIMESTAMP_NS '2026-01-15 10:00:00.000001' AS received_at`;
    const { rows } = await withColumns(zoned, { inputTimezone: 'Asia/Tokyo' });
    expect(rows).toEqual([['a', null, 'USD', '7', '2026-01-15 08:00:00', '2026-01-15 01:00:00.000001']]);
  });

  test.each([
    [sql`7 AS order_id`, '"order_id" has the type INTEGER'],
    [sql`1.5 AS amount_minor`, '"amount_minor" has the type DECIMAL(2,1)'],
    [sql`'infinity'::TIMESTAMP AS posted_at`, '"posted_at" has "infinity"'],
  ])('a wrong type is refused: %#', async (replacement, message) => {
    await expect(withColumns(replacement)).rejects.toThrow(message);
  });

  test('a mapping takes other types', async () => {
    const mapping = { columns: { amount: 'amount_minor', currency: 'currency.code' } };
    const others = sql`7 AS order_id, 1.25::DOUBLE AS amount_minor, DATE '2026-01-15' AS posted_at, {code: 'eur'} AS currency`;
    expect((await withColumns(others, { mapping })).rows[0].slice(0, 5)).toEqual([
      '7',
      null,
      'EUR',
      '125',
      '2026-01-15 00:00:00',
    ]);
  });

  test('damage behind a sound footer is named', async () => {
    const session = scratchSession();
    const file = await parquetOf(session, sql`SELECT 'a' || range AS id FROM range(1000)`);
    writeFileSync(file.path, readFileSync(file.path).fill(0xff, 4, 200));
    const scanned = readTable({ session, file, options: {} }, (table) => session.all(table.rows));
    await expect(scanned).rejects.toThrow('the-file: this Parquet file is damaged');
  });

  test('a record is located by its number', async () => {
    const session = scratchSession();
    const file = await parquetOf(session, sql`SELECT range * 10 AS file_row_number, 'x' AS "a b" FROM range(3)`);
    expect(await locateRecords({ session, file, options: {} }, [2])).toEqual([
      { recordNumber: 2, line: 2, text: '{"file_row_number":10,"a b":"x"}' },
    ]);
  });
});

test('JSONL columns that pass through keep their names, order and types', async () => {
  const session = scratchSession();
  const file = fileOf('{"a/b":9007199254740993,"A":"x","mixed":1}\n{"mixed":"1","a":1.5,"":true,"nested":{"b":[]}}\n');
  const columns = await readTable({ session, file, options: {} }, nativeColumns);
  expect(columns.map(({ name, type }) => `${name} ${type}`)).toEqual([
    ...['a/b BIGINT', 'A VARCHAR', 'mixed JSON', 'a DOUBLE', ' BOOLEAN', 'nested JSON'],
  ]);
});

test('dates, numbers and keys are read beside the cells, which stay as they are, above a bare total', async () => {
  const session = scratchSession();
  const file = fileOf('day;sum;user\n15.01.2026 23:30 -05:00;1.234,565; u1\n2026-01-16;2;u2\n;1.236,565;\n');
  const rows = await readTable({ session, file, options: {} }, async (table) => {
    const [day, sum, user] = table.columns;
    const fields = { a: { cell: day, kind: 'date' }, b: { cell: sum, kind: 'number' }, c: { cell: user, kind: 'key' } };
    const { saved } = await readFields({ table, fields }, async ({ rows }) => rows);
    return session.all(sql`SELECT a::VARCHAR AS a, b, c, ${sum.value} AS kept FROM ${saved}`);
  });
  expect(rows).toEqual([
    { a: '2026-01-15', b: '1234.565', c: 'u1', kept: '1.234,565' },
    { a: '2026-01-16', b: '2', c: 'u2', kept: '2' },
  ]);
});
