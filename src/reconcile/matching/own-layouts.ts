// A capture in daybook's own layout must name its order, and only a person links it to another. Its suggestions change no
// result, so they are worked out from the breaks when those are listed, and a run pays nothing for them.
import { type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { hashedText } from '../../sources/hashed-text.js';
import type { ReconcileSettings } from '../settings.js';
import { readOrders, readPayments } from './papers.js';
import { spellings, timed } from './rules/candidates.js';
import { suggestOrders } from './rules/match.js';
import { NO_DECISIONS } from './rules/model.js';
import { suggestionRows } from './rules/tables.js';

/** Rows of `SUGGESTION` for some breaks of captures. `breaks` are all that stand, among which the orders' are. */
export async function suggestionsForOwnCaptures(
  session: Session,
  captures: Relation,
  breaks: Relation,
  { timezone, matchDecisions = NO_DECISIONS }: ReconcileSettings,
): Promise<Relation | undefined> {
  const held = await session.materialize(sql`
    SELECT subject AS id, NULL AS gateway, currency, amount_minor::VARCHAR AS amount, ${timed(sql`since`, timezone)},
      NULL AS email, NULL AS name, ${hashedText(sql`'#' || parent_id`)} AS text
    FROM ${captures}`);
  const payments = await readPayments(session, held);
  if (payments.length === 0) return undefined;

  const lacking = await session.materialize(sql`
    SELECT subject AS id, subject AS number, currency, amount_minor, since, split_part(figures, ' ', 1)::BIGINT AS total_minor
    FROM ${breaks} WHERE source = 'order' AND kind IN ('unpaid', 'under_captured')`);
  const orders = await readOrders(
    session,
    sql`
      SELECT id, number, coalesce(list_sort(spellings), []) AS spellings, currency, total_minor::VARCHAR AS total,
        (total_minor - amount_minor)::VARCHAR AS paid, [] AS "shopRecords", ${timed(sql`since`, timezone)},
        false AS "isCancelled", false AS "isPaidInOwnLayout", NULL AS email, NULL AS name, NULL AS method, NULL AS processor
      FROM ${lacking} LEFT JOIN ${spellings(lacking, held)} USING (id)
      WHERE spellings IS NOT NULL OR amount_minor IN (SELECT amount::BIGINT FROM ${held})`,
  );
  // With no series, no name is taken for that of another order: here, each is known to be wrong.
  return suggestionRows(suggestOrders({ payments, orders, series: [], decisions: matchDecisions }));
}
