import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { scratchSession } from '../support/scratch.js';
import { lines, workspace } from './support.js';

const profile = {};
const dates = async (result: { table(name: 'transactions'): Promise<Record<string, unknown>[]> }, column = 'date') =>
  (await result.table('transactions')).map((row) => row[column]);

// One debit goes to each day of the weekend, in the order of Spark's hashes, which depends on the id's type.
test.each([
  ['INTEGER', null, ['03-11', '03-10', '03-09']],
  ['SMALLINT', null, ['03-11', '03-10', '03-09']],
  ['BIGINT', null, ['03-10', '03-09', '03-11']],
  ['VARCHAR', 'int', ['03-11', '03-10', '03-09']],
  ['INTEGER', 'long', ['03-10', '03-09', '03-11']],
] as const)('Parquet ids of type %s, with id_type %s, hash as in Spark', async (type, id_type, expected) => {
  const { parquet, redate } = workspace();
  await parquet(
    'in.parquet',
    `SELECT unnest([0, 1, 12345])::${type} AS txn_id, 'debit' AS card_type, DATE '2024-03-11' AS date, 1.005::DOUBLE AS amount`,
  );
  const result = await redate({ input: 'in.parquet', profile: { id_type } });
  expect(await dates(result)).toEqual(expected.map((day) => `2024-${day}`));
  expect(result.summary.debits.cents).toBe('303');
});

const TYPED = `
  SELECT 'a' AS txn_id, 'debit' AS card_type, DATE '2024-03-12' AS date, DATE '2024-03-12' AS file_date, 1.50::DECIMAL(9, 2) AS amount,
    12345678901234567890.123456789::DECIMAL(38, 9) AS wide, -0.5::DECIMAL(2, 2) AS part, 9223372036854775807 AS long,
    0.1::FLOAT AS single, 'nan'::DOUBLE AS nan, '\\xFF'::BLOB AS bytes, TIMESTAMP_NS '2024-01-02 03:04:05.123456789' AS nanos,
    TIMESTAMPTZ '2024-01-02 03:04:05+02' AS zoned, [[1.10::DECIMAL(3, 2), NULL], [], NULL] AS lists,
    {'a "b"': TIMESTAMP '2024-01-02 03:04:05.5', 'c': MAP {1: ['x']}} AS nested, NULL::STRUCT(a INT) AS nothing,
    '=1+1' AS "=name", 7 AS position, 8 AS file_row_number, 9 AS new_day`;

test('Parquet columns keep their types and values', async () => {
  const { parquet, lag, cwd } = workspace();
  await parquet('in.parquet', TYPED);
  await lag({ input: 'in.parquet', profile, out: 'out', format: 'parquet' });
  const session = scratchSession();
  const input = sql`FROM read_parquet(${join(cwd, 'in.parquet')})`;
  const output = sql`
    SELECT * EXCLUDE (current_lag_calculated, txns, txns_percent_fill, lag_adjustment)
    FROM read_parquet(${join(cwd, 'out/transactions.parquet')})`;
  expect(await session.columns(output)).toEqual(await session.columns(input));
  expect(await session.all(sql`FROM (${input} INTERSECT ${output}) SELECT txn_id`)).toEqual([{ txn_id: 'a' }]);
});

