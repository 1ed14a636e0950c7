import { expect, test } from 'vitest';
import { dayOf } from '../../../dist/core/days.js';
import { sql } from '../../../dist/core/sql.js';
import { Coverage } from '../../../dist/reconcile/bank/rules/coverage.js';
import { type Day, daysOf, runningGaps } from '../../../dist/reconcile/bank/rules/gaps/running.js';
import { statementGaps } from '../../../dist/reconcile/bank/rules/gaps/statements.js';
import { scratchSession } from '../../support/scratch.js';

/** The day before Monday 1 June 2026, so that a day's number is its date. */
const MAY_31 = dayOf(2026, 5, 31);

const told = (gaps: { from: number; to: number; amount: bigint }[]) =>
  gaps.map(({ from, to, amount }) => `${from - MAY_31}..${to - MAY_31} ${amount}`);

test('a running balance has a gap only where money is unlisted', async () => {
  const session = await scratchSession();
  /** Lines are `DAY AMOUNT [BALANCE]`. */
  const gapsOf = async (...lines: string[]) => {
    const cells = lines.map((line) => line.split(' ').map(Number));
    const listed = sql`
      SELECT 's' AS series, NULL AS account, 'EUR' AS currency, DATE '2026-05-31' + cell[1] AS booked_on,
        cell[2]::BIGINT AS amount_minor, cell[3]::BIGINT AS balance_minor, turn
      FROM (SELECT unnest(${cells}) AS cell, unnest(${cells.map((_, turn) => turn)}) AS turn)`;
    return told(runningGaps(await session.all<Day>(daysOf(listed))));
  };
  expect(await gapsOf('1 5 15', '2 2 20', '2 3 18', '3 1 21')).toEqual([]);
  expect(await gapsOf('1 5 5', '1 -5 0', '2 7 7', '2 -7 0', '3 1 1')).toEqual([]);
  expect(await gapsOf('1 5 18', '1 3 18', '2 1 21', '2 2 21')).toEqual([]);
  expect(await gapsOf('1 5', '1 3 18', '2 1', '2 2 21')).toEqual([]);
  expect(await gapsOf('1 5 15', '2 2 20', '3 3 18', '4 1 21')).toEqual([]);
  expect(await gapsOf('1 5 15', '1 2 20', '2 1 21')).toEqual(['1..1 3']);
  expect(await gapsOf('1 5 15', '4 2 10', '5 1 11')).toEqual(['1..4 -7']);
  expect(await gapsOf('1 1 1', '2 1 3', '3 1 5', '4 1 7', '5 1 9')).toEqual(['1..5 4']);
});

/** From `FIRST LAST [OPENING CLOSING]`. One with balances adds up; one without is a table. */
function statement(text: string, account = 'A') {
  const [first, last, ...balances] = text.split(' ') as [string, string, ...string[]];
  const [opening = null, closing = null] = balances.map(BigInt);
  return {
    ...{ series: account, account, currency: 'EUR', firstDay: MAY_31 + +first, lastDay: MAY_31 + +last },
    ...{ opening, closing, total: (closing ?? 0n) - (opening ?? 0n) },
    ...{ statesItsDays: opening !== null, hasRunningBalance: false },
  };
}

test.each([
  ['that follow on after quiet days', ['1 1 0 5', '9 9 5 7'], []],
  ['given twice', ['1 1 0 5', '1 1 0 5', '2 2 5 7'], []],
  ['with pages out of order', ['1 1 7 9', '1 1 0 5', '1 1 5 7', '2 2 9 1'], []],
  ['of a month and of its days', ['1 1 0 5', '1 3 0 9', '2 2 5 7', '3 3 7 9', '4 4 9 1'], []],
  ['with a page missing', ['1 1 0 5', '1 1 7 9'], ['1..1 2']],
  ['with a week missing', ['1 5 0 5', '15 19 2 9'], ['5..15 -3']],
])('statements %s', (_, texts, right) => {
  expect(
    told(
      statementGaps(
        texts.map((text) => statement(text)),
        [],
      ),
    ),
  ).toEqual(right);
});

test('a payout is covered only if all its business days are, in the right account', () => {
  const payout = { currency: 'EUR', amount: 7n, dueOn: MAY_31 + 3, expectedBy: MAY_31 + 10 };
  const covers = (...texts: string[]) =>
    new Coverage(
      texts.map((text) => statement(text)),
      [],
    ).covers(payout);
  expect([covers('3 10'), covers('1 4', '9 30'), covers('1 2 0 5', '20 21 5 6')]).toEqual([true, true, true]);
  expect([covers('4 30'), covers('1 9'), covers('1 2', '20 30'), covers('1 4 0 5', '8 30 6 7')]).toEqual(
    Array(4).fill(false),
  );

  const month = [statement('1 30', 'savings')];
  expect(new Coverage(month, []).covers(payout, new Set(['current']))).toBe(false);
  const gap = { kind: 'balance_gap', account: null, currency: 'EUR', from: MAY_31 + 2, to: MAY_31 + 4 } as const;
  expect([7n, 8n].map((amount) => new Coverage(month, [{ ...gap, amount }]).covers(payout))).toEqual([false, true]);
});
