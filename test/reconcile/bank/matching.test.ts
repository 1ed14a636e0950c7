import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addBusinessDays } from '../../../src/core/calendars.js';
import { dayOf } from '../../../src/core/days.js';
import { matchPayouts } from '../../../src/reconcile/bank/rules/payouts/match.js';
import { outcomeOf } from '../../../src/reconcile/bank/rules/payouts/outcomes.js';

/** Business days are counted from Monday 1 June 2026, and no holiday is near. */
const day = (businessDays: number) => addBusinessDays('target2', dayOf(2026, 6, 1), businessDays);

/**
 * Payouts are `DAY AMOUNT [failed]`, and lines `DAY AMOUNT [WORD]`. A line names Stripe unless its word is `blank` or
 * `stranger`, and `#0` quotes the first payout. Gives each payout's status, its lines' places and its difference.
 */
function outcomes(payoutRows: string[], lineRows: string[], today = 99) {
  const payouts = payoutRows.map((row, number) => {
    const [due, amount, failed] = row.split(' ') as [string, string, string?];
    const [dueOn, earliest, expectedBy] = [day(+due), day(+due - 1), day(+due + 5)];
    const days = { sentOn: dueOn, dueOn, earliest, expectedBy, isOverdue: expectedBy < day(today) };
    return { number, processor: 'stripe', currency: 'EUR', amount: BigInt(amount), hasFailed: !!failed, ...days };
  });
  const lines = lineRows.map((row, id) => {
    const [on, amount, ...words] = row.split(' ') as [string, string, ...string[]];
    const isNamed = !words.includes('blank') && !words.includes('stranger');
    return {
      ...{ id: String(id), account: null, day: day(+on), currency: 'EUR', amount: BigInt(amount) },
      isReversal: words.includes('reversal'),
      quoted: payouts.filter(({ number }) => words.includes(`#${number}`)),
      processors: isNamed ? ['stripe'] : [],
      sender: words.includes('stranger') ? `stranger ${id}` : null,
    };
  });
  const matching = matchPayouts(payouts, lines);
  return payouts.map((payout) => {
    const match = matching.matchOf(payout);
    if (!match) return 'none';
    const { status, difference } = outcomeOf(match);
    return [
      status,
      match.lines
        .map(({ id }) => id)
        .sort()
        .join('+'),
      ...(difference ? [difference] : []),
    ].join(' ');
  });
}

