import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OfxReader } from '../../dist/sources/banks/ofx/reader.js';
import { checkRoundTrip, type Drawn, decimal, digitsOf, escaped, read } from './support.js';

const dialects = fc.record({
  header: fc.constantFrom(['OFXHEADER:100', 'ENCODING:UTF-8', ''], ['<?xml version="1.0"?>', '<!-- <STMTRS> -->']),
  closesTags: fc.boolean(),
  isCard: fc.boolean(),
  point: fc.constantFrom('.', ','),
  time: fc.constantFrom('', '233000.000[-5:EST]'),
  quote: fc.constantFrom(escaped, (text: string) => `<![CDATA[${text}]]>`),
});

function write(statements: Drawn[], dialect: typeof dialects extends fc.Arbitrary<infer One> ? One : never) {
  const values = (named: Record<string, string>) =>
    Object.entries(named).map(([name, value]) => `<${name}>${value}${dialect.closesTags ? `</${name}>` : ''}`);
  const group = (name: string, ...lines: string[]) => [`<${name}>`, ...lines, `</${name}>`];
  const date = (day: string) => digitsOf(day) + dialect.time;
  const written = statements.flatMap(({ account, currency, closing, day, lines }) => {
    const money = (minor: bigint) => (minor < 0n ? '-' : '') + decimal(minor, currency, dialect.point, true);
    const transactions = lines.flatMap(({ id, amount, valueOn, name, text }) =>
      group(
        'STMTTRN',
        ...values({ TRNTYPE: amount < 0n ? 'DEBIT' : 'CREDIT', DTPOSTED: date(day), DTAVAIL: date(valueOn) }),
        ...values({ TRNAMT: money(amount), FITID: id, CHECKNUM: '', NAME: dialect.quote(name) }),
        ...group('BANKACCTTO', ...values({ ACCTID: '999' })),
        ...values({ MEMO: dialect.quote(text) }),
      ),
    );
    return group(
      dialect.isCard ? 'CCSTMTRS' : 'STMTRS',
      ...values({ CURDEF: currency }),
      ...group(dialect.isCard ? 'CCACCTFROM' : 'BANKACCTFROM', ...values({ ACCTID: account })),
      ...group('BANKTRANLIST', ...values({ DTSTART: date(day), DTEND: date(day) }), ...transactions),
      ...group('BANKTRANLISTP', ...group('STMTTRNP', ...values({ TRNAMT: '7' }))),
      ...group('AVAILBAL', ...values({ BALAMT: '1', DTASOF: '20200101' })),
      ...group('LEDGERBAL', ...values({ BALAMT: money(closing), DTASOF: date(day) })),
    );
  });
  return [...dialect.header, ...group('OFX', ...written)];
}

test('statements in any dialect read back the same', () =>
  checkRoundTrip({
    dialects,
    write,
    open: (collector) => new OfxReader(collector),
    lineStart: /<STMTTRN>/,
    lacks: ['opening', 'isReversal'],
  }));

const statement = (...transactions: string[]) => {
  const listed = transactions.map((rest) => `\n<STMTTRN><DTPOSTED>20260105${rest}`).join('');
  return `<OFX><STMTRS><CURDEF>EUR<BANKTRANLIST>${listed}</BANKTRANLIST></STMTRS></OFX>`;
};

test.each([
  ['<TRNAMT>-1,234.50', { amountMinor: -123_450n }],
  ['<TRNAMT>+ 1.234,5', { amountMinor: 123_450n }],
  ['<TRNAMT>5<CURRENCY><CURRATE>1.1<CURSYM>USD</CURRENCY>', { currency: 'USD' }],
  ['<TRNAMT>5<ORIGCURRENCY><CURRATE>1.1<CURSYM>USD</ORIGCURRENCY>', { currency: 'EUR' }],
  ['<TRNAMT>5<MEMO>R&D &own; 1 < 2 &#233;', { text: 'R&D &own; 1 < 2 é' }],
  ['<TRNAMT>5<PAYEE><NAME>Stripe</PAYEE>', { counterparty: 'Stripe' }],
])('a transaction with %s', async (rest, expected) => {
  expect((await read(statement(rest))).lines).toMatchObject([expected]);
});

test('the sign decides in a statement that signs its debits', async () => {
  const { lines } = await read(statement('<TRNTYPE>DEBIT<TRNAMT>5', '<TRNTYPE>DEBIT<TRNAMT>-6'));
  expect(lines.map(({ amountMinor }) => amountMinor)).toEqual([500n, -600n]);
});

const manyTags = Array.from({ length: 201 }, (_, index) => `<T${index}>a`).join('');

test.each([
  ['unsigned debits', statement('<TRNTYPE>DEBIT<TRNAMT>5'), /:2: this DEBIT is positive/],
  ['a correction', statement('<TRNAMT>5<FITID>2<CORRECTFITID>1'), /:2: this transaction corrects/],
  ['an entity', `<!DOCTYPE OFX [<!ENTITY a "b">]>${statement('<TRNAMT>5')}`, /:1: it has a document type/],
  ['a cut', statement('<TRNAMT>500').replace(/00<.*/, ''), /:2: the file is cut short/],
  ['no statement', '<OFX><STATUS><SEVERITY>ERROR</STATUS></OFX>', /holds no statement/],
  ['an endless text', statement(`<MEMO>${'a'.repeat(4 << 20)}`), /:2: .*characters than the limit/],
  ['endless tags', statement(manyTags), /:2: .*tags than the limit of 200/],
])('a file with %s is refused', (_, content, message) => expect(read(content)).rejects.toThrow(message));
