import { type Relation, sql } from '../../core/sql.js';
import { attributed } from './classify.js';

export const ORDER_STATUSES = [
  'paid',
  'partially_refunded',
  'fully_refunded',
  'cancelled',
  'unpaid',
  'under_captured',
  'over_captured',
  'over_refunded',
] as const;

/**
 * One row for each order. Money is summed before it is joined, so that no join can multiply it. Only an order that was
 * cancelled expects nothing.
 */
export const orderBalances = (orders: Relation, captures: Relation, refunds: Relation): Relation => sql`
  WITH captured AS (
    SELECT parent_id AS order_id, sum(amount_minor)::BIGINT AS minor, count(*) AS records
    FROM ${attributed(captures)} GROUP BY ALL
  ),
  refunded AS (
    SELECT order_id, sum(amount_minor)::BIGINT AS minor, count(*) AS records
    FROM ${attributed(refunds)} GROUP BY ALL
  ),
  total AS (
    SELECT "order".record_id AS order_id, "order".currency, "order".amount_minor AS expected_minor,
      coalesce(captured.minor, 0) AS captured_minor, coalesce(captured.records, 0) AS capture_count,
      coalesce(refunded.minor, 0) AS refunded_minor, coalesce(refunded.records, 0) AS refund_count
    FROM ${orders} AS "order"
    LEFT JOIN captured ON captured.order_id = "order".record_id
    LEFT JOIN refunded ON refunded.order_id = "order".record_id
  )
  SELECT order_id, currency, expected_minor, captured_minor, refunded_minor,
    captured_minor - refunded_minor AS net_minor,
    expected_minor - captured_minor + refunded_minor AS balance_minor,
    capture_count, refund_count,
    CASE
      WHEN captured_minor = 0              THEN if(expected_minor = 0, 'cancelled', 'unpaid')
      WHEN refunded_minor > captured_minor THEN 'over_refunded'
      WHEN refunded_minor = captured_minor THEN 'fully_refunded'
      WHEN refunded_minor > 0              THEN 'partially_refunded'
      WHEN captured_minor < expected_minor THEN 'under_captured'
      WHEN captured_minor > expected_minor THEN 'over_captured'
      ELSE 'paid'
    END AS status
  FROM total`;
