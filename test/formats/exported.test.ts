import { describe, expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { readFields } from '../../dist/files/read/fields.js';
import { readTable } from '../../dist/files/read/table.js';
import { scratchSession } from '../support/scratch.js';
import { csv, fileOf, HEADER, manyOrders, order, read, TIME, workbookOf } from './support.js';

const mapping = { columns: { amount: 'amount_minor' } };
const priced = (cases) => csv(...cases.map(([currency, amount]) => `a,${currency},"${amount}",${TIME},${TIME}`));

test("a symbol must fit the row's currency", async () => {
  const cases = [
    ['USD', '€12.50', null],
    ['EUR', '€12.50', '1250'],
    ['usd', '$1,200.50', '120050'],
    ['MXN', '$1.00', '100'],
    ['CHF', '$1.00', null],
    ['CAD', 'US$1.00', null],
    ['USD', 'US$1.00', '100'],
    ['CAD', 'C$1.00', '100'],
    ['USD', 'R$ 1.00', null],
    ['NOK', '5.00 kr', '500'],
    ['PLN', '5.00 kr', null],
    ['CZK', '5.00 Kč', '500'],
    ['CNY', '¥5', '500'],
    ['USD', 'USD £5.00', null],
    ['USD', '(1,000.00)', '-100000'],
  ];
  const { amounts, unreadable } = await read(priced(cases), { mapping });
  expect(amounts).toEqual(cases.map(([, , minor]) => minor));
  expect(unreadable).toMatchObject([{ example: '€12.50', line: 2, expected: expect.stringContaining('symbol') }]);
});

describe("a double's noise", () => {
  test('is dropped from major units, and a true fraction is not', async () => {
    const cases = [
      ['USD', '19.990000000000002', '1999'],
      ['USD', '0.30000000000000004', '30'],
      ['USD', '-19.989999999999998', '-1999'],
      ['USD', '0.7999999999999999', '80'],
      ['KWD', '1.0049999999999999', '1005'],
      ['JPY', '99.999999999999986', '100'],
      ['USD', '1.0049999999999999', null],
      ['USD', '19.9900001', null],
      ['USD', '19.990000000000102', null],
      ['USD', '19.9900000000000000002', null],
      ['USD', '1234567890123.4501', null],
    ];
    expect((await read(priced(cases), { mapping })).amounts).toEqual(cases.map(([, , minor]) => minor));
  });

  test('is dropped from minor units, except with --strict', async () => {
    const file = csv(...['1998.9999999999998', '7.000000000000001', '7.0001', '5.0000'].map((it) => order('a', it)));
    expect((await read(file)).amounts).toEqual(['1999', '7', null, '5']);
    expect((await read(file, { strict: true })).amounts).toEqual([null, null, null, null]);
  });
});

describe('a column of stored numbers and typed ones', () => {
  const dinars = async (amounts, options = {}) => {
    const rows = amounts.map((amount) => ['a', 'KWD', amount, TIME, TIME]);
    return (await read(await workbookOf({ a: [HEADER.split(','), ...rows] }), { mapping, ...options })).amounts;
  };

  test('keeps the decimals of both', async () => {
    expect(await dinars([1.234, '12,50', '2,345', 7.5])).toEqual(['1234', '12500', '2345', '7500']);
    expect(await dinars([1.234, '2,345'], { decimalMark: 'comma' })).toEqual(['1234', '2345']);
    expect(await dinars([1.234, '2.345', '2.50'])).toEqual(['1234', '2345', '2500']);
  });

  test('is not settled by the stored ones', async () => {
    await expect(dinars([12.5, '1,234'])).rejects.toThrow('--decimal-mark');
    await expect(dinars([1.234, '2.345', '12,50'])).rejects.toThrow(/"2.345".*text to numbers/s);
  });
});

test('text written as a formula is that text', async () => {
  const file = csv(order('="007"', '="12"'), order('"=""008"""'), order('=""'), order('="a"&"b"'));
  expect(await read(file)).toMatchObject({
    ids: ['007', '008', null, '="a"&"b"'],
    amounts: ['12', '100', '100', '100'],
  });
  expect((await read(file, { strict: true })).ids[0]).toBe('="007"');
});

test.each([
  ['plain', HEADER, '\n'],
  ['with a byte order mark', `\uFEFF${HEADER}`, '\r\n'],
  ['quoted after a byte order mark', `\uFEFF${HEADER.replace(/\w+/g, '"$&"')}`, '\n'],
])('joined files repeat their header, %s', async (_, header, lineEnd) => {
  const lines = [header, order('a'), header, ...manyOrders(100), header, order('order_id', 'lots'), ''];
  const { ids, unreadable } = await read(lines.join(lineEnd));
  expect([ids.length, ids.at(-1)]).toEqual([102, 'order_id']);
  expect(unreadable).toMatchObject([{ cells: 1, example: 'lots', line: 105 }]);
});

test.each(['de', 'fr', 'es', 'it', 'nl', 'pt'])('months named in %s', async (language) => {
  const days = Array.from({ length: 12 }, (_, month) => new Date(Date.UTC(2026, month, 15)));
  const styles = [{ dateStyle: 'full' }, { day: 'numeric', month: 'short', year: 'numeric' }];
  const cells = styles.flatMap((style) =>
    days.map(new Intl.DateTimeFormat(language, { ...style, timeZone: 'UTC' }).format),
  );
  const { times } = await read(csv(...cells.map((cell) => order('a', 1, `"${cell}"`))));
  expect(times).toEqual([...days, ...days].map((day) => `${day.toISOString().slice(0, 10)} 00:00:00`));
});

test('month names as spreadsheets shorten them', async () => {
  const cells = ['15-Jan-26', '15-Okt-26', '15. Mrz 26', '1er AOUT 2026 à 14:30', '15 Foo 2026'];
  const { times } = await read(csv(...cells.map((cell) => order('a', 1, cell))));
  expect(times.map((time) => time?.slice(2, 16))).toEqual([
    '26-01-15 00:00',
    '26-10-15 00:00',
    '26-03-15 00:00',
    '26-08-01 14:30',
    undefined,
  ]);
});

test.each([
  [';;1.210,50', 2],
  [';;1.210,51', 3],
  ['c;;1.210,50', 3],
])('a last row %s, where the job does not read the amounts', async (last, count) => {
  const session = scratchSession();
  const file = fileOf(`id;date;amount\na;2026-01-15;1.200,00\nb;2026-01-16;10,50\n${last}\n`);
  const { saved, notices } = await readTable({ session, file, options: {} }, (table) =>
    readFields({ table, fields: { day: { cell: table.columns[1], kind: 'date' } } }, ({ rows }) =>
      session.materialize(rows),
    ),
  );
  expect(await session.all(sql`FROM ${saved}`)).toHaveLength(count);
  expect(notices).toEqual(count === 2 ? ['line 4 is a totals row, and was left out'] : []);
});

test('a second header in another order stops the run', async () => {
  const file = csv(order('a'), 'order_id,currency,amount_minor,received_at,posted_at', order('b'));
  await expect(read(file)).rejects.toThrow('the-file:3: this is a second header');
});

test('joined files may spell their header differently', async () => {
  const again = ['Order ID, Currency, Amount (minor), Posted At, RECEIVED-AT', HEADER.toUpperCase()];
  const found = await read(csv(order('a'), again[0], order('b'), again[1], order('c', 'lots')));
  expect(found).toMatchObject({ ids: ['a', 'b', 'c'], unreadable: [{ cells: 1, line: 6 }] });
});

test.each(['', ',,,'])('joined files repeat their titles, padded with %j', async (padding) => {
  const month = (name: string, ...rows: string[]) =>
    `\uFEFF"Orders, ${name}",${padding}\nPeriod,${name}${padding}\n\n${csv(...rows)}`;
  const found = await read(month('May', order('a'), 'lone,,,,') + month('June') + month('July', order('b', 'lots')));
  expect(found).toMatchObject({ ids: ['a', 'lone', 'b'], unreadable: [{ cells: 1, line: 15 }] });
});

test('a record above a repeated header stays, and so does one that ends like the header', async () => {
  const rows = [order('a'), HEADER, `b,USD,1,${TIME},received_at`];
  expect((await read(`Orders\n${csv(...rows)}`)).ids).toEqual(['a', 'b']);
});

test('files joined without a line end are reported as that', async () => {
  await expect(read(csv(order('a')).trimEnd() + csv(order('b')))).rejects.toThrow(':2: this row runs on into a second');
});

test('joined files each have a byte order mark', async () => {
  expect((await read(`\uFEFF\n${csv(order('a'))}\uFEFF\n${csv(order('b'))}`)).ids).toEqual(['a', 'b']);
  const line = (id) =>
    JSON.stringify({ order_id: id, currency: 'USD', amount_minor: 1, posted_at: TIME, received_at: TIME });
  const joined = `\uFEFF${line('a')}\n\uFEFF\n\uFEFF${line('b')}\n`;
  expect((await read(joined)).ids).toEqual(['a', 'b']);
  await expect(read(`${joined}${line(7)}`)).rejects.toThrow('the-file:4:');
});

test.each([
  ['{"a":1}{"a":2}', 'it goes wrong at "{\\"a\\":2}"'],
  ['{"a":1},\n{"a":2}', 'it goes wrong at ","'],
  ['{"a":"cut', 'it ends too soon'],
  ['{"a":"\\ud83d"}', 'half of a character'],
  [`"${HEADER}"\n"${order('a')}"`, 'Each row is in one cell'],
  [`${order('a')}\n${order('b')}`, 'Add a header'],
])('the refusal of %j names its cause', async (content, cause) => {
  await expect(read(content)).rejects.toThrow(cause);
});

test.each([
  ['a cell that holds the name of its column', 'a,refunded', 1, 2],
  ['the header again', '\uFEFF"ID",refunded', 2, 1],
])('with %s, a file is scanned no more often than it must be', async (_case, row, scans, records) => {
  const session = scratchSession();
  let tries = 0;
  const rows = await readTable({ session, file: fileOf(`Id,Refunded\n${row}\nb,no\n`), options: {} }, (table) => {
    tries += 1;
    return session.all(table.rows);
  });
  expect([tries, rows.length]).toEqual([scans, records]);
});
