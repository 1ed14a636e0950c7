import { identifier, type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import { CANCELLATIONS, TEST_GATEWAY } from '../../../sources/layouts/layout.js';
import { IS_ZERO_ORDER } from './entries.js';
import { IS_SECOND_HAND } from './overlap.js';
import { counted, distanceFrom } from './revisions.js';

// A shop's export shows each order as it was on the day of the download. These rules give it as it was at the cutoff.

export const IS_TEST = sql`gateway = ${TEST_GATEWAY}`;

/** The rows that state each order, with its `order_id`. An export without ids states it under its name. */
export const statementsOf = (orders: Relation, deliveries: Relation): Relation => sql`
  WITH "order" AS (SELECT record_id AS order_id, alias AS name FROM ${orders}),
  statement AS (FROM ${deliveries} WHERE kind = 'order' AND as_of IS NOT NULL AND fault IS NULL)
  SELECT order_id, statement.* FROM statement JOIN "order" ON order_id = record_id
  UNION ALL
  SELECT order_id, statement.* FROM statement JOIN "order" ON name = record_id AND name <> order_id
  WHERE alias = record_id
  QUALIFY min(order_id) OVER (PARTITION BY name) = max(order_id) OVER (PARTITION BY name)`;

/**
 * An order's total comes from the export nearest to the cutoff. But if the last export before the cutoff and the first
 * one after it differ, the edit may lie on either side. This rule then takes the total that had been captured.
 */
export const editedOrders = (
  orders: Relation,
  deliveries: Relation,
  captures: Relation,
  cutoff: bigint,
): Relation => sql`
  WITH edited AS MATERIALIZED (
    SELECT order_id, currency, amount_minor, as_of FROM ${statementsOf(counted(orders, ['order']), deliveries)}
    QUALIFY min(amount_minor) OVER (PARTITION BY order_id) < max(amount_minor) OVER (PARTITION BY order_id)
  ),
  beside_cutoff AS (
    FROM edited
    QUALIFY 1 = rank() OVER (PARTITION BY order_id, as_of < ${timestamp(cutoff)} ORDER BY ${distanceFrom(cutoff)})
  ),
  captured AS (
    SELECT parent_id AS order_id, currency, sum(amount_minor) AS captured_minor
    FROM ${counted(captures)} SEMI JOIN edited ON order_id = parent_id GROUP BY ALL
  ),
  best AS (
    FROM beside_cutoff LEFT JOIN captured USING (order_id, currency)
    QUALIFY 1 = rank() OVER (
      PARTITION BY order_id ORDER BY amount_minor IS DISTINCT FROM captured_minor, ${distanceFrom(cutoff)}
    )
  ),
  decided AS (
    SELECT order_id, currency, min(amount_minor) AS total_minor FROM best
    GROUP BY ALL HAVING min(amount_minor) = max(amount_minor)
  )
  SELECT record.* REPLACE (total_minor AS amount_minor)
  FROM ${counted(orders, ['order'])} AS record
  JOIN decided ON order_id = record_id AND decided.currency = record.currency AND total_minor <> amount_minor`;

/** The orders with a total of zero, apart from those for which an earlier export had a real total. */
export const freeOrders = (orders: Relation, deliveries: Relation): Relation => sql`
  WITH zero AS MATERIALIZED (FROM ${counted(orders)} WHERE ${IS_ZERO_ORDER}),
  edited_down AS (
    SELECT order_id FROM ${statementsOf(sql`FROM zero`, deliveries)} GROUP BY order_id
    HAVING min(as_of) FILTER (amount_minor > 0) < max(as_of) FILTER (amount_minor = 0)
  )
  SELECT * REPLACE ('free_order' AS kind, 'not_a_sale' AS left_out)
  FROM zero ANTI JOIN edited_down ON order_id = record_id`;

/**
 * The cancellations, which never count themselves, and their orders, which owe nothing. One without a time of its own
 * holds only if the export that decides the order shows it. A void also ends if the order was paid in some other way.
 */
export const cancelledOrders = (orders: Relation, captures: Relation): Relation => sql`
  WITH cancellation AS MATERIALIZED (${counted(orders, CANCELLATIONS)}),
  paid AS (SELECT parent_id FROM ${counted(captures)} WHERE parent_id IN (SELECT order_ref FROM cancellation)),
  holding AS MATERIALIZED (
    SELECT cancellation.record_id AS cancellation_id, "order".record_id AS order_id
    FROM cancellation JOIN ${counted(orders, ['order'])} AS "order" ON "order".record_id = cancellation.order_ref
    WHERE cancellation.kind = 'cancellation'
      OR "order".type = cancellation.type AND (cancellation.kind <> 'void' OR "order".record_id NOT IN (FROM paid))
  )
  SELECT * REPLACE (if(record_id IN (SELECT cancellation_id FROM holding), 'applied', 'not_applied') AS left_out)
  FROM cancellation
  UNION ALL
  SELECT * REPLACE (0::BIGINT AS amount_minor) FROM ${counted(orders, ['order'])} SEMI JOIN holding ON order_id = record_id`;

/** The orders that were placed or paid through a test gateway. Any other payment but a gift card makes an order real. */
export const testOrders = (orders: Relation, captures: Relation): Relation => sql`
  SELECT * REPLACE ('test' AS left_out) FROM ${counted(orders, ['order'])} AS "order"
  ANTI JOIN (
    SELECT parent_id AS order_id FROM ${counted(captures)} WHERE (gateway IN (${TEST_GATEWAY}, 'gift_card')) IS NOT TRUE
  ) ON order_id = record_id
  WHERE ${IS_TEST} OR record_id IN (SELECT parent_id FROM ${counted(captures)} WHERE ${IS_TEST})`;

/** What a test gateway handled, and all that the shop itself lists under a test order. */
export const testMoney = (records: Relation, orderColumn: string, orders: Relation): Relation => sql`
  SELECT * REPLACE ('test' AS left_out) FROM ${counted(records)}
  WHERE ${IS_TEST} OR ${IS_SECOND_HAND} AND ${identifier(orderColumn)} IN (SELECT record_id FROM ${orders} WHERE left_out = 'test')`;

/** The deliveries of the orders that one export may describe best at one cutoff, and another export at the other. */
export function restatedAround(orders: Relation, one: bigint, other: bigint): Relation {
  const [from, to] = one < other ? [one, other] : [other, one];
  const restated = (name: Sql): Relation => sql`
    SELECT ${name} FROM statement GROUP BY ALL
    HAVING min(as_of) < max(as_of) AND min(as_of) <= ${timestamp(to)} AND max(as_of) >= ${timestamp(from)}`;
  return sql`
    WITH statement AS (FROM ${orders} WHERE kind = 'order' AND as_of IS NOT NULL AND ${from < to})
    FROM statement WHERE record_id IN (${restated(sql`record_id`)}) OR alias IN (${restated(sql`alias`)})`;
}
