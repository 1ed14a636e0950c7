// A payment and the order that it is likely to be for are one matter, and so one break: the payment's. Which they are can
// change with any file, so both are stored as they were found, and are put together when breaks are read.
import { emptyRelation, type Relation, type Sql, sql } from '../../../core/sql.js';
import { SUGGESTION } from '../../matching/rules/tables.js';
import { BREAK_COLUMNS, BREAK_ID } from './model.js';

export const LIKELY_MATCH = 'likely_match';

interface Changes {
  kept: Relation;
  opened: Relation;
  closed: Relation;
}

/** The match step's suggestions at this cutoff and at the earlier one. */
export interface Suggested {
  now: Relation;
  before: Relation;
}

/** Nothing, if neither cutoff has suggestions. */
export const suggestedAt = (now: Relation | undefined, before: Relation | undefined): Suggested | undefined =>
  (now ?? before) && { now: now ?? emptyRelation(SUGGESTION), before: before ?? emptyRelation(SUGGESTION) };

/** The payments that have suggestions are of a kind of their own. Their parent is the likeliest order. */
const asLikelyMatches = (breaks: Relation, suggestions: Relation): Relation => sql`
  SELECT ${BREAK_COLUMNS} FROM (
    SELECT break.* REPLACE (if(order_id IS NULL, kind, ${LIKELY_MATCH}) AS kind, coalesce(order_id, parent_id) AS parent_id)
    FROM ${breaks} AS break
    LEFT JOIN (
      SELECT source, subject, arg_min(order_id, (NOT covers_order, rank)) AS order_id FROM ${suggestions} GROUP BY ALL
    ) AS likeliest
      ON likeliest.source = break.source AND likeliest.subject = break.subject AND kind IN ('missing_order', 'unexplained_credit')
  )`;

/** Whoever accepts a payment's break says that it is not for the order, whose own break then comes out. */
export function withLikelyMatches(
  { kept, opened, closed }: Changes,
  { now, before }: Suggested,
  acceptedIds: readonly string[],
): Changes {
  const isCoveredIn = (suggestions: Relation): Sql => sql`
    (source = 'order' AND kind IN ('unpaid', 'under_captured') AND subject IN (
      SELECT order_id FROM ${suggestions} WHERE covers_order AND ${BREAK_ID} NOT IN (SELECT unnest(${acceptedIds}::VARCHAR[]))
    ))`;
  const [isCovered, wasCovered] = [isCoveredIn(now), isCoveredIn(before)];
  const cameOut = sql`FROM (FROM ${opened} UNION ALL BY NAME FROM ${kept} WHERE ${wasCovered})`;
  return {
    kept: asLikelyMatches(sql`FROM ${kept} WHERE NOT ${isCovered} AND NOT ${wasCovered}`, now),
    opened: asLikelyMatches(sql`FROM ${cameOut} WHERE NOT ${isCovered}`, now),
    closed: asLikelyMatches(sql`FROM ${closed} WHERE NOT ${isCovered} AND NOT ${wasCovered}`, before),
  };
}
