import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Bai2Reader } from '../../dist/sources/banks/bai2/reader.js';
import { byLines } from '../../dist/sources/banks/by-lines.js';
import { checkRoundTrip, type Drawn, digitsOf, read, wrapped } from './support.js';

const dialects = fc.record({
  hasCurrencyInGroup: fc.boolean(),
  padsAmounts: fc.boolean(),
  closesTexts: fc.boolean(),
  sharesLines: fc.boolean(),
  funds: fc.constantFrom('', 'Z', 'S,1,2,3', 'D,2,0,5,1,6', 'V,260101,1200'),
});

function write(statements: Drawn[], dialect: typeof dialects extends fc.Arbitrary<infer One> ? One : never) {
  const size = (minor: bigint) => String(minor < 0n ? -minor : minor).padStart(dialect.padsAmounts ? 20 : 0, '0');
  const groups = statements.flatMap(({ account, currency, opening, closing, day, lines }) => {
    const transactions = lines.flatMap(({ id, amount, valueOn, isReversal, name, text }) => {
      const [credit, debit] = isReversal ? [252, 552] : [142, 975];
      return [
        `16,${amount > 0n ? credit : debit},${size(amount)},V,${digitsOf(valueOn).slice(2)},/`,
        `88,${id},,${amount > 0n ? 'DBNM' : 'CRNM'}: ${name}${dialect.closesTexts ? '/' : ''}`,
        ...wrapped(text, 77).map((piece) => `88,${piece}`),
      ];
    });
    const [inGroup, inAccount] = dialect.hasCurrencyInGroup ? [currency, ''] : ['', currency];
    const total = lines.reduce((sum, { amount }) => sum + BigInt(size(amount)), opening + closing + 9n);
    return [
      `02,SHOP,BANK,1,${digitsOf(day).slice(2)},,${inGroup},2/`,
      `03,${account},${inAccount},010,${opening},,,100,9,1,${dialect.funds}/`,
      `88,015,${closing},,/`,
      ...transactions,
      '16,890,,,,,A message',
      `49,${total},9/`,
      '98,0,1,9/',
    ];
  });
  const text = ['01,BANK,SHOP,260110,0100,7,,,2/', ...groups, '99,0,1,9/'].join('\n');
  return (dialect.sharesLines ? text.replace(/\/\n(?=0[23]|16|9[89])/g, '/ ') : text).split('\n');
}

test('statements in any dialect read back the same', () =>
  checkRoundTrip({
    dialects,
    write,
    open: (collector) => byLines(new Bai2Reader(collector), collector),
    lineStart: /(^|\/ )16,/,
  }));

const file = (records: string, status = 1) =>
  `01,B,S,260106,0100,7,,,2/\n02,S,B,${status},260105,,,3/\n03,1,/\n${records}\n49,500,3/\n98,500,1,5/\n99,500,1,7/\n`;

test.each(['', 'S,1,2,3', 'D,2,0,5,1,6'])('the funds type "%s" shifts the fields after it', async (funds) => {
  expect(await read(file(`16,195,500,${funds},B/1,C/2,Paid 12/03, in full/`))).toMatchObject({
    lines: [{ currency: 'USD', id: 'B/1', references: ['C/2'], text: 'Paid 12/03, in full C/2' }],
    statements: [{ kind: 'interim', number: '7' }],
    notices: [],
  });
});

test('a wrong control total and a test group get notices', async () => {
  expect((await read(file('16,195,501,,,/'))).notices).toEqual([expect.stringMatching(/control total .*line 5/)]);
  const both = await read(file('16,195,500,,,/', 4) + file('16,495,500,,,/'));
  expect(both).toMatchObject({ lines: [{ amountMinor: -500n }], notices: [expect.stringMatching(/test/)] });
});

test.each([
  ['a cut', file('16,195,500,,,/').replace(/\n49.*/s, ''), /:4: the file is cut short/],
  ['a code of no direction', file('16,905,500,,,/'), /:4: .*type code/],
  ['a deletion', file('16,195,500,,,/', 2), /:2: this group withdraws/],
  ['an endless record', file(`16,195,500,,,/${`\n88,${'a'.repeat(70)}`.repeat(40_000)}`), /:4: .*than the limit/],
])('a file with %s is refused', (_, content, message) => expect(read(content)).rejects.toThrow(message));
