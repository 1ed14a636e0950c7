import { expect, test } from 'vitest';
import { displayOf, numberText } from '../../dist/files/read/xlsx/cells.js';
import { HEADER, read, STYLE, TIME, workbookOf } from './support.js';

const NAMES = HEADER.split(',');
const row = (id, amount = 100, time = TIME) => [id, 'USD', amount, time, TIME];

test('a sheet is read below its title, past empty rows and cells', async () => {
  const rows = [['Orders'], [], [null, ...NAMES], [null, ...row('a,"b"')], [], [null, 'b', 'usd', 5]];
  const { how, rows: found } = await read(await workbookOf({ Januar: rows }));
  expect(how).toBe('XLSX, sheet "Januar", header in row 3');
  expect(found).toEqual([
    ['a,"b"', null, 'USD', '100', '2026-01-15 10:00:00', '2026-01-15 10:00:00'],
    ['b', null, 'USD', '5', null, null],
  ]);
});

test('dates are read in both of the date systems', async () => {
  const cells = [
    { number: 46037, style: STYLE.date },
    { number: 46037.604166666664, style: STYLE.dateTime },
  ];
  const sheets = { a: [NAMES, ...cells.map((cell) => row('a', 1, cell))] };
  expect((await read(await workbookOf(sheets))).times).toEqual(['2026-01-15 00:00:00', '2026-01-15 14:30:00']);
  const mac = await workbookOf(sheets, { settings: '<workbookPr date1904="1"/>' });
  expect((await read(mac)).times[0]).toBe('2030-01-16 00:00:00');
});

test('ids keep the zeros that their format shows, and rounded ones are reported', async () => {
  const ids = ['007', 1001, { number: 42, style: STYLE.fiveDigits }, 123456789012345, 8836123456789010];
  const found = await read(await workbookOf({ a: [NAMES, ...ids.map((id) => row(id))] }));
  expect(found.ids).toEqual(['007', '1001', '00042', '123456789012345', '8.83612345678901E+15']);
  expect(found.notices).toEqual([expect.stringMatching(/rounded 1 id.*line 6/)]);
});

test('a stored number is never ambiguous, and loses its binary noise', async () => {
  const mapping = { columns: { amount: 'amount_minor' } };
  const amounts = [{ number: '19.989999999999998', style: STYLE.money }, 0.1 + 0.2];
  expect(
    (await read(await workbookOf({ a: [NAMES, ...amounts.map((it) => row('a', it))] }), { mapping })).amounts,
  ).toEqual(['1999', '30']);
  const dinars = await workbookOf({ a: [NAMES, ['a', 'KWD', 1.234, TIME, TIME]] });
  expect((await read(dinars, { mapping })).amounts).toEqual(['1234']);
  await expect(read(await workbookOf({ a: [NAMES, row('a', '1.230')] }), { mapping })).rejects.toThrow(
    '--decimal-mark',
  );
});

test('shared text, runs of text and formulas give what the sheet shows', async () => {
  const shared = '<si><r><t>a</t></r><r><t>_x002D_b</t></r><rPh><t>guide</t></rPh></si>';
  const rows = [
    NAMES,
    row({ xml: 't="s"><v>0</v>' }, { xml: '><f>1+1</f><v>2</v>' }),
    row('two\nlines', 1),
    row('c', { xml: 't="e"><v>#DIV/0!</v>' }),
    row('d', { xml: '><f>1+1</f>' }),
  ];
  const found = await read(await workbookOf({ a: rows }, { shared }));
  expect([found.ids[0], found.amounts]).toEqual(['a-b', ['2', '1', null, null]]);
  expect(found.unreadable).toMatchObject([{ cells: 2, example: '#DIV/0!', line: 4 }]);
});

test('each feed finds its own sheet', async () => {
  const book = await workbookOf({
    Notes: [['Read me']],
    Paid: [
      ['capture_id', ...NAMES],
      ['c', ...row('a')],
    ],
    Ordered: [NAMES, row('a')],
  });
  expect((await read(book)).ids).toEqual(['a']);
  expect((await read(book, { feed: 'capture' })).ids).toEqual(['c']);
});

