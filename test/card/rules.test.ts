import { expect, test } from 'vitest';
import { checkAdjustments, redatePromises } from '../../dist/card/rules/checks.js';
import { idHash, roundedShare } from '../../dist/card/rules/functions.js';
import { hashString } from '../../dist/card/rules/spark-hash.js';
import { centsOf } from '../../dist/card/rules/values.js';
import { addFunctions } from '../../dist/card/steps/add-functions.js';
import { fillDays, isBusinessDay } from '../../dist/core/calendars.js';
import { Sql, sql } from '../../dist/core/sql.js';
import { scratchSession } from '../support/scratch.js';
import { dateText, dayNumber } from './support.js';

const SPARK_HASHES = {
  string: {
    '': 142593372,
    a: 1485273170,
    ab: -97053317,
    abc: 1322437556,
    abcd: -396302900,
    12345: 2129714519,
    é: 2119106806,
    'abcd€': -2082997815,
    '💳x': -1235964320,
  },
  int: {
    0: 933211791,
    1: -559580957,
    '-1': -1604776387,
    12345: -2122148428,
    2147483647: 133916647,
    '-2147483648': 723455942,
  },
  long: {
    0: -1670924195,
    1: -1712319331,
    '-1': -939490007,
    12345: 1416086240,
    4294967296: -1307033787,
    '9007199254740993': 1386081767,
    '-9223372036854775808': -853646085,
  },
};

test.each(Object.entries(SPARK_HASHES))('%s ids hash as in Spark 4.1.2', async (type, hashes) => {
  const session = scratchSession();
  await addFunctions(session);
  const rows = await session.all<{ id: string; hash: number }>(
    sql`SELECT id, ${idHash} AS hash FROM (SELECT unnest(${Object.keys(hashes)}) AS id, ${type} AS id_type)`,
  );
  expect(Object.fromEntries(rows.map(({ id, hash }) => [id, hash]))).toEqual(hashes);
});

test('an id of any length hashes as its bytes do in one part', async () => {
  const session = scratchSession();
  await addFunctions(session);
  const ids = Array.from({ length: 50 }, (_, length) => `${'txn_0123456789'.repeat(4).slice(0, length)}€`);
  const rows = await session.all(sql`SELECT ${idHash} AS hash FROM (SELECT unnest(${ids}) AS id, 'string' AS id_type)`);
  expect(rows).toEqual(ids.map((id) => ({ hash: hashString([Buffer.from(id)]) })));
});

test('a boundary is exact where the product passes 128 bits', async () => {
  const session = scratchSession();
  await addFunctions(session);
  const share = roundedShare(sql`${10n ** 25n + 1n}`, sql`${10n ** 25n}`, sql`${2n * 10n ** 25n}`);
  expect(await session.one(sql`SELECT ${share} AS share`)).toEqual({ share: 5n * 10n ** 24n + 1n });
});

test.each([
  ['1.005', 101n],
  ['-1.005', -101n],
  ['1.0049999999999999999', 100n],
  ['1005E-3', 101n],
  ['0.000000000000000000000000001005e27', 101n],
  ['9e-05', 0n],
  ['1.004999999999999893e+00', 100n],
  ['-12345678901234567.89e0', -1234567890123456789n],
  ['1e-99999999999999999999', 0n],
  ['99999999999999.995', 10n ** 16n],
  ['92233720368547758.07', 2n ** 63n - 1n],
  ['92233720368547758.08', null],
  ['1e300', null],
])('%s weighs %s', async (amount, cents) => {
  expect(await scratchSession().one(sql`SELECT ${centsOf(sql`${amount}`)} AS cents`)).toEqual({ cents });
});

test.each([
  ['us-fed', 2021, '01-01 01-18 02-15 05-31 07-05 09-06 10-11 11-11 11-25'],
  ['us-fed', 2022, '01-17 02-21 05-30 06-20 07-04 09-05 10-10 11-11 11-24 12-26'],
  ['us-fed', 2026, '01-01 01-19 02-16 05-25 06-19 09-07 10-12 11-11 11-26 12-25'],
  ['us-fed', 2027, '01-01 01-18 02-15 05-31 07-05 09-06 10-11 11-11 11-25'],
  ['target2', 2022, '04-15 04-18 12-26'],
  ['target2', 2024, '01-01 03-29 04-01 05-01 12-25 12-26'],
] as const)('%s closes on these weekdays of %i', (calendar, year, expected) => {
  const days = Array.from({ length: 365 }, (_, index) => dayNumber(`${year}-01-01`) + index);
  const closed = days.filter((day) => ((day + 4) % 7) % 6 !== 0 && !isBusinessDay(calendar, day));
  expect(closed.map((day) => dateText(day).slice(5)).join(' ')).toBe(expected);
});

test.each(['1818-03-22', '1954-04-18', '1981-04-19', '2000-04-23', '2038-04-25', '2049-04-18', '2285-03-22'])(
  'Easter on %s makes a block from Friday to Tuesday',
  (easter) => {
    const sunday = dayNumber(easter);
    const block = [1, 0, -1, -2].map((offset) => [sunday + offset, sunday + 2]);
    expect([...fillDays('target2', [sunday])]).toEqual(block);
  },
);

test.each([
  ['each row comes out once', '(0, 5)'],
  ['each row comes out once', '(0, 5), (0, 5)'],
  ['each row comes out once', '(0, 5), (1, 5), (2, 5)'],
  ['no date is lost', '(0, NULL), (1, 5)'],
  ['only debits move', '(0, 5), (1, 4)'],
])('the check that %s fails on %s', async (promise, rows) => {
  const input = sql`FROM (VALUES (0, 5, 'debit'), (1, 5, 'credit')) AS rows(position, day, card_type)`;
  const adjusted = sql`FROM (VALUES ${new Sql(rows)}) AS rows(position, new_day)`;
  const promises = redatePromises({ profile: { debit: 'debit' }, countries: null } as never);
  await expect(checkAdjustments(scratchSession(), input, adjusted, promises)).rejects.toThrow(promise);
});
