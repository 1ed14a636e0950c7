// Where each bank line ends.
import { invariant } from '../../../core/errors.js';
import { type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';

export const LINE_STATUSES = [
  'payout',
  'possible_payout',
  'customer_payment',
  'rule',
  'other_debit',
  'unexplained',
] as const;

export const BANK_ORDER = sql`account NULLS FIRST, booked_on, line_id`;

/** A claim says what a line is: its `line_id`, `status`, `processor`, `matched_to` and `matched_by`. */
export const claimsOfPayouts = (payoutLines: Relation): Relation => sql`
  SELECT line_id, status, processor, array_to_string(payout_ids, ' ') AS matched_to, matched_by FROM ${payoutLines}`;

/** The table `bank`. A claim comes first, then the user's rules. A line of no amount is among the other debits. */
export const placedLines = (lines: Relation, claims: Relation): Relation => sql`
  SELECT account, line_id, booked_on, currency, amount_minor,
    CASE
      WHEN claim.status IS NOT NULL THEN claim.status
      WHEN label IS NOT NULL        THEN 'rule'
      WHEN amount_minor <= 0        THEN 'other_debit'
      ELSE 'unexplained'
    END AS status,
    processor, if(claim.status IS NULL, label, matched_to) AS matched_to, matched_by
  FROM ${lines} LEFT JOIN ${claims} AS claim USING (line_id)`;

interface Placed {
  /** Each line that the statements list before the cutoff, as often as they list it. */
  listings: Relation;
  bank: Relation;
  deposits: Relation;
}

/** Holds the finished tables against what the files list, and against each other. */
export async function checkPlaces(session: Session, { listings, bank, deposits }: Placed): Promise<void> {
  const line = sql`line_id, booked_on, currency, amount_minor`;
  const [misplaced] = await session.all<{ line_id: string; places: bigint }>(sql`
    SELECT line_id, sum(places) AS places
    FROM (SELECT ${line}, 0 AS places FROM ${listings} UNION ALL SELECT ${line}, 1 FROM ${bank})
    GROUP BY ${line} HAVING sum(places) <> 1 OR min(places) > 0 ORDER BY ALL LIMIT 1`);
  invariant(!misplaced, `each bank line is in one place, but ${misplaced?.line_id} is in ${misplaced?.places}`);

  // A payout that the bank converted has no share of its line, so such lines are left out.
  const [uneven] = await session.all<{ currency: string }>(sql`
    WITH converted AS (SELECT credited_currency FROM ${deposits} WHERE credited_currency <> currency)
    SELECT currency FROM (
      SELECT currency, amount_minor FROM ${bank} WHERE status = 'payout'
      UNION ALL
      SELECT credited_currency, -credited_minor FROM ${deposits} WHERE credit_id IS NOT NULL
    )
    WHERE currency NOT IN (FROM converted) GROUP BY currency HAVING sum(amount_minor) <> 0 LIMIT 1`);
  invariant(!uneven, `bank and deposits count the same ${uneven?.currency} for payouts`);
}