test('Parquet values are exact as JSON and as CSV', async () => {
  const { parquet, redate, read } = workspace();
  await parquet('in.parquet', TYPED);
  await redate({ input: 'in.parquet', profile, out: 'jsonl', format: 'jsonl' });
  await redate({ input: 'in.parquet', profile, out: 'csv' });
  expect(read('jsonl/transactions.jsonl')).toBe(
    '{"txn_id":"a","card_type":"debit","date_raw":"2024-03-12","file_date":"2024-03-12","amount":1.50,' +
      '"wide":12345678901234567890.123456789,"part":-0.50,"long":9223372036854775807,"single":0.1,"nan":"nan",' +
      '"bytes":"/w==","nanos":"2024-01-02T03:04:05.123456789Z","zoned":"2024-01-02T01:04:05Z",' +
      '"lists":[[1.10,null],[],null],"nested":{"a \\"b\\"":"2024-01-02T03:04:05.500000Z","c":{"1":["x"]}},' +
      '"nothing":null,"=name":"=1+1","position":7,"file_row_number":8,"new_day":9,"date":"2024-03-12"}\n',
  );
  const [header, row] = read('csv/transactions.csv').split('\n');
  expect(header).toContain(",nothing,'=name,position,");
  expect(row).toContain(',1.50,12345678901234567890.123456789,-0.50,9223372036854775807,0.1,nan,/w==,');
  expect(row).toContain(",,'=1+1,7,8,9,2024-03-12");
});

test('JSON values and odd keys pass through digit for digit', async () => {
  const own = [
    '"":1,"Note":"a\\"1.123456789","note":{"n":[9007199254740993,0.12345678901234567890]},"a/b":12345678901234567.89',
    '"":"1","Note":null,"note":true,"a/b":1.5',
  ];
  const record = (members: string) => `{"date":null,"file_date":null,"card_type":1,${members}`;
  const { lag, read, cwd } = workspace({ 'in.jsonl': lines(...own.map((members) => `${record(members)}}`)) });
  const result = await lag({ input: 'in.jsonl', profile, out: 'out', format: 'jsonl' });
  const added = '"current_lag_calculated":null,"txns":null,"txns_percent_fill":null,"lag_adjustment":1.0';
  expect(read('out/transactions.jsonl')).toBe(lines(...own.map((members) => `${record(members)},${added}}`)));
  expect(await result.table('transactions')).toMatchObject([
    { '': 1n, note: { n: [9007199254740993n, expect.any(Number)] } },
    { '': '1' },
  ]);

  await lag({ input: 'in.jsonl', profile, out: 'parquet', format: 'parquet' });
  const schema = await scratchSession().all<{ name: string }>(
    sql`SELECT name FROM parquet_schema(${join(cwd, 'parquet/transactions.parquet')})`,
  );
  expect(schema.map(({ name }) => name).slice(4, 8)).toEqual(['', 'Note', 'note', 'a/b']);
});

test('a CSV as a spreadsheet saves it gives the clean result, and keeps its own names and values', async () => {
  const { redate, read } = workspace({
    'clean.csv': lines(
      'txn_id,card_type,date,amount',
      'c,credit,2024-03-16,1234.50',
      'd,debit,2024-03-18,20.00',
      'e,debit,2024-03-18,-1000.25',
      'f,debit,2024-03-18,5000',
    ),
    'saved.csv':
      '\uFEFFCard export\r\n\r\n;Txn ID;Card Type;DATE;Amount;Note;Note\r\n1;c;credit;16/03/2024;1.234,50;;\r\n' +
      '2; d ;debit ;18/03/2024;20,00;@x;y\r\n\r\n3;e;debit;18/03/2024;-1.000,25;;\r\n4;f;debit;18/03/2024;5.000;;\r\n',
  });
  const clean = await redate({ input: 'clean.csv', profile });
  const saved = await redate({ input: 'saved.csv', profile, out: 'out' });
  expect(saved.summary).toEqual(clean.summary);
  expect(read('out/transactions.csv')).toBe(
    lines(
      ',Txn ID,Card Type,DATE_raw,Amount,Note,Note,DATE',
      '1,c,credit,16/03/2024,"1.234,50",,,2024-03-16',
      '2, d ,debit ,18/03/2024,"20,00",\'@x,y,2024-03-16',
      '3,e,debit,18/03/2024,"-1.000,25",,,2024-03-16',
      '4,f,debit,18/03/2024,5.000,,,2024-03-16',
    ),
  );
});

