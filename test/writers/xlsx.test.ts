import fc from 'fast-check';
import { expect, test } from 'vitest';
import { identifier, joinSql, sql } from '../../dist/core/sql.js';
import { writeOutput } from '../../dist/files/write/output.js';
import { Styles } from '../../dist/files/write/xlsx/styles.js';
import { tableSheets } from '../../dist/files/write/xlsx/table-sheets.js';
import { scratchFolder, scratchSession } from '../support/scratch.js';
import { readWorkbook, TEXT_FORMS, written } from './support.js';

const workbookOf = async (...args: [Parameters<typeof written>[1], Parameters<typeof written>[2]?]) =>
  readWorkbook(await written('xlsx', ...args));

const cellsOf = async (query: Parameters<typeof written>[1]) => (await workbookOf(query)).rows('things').slice(1);

test('numbers, dates and truth values are native cells, and ids are text', async () => {
  const [row] = await cellsOf(`
    SELECT -999999999999999 AS paid, 7 AS order_id, '007' AS code, 12.50::DECIMAL(38, 18) AS price, 5::HUGEINT AS sum,
      0.1::DOUBLE + 0.2 AS factor, 0.1::FLOAT AS single, true AS flag, DATE '1900-03-01' AS day,
      TIMESTAMP '2026-01-01 18:00:00' AS time, NULL::BIGINT AS missing, '' AS blank`);
  expect(row).toEqual([-999999999999999, '7', '007', 12.5, 5, 0.1 + 0.2, 0.1, true, 61, 46023.75, null, '']);
});

test('every other type is text with nothing lost', async () => {
  const [row] = await cellsOf(`SELECT ${TEXT_FORMS.map(([value], at) => `${value} AS c${at}`)}`);
  expect(row).toEqual(TEXT_FORMS.map(([, text]) => text));
});

test.each([
  ['BIGINT', ['1', '1000000000000001']],
  ['BIGINT', ['1', '-9223372036854775808']],
  ['DOUBLE', ['1.5', 'nan', 'inf', '5e-324']],
  ['DATE', ['2026-01-01', '1900-02-28']],
  ['DATE', ['2026-01-01', 'infinity']],
  ['TIMESTAMP', ['2026-01-01T00:00:00Z', '2026-01-01T00:00:00.000001Z']],
  ['TIMESTAMP', ['2026-01-01T00:00:00Z', '0001-01-01T00:00:00Z']],
  ['TIMESTAMP', ['2026-01-01T00:00:00Z', 'infinity']],
])('a %s column holding %j is all text, and the summary says so', async (type, values) => {
  const workbook = await workbookOf(`SELECT unnest([${values.map((value) => `'${value}'`)}])::${type} AS figure`);
  expect(workbook.rows('things').flat()).toEqual(['figure', ...values]);
  expect(workbook.rows('Summary').flat().join()).toContain('In things, figure is text');
});

test('any text comes back as it was', async () => {
  const pieces = ['_', '_x', 'x0041', '_x005F_', '0', '\0', '\x01', '\r', '\n', '\t', ' ', '&', '<', ']]>', '"', ','];
  const unit = fc.constantFrom(...pieces, '\uffff', '😀', '=1+1', '\\');
  const texts = ['_x0041_x0042_', '_x0041\x01', ...fc.sample(fc.string({ unit }), { seed: 5, numRuns: 2000 })];
  expect((await cellsOf(sql`SELECT unnest(${texts}) AS text`)).flat()).toEqual(texts);
});

test('columns keep any name', async () => {
  const names = ['=A1', 'a<b>&"c"', 'position', 'file_row_number', 'field_1', '2', '1', '_x0041_', 'line\nbreak'];
  const query = sql`SELECT ${joinSql(names.map((name, at) => sql`${at} AS ${identifier(name)}`))}`;
  expect((await workbookOf(query)).rows('things')).toEqual([names, names.map((_, at) => at)]);
});

