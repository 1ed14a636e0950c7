import { type Relation, sql } from '../../../core/sql.js';
import { IS_SECOND_HAND } from './overlap.js';
import { counted } from './revisions.js';

/**
 * One payment for several orders does not say how much is whose. It is split only if what those orders still lack adds
 * up to it exactly; each share then counts as a capture in its place. Otherwise it stays whole, and has no order.
 */
export const splitAmongOrders = (captures: Relation, orders: Relation): Relation => sql`
  WITH share AS MATERIALIZED (${counted(captures, ['capture_share'])}),
  paid AS (
    SELECT share.record_id, sum(other.amount_minor) AS minor
    FROM share
    JOIN (SELECT *, ${IS_SECOND_HAND} AS is_second_hand FROM ${counted(captures, ['capture'])}) AS other
      USING (parent_id, currency)
    -- The shop's own rows for this gateway list the same money again.
    WHERE (is_second_hand AND other.gateway = share.gateway) IS NOT TRUE
    GROUP BY share.record_id
  ),
  lacking AS MATERIALIZED (
    SELECT share.*, ("order".amount_minor - coalesce(paid.minor, 0))::BIGINT AS lacking_minor
    FROM share
    LEFT JOIN paid USING (record_id)
    LEFT JOIN ${counted(orders, ['order'])} AS "order"
      ON "order".record_id = share.parent_id AND "order".currency = share.currency
  ),
  exact AS (
    SELECT undoes AS record_id, sum(lacking_minor) AS amount_minor FROM lacking
    GROUP BY undoes HAVING bool_and(coalesce(lacking_minor > 0, false))
  ),
  whole AS MATERIALIZED (FROM ${counted(captures, ['capture'])} SEMI JOIN exact USING (record_id, amount_minor))
  SELECT * REPLACE ('split' AS left_out) FROM whole
  UNION ALL BY NAME
  SELECT * EXCLUDE lacking_minor REPLACE ('capture' AS kind, lacking_minor AS amount_minor)
  FROM lacking WHERE undoes IN (SELECT record_id FROM whole)
  UNION ALL BY NAME
  SELECT * EXCLUDE lacking_minor REPLACE ('not_split' AS left_out)
  FROM lacking WHERE undoes NOT IN (SELECT record_id FROM whole)`;
