import { identifier, type Relation, sql } from '../../../core/sql.js';
import type { ByFeed } from '../deliveries.js';
import { namesIn } from '../links.js';
import { counted } from './revisions.js';

/** The rows that state the orders, each with the names that its export gives. An order's payments add up across exports. */
export const namedOrders = (deliveries: Relation, amended: Relation): Relation => sql`
  SELECT record_id, alias, order_name FROM ${deliveries}
  ANTI JOIN (FROM ${amended} WHERE left_out = 'covered') USING (record_id) WHERE kind = 'order'`;

/**
 * The records that know their order by another name than its id, corrected. A Shopify order has an id and a name, and
 * each report gives one, the other or both; a gateway gives the payment's reference. An id decides; a name that several
 * orders share decides nothing. An order whose exports disagree still has its names, so that it is the only break.
 */
export function withOrderIds(records: Relation, orders: Relation, column: 'parent_id' | 'order_ref'): Relation {
  const given = sql`record.${identifier(column)}`;
  return sql`
    WITH "order" AS (${orders}),
    named AS (
      SELECT alias AS name, min(record_id) AS order_id FROM "order" WHERE alias IS NOT NULL
      GROUP BY alias HAVING min(record_id) = max(record_id)
      UNION ALL
      SELECT name, min(record_id)
      FROM (SELECT record_id, alias, unnest(${namesIn(sql`order_name`)}) AS name FROM "order") WHERE name <> alias
      GROUP BY name HAVING min(record_id) = max(record_id)
      UNION ALL
      SELECT DISTINCT record_id, record_id FROM "order"
      WHERE alias IS NULL AND record_id IN (SELECT order_name FROM ${records} WHERE order_name IS NOT NULL)
    )
    SELECT record.* REPLACE (named.order_id AS ${identifier(column)})
    FROM ${counted(records)} AS record
    JOIN named ON named.name = coalesce(record.order_name, ${given})
    ANTI JOIN "order" ON "order".record_id = ${given}
    -- A record with an id and a name, beside an order with that name and another id, is for some other order.
    WHERE coalesce(record.order_name = ${given}, true) OR named.order_id = named.name
    QUALIFY count(*) OVER (PARTITION BY record.record_id) = 1`;
}

/** Each refund with its `order_id`: that of its capture, or else the one that it names. */
export const withOrdersOfCaptures = ({ refund: refunds, capture: captures }: ByFeed<Relation>): Relation => sql`
  WITH capture AS (
    SELECT record_id, parent_id FROM ${counted(captures)} WHERE (record_id IN (SELECT parent_id FROM ${refunds})) IS TRUE
  )
  SELECT refund.*, coalesce(capture.parent_id, refund.order_ref) AS order_id
  FROM ${refunds} AS refund LEFT JOIN capture ON capture.record_id = refund.parent_id`;
