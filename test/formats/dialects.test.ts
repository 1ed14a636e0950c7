import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { joinSql, sql } from '../../dist/core/sql.js';
import { readTable } from '../../dist/files/read/table.js';
import { scratchSession } from '../support/scratch.js';
import { csv, fileOf, HEADER, manyOrders, order, read, TIME, zipOf } from './support.js';

const CLEAN = csv(order('007', 1250), order('1e3', 99), order('7.0', 1), order('', 5), order('Ab', 6));
const AT = '2026-01-15 10:00:00';
const EXPECTED = [
  ['007', '1250'],
  ['1e3', '99'],
  ['7.0', '1'],
  [null, '5'],
  ['Ab', '6'],
].map(([id, amount]) => [id, null, 'USD', amount, AT, AT]);

const eachLine = (change) => CLEAN.trimEnd().split('\n').map(change).join('\n');
const eachCell = (change) => eachLine((line) => line.split(',').map(change).join(','));

describe('a CSV gives the clean result despite', () => {
  test.each(
    Object.entries({
      nothing: CLEAN,
      semicolons: CLEAN.replaceAll(',', ';'),
      tabs: CLEAN.replaceAll(',', '\t'),
      pipes: CLEAN.replaceAll(',', '|'),
      'a sep= line': `sep=^\r\n${CLEAN.replaceAll(',', '^')}`,
      'a byte order mark': `\uFEFF${CLEAN}`,
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'mixed line ends': eachLine((line, index) => (index % 2 ? `${line}\r` : line)),
      'a header with its own line end': CLEAN.replace('\n', '\r\n'),
      'title rows': `\uFEFFOrders; "January"\nCurrency,USD\n\n,,,,\n${CLEAN}`,
      'a title of two lines': `"Orders\r\nof January",,,,\n${CLEAN}`,
      'empty rows': eachLine((line) => `${line}\n\n,,,,\n  \n,,\n , ,"",,`),
      'empty trailing columns': eachLine((line) => `${line},,`),
      'padded trailing columns': eachLine((line) => `${line}, `),
      'an empty first column': eachLine((line) => `,${line}`),
      'a header in words': CLEAN.replace(HEADER, 'Order ID, CURRENCY ,Amount (minor),posted-at,"Received\nAt"'),
      'another order of columns': eachLine((line) => line.split(',').reverse().join(',')),
      'padded cells': eachCell((cell) => ` ${cell}\t\u00A0`),
      'quoted cells': eachCell((cell) => `"${cell}"`),
      'padding around quotes': eachCell((cell) => `   "${cell}" `),
      'a lower-case currency': CLEAN.replaceAll('USD', 'usd'),
      gzip: gzipSync(CLEAN),
    }),
  )('%s', async (_, content) => {
    expect(await read(content)).toMatchObject({ rows: EXPECTED, unreadable: [], notices: [] });
  });
});

test('a clean file is saved once, even with a fraction of a second far down', async () => {
  const { saves, times } = await read(csv(...manyOrders(200), order('last', 1, '2026-01-15T10:00:00.25Z')));
  expect([saves, times.at(-1)]).toEqual([1, '2026-01-15 10:00:00.25']);
});

test.each(['', '\n\n', '\uFEFF', HEADER, `Title\n${HEADER}\n`])('%j has no rows', async (content) => {
  expect((await read(content)).rows).toEqual([]);
});

describe('encodings', () => {
  const text = csv(...manyOrders(100), order('€é'));
  const western = Buffer.from(text.replace('€', '\x80'), 'latin1');
  const wide = Buffer.from(`\uFEFF${text}`, 'utf16le');

  test('text that is not UTF-8 names --encoding', async () => {
    await expect(read(western)).rejects.toThrow(/the-file:102: .*\n.*--encoding/);
    await expect(read(western)).rejects.toThrow('--per-file FILE:encoding=windows-1252');
    await expect(read(wide)).rejects.toThrow('--encoding');
    await expect(read(Buffer.from(CLEAN, 'utf16le'))).rejects.toThrow('--encoding');
  });

  test('--encoding reads it', async () => {
    expect((await read(western, { encoding: 'windows-1252' })).ids.at(-1)).toBe('€é');
    expect((await read(wide, { encoding: 'utf-16le' })).ids.at(-1)).toBe('€é');
  });
});

