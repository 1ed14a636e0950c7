import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byLines } from '../../dist/sources/banks/by-lines.js';
import { Mt940Reader } from '../../dist/sources/banks/mt940/reader.js';
import { checkRoundTrip, type Drawn, decimal, digitsOf, read, wrapped } from './support.js';

const dialects = fc.record({
  frame: fc.constantFrom(['', '-'], [':940:', ''], ['{1:F01BANKDEFF}{2:I940}{4:', '-}{5:}'], ['\x01', '-\x03']),
  separator: fc.constantFrom('?', '>', '~', '/'),
  hasFundsCode: fc.boolean(),
  trimsZeros: fc.boolean(),
  dropsComma: fc.boolean(),
});

function narrative(text: string, name: string, separator: string) {
  if (separator === '/') return `/TRTP/SEPA/NAME/${name}/REMI/USTD//${text}/`;
  const subfields = (content: string, first: number) =>
    wrapped(content, 27).map((piece, index) => `${separator}${first + index}${piece}`);
  return ['166', ...subfields('GUTSCHRIFT', 10), ...subfields(`SVWZ+${text}`, 20), ...subfields(name, 32)].join('');
}

const write = (statements: Drawn[], dialect: typeof dialects extends fc.Arbitrary<infer One> ? One : never) =>
  statements.flatMap(({ account, currency, opening, closing, day, lines }) => {
    const size = (minor: bigint) =>
      decimal(minor, currency, ',', dialect.trimsZeros).replace(/,$/, dialect.dropsComma ? '' : ',');
    const balance = (minor: bigint) => `${minor < 0n ? 'D' : 'C'}${digitsOf(day).slice(2)}${currency}${size(minor)}`;
    const entries = lines.flatMap(({ id, amount, valueOn, isReversal, name, text }) => {
      const [credit, debit] = isReversal ? ['RD', 'RC'] : ['C', 'D'];
      const mark = (amount > 0n ? credit : debit) + (dialect.hasFundsCode ? currency[2] : '');
      return [
        `:61:${digitsOf(valueOn).slice(2)}${digitsOf(day).slice(4)}${mark}${size(amount)}NTRFNONREF//${id}`,
        ...wrapped(`:86:${narrative(text, name, dialect.separator)}`, 65),
      ];
    });
    const head = [':20:STARTUMS', `:25:${account}`, ':28C:1/1', `:60F:${balance(opening)}`];
    return [dialect.frame[0], ...head, ...entries, `:62F:${balance(closing)}`, ':86:About us', dialect.frame[1]];
  });

test('statements in any dialect read back the same', () =>
  checkRoundTrip({
    dialects,
    write,
    open: (collector) => byLines(new Mt940Reader(collector), collector),
    lineStart: /^:61:/,
  }));

const statement = (...lines: string[]) =>
  [':20:A', ':25:1', ':60F:C260227EUR0,', ...lines, ':62F:C260302EUR5,', '-'].join('\n');
const ENTRY = ':61:260301C5,NTRFNONREF';

test.each([
  ['30 February', [':61:2602300301C5,NMSC'], { valueOn: '2026-02-28', bookedOn: '2026-03-01' }],
  ['blanks for a booking date', [':61:260301    D5,NMSC'], { bookedOn: '2026-03-01', amountMinor: -500n }],
  ['a break before the amount', [':61:260301CR', '5,NMSC1001//B7'], { id: 'B7', references: ['1001'] }],
  ['a negative debit', [':61:260301D-5,NMSC'], { amountMinor: 500n, isReversal: true }],
  ['a time that wraps', [ENTRY, ':86:166?20at 16', ':25:37'], { text: 'at 16:25:37' }],
  ['a tag that wraps', [ENTRY, ':', '86:paid'], { text: 'paid' }],
  ['a short line', [ENTRY, ':86:order 10', ':86:01'], { text: 'order 10 01', otherText: 'order 1001' }],
  ['a full line', [ENTRY, `:86:${'po_12'.padStart(65)}`, '34'], { text: 'po_1234', otherText: 'po_12 34' }],
  ['SEPA keys', [ENTRY, ':86:166?20EREF+E-1?21SVWZ+thanks'], { text: 'E-1 thanks', references: ['E-1'] }],
])('an entry with %s', async (_, lines, expected) => {
  const found = await read(statement(...lines));
  expect(found.lines).toMatchObject([expected]);
  expect(found.statements).toMatchObject([{ period: { from: '2026-02-28', to: '2026-03-02' } }]);
});

test('an MT942 is interim, and its expected entries are left out', async () => {
  const report = [':20:A', ':25:1', ':34F:PLN0,', ':13D:2603011815+0100', ENTRY, ':61:260301EC9,NTRF'].join('\n');
  expect(await read(report)).toMatchObject({
    lines: [{ currency: 'PLN', amountMinor: 500n }],
    statements: [{ kind: 'interim', opening: null }],
    notices: ['left out an entry that is only expected (line 6)'],
  });
  const bare = report.replace(':34F:PLN0,\n', '');
  await expect(read(bare)).rejects.toThrow(/:4: the statement names no currency/);
  expect((await read(bare, { currency: 'CHF' })).lines).toMatchObject([{ currency: 'CHF' }]);
});

test('a name in another encoding costs no line', async () => {
  const latin = Buffer.from(statement(ENTRY, ':86:Töpferei'), 'latin1');
  expect(await read(latin)).toMatchObject({
    lines: [{ amountMinor: 500n }],
    notices: [expect.stringMatching(/utf-8/)],
  });
  expect(await read(latin, { encoding: 'windows-1252' })).toMatchObject({ lines: [{ text: 'Töpferei' }], notices: [] });
});

test.each([
  ['a cut', statement(ENTRY).replace(/\n:62F.*/s, ''), /:4: the file is cut short/],
  ['a space in an amount', statement(':61:260301C1 234,NTRF'), /:4: the date, mark or amount/],
  ['an endless line', statement(ENTRY, `:86:${'a'.repeat(3 << 20)}`), /:5: .*characters than the limit/],
  ['an endless field', statement(ENTRY, `:86:${`${'a'.repeat(64)}\n`.repeat(40_000)}`), /:5: .*than the limit/],
])('a file with %s is refused', (_, content, message) => expect(read(content)).rejects.toThrow(message));
