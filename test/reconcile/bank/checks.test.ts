import { expect, test } from 'vitest';
import { sql } from '../../../dist/core/sql.js';
import { checkPlaces } from '../../../dist/reconcile/bank/rules/places.js';
import { scratchSession } from '../../support/scratch.js';

const rows = (...ids: string[]) => sql`
  SELECT unnest(${ids}::VARCHAR[]) AS line_id, DATE '2026-01-08' AS booked_on, 'EUR' AS currency, 100 AS amount_minor,
    if(line_id = 'a', 'payout', 'unexplained') AS status`;

const deposit = (credited: number) =>
  sql`SELECT 'EUR' AS currency, 'a' AS credit_id, 'EUR' AS credited_currency, ${credited} AS credited_minor`;

test('a line that is lost, doubled or invented stops the run, and so does a payout that is miscounted', async () => {
  const session = await scratchSession();
  const check = (placed: string[], credited = 100) =>
    checkPlaces(session, { listings: rows('a', 'b', 'b'), bank: rows(...placed), deposits: deposit(credited) });
  await check(['a', 'b']);
  await expect(check(['a'])).rejects.toThrow('b is in 0');
  await expect(check(['a', 'b', 'b'])).rejects.toThrow('b is in 2');
  await expect(check(['a', 'b', 'c'])).rejects.toThrow('each bank line is in one place');
  await expect(check(['a', 'b'], 99)).rejects.toThrow('the same EUR');
});