describe('an odd row is reported as what it is, on its own line', () => {
  const before = `Title\n\n${csv('"two\nlines",USD,1,,', '', ...manyOrders(100))}`;

  test.each([
    ['a,USD,1', 'too short: it has 3 cells, and the header has 5'],
    [order('a', '1,234'), 'too long: it has 6 cells'],
    [`${order('a')},,,x`, 'too long'],
    ['Total,,10000', 'totals row'],
    [order('"a'), 'not closed'],
    [order('"a"b'), 'not closed'],
  ])('%s', async (row, message) => {
    await expect(read(`${before}${row}\n${order('z')}\n`)).rejects.toThrow(new RegExp(`^the-file:107: .*${message}`));
  });

  test('data above the header', async () => {
    await expect(read(`${order('a')}\n${CLEAN}`)).rejects.toThrow('the-file:1: this row looks like data');
  });

  test.each(['Total,,30,,', 'Grand Total:,USD,30,,', ',,30,,', ',,30,Summe,'])('the totals row %s', async (row) => {
    expect(await read(csv(order('total', 10), order('b', 20), row))).toMatchObject({
      ids: ['total', 'b'],
      unreadable: [],
      notices: ['line 4 is a totals row, and was left out'],
    });
  });

  test('subtotals far from the end', async () => {
    const { ids, notices } = await read(csv(order('a'), 'Subtotal,,100,,', 'Subtotal,,0,,', ...manyOrders(50)));
    expect([ids.length, notices]).toEqual([51, ['2 totals rows were left out, the first on line 3']]);
  });

  test('a row with an id stays, whatever its other cells say', async () => {
    expect((await read(csv(order('a', 10), 'b,USD,10,Total,'))).ids).toEqual(['a', 'b']);
  });

  test('a last row that is not the sum stays', async () => {
    expect((await read(csv(order('a', 10), order('b', 20), ',,31,,'))).amounts).toEqual(['10', '20', '31']);
  });

  test('an id that a spreadsheet has rounded', async () => {
    const { ids, notices } = await read(csv(order('a'), order('8.83612E+15')));
    expect(ids).toEqual(['a', '8.83612E+15']);
    expect(notices).toEqual([expect.stringMatching(/spreadsheet has rounded 1 id .*"8.83612E\+15" on line 3/)]);
  });

  test('a repeated column', async () => {
    await expect(read(`${HEADER},currency\n${order('a')},EUR\n`)).rejects.toThrow('2 columns could be "currency"');
  });
});

describe('--strict', () => {
  test.each([CLEAN.replaceAll(',', ';'), `Title\n${CLEAN}`, CLEAN.replace('order_id', 'Order ID')])(
    'refuses %j',
    async (content) => {
      await expect(read(content, { strict: true })).rejects.toThrow('no "order_id" column');
    },
  );

  test('takes cells and empty rows as they are', async () => {
    const { rows } = await read(csv(` a,usd,"1,250",15/01/2026,${TIME}`, ',,,,'), { strict: true });
    expect(rows).toEqual([[' a', null, 'usd', null, null, AT], Array(6).fill(null)]);
  });
});

