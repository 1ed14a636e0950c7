// A run's figures never change, but a break that a person has since settled needs nobody, and must leave the list.
import { type Relation, sql } from '../../../core/sql.js';
import { LIKELY_MATCH } from './likely-matches.js';
import { BREAK_ID, HAS_ENDED } from './model.js';

/** What the decisions that a run did not have say of its breaks. Each list has ids of breaks. */
export interface Verdicts {
  /** The payments that were matched, the records whose version was chosen, and the lines that a new rule covers. */
  settled: string[];
  /** The orders that were given a payment. */
  paid: string[];
  /** The payments of which an order was rejected, each with a space and that order's id after it. */
  rejected: string[];
}

const rowsOf = (texts: readonly string[]): Relation => sql`SELECT unnest(${texts}::VARCHAR[])`;

/**
 * Gives the standing `decided` to the breaks that the next run will end, or find again as something else. A likely match
 * is among them once all its `suggestions` are rejected.
 */
export function withVerdicts(triaged: Relation, verdicts: Verdicts, suggestions: Relation | undefined): Relation {
  const { settled, paid, rejected } = verdicts;
  if (settled.length + rejected.length === 0) return triaged;
  const isTurnedDown = suggestions
    ? sql`kind = ${LIKELY_MATCH} AND ${BREAK_ID} IN (
        SELECT ${BREAK_ID} AS id FROM ${suggestions}
        GROUP BY id HAVING bool_and(${BREAK_ID} || ' ' || order_id IN ${rowsOf(rejected)})
      )`
    : false;
  const isDecided = sql`
    ${BREAK_ID} IN ${rowsOf(settled)}
    OR kind IN ('unpaid', 'under_captured') AND ${BREAK_ID} IN ${rowsOf(paid)}
    OR ${isTurnedDown}`;
  return sql`
    SELECT * REPLACE (if(standing <> 'accepted' AND NOT ${HAS_ENDED} AND (${isDecided}), 'decided', standing) AS standing)
    FROM ${triaged}`;
}
