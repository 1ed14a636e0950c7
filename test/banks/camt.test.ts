import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CamtReader } from '../../dist/sources/banks/camt/reader.js';
import { checkRoundTrip, type Drawn, decimal, escaped, read, wrapped } from './support.js';

const tag = (path: string, content: string) =>
  path.split('/').reduceRight((inner, name) => `<${name}>${inner}</${name}>`, content);

const dialects = fc.record({
  isVersion8: fc.boolean(),
  hasPrefix: fc.boolean(),
  hasTimes: fc.boolean(),
  trimsZeros: fc.boolean(),
  isPretty: fc.boolean(),
  textWidth: fc.constantFrom(140, 35, 27),
});

function write(statements: Drawn[], dialect: typeof dialects extends fc.Arbitrary<infer One> ? One : never) {
  const date = (day: string) => (dialect.hasTimes ? tag('DtTm', `${day}T23:30:00-05:00`) : tag('Dt', day));
  const status = (code: string) => tag(dialect.isVersion8 ? 'Sts/Cd' : 'Sts', code);
  const party = (role: string, name: string) => tag(`${role}/${dialect.isVersion8 ? 'Pty/Nm' : 'Nm'}`, escaped(name));
  const written = statements.map(({ account, currency, opening, closing, day, lines }) => {
    const money = (minor: bigint) =>
      `<Amt Ccy="${currency}">${decimal(minor, currency, '.', dialect.trimsZeros).replace(/\.$/, '')}</Amt>` +
      tag('CdtDbtInd', minor < 0n ? 'DBIT' : 'CRDT');
    const balance = (type: string, minor: bigint) =>
      tag('Bal', tag('Tp/CdOrPrtry/Cd', type) + money(minor) + tag('Dt', date(day)));
    const entries = lines.map(({ id, amount, valueOn, isReversal, name, text }) => {
      const isDebtor = isReversal ? amount < 0n : amount > 0n;
      const parties = party('Dbtr', isDebtor ? name : 'Shop') + party('Cdtr', isDebtor ? 'Shop' : name);
      const pieces = wrapped(text, dialect.textWidth).map((piece) => tag('Ustrd', escaped(piece)));
      const details = tag('NtryDtls/TxDtls', tag('RltdPties', parties) + tag('RmtInf', pieces.join('')));
      const dates = tag('BookgDt', date(day)) + tag('ValDt', date(valueOn));
      const marks = tag('RvslInd', String(isReversal)) + status('BOOK');
      return `\n${tag('Ntry', money(amount) + marks + dates + tag('AcctSvcrRef', id) + details)}`;
    });
    const head = tag(account.startsWith('DE') ? 'Acct/Id/IBAN' : 'Acct/Id/Othr/Id', account);
    const balances = balance('OPBD', opening) + balance('CLBD', closing) + balance('CLAV', 1n);
    return tag('Stmt', head + balances + entries.join('') + tag('Ntry', money(7n) + status('PDNG')));
  });
  let xml = tag('Document/BkToCstmrStmt', written.join(''));
  if (dialect.hasPrefix) xml = xml.replace(/<(\/?)/g, '<$1ns2:');
  if (dialect.isPretty) xml = xml.replace(/></g, '>\n  <');
  return ['', '<?xml version="1.0" encoding="UTF-8"?>', ...xml.split('\n')];
}

test('statements in any dialect read back the same', () =>
  checkRoundTrip({ dialects, write, open: (collector) => new CamtReader(collector), lineStart: /Ntry>/ }));

const statement = (content: string, path = 'BkToCstmrStmt/Stmt') => tag(`Document/${path}`, content);
const entry = (rest = '', amount = '30.00') =>
  tag('Ntry', `<Amt Ccy="EUR">${amount}</Amt>${tag('CdtDbtInd', 'CRDT')}${tag('BookgDt/Dt', '2026-01-05')}${rest}`);

test('a batch is one line that lists its payments, and a notification covers no days', async () => {
  const payment = (amount: string, reference: string) =>
    tag('TxDtls', `<Amt Ccy="EUR">${amount}</Amt>${tag('RmtInf/Strd/CdtrRefInf/Ref', reference)}`);
  const batch = entry(tag('NtryDtls', payment('10', 'RF01') + payment('20', 'RF02')));
  const { lines, statements } = await read(statement(batch, 'BkToCstmrDbtCdtNtfctn/Ntfctn'));
  expect(lines).toMatchObject([{ amountMinor: 3000n, references: ['RF01', 'RF02'] }]);
  expect(lines[0].batch).toMatchObject([
    { amountMinor: 1000n, references: ['RF01'] },
    { amountMinor: 2000n, references: ['RF02'] },
  ]);
  expect(statements).toMatchObject([{ kind: 'notification', currency: 'EUR', period: null }]);
});

test('the encoding is the one that the file states, whatever the options say', async () => {
  const xml = statement(entry(tag('AddtlNtryInf', 'Töpferei')));
  const latin = Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${xml}`, 'latin1');
  for (const content of [xml, latin, Buffer.from(`\uFEFF${xml}`, 'utf16le')]) {
    expect((await read(content, { encoding: 'windows-1251' })).lines[0].text).toBe('Töpferei');
  }
});

const withText = (text: string) => statement(`\n${entry(tag('AddtlNtryInf', text))}`);

test.each([
  ['an entity', `<!DOCTYPE Document [<!ENTITY a "b">]>${withText('&a;')}`, /:1: it has a document type/],
  ['an undeclared entity', withText('&a;'), /:2: its XML is damaged: undefined entity/],
  ['a cut', withText('a').slice(0, -30), /:2: the file is cut short/],
  ['a fraction of a cent', statement(entry('', '1.005')), /:1: the entry's amount/],
  ['deep nesting', withText('<a>'.repeat(70)), /:2: .*levels of nesting than the limit of 64/],
  ['endless elements', withText('<a/>'.repeat(100_001)), /:2: .*elements than the limit/],
  ['an endless text', withText('a'.repeat(4 << 20)), /:2: .*characters than the limit/],
])('a file with %s is refused', (_, content, message) => expect(read(content)).rejects.toThrow(message));
