import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { sql } from '../../src/core/sql.js';
import { TableEngine } from '../../src/duckdb/engine.js';
import type { Mapping } from '../../src/files/mapping/mapping.js';
import { locateBankLines, readBank } from '../../src/sources/banks/read.js';
import { isStatementFile } from '../../src/sources/banks/recognise.js';
import { scratchFolder } from '../support/scratch.js';

const scratch = mkdtempSync(join(tmpdir(), 'daybook-statements-'));
const engine = new TableEngine(scratch);
afterAll(async () => {
  await engine.close();
  rmSync(scratch, { recursive: true });
});

const fileOf = (content: string | Buffer, name = 'bank.csv') => {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return { path, name };
};
const text = (...rows: string[]) => `${rows.join('\n')}\n`;
const asText = (rows: object[]) =>
  rows.map((row) =>
    Object.values(row)
      .map((value) => value ?? '-')
      .join(' '),
  );

const read = (content: string | Buffer, mapping?: Mapping) =>
  engine.withSession(async (session) => {
    const { lines, statements, notices } = await readBank({ session, file: fileOf(content), options: {}, mapping });
    const inOrder = sql`FROM ${lines} ORDER BY abs(record_number), record_number DESC`;
    return {
      amounts: (await session.all<{ amount_minor: bigint }>(inOrder)).map(({ amount_minor }) => Number(amount_minor)),
      lines: asText(await session.all(sql`SELECT booked_on::VARCHAR, currency, amount_minor FROM ${inOrder}`)),
      statements: asText(
        await session.all(sql`SELECT account, currency, opening_minor, closing_minor FROM ${statements}`),
      ),
      notices: notices.join('\n'),
    };
  });

const isStatement = (content: string, name = 'download.csv') =>
  engine.withSession((session) => isStatementFile({ session, file: fileOf(content, name), options: {} }));

