import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { identifier, joinSql, sql, unionAll, withAllColumns } from '../../src/core/sql.js';
import { TableEngine } from '../../src/duckdb/engine.js';
import { fullestSpellings } from '../../src/reconcile/bank/accounts.js';
import { bankFrom } from '../../src/reconcile/bank/stored.js';
import { BANK_LINE, BANK_STATEMENT } from '../../src/reconcile/bank/tables.js';

const scratch = mkdtempSync(join(tmpdir(), 'daybook-distinct-'));
const engine = new TableEngine(scratch);
afterAll(async () => {
  await engine.close();
  rmSync(scratch, { recursive: true });
});

const IBAN = 'DE89370400440532013000';
const OTHER_IBAN = 'DE02120300000000202051';

/** A day of January, an amount, a text, and the bank's id. */
type Line = [day: number, amount: number, text: string, id?: string];
interface Statement {
  lines: Line[];
  account?: string;
  dialect?: string;
  kind?: string;
  balances?: [number, number];
}

const day = (number: number) => `2026-01-${String(number).padStart(2, '0')}`;
const select = (values: Record<string, string | number | null>) =>
  sql`SELECT ${joinSql(Object.entries(values).map(([name, value]) => sql`${value} AS ${identifier(name)}`))}`;

function tablesOf(files: Statement[][]) {
  const lines = [];
  const statements = [];
  for (const [file_position, file] of files.entries()) {
    let record_number = 0;
    for (const [index, { account = null, dialect = 'table', kind = 'final', balances, ...rest }] of file.entries()) {
      const shared = { file_position, statement: index + 1, account, currency: 'EUR' };
      const days = rest.lines.map(([number]) => number);
      const period = { first_day: day(Math.min(...days)), last_day: day(Math.max(...days)) };
      const [opening_minor = null, closing_minor = null] = balances ?? [];
      statements.push(select({ ...shared, dialect, kind, ...period, opening_minor, closing_minor }));
      for (const [number, amount_minor, text_hash, bank_id = null] of rest.lines) {
        record_number += 1;
        lines.push(select({ ...shared, record_number, booked_on: day(number), amount_minor, text_hash, bank_id }));
      }
    }
  }
  return {
    lines: withAllColumns(
      sql`SELECT * REPLACE (booked_on::DATE AS booked_on, bank_id::VARCHAR AS bank_id, account::VARCHAR AS account) FROM ${unionAll(lines)}`,
      BANK_LINE,
    ),
    statements: withAllColumns(
      sql`SELECT * REPLACE (first_day::DATE AS first_day, last_day::DATE AS last_day, account::VARCHAR AS account) FROM ${unionAll(statements)}`,
      BANK_STATEMENT,
    ),
  };
}

/** The ids of the distinct lines, which must be the same with the files in either order. */
async function idsOf(...files: (Statement | Statement[])[]) {
  const inOrder = (ordered: Statement[][]) =>
    engine.withSession(async (session) => {
      const { lines, statements } = tablesOf(ordered);
      const bank = await bankFrom(session, lines, statements);
      const ids = (await session.all<{ line_id: string }>(bank.lines)).map(({ line_id }) => line_id).sort();
      const listed = await session.all<{ line_id: string }>(bank.listings);
      expect(listed).toHaveLength(ordered.flat().flatMap(({ lines }) => lines).length);
      expect([...new Set(listed.map(({ line_id }) => line_id))].sort()).toEqual(ids);
      return ids;
    });
  const all = files.map((file) => [file].flat());
  const ids = await inOrder(all);
  expect(await inOrder(all.toReversed())).toEqual(ids);
  return ids;
}

