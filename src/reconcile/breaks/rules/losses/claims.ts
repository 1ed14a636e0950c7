import { type Relation, sql } from '../../../../core/sql.js';
import type { Books } from '../../../rules/books.js';

/** The breaks that may rest on what a shop says of an order's cancellation and refunds. */
export const restingOnClaims = (breaks: Relation): Relation => sql`FROM ${breaks} WHERE source = 'refunds'`;

const claimsIn = ({ orders, deliveries }: Books, breaks: Relation): Relation => sql`
  SELECT order_id AS subject, refunded_minor, coalesce(max(as_of), '-infinity') AS as_of,
    bool_or(expected_minor = 0) AS is_cancelled,
    max(coalesce(stated_refunds_minor, 0) - least(coalesce(outstanding_minor, 0), 0)) AS due_back_minor
  FROM (SELECT order_id, expected_minor, refunded_minor FROM ${orders} WHERE order_id IN (SELECT subject FROM ${breaks}))
  JOIN ${deliveries.order} ON record_id = order_id AND kind = 'order'
  GROUP BY order_id, refunded_minor`;

/**
 * Which of those closed breaks ended only because an older download took the place of a newer one: no more was
 * refunded, and the order is still there. Of two downloads that reach equally far, the one that claims less is older.
 */
export const goneWithTheirClaims = (closed: Relation, before: Books, now: Books): Relation => sql`
  SELECT 'refunds' AS source, subject
  FROM ${claimsIn(before, closed)} AS earlier JOIN ${claimsIn(now, closed)} AS later USING (subject, refunded_minor)
  WHERE (later.as_of, later.is_cancelled, later.due_back_minor) < (earlier.as_of, earlier.is_cancelled, earlier.due_back_minor)`;