const scenarios: Record<string, [what: string, payouts: string[], lines: string[], right: string[]][]> = {
  'several payouts in one credit': [
    ['two', ['0 9800', '1 4900'], ['1 14700'], ['matched 0', 'matched 0']],
    ['not neighbours', ['0 9800', '1 1000', '2 4900'], ['1 1000', '2 14700'], ['matched 1', 'matched 0', 'matched 1']],
    ['quoting only one', ['0 9800', '1 4900'], ['1 14700 #1'], ['matched 0', 'matched 0']],
    ['quoting both, and short', ['0 9800', '1 4900'], ['1 14600 #0 #1'], ['differs 0 100', 'differs 0 100']],
    ['less a negative one', ['0 9800', '1 -800'], ['1 9000'], ['matched 0', 'matched 0']],
    [
      'two equal ones, one of them merged',
      ['0 50', '1 50', '2 31'],
      ['1 50', '2 81'],
      ['matched 1', 'matched 0', 'matched 1'],
    ],
    ["never a stranger's", ['0 9800', '1 4900'], ['1 14700 stranger'], ['none', 'none']],
    ['never if there are two ways', ['0 100', '0 400', '0 200', '0 300'], ['3 500'], ['none', 'none', 'none', 'none']],
    ['and one payout in two credits', ['0 9800'], ['0 5000', '1 4800'], ['matched 0+1']],
  ],
  'another amount': [
    ['short', ['0 9800'], ['0 9750'], ['differs 0 50']],
    ['long', ['0 9800'], ['0 9900'], ['differs 0 -100']],
    ['beside a missing one', ['0 310000', '1 300000'], ['1 298500'], ['none', 'differs 0 1500']],
    ['of two equal ones', ['0 5000', '1 5000'], ['0 5000', '1 4950'], ['matched 0', 'differs 1 50']],
    ['made up later', ['0 9800'], ['0 9750', '8 50'], ['matched 0+1']],
    ['not if it is as near to two', ['0 10000', '0 10200'], ['0 10090'], ['none', 'none']],
    ['not if it is far off', ['0 9800'], ['0 1200'], ['none']],
    ['not without the name', ['0 9800'], ['0 9750 blank'], ['none']],
  ],
  'twice, and back': [
    ['twice', ['0 9800'], ['0 9800', '2 9800'], ['credited_twice 0+1 -9800']],
    ['twice, quoting it weeks later', ['0 9800'], ['0 9800', '20 9800 #0'], ['credited_twice 0+1 -9800']],
    ['twice, beside a missing one', ['0 9800', '1 9700'], ['0 9800', '1 9800'], ['credited_twice 0+1 -9800', 'none']],
    ['twice and put right', ['0 9800'], ['0 9800', '0 9800', '3 -9800'], ['matched 0+1+2']],
    ['reversed', ['0 9800'], ['0 9800', '2 -9800'], ['reversed 0+1 9800']],
    ['reversed without the name', ['0 9800'], ['0 9800', '2 -9800 stranger reversal'], ['reversed 0+1 9800']],
    ['reversed and sent again', ['0 9800'], ['0 9800 #0', '2 -9800 #0', '8 9800 #0'], ['matched 0+1+2']],
    ['reversed, with no credit in the files', ['0 9800'], ['9 -9800 #0'], ['reversed 0 9800']],
    [
      'failed, and replaced',
      ['0 9800 failed', '4 9800'],
      ['0 9800', '1 -9800', '4 9800'],
      ['failed 0+1 9800', 'matched 2'],
    ],
    ['rent of the same amount is no reversal', ['0 9800'], ['0 9800', '2 -9800 stranger'], ['matched 0']],
    ["nor is the bank's charge", ['0 9800'], ['0 9800 #0', '0 -50 #0'], ['matched 0']],
    ['two blank credits are not told apart', ['0 9800'], ['0 9800 blank', '1 9800 blank'], ['ambiguous 0+1 -9800']],
  ],
  'days and signs': [
    ['on the Friday before', ['0 9800'], ['-1 9800'], ['matched 0']],
    ['not early without the name', ['0 9800'], ['-1 9800 blank'], ['none']],
    ['too late is one problem', ['0 9800'], ['7 9800'], ['missing 0']],
    ['a negative payout is debited', ['0 -25175'], ['1 -25175'], ['matched 0']],
    ['or debited wrongly', ['0 -25175'], ['0 -251750 #0'], ['differs 0 226575']],
    ['and is no reversal', ['0 9800', '2 -9800'], ['0 9800', '2 -9800'], ['matched 0', 'matched 1']],
  ],
  'equal payouts': [
    ['on one day', ['0 50', '0 50'], ['1 50', '1 50'], ['matched 0', 'matched 1']],
    [
      'with changing delays',
      ['0 50', '1 50', '2 50'],
      ['2 50', '2 50', '5 50'],
      ['matched 0', 'matched 1', 'matched 2'],
    ],
    [
      'weekly, with one missing',
      ['0 50', '5 50', '10 50', '15 50'],
      ['0 50', '10 50', '15 50'],
      ['matched 0', 'none', 'matched 1', 'matched 2'],
    ],
    ['one credit for two', ['0 50', '1 50'], ['1 50'], ['ambiguous 0 50', 'ambiguous 0 50']],
  ],
};

describe.each(Object.entries(scenarios))('%s', (_, rows) => {
  test.each(rows)('%s', (_, payouts, lines, right) => expect(outcomes(payouts, lines)).toEqual(right));
});

test('of daily equal payouts, the last is in transit, and one that is missing is not taken for it', () => {
  const daily = ['0 50', '1 50', '2 50', '3 50', '4 50', '5 50', '6 50'];
  const statuses = (days: number[]) =>
    outcomes(
      daily,
      days.map((on) => `${on} 50`),
      7,
    ).indexOf('none');
  expect(statuses([1, 2, 3, 4, 5, 6])).toBe(6);
  expect(statuses([0, 1, 2, 4, 5, 6])).toBe(3);
});

test('each planted fault is found with its amount, and no other payout is blamed', () => {
  const fate = fc.constantFrom('fine', 'fine', 'fine', 'missing', 'short', 'twice', 'reversed');
  const plan = fc.uniqueArray(fc.tuple(fc.integer({ min: 0, max: 14 }), fate, fc.nat(3)), {
    selector: ([size]) => size,
  });
  fc.assert(
    fc.property(plan, (rows) => {
      // Powers of three, so that no sum or near amount fits by chance.
      const planned = rows.map(([size, fate, delay], due) => ({
        amount: 1000 * 3 ** size,
        fate,
        due,
        on: due + delay,
      }));
      const lines = planned
        .flatMap(({ amount, fate, on }) => {
          const amounts = {
            fine: [amount],
            missing: [],
            short: [amount - 15],
            twice: [amount, amount],
            reversed: [amount, -amount],
          };
          return amounts[fate].map((each, later) => [on + later, each] as const);
        })
        .sort(([one], [other]) => one - other);
      const found = outcomes(
        planned.map(({ due, amount }) => `${due} ${amount}`),
        lines.map((line) => line.join(' ')),
      );
      const right = planned.map(({ amount, fate }) => {
        const words = {
          fine: 'matched',
          missing: 'none',
          short: 'differs 15',
          twice: `credited_twice ${-amount}`,
          reversed: `reversed ${amount}`,
        };
        return words[fate];
      });
      expect(found.map((text) => text.replace(/ \S+/, ''))).toEqual(right);
    }),
    { seed: 18, numRuns: 300 },
  );
});
