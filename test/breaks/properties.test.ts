import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DELIVERY, FEEDS, TIMES } from '../reconcile/deliveries.js';
import { referenceBreaks, referenceLines } from './reference.js';
import { addLosses } from './reference-losses.js';
import { EVERYTHING, openShop } from './support.js';

const edit = fc.constantFrom(...FEEDS).chain((feed) =>
  fc.record({
    name: fc.constantFrom(`${feed}/a`, `${feed}/b`),
    rows: fc.option(fc.array(DELIVERY[feed], { minLength: 1, maxLength: 8, size: 'max' }), { freq: 5 }),
  }),
);
const CUTOFFS = [...TIMES.slice(1), '2026-01-05T00:00:00Z', '2026-01-06T00:00:00Z', '2026-01-07T00:00:00Z'];
const step = fc.record({
  edits: fc.array(edit, { maxLength: 5, size: 'max' }),
  move: fc.constantFrom(1, 1, 1, 1, 2, 0, 0, -2),
  policy: fc.record({ cents: fc.constantFrom(0n, 0n, 1n), graceDays: fc.constantFrom(0, 0, 2, 3) }),
  full: fc.constantFrom(false, false, false, false, false, true),
  accept: fc.array(fc.nat(), { maxLength: 3 }),
});

// The two make up different ids for a row that has none.
const comparable = (lines) => lines.map((line) => line.replace(/\?.*(?= invalid_id )/, '?')).sort();
const FIELDS = ['kind', 'amount', 'standing', 'change'];

test('whatever happens to files, cutoffs, policies and acceptances, the breaks equal the reference', async () => {
  const seen = new Set();
  const property = fc.asyncProperty(fc.array(step, { minLength: 7, maxLength: 7 }), async (steps) => {
    const shop = openShop();
    const runs = [];
    const accepted = new Set();
    let position = 0;
    for (const { edits, move, policy, full, accept } of steps) {
      position = Math.max(0, Math.min(position + move, CUTOFFS.length - 1));
      const cutoff = CUTOFFS[position];
      for (const { name, rows } of edits) shop.put({ [name]: rows });
      const options = { full, graceDays: policy.graceDays, tolerance: { USD: `0.0${policy.cents}` } };
      const { id, summary } = await shop.run(cutoff, options);
      const run = { id, cutoff, policy, files: shop.files(), breaks: referenceBreaks(shop.deliveries(), cutoff) };
      addLosses(run, runs);

      const expected = referenceLines(run, runs, accepted);
      const counted = (pattern) => expected.filter((line) => pattern.test(line)).length;
      expect(summary.breaks).toMatchObject({
        new: counted(/open new$/),
        persisting: counted(/open persisting$/),
        resolved: counted(/resolved$/),
        gone: counted(/gone$/),
        young: counted(/young (new|persisting)$/),
        small: counted(/small (new|persisting)$/),
        accepted: counted(/accepted (new|persisting)$/),
      });
      runs.push(run);

      const ids = [...run.breaks.keys()].filter((each) => !each.includes('?'));
      const chosen = ids.length === 0 ? [] : accept.map((index) => ids[index % ids.length]);
      await shop.accept(chosen);
      for (const each of chosen) accepted.add(`${each} ${run.breaks.get(each).facts}`);
    }
    for (const [index, run] of runs.entries()) {
      const expected = referenceLines(run, runs.slice(0, index), accepted);
      expect(comparable(await shop.lines(FIELDS, { run: run.id }))).toEqual(comparable(expected));
      for (const word of expected.flatMap((line) => line.split(' '))) seen.add(word);
    }
  });
  await fc.assert(property, { seed: 20260107, numRuns: 6, endOnFailure: true });
  // The other standings need a shop's export or a setting, and have tests of their own.
  const standings = ['open', 'young', 'small', 'accepted'];
  expect([...seen]).toEqual(expect.arrayContaining([...standings, ...EVERYTHING.change]));
});
