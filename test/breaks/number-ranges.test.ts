import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { rangesOf, sequences } from '../../dist/reconcile/breaks/rules/numbering.js';
import { scratchSession } from '../support/scratch.js';

function plainRanges(numbers) {
  const ranges = [];
  for (const number of [...new Set(numbers)].sort((one, other) => one - other)) {
    if (ranges.at(-1)?.[1] === number - 1) ranges.at(-1)[1] = number;
    else ranges.push([number, number]);
  }
  return ranges;
}

const stretch = fc
  .tuple(fc.nat(400), fc.integer({ min: 1, max: 120 }))
  .map(([first, length]) => Array.from({ length }, (_, index) => first + index));

test('order numbers make the same ranges however they overlap and repeat', async () => {
  const session = scratchSession();
  const property = fc.asyncProperty(fc.array(stretch, { minLength: 1, maxLength: 6 }), async (stretches) => {
    const numbers = stretches.flat();
    const ids = sql`SELECT unnest(${numbers.map((number) => `A-${number}`)}) AS id`;
    expect(await session.all(sequences(rangesOf(ids)))).toMatchObject([{ prefix: 'A-', ranges: plainRanges(numbers) }]);
  });
  await fc.assert(property, { seed: 7, numRuns: 25 });
});
