import { expect, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { checkTotals } from '../../dist/reconcile/rules/checks.js';
import { explainOverflow } from '../../dist/reconcile/rules/overflow.js';
import { accounting } from '../../dist/reconcile/rules/totals.js';
import { scratchSession } from '../support/scratch.js';

const line = (topic, source, label, amount_minor) => ({
  topic,
  source,
  currency: 'USD',
  label,
  records: 1n,
  deliveries: 1n,
  amount_minor,
});

const BALANCED = [
  line('ledger', 'order', 'active_order', 9n),
  line('ledger', 'capture', 'attributed', 9n),
  line('ledger', 'capture', 'missing_order', 4n),
  line('exceptions', 'capture', 'missing_order', 4n),
  line('orders', 'order', 'paid', 9n),
];
const DELIVERED = { order: 1, capture: 2, refund: 0 };

test('balanced books pass', () => {
  expect(() => checkTotals(BALANCED, DELIVERED)).not.toThrow();
});

test.each([
  [1, { deliveries: 2n }, 'each capture delivery is accounted for once'],
  [4, { records: 2n }, 'no join multiplied USD orders'],
  [4, { amount_minor: 18n }, 'exactly the attributed money'],
  [3, { amount_minor: 3n }, 'attributed plus unmatched'],
])('a change to line %i fails the run', (index, change, promise) => {
  const totals = BALANCED.with(index, { ...BALANCED[index], ...change });
  expect(() => checkTotals(totals, DELIVERED)).toThrow(promise);
});

test('a sum past 64 bits is a clear error', async () => {
  const totals = sql`
    SELECT 'ledger' AS topic, 'capture' AS source, 'USD' AS currency, 'attributed' AS label,
      1 AS records, 1 AS deliveries, ${2n ** 62n} AS amount_minor
    FROM range(2)`;
  await expect(scratchSession().all(accounting(totals)).catch(explainOverflow)).rejects.toThrow('a total is past');
});
