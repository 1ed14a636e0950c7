import { invariant } from '../../../core/errors.js';
import { type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { DELIVERED_KINDS } from '../../../sources/layouts/layout.js';
import { isOneOf } from '../../rules/exports/entries.js';

/**
 * Holds for a row of `moved` that gives the ledger one amount and the settlement another, in the same currency. The two are
 * compared row by row, since their totals rightly differ: the ledger leaves out conflicts, and has other sources too.
 */
export const DISAGREES_WITH_LEDGER = sql`
  ${isOneOf(sql`kind`, [...DELIVERED_KINDS.capture, ...DELIVERED_KINDS.refund])} AND fault IS NULL
  AND moved.currency = settled_currency AND moved.gross_minor <> 0 AND amount_minor <> abs(moved.gross_minor)`;

/** `sums` are the movements' sums, each with the id of a row that disagrees, if one does. */
export async function checkAgainstLedger(session: Session, sums: Relation): Promise<void> {
  const [found] = await session.all<{ report: string; id: string }>(
    sql`SELECT report, disagreeing_id AS id FROM ${sums} WHERE disagreeing_id IS NOT NULL ORDER BY ALL LIMIT 1`,
  );
  invariant(!found, `ledger and settlement count the same money for ${found?.id} in ${found?.report}`);
}
