import { type Relation, sql } from '../../../../core/sql.js';
import type { Books } from '../../../rules/books.js';

/** The breaks that may rest on a shop's word that an order was cancelled, or that money is due back. */
export const restingOnClaims = (breaks: Relation): Relation => sql`FROM ${breaks} WHERE source = 'refunds'`;

const claimsIn = ({ orders, deliveries }: Books, breaks: Relation): Relation => sql`
  SELECT order_id AS subject, bool_or(expected_minor = 0) AS is_cancelled,
    max(coalesce(stated_refunds_minor, 0) - least(coalesce(outstanding_minor, 0), 0)) AS due_back_minor
  FROM (SELECT order_id, expected_minor FROM ${orders} WHERE order_id IN (SELECT subject FROM ${breaks}))
  JOIN ${deliveries.order} ON record_id = order_id AND kind = 'order'
  GROUP BY order_id`;

/**
 * Which of those closed breaks ended because the shop's files now claim less, as when an older download takes the place
 * of a newer one. The order is still there, so no record has vanished.
 */
export const goneWithTheirClaims = (closed: Relation, before: Books, now: Books): Relation => sql`
  SELECT 'refunds' AS source, subject
  FROM ${claimsIn(before, closed)} AS earlier JOIN ${claimsIn(now, closed)} AS later USING (subject)
  WHERE earlier.is_cancelled AND NOT later.is_cancelled OR earlier.due_back_minor > later.due_back_minor`;