describe('a table with no mapping', () => {
  test.each([
    [
      'French, in two columns',
      text('Date opération;Libellé;Débit;Crédit;Devise', '15/01/2026;VIR;;1 200,50;EUR', '16/01/2026;LOYER;80,00;;EUR'),
    ],
    [
      'Italian, with debits that have a minus',
      text('Data contabile;Descrizione;Entrate (€);Uscite (€)', '15/01/2026;a;1.200,50;', '16/01/2026;b;;-80,00'),
    ],
    [
      'Dutch, with a direction',
      text('Datum,Omschrijving,Af Bij,Bedrag (EUR)', '20260115,a,Bij,"1200,50"', '20260116,b,Af,"80,00"'),
    ],
    ['German, with marks', text('Buchungstag;Text;Betrag in EUR', '15.01.2026;a;1.200,50 H', '16.01.2026;b;80,00 S')],
    ['unknown headings', text('Dydd,Nodyn,Arian,Swm', '2026.01.15.,a,EUR,1200.50', '2026.01.16.,b,EUR,-80')],
    ['no header', text('15.01.2026;a;1200,50 €', '16.01.2026;b;-80,00 €')],
    ['no header, and two columns', text('15.01.2026;a;;1200,50;EUR', '16.01.2026;b;-80,00;;EUR')],
    [
      'short rows, and notes',
      text(
        'Date,Amount,Currency,Memo,Tag',
        '2026-01-15,1200.50,EUR',
        ',,,more',
        '2026-01-16,-80,EUR,b,',
        'Made on 17 January',
      ),
    ],
  ])('is read in %s', async (_, content) => {
    expect((await read(content)).lines).toEqual(['2026-01-15 EUR 120050', '2026-01-16 EUR -8000']);
  });

  test('a running balance shows which of two unknown columns holds the credits, in either order', async () => {
    const rows = [
      '2026-01-13,7,a,,50.00,150.00',
      '2026-01-14,8,b,20.00,,130.00',
      '2026-01-15,9,c,,5.00,135.00',
      '2026-01-16,10,d,1.00,,134.00',
    ];
    expect((await read(text(...rows))).amounts).toEqual([5000, -2000, 500, -100]);
    const { amounts, statements } = await read(text(...rows.toReversed()));
    expect([amounts, statements]).toEqual([[-100, 500, -2000, 5000], ['- ZZZ 10000 13400']]);
  });

  test('the account and the currency can stand above the table', async () => {
    const preamble = ['Konto;DE89 3704 0044 0532 0130 00', '01.01.2026;31.01.2026;2', 'Kontostand;99,00 EUR', ''];
    const content = text(...preamble, 'Buchungstag;Name;IBAN;Betrag', '15.01.2026;a;DE02120300000000202051;-1,00');
    expect(await read(content)).toMatchObject({ amounts: [-100], statements: ['DE89370400440532013000 EUR - -'] });
  });

  test('lines of balance and turnover are no money, but a customer may write the same words', async () => {
    const content = text(
      'Date,Payer,Details,Amount,Currency,D/C',
      '2026-01-01,,Opening balance,10.00,EUR,D',
      '2026-01-15,A customer,Closing balance,30.00,EUR,C',
      '2026-01-31,,Turnover,30.00,EUR,C',
      '2026-01-31,,Closing balance,20.00,EUR,C',
    );
    expect(await read(content)).toMatchObject({ amounts: [3000], statements: ['- EUR -1000 2000'] });
  });

  test('a debit with the other sign than the rest is one that was reversed', async () => {
    const rows = ['DEBIT,-5.00', 'DEBIT,-6.00', 'DEBIT,5.00', 'CREDIT,9.00'].map((row) => `2026-01-15,${row}`);
    expect((await read(text('Date,Kind,Amount (USD)', ...rows))).amounts).toEqual([-500, -600, 500, 900]);
  });

  test('a fee is a line of its own if the balance shows that the amount lacks it', async () => {
    const statement = (balance: string) =>
      text(
        'Date,Amount,Fee,Balance,Currency',
        '2026-01-14,100.00,0,100.00,EUR',
        `2026-01-15,-10.00,0.50,${balance},EUR`,
      );
    expect(await read(statement('89.50'))).toMatchObject({
      amounts: [10000, -1000, -50],
      statements: ['- EUR 0 8950'],
    });
    expect((await read(statement('90.00'))).amounts).toEqual([10000, -1000]);
    const places = await engine.withSession((session) =>
      locateBankLines({ session, file: fileOf(statement('89.50')), options: {} }, [-2]),
    );
    expect(places).toMatchObject([{ recordNumber: -2, line: 3 }]);
  });

  test("a balance that is the day's, or the one before the line, gives no statement balances", async () => {
    const statement = (...balances: string[]) =>
      text(
        'Date,Amount (EUR),Balance',
        ...['-1.00', '-2.00', '-4.00', '-8.00'].map((amount, at) => `2026-01-1${at},${amount},${balances[at]}`),
      );
    expect((await read(statement('97.00', '97.00', '93.00', '85.00'))).statements).toEqual(['- EUR - -']);
    expect((await read(statement('100.00', '99.00', '97.00', '93.00'))).statements).toEqual(['- EUR - -']);
  });

  test('each account and currency in a file is a statement', async () => {
    const rows = ['11110000,EUR', '22220000,EUR', '11110000,USD'].map((row) => `2026-01-15,-1.00,${row}`);
    const { statements } = await read(text('Date,Amount,Account number,Currency', ...rows));
    expect(statements).toEqual(['11110000 EUR - -', '22220000 EUR - -', '11110000 USD - -']);
  });
});