test('a totals row is reported, and an undated purchase at a shop called Total is kept', async () => {
  const { redate } = workspace({
    'in.csv': lines(
      'txn_id,shop,card_type,date,amount',
      'a,x,debit,2024-03-12,1.00',
      'b,Total,debit,,2.00',
      'Total,,,,3.00',
    ),
  });
  const result = await redate({ input: 'in.csv', profile });
  expect(await dates(result, 'txn_id')).toEqual(['a', 'b']);
  expect(result.notices.join()).toMatch(/in\.csv: line 4 is a totals row/);
});

test('a workbook is read like a CSV', async () => {
  const { lag, redate } = workspace();
  const input = [{ txn_id: '007', card_type: 'debit', date: '2024-03-11', file_date: '2024-03-11', amount: 12.5 }];
  await lag({ input, profile, out: 'book', format: 'xlsx' });
  const result = await redate({ input: 'book/daybook.xlsx', profile });
  expect(await result.table('transactions')).toMatchObject([{ txn_id: '007', amount: '12.5', date: '2024-03-11' }]);
});

test('several files are read end to end, with their columns matched by name', async () => {
  const { redate } = workspace({
    'in/1.csv': lines('Txn ID,card_type,date,amount', '12345,debit,2024-03-11,1'),
    'in/2.jsonl': lines('{"amount":1,"note":"x","date":"2024-03-11","card_type":"debit","txn_id":1}'),
    'in/3.jsonl': '',
    'in/4.csv': lines('txn_id,card_type,date,amount', ' ,debit,2024-03-11,1'),
  });
  const result = await redate({ input: 'in', profile });
  expect(await result.table('transactions')).toEqual(
    [
      { 'Txn ID': '12345', amount: '1', note: null, date: '2024-03-11' },
      { 'Txn ID': 1n, amount: 1n, note: 'x', date: '2024-03-09' },
      { 'Txn ID': ' ', amount: '1', note: null, date: '2024-03-10' },
    ].map((row) => ({ ...row, card_type: 'debit', date_raw: '2024-03-11' })),
  );
});

test('files that are alike are read in their order, around one whose column has another type', async () => {
  const row = (id, note) => ({ txn_id: id, card_type: 'credit', date: '2024-03-12', amount: 1, note });
  const rows = [row('e', 1), row('d', 2), row('c', 'three'), row('b', 4), row('a', 5)];
  const { redate } = workspace(Object.fromEntries(rows.map((one, day) => [`in/${day}.jsonl`, JSON.stringify(one)])));
  const published = await (await redate({ input: 'in', profile })).table('transactions');
  expect(published.map(({ txn_id, note }) => `${txn_id}${note}`)).toEqual(['e1', 'd2', 'cthree', 'b4', 'a5']);
  expect(published.map(({ note }) => typeof note === 'string')).toEqual([false, false, true, false, false]);
});

test('an excluded row keeps its month, whatever the type', async () => {
  const { redate } = workspace();
  const row = { txn_id: 'a', card_type: 'DEBIT', date: '2024-05-07', amount_usd: 1, month: 5, quarter: 'Q2' };
  const result = await redate({
    input: [
      { ...row, source_country: 'fr' },
      { ...row, source_country: null },
    ],
    dataset: 'mando',
  });
  expect(await result.table('transactions')).toMatchObject([
    { month: '2024-05-01', quarter: '2024-04-01' },
    { month: 5n, quarter: 'Q2' },
  ]);
});

test.each(['', 'txn_id,card_type,date,file_date,amount\n'])('the input %j gives empty tables', async (content) => {
  const { lag, redate, read } = workspace({ in: content });
  expect((await lag({ input: 'in', profile, out: 'lag', format: 'jsonl' })).counts).toEqual({
    transactions: 0,
    lag_curve: 0,
  });
  await redate({ input: 'in', profile, out: 'redate' });
  expect(read('lag/transactions.jsonl')).toBe('');
  expect(read('redate/transactions.csv')).toMatch(/^[\w,]*date\n$/);
});
