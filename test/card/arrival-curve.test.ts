import { expect, test } from 'vitest';
import { arrivalCurve } from '../../dist/core/arrival-curve.js';
import { sql } from '../../dist/core/sql.js';
import { scratchSession } from '../support/scratch.js';

test('counts early events at lag 0, and leaves out late and missing ones', async () => {
  const events = sql`
    SELECT series, DATE '2026-01-05' AS event_day, DATE '2026-01-05' + lag AS arrival_day
    FROM (VALUES (NULL, -3), (NULL, 0), (NULL, 2), (NULL, 3), (NULL, NULL), ('never', NULL)) AS events(series, lag)`;
  const curve = await scratchSession().all<{ total: bigint }>(
    sql`FROM ${arrivalCurve(events, 2)} ORDER BY series, day_of_week, lag`,
  );

  expect(curve).toHaveLength(2 * 7 * 3);
  expect(curve.filter((cell) => cell.total > 0)).toEqual([
    { series: null, day_of_week: 2, lag: 0, arrivals: 2n, arrived: 2n, total: 3n },
    { series: null, day_of_week: 2, lag: 1, arrivals: 0n, arrived: 2n, total: 3n },
    { series: null, day_of_week: 2, lag: 2, arrivals: 1n, arrived: 3n, total: 3n },
  ]);
});