test('several candidate sheets need --sheet', async () => {
  const book = await workbookOf({ January: [NAMES, row('a')], February: [NAMES, row('b')] });
  await expect(read(book)).rejects.toThrow(/"January", "February"\n.*--sheet/);
  await expect(read(book, { sheet: 'March' })).rejects.toThrow('no sheet "March"');
  expect((await read(book, { sheet: 'february' })).ids).toEqual(['b']);
});

test('a sheet that nearly fits is not passed over in silence', async () => {
  const book = await workbookOf({ January: [NAMES, row('a')], February: [NAMES.slice(1), row('b').slice(1)] });
  expect((await read(book)).notices).toEqual(['these sheets were not read: "February"']);
});

test('a cell beyond the header is reported with its row', async () => {
  const rows = [NAMES, ...Array(100).fill(row('a\nb')), [...row('a'), null, 'note']];
  await expect(read(await workbookOf({ a: rows }))).rejects.toThrow('the-file:102: this row is too long');
});

test('a changed byte is noticed, though the XML is still sound', async () => {
  const book = await workbookOf({ a: [NAMES, row('a', 1250)] }, { compress: false });
  expect((await read(book)).amounts).toEqual(['1250']);
  book.write('7', book.indexOf('<v>1250') + '<v>'.length);
  await expect(read(book)).rejects.toThrow(/damaged.*fails its checksum/);
});

test('the main part may have any name', async () => {
  const book = await workbookOf({ a: [NAMES, row('a')] }, { main: 'workbook2.xml' });
  expect((await read(book)).ids).toEqual(['a']);
});

test('shared texts keep their bounds, whatever their characters', async () => {
  const ids = ['é😀', 'b', '日本'];
  const shared = `<si/>${ids.map((id) => `<si><t>${id}</t></si>`).join('')}`;
  const sheetOf = (...numbers) => ({ a: [NAMES, ...numbers.map((number) => row({ xml: `t="s"><v>${number}</v>` }))] });
  expect((await read(await workbookOf(sheetOf(1, 2, 3, 0), { shared }))).ids).toEqual([...ids, null]);
  await expect(read(await workbookOf(sheetOf(4), { shared }))).rejects.toThrow('text that is not there');
});

test.each([
  ['46037.60416667824', 'yyyy-mm-dd', '2026-01-15 14:30:00.001'],
  ['46037.9999999999', 'd-mmm-yy h:mm', '2026-01-16 00:00:00'],
  ['1.5', '[h]:mm', '36:00:00'],
  ['0.25', '[$-F400]h:mm:ss\\ AM/PM', '06:00:00'],
  ['12.5', '[$USD]\\ 0.00;[Red]0.00" days"', '12.5'],
])('%s in the format %s is %s', (stored, format, text) => {
  expect(numberText(stored, displayOf(164, format), false)).toBe(text);
});

test('a large workbook gives the same rows, notices and errors as a small one', async () => {
  const sheets = (padding: string) => ({
    a: [HEADER.split(','), ['a', 'USD', 100, TIME, TIME]],
    b: [
      ['order_id', 'note'],
      ['a', padding],
    ],
  });
  const [small, large] = await Promise.all(
    ['x', 'x'.repeat(1 << 20)].map((text) => workbookOf(sheets(text), { compress: false })),
  );
  const expected = await read(small);
  expect([expected.ids, expected.notices]).toEqual([['a'], ['these sheets were not read: "b"']]);
  expect(await read(large)).toMatchObject({ rows: expected.rows, notices: expected.notices, how: expected.how });

  const [refusal, fromThread] = await Promise.all(
    [small, large].map((file) => read(file, { sheet: 'c' }).catch((error) => error)),
  );
  expect(refusal.code).toBe('which_sheet');
  expect([fromThread.name, fromThread.fault]).toEqual([refusal.name, refusal.fault]);
});