test('headers take the names that DuckDB cannot hold', async () => {
  const table = { name: 'things', rows: sql`SELECT 1 AS a, 2 AS b, 3 AS c`, count: 1, names: ['', 'Note', 'note'] };
  expect((await workbookOf(table.rows, { tables: [table] })).rows('things')[0]).toEqual(table.names);
});

test('text past the limit of a cell goes on in further columns', async () => {
  const long = `${'😀&'.repeat(11_000)}end`;
  const full = 'é'.repeat(32_767);
  const workbook = await workbookOf(sql`SELECT unnest(${[long, 'short']}) AS raw, ${full} AS fits`);
  const [header, first = [], second] = workbook.rows('things');
  expect(header).toEqual(['raw', 'raw (part 2)', 'fits']);
  expect(`${first[0]}${first[1]}`).toBe(long);
  expect(first.filter((cell) => String(cell).length > 32_767)).toEqual([]);
  expect(second).toEqual(['short', null, full]);
  expect(workbook.rows('Summary').flat().join()).toContain('raw is too long for one cell');
});

test('rows past the limit of a sheet go on in further sheets', async () => {
  const workbook = await workbookOf('SELECT range AS n FROM range(1048577)');
  expect(workbook.names).toEqual(['Summary', 'things', 'things (2)']);
  const numbers = [...workbook.xml('things').matchAll(/<c r="A(\d+)"[^>]*><v>(\d+)/g)];
  expect(numbers.length).toBe(1_048_575);
  expect(numbers.every(([, row, n], at) => Number(row) === at + 2 && Number(n) === at)).toBe(true);
  expect(workbook.rows('things (2)')).toEqual([['n'], [1_048_575], [1_048_576]]);
});

test('a wide table goes on in a further sheet sooner', async () => {
  const rows = sql`SELECT ${joinSql(Array(50).fill(sql`NULL::BOOLEAN`))} FROM range(800001)`;
  const { sheets } = await tableSheets(scratchSession(), { name: 'things', rows, count: 800_001 }, new Styles());
  expect(sheets.map((sheet) => sheet.rows)).toEqual([800_000, 1]);
});

test('an empty table still has a frozen header with filters', async () => {
  const workbook = await workbookOf(`SELECT 1 AS n, 'a' AS text, now() AS time LIMIT 0`);
  expect(workbook.rows('things')).toEqual([['n', 'text', 'time']]);
  expect(workbook.xml('things')).toMatch(/<pane ySplit="1"[^>]*state="frozen".*<autoFilter ref="A1:C1"/);
});

test('the summary shows money in the decimals of its currency, as text past 15 digits', async () => {
  const amounts = [
    { minor: -1205n, currency: 'USD' },
    { minor: 1205n, currency: 'JPY' },
    { minor: 1205n, currency: 'KWD' },
    { minor: 9007199254740993n, currency: 'USD' },
  ];
  const overview = {
    title: 'Money',
    lead: [],
    notes: [],
    sections: [{ header: ['a', 'b', 'c', 'd'], rows: [amounts] }],
  };
  const workbook = await workbookOf('SELECT 1 AS n', { overview });
  expect(workbook.rows('Summary')).toContainEqual([-12.05, 1205, 1.205, '90,071,992,547,409.93']);
});

test('a failure while a sheet is written is reported', async () => {
  const session = scratchSession();
  session.alongside = () => Promise.reject(new Error('disk full'));
  const output = { tables: [{ name: 'things', rows: sql`SELECT 1 AS n`, count: 1 }], attachments: [] };
  await expect(writeOutput(session, output, scratchFolder(), { format: 'xlsx' })).rejects.toThrow('disk full');
});

test('a text that would need scores of cells is refused', async () => {
  await expect(workbookOf("SELECT repeat('x', 1000001) AS raw")).rejects.toThrow(/"raw" has a text of 1000001/);
});
