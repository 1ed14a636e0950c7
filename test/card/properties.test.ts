import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Row, referenceLag, referenceRedate } from './reference.js';
import { dateText, dayNumber, workspace } from './support.js';

const RUNS = { seed: 7, numRuns: 12 };
const orNull = <Value>(values: fc.Arbitrary<Value>) => fc.option(values, { freq: 12 });
const scaled = (thousandths: bigint) =>
  String(thousandths).replace(
    /(-?)(\d*?)(\d{1,3})$/,
    (_, sign, whole, part) => `${sign}${whole || 0}.${part.padStart(3, '0')}`,
  );

function feeds(days: fc.Arbitrary<number>) {
  const row = fc.record({
    txn_id: orNull(
      fc.oneof(
        fc.constantFrom('a', 'é', '12345'),
        fc.string({ unit: 'grapheme' }),
        fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
      ),
    ),
    bank: orNull(fc.constantFrom('a', 'a', 'A')),
    card_type: orNull(fc.constantFrom('debit', 'debit', 'credit', 'credit', 'Debit')),
    kind: orNull(fc.constantFrom('debit', 'debit', 'debit', 'credit')),
    shop: fc.constantFrom(null, 'x'),
    amount: orNull(
      fc.oneof({ weight: 20, arbitrary: fc.bigInt(-9000n, 30_000n) }, fc.bigInt(0n, 9n * 10n ** 19n)).map(scaled),
    ),
    day: orNull(days),
    lag: orNull(fc.oneof(fc.integer({ min: -1, max: 4 }), fc.integer({ min: 27, max: 29 }))),
  });
  return fc.array(row, { minLength: 1, maxLength: 200, size: 'max' }).map((rows) =>
    rows.map(
      ({ day, lag, ...rest }): Row => ({
        ...rest,
        date: day === null ? null : dateText(day),
        file_date: day === null || lag === null ? null : dateText(Math.min(day + lag, dayNumber('2026-03-31'))),
      }),
    ),
  );
}

test('lag keeps every row as it was, and gives it the factor of the reference', { timeout: 120_000 }, async () => {
  const { lag } = workspace();
  const days = fc
    .constantFrom(0, 1, 7, 27, 28, 29, 35, 36, 56, 63, 64, 70)
    .map((back) => dayNumber('2026-03-31') - back);
  const property = fc.asyncProperty(
    feeds(days),
    fc.constantFrom(63, 70),
    fc.constantFrom(1, 1.1, 5),
    async (rows, threshold, maxAdjustment) => {
      const profile = { segment: 'bank', transaction_type: 'kind' };
      const result = await lag({ input: rows, profile, threshold, maxAdjustment });
      const added = referenceLag(rows, threshold, maxAdjustment);
      expect(await result.table('transactions')).toEqual(rows.map((row, index) => ({ ...row, ...added[index] })));
    },
  );
  await fc.assert(property, RUNS);
});

test('redate keeps every row and amount, and gives it the date of the reference', { timeout: 120_000 }, async () => {
  const { redate } = workspace();
  const days = fc.integer({ min: dayNumber('2026-02-13'), max: dayNumber('2026-02-23') });
  const property = fc.asyncProperty(
    feeds(days),
    fc.constantFrom('revenue', 'revenue', 'count'),
    async (rows, adjustmentType) => {
      const result = await redate({ input: rows, profile: { segment: 'bank' }, groups: ['shop'], adjustmentType });
      const dates = referenceRedate(rows, adjustmentType === 'revenue', '2026-02-16');
      expect(await result.table('transactions')).toEqual(
        rows.map((row, index) => ({ ...row, date_raw: row.date, date: dates[index] })),
      );
      expect(result.summary.moved.rows).toBe(rows.filter((row, index) => row.date !== dates[index]).length);
    },
  );
  await fc.assert(property, RUNS);
});