describe('what the cells leave open is asked', () => {
  const twoColumns = text('2026-01-15,a,12.00,', '2026-01-16,b,,7.00');

  test.each([
    [twoColumns, /do not settle which column is its amount; there are numbers in "column 3", "column 4"/],
    [text('2026-01-15,a,-12.00,-13.10', '2026-01-16,b,7.00,7.70'), /do not settle which column is its amount/],
    [text('2026-01-15,12.00', '2026-01-16,7.00'), /money in or money out/],
    [text('Date,Card Member,Amount', '2026-01-15,A,12.00', '2026-01-16,A,7.00', '2026-01-17,A,-7.00'), /credit card's/],
    [
      text('Date,Amount,Currency', '2026-01-15,-1.00,EUR', '2026-01-16,-1.0.0,EUR'),
      /bank\.csv:3: the amount in the column "Amount" .* cannot be read: "-1\.0\.0"/,
    ],
  ])('%j', async (content, question) => {
    await expect(read(content)).rejects.toThrow(question);
  });

  test('and can be answered by position', async () => {
    expect((await read(twoColumns, { columns: { debit: '3', credit: 'column 4' } })).amounts).toEqual([-1200, 700]);
  });

  test('a mapping that reads one of two columns is told of the other', async () => {
    const { amounts, notices } = await read(twoColumns, { columns: { credit: '#4' } });
    expect(amounts).toEqual([700]);
    expect(notices).toContain('left out 1 line with money only in a column that is not read');
  });

  test('a column of credits that is empty at first is not passed over', async () => {
    const content = text(...Array(1000).fill('2026-01-15,a,-1.00,,x'), '2026-01-16,b,,7.00,x');
    await expect(read(content)).rejects.toThrow(/bank\.csv:1001: .*another column/);
  });
});

test('a statement in another format may be gzipped', async () => {
  const mt940 = text(
    ':20:1',
    ':25:37040044/532013000',
    ':28C:1',
    ':60F:C260114EUR10,00',
    ':61:260115D1,00NMSCNONREF',
    ':62F:C260115EUR9,00',
  );
  expect(await read(gzipSync(mt940))).toMatchObject({
    amounts: [-100],
    statements: ['37040044/532013000 EUR 1000 900'],
  });
});

test.each([
  ['Buchungstag,Verwendungszweck,Betrag', '2026-01-15,a,1.00', true],
  ['Date,Description,Paid out,Paid in', '2026-01-15,a,1.00,', true],
  ['Date,Description,Amount,Balance', '2026-01-15,a,1.00,5.00', true],
  ['Date,Description,Amount,Currency', '2026-01-15,a,1.00,EUR', false],
  ['Date,Description,Amount,Currency', '2026-01-15,a,1.00,EUR\n2026-01-16,b,-2.00,EUR', true],
  ['Date,Description,Amount,Receipt', '2026-01-15,a,1.00,7\n2026-01-16,b,-2.00,8', false],
  ['Booking Date,Order Number,Amount,Balance', '2026-01-15,7,1.00,0.00', false],
  ['Date,Customer,Amount,Balance', '2026-01-15,a,1.00,0.00', false],
  ['Date,Amount,Fee,Balance', '2026-01-15,1.00,0.10,0.90', false],
  ['Value Date,Gross,Net,Amount', '2026-01-15,1.00,0.90,0.90', false],
])('a table headed %s is known for a statement, or not', async (header, row, expected) => {
  expect(await isStatement(text(header, row))).toBe(expected);
});

test('dates, texts and credits alone are a statement if the name of the file says so', async () => {
  const credits = text('Date,Description,Amount,Currency', '2026-01-15,a,1.00,EUR');
  expect(await isStatement(credits, 'Bank_January.csv')).toBe(true);
  expect(await isStatement(credits, 'banking fair.csv')).toBe(false);
});

test('an alert names the column of an unreadable cell, and does not quote the cell', async () => {
  const content = text('Date,Memo,Amount,Currency', '2026-01-15,a,-1.00,EUR', '2026-01-16,b,2.00,Jo Smith');
  const { fault } = await read(content).catch((error) => error);
  expect(fault.problem).toContain('"Jo Smith"');
  expect(fault.problemWithoutCells).toBe('the currency in the column "Currency" of the bank statement cannot be read');
});
