// An order is a sale on the day that it is placed, and the customer owes it until it is paid or cancelled.
import { type Relation, sql } from '../../core/sql.js';
import { localDate } from '../../reconcile/bank/rules/days.js';
import type { Facts } from './facts.js';
import { transfers } from './transfers.js';

/**
 * The orders that owe nothing, each with the total that it had and the day on which it was cancelled. A shop that gives
 * no time leaves only the order's own day.
 */
export const cancelledOrders = ({ ledger, orderRows, period }: Facts): Relation => sql`
  WITH cancelled AS MATERIALIZED (FROM ${ledger} WHERE source = 'order' AND amount_minor = 0),
  stated AS (
    SELECT record_id, arg_max(listed.amount_minor, (as_of, listed.amount_minor)) AS total_minor, min(alias) AS alias
    FROM ${orderRows} AS listed SEMI JOIN cancelled USING (record_id, currency)
    WHERE kind = 'order' AND amount_minor > 0 GROUP BY record_id
  ),
  dated AS (
    SELECT name.record_id,
      min({posted_at: posted_at, file_position: file_position, record_number: record_number}) AS cancellation
    FROM (SELECT record_id, unnest([record_id, alias]) AS order_ref FROM stated) AS name
    JOIN ${orderRows} USING (order_ref) WHERE kind = 'cancellation' GROUP BY ALL
  )
  SELECT record_id AS order_id, record, currency, total_minor,
    ${localDate(sql`greatest(cancellation.posted_at, cancelled.posted_at)`, period.timezone)} AS day,
    coalesce(cancellation.file_position, cancelled.file_position) AS file_position,
    coalesce(cancellation.record_number, cancelled.record_number) AS record_number
  FROM cancelled JOIN stated USING (record_id) LEFT JOIN dated USING (record_id)`;

export function orderTransfers({ ledger, carriedIn, period }: Facts, cancelled: Relation): Relation[] {
  // An old order that is carried in was paid before the files begin, so nobody owes it.
  const placed = sql`
    SELECT "order".*, coalesce(total_minor, amount_minor) AS total_minor, ${localDate(sql`posted_at`, period.timezone)} AS day
    FROM (FROM ${ledger} WHERE source = 'order') AS "order"
    LEFT JOIN (SELECT order_id AS record_id, total_minor FROM ${cancelled}) USING (record_id)
    ANTI JOIN ${carriedIn} ON id = record`;
  const amount = sql`total_minor`;
  return [
    transfers(placed, { event: 'order', debit: 'receivable', credit: 'sales', amount, order: sql`record_id` }),
    transfers(cancelled, {
      event: 'cancellation',
      debit: 'refunds',
      credit: 'receivable',
      amount,
      order: sql`order_id`,
    }),
  ];
}