test.each([
  ['[\n {"a": 1}\n]', 'one JSON array'],
  ['// exported\n{"a":1}\n', ':1: this line is not one whole JSON object'],
  ['%PDF-1.7', 'a PDF'],
  [Buffer.from('28B52FFD2400', 'hex'), 'not with gzip'],
  ['OFXHEADER:100\nDATA:OFXSGML\n', 'an OFX statement'],
  ['ARROW1\0\0', 'Write it as Parquet'],
  [gzipSync(gzipSync(CLEAN)), 'gzipped twice'],
  ['<!DOCTYPE html>', 'a web page'],
  [Buffer.from('D0CF11E0A1B11AE1', 'hex'), 'old .xls'],
  ['PAR1 and no more', 'Parquet file is damaged'],
  [gzipSync(CLEAN).subarray(0, 40), 'gzip file is damaged'],
  ['PK\x03\x04 and no more', 'damaged'],
  [zipOf({ 'a.csv': CLEAN }), 'Unpack it'],
])('a file that is no table is named: %#', async (content, message) => {
  await expect(read(await content)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

describe('limits', () => {
  const long = 'x'.repeat(3 << 20);

  test.each([
    ['a long header', long, ':1: .*2 MiB'],
    ['a long first row', csv(order(long)), ':2: .*2 MiB'],
    ['a long row', csv(...manyOrders(100), order(long)), ':102: .*2 MiB'],
    ['a long JSON line', `{"a":1}\n{"a":"${long}"}\n`, ':2: .*2 MiB'],
    ['a huge JSON line', `{"a":1}\n{"a":"${long.repeat(14)}"}\n`, ':2: .*2 MiB'],
  ])('%s is refused', async (_, content, message) => {
    await expect(read(content)).rejects.toThrow(new RegExp(message));
  });
});

test('every cell comes back, and every record is located, whatever the quoting and line ends', async () => {
  const session = scratchSession();
  const cell = fc.string({
    unit: fc.constantFrom('a', 'é', ' ', '"', ',', ';', '\n', '\r\n', '#', '\\'),
    maxLength: 4,
  });
  const lineEnd = fc.constantFrom('\n', '\r\n', '\r');
  const row = fc.record({
    cells: fc.tuple(cell, cell, cell),
    isQuoted: fc.boolean(),
    lineEnd,
    isFollowedByGap: fc.boolean(),
  });
  const files = fc.record({
    rows: fc.array(row, { maxLength: 6 }),
    lineEnd,
    isMixed: fc.boolean(),
    title: fc.boolean(),
  });
  const property = fc.asyncProperty(files, async ({ rows, lineEnd, isMixed, title }) => {
    let content = `${title ? `Title${lineEnd}` : ''}a,b,c${lineEnd}`;
    const expected = [];
    for (const { cells, isQuoted, isFollowedByGap, ...own } of rows) {
      const text = cells.map((it) => (isQuoted || /[",\n]/.test(it) ? `"${it.replaceAll('"', '""')}"` : it)).join(',');
      const line = content.split(/\r\n|\n|\r/).length;
      if (/[^ ]/.test(cells.join(''))) expected.push({ cells: cells.map((it) => it || null), line, text });
      content += text + (isMixed ? own.lineEnd : lineEnd).repeat(isFollowedByGap ? 2 : 1);
    }
    const actual = await readTable(
      { session, file: fileOf(content), options: {}, expects: ['a', 'b', 'c'] },
      async (table) => {
        const cells = joinSql(table.columns.map(({ value }) => value));
        const found = await session.all(
          sql`SELECT record_number::INTEGER AS number, [${cells}] AS cells FROM ${table.rows}`,
        );
        const places = await table.locate(found.map(({ number }) => number));
        return found.map(({ cells }, at) => ({ cells, line: places[at]?.line, text: places[at]?.text }));
      },
    );
    expect(actual).toEqual(expected);
  });
  await fc.assert(property, { seed: 5, numRuns: 200 });
});

test("a last line that outgrows DuckDB's buffer is refused, not dropped", async () => {
  const file = csv(...manyOrders(100), order('x'.repeat(9 << 20)));
  await expect(read(file)).rejects.toThrow('the-file:102: this record is longer than the limit');
});

test('a header may stand in the last row that is searched', async () => {
  expect((await read('Title\n'.repeat(59) + csv(order('a')))).ids).toEqual(['a']);
});