describe('the distinct lines of bank statements', () => {
  const fee: Line = [5, -500, 'fee'];

  test('two equal lines of one day count twice, however often they are downloaded', async () => {
    const early: Statement = { lines: [[2, 100, 'a'], fee] };
    const late: Statement = { lines: [fee, fee, [9, 200, 'b']] };
    const ids = await idsOf(early, late, late);
    expect(ids).toEqual([
      '2026-01-02:EUR:100:a:1',
      '2026-01-05:EUR:-500:fee:1',
      '2026-01-05:EUR:-500:fee:2',
      '2026-01-09:EUR:200:b:1',
    ]);
    expect(ids).toEqual(expect.arrayContaining(await idsOf(early)));
  });

  test('a line counts once in formats that differ in its text, its id and the spelling of its account', async () => {
    const lines = (text: string, id: string): Line[] => [
      [2, 100, text, `${id}1`],
      [2, 100, text, `${id}2`],
      [7, -30, text, `${id}3`],
    ];
    expect(
      await idsOf(
        { dialect: 'mt940', account: '37040044/532013000', lines: lines('m', 'M') },
        { dialect: 'camt', account: IBAN, lines: lines('c', 'C') },
        { dialect: 'ofx', account: '0532013000', lines: lines('o', 'O') },
        { lines: lines('t', 'T') },
      ),
    ).toEqual(['C1', 'C2', 'C3']);
  });

  test('equal lines of two accounts count twice, even with one id', async () => {
    const lines: Line[] = [[5, -500, 'fee', 'B1']];
    expect(await idsOf({ account: IBAN, lines }, { account: OTHER_IBAN, lines })).toHaveLength(2);
  });

  test('files that name no account are two accounts if their other lines differ', async () => {
    const lines = (amount: number): Line[] => [
      [1, amount, 'a'],
      [3, amount, 'b'],
      fee,
      [6, amount, 'c'],
      [9, amount, 'd'],
    ];
    expect(await idsOf({ lines: lines(100) }, { lines: lines(200) })).toHaveLength(10);
  });

  test('notifications of equal amounts are two payments, and the statement repeats both', async () => {
    const told = (text: string): Statement => ({
      account: IBAN,
      dialect: 'camt',
      kind: 'notification',
      lines: [[5, 100, text]],
    });
    const final: Statement = {
      account: IBAN,
      dialect: 'camt',
      lines: [
        [5, 100, 'x', 'C1'],
        [5, 100, 'y', 'C2'],
      ],
    };
    expect(await idsOf(told('a'), told('b'))).toHaveLength(2);
    expect(await idsOf(told('a'), told('b'), final)).toEqual(['C1', 'C2']);
  });

  test('a line whose text the bank changed between downloads counts once', async () => {
    const download = (text: string): Statement => ({
      account: IBAN,
      lines: [
        [1, 1, 'a'],
        [5, 100, text],
        [9, 2, 'b'],
      ],
    });
    expect(await idsOf(download('early'), download('late'))).toHaveLength(3);
  });

  test('equal lines on two pages count twice, and on a page that is given again once', async () => {
    const page = (opening: number): Statement => ({
      account: IBAN,
      dialect: 'mt940',
      balances: [opening, opening - 500],
      lines: [fee],
    });
    expect(await idsOf([page(2000), page(1500)])).toHaveLength(2);
    expect(await idsOf([page(2000), page(2000)])).toHaveLength(1);
  });

  test("the bank's id is used only if it is one line's alone", async () => {
    const lines: Line[] = [
      [1, 1, 'a', 'NONREF'],
      [2, 2, 'b', 'B1'],
      [3, 3, 'c', 'B1'],
      [4, 4, 'd', 'B2'],
    ];
    expect(await idsOf({ lines })).toEqual([
      '2026-01-01:EUR:1:a:1',
      '2026-01-02:EUR:2:b:1',
      '2026-01-03:EUR:3:c:1',
      'B2',
    ]);
  });
});

test.each([
  [IBAN, 'DE89 3704 0044 0532 0130 00', true],
  [IBAN, '37040044/0532013000EUR', true],
  [IBAN, `COBADEFFXXX/${IBAN}`, true],
  ['NL91ABNA0417164300', '417164300', true],
  ['FR1420041010050500013M02606', '0500013M026', true],
  [IBAN, '10020030/532013000', false],
  [IBAN, OTHER_IBAN, false],
  ['12345678', '2345678', false],
])('%s and %s are one account: %s', (one, other, isSame) => {
  expect(new Set(fullestSpellings([one, other]).values()).size).toBe(isSame ? 1 : 2);
});
