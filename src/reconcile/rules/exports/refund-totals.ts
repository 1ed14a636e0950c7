import { type Relation, sql } from '../../../core/sql.js';
import { IS_SECOND_HAND } from './overlap.js';
import { counted } from './revisions.js';

type Money = Record<'capture' | 'refund', Relation>;

/** Each total of a kind with `rest_minor`: what the processor's own records of these kinds do not explain. */
const withRest = (
  { refund: refunds, capture: captures }: Money,
  kind: string,
  explaining: readonly string[],
): Relation => sql`
  WITH total AS MATERIALIZED (${counted(refunds, [kind])}),
  -- A total may be older than a refund's failure, or newer than its start, so a refund in any state explains it.
  refund AS (
    SELECT parent_id, currency, max(amount_minor) AS amount_minor
    FROM ${refunds} SEMI JOIN total USING (parent_id)
    WHERE list_contains(${explaining}, kind) AND (${IS_SECOND_HAND}) IS NOT TRUE AND left_out IS DISTINCT FROM 'covered'
    GROUP BY record_id, parent_id, currency
    UNION ALL
    -- Stripe's totals take the release of a partial capture for a refund.
    SELECT undoes, currency, amount_minor FROM ${captures} WHERE kind = 'partial_capture_reversal' AND left_out = 'applied'
  ),
  explained AS (SELECT parent_id, currency, sum(amount_minor) AS minor FROM refund GROUP BY ALL)
  SELECT total.*, (total.amount_minor - coalesce(minor, 0))::BIGINT AS rest_minor
  FROM total LEFT JOIN explained USING (parent_id, currency)`;

/** A report that has only a running total counts it as one refund, less the refunds that other reports itemize. */
export const netOfItemized = (money: Money): Relation => sql`
  SELECT * EXCLUDE rest_minor REPLACE (
    if(rest_minor > 0, rest_minor, amount_minor) AS amount_minor, if(rest_minor > 0, NULL, 'covered') AS left_out
  )
  FROM ${withRest(money, 'refund_total', ['refund'])} WHERE rest_minor < amount_minor`;

const judged = (checks: Relation, reason: string): Relation => sql`
  SELECT * EXCLUDE rest_minor REPLACE (
    if(rest_minor > 0, rest_minor, amount_minor) AS amount_minor, if(rest_minor > 0, ${reason}, 'explained') AS left_out
  )
  FROM ${checks}`;

/** A charge's stated total never counts. What its refunds do not explain is an exception. */
export const checkedCaptureTotals = (money: Money): Relation =>
  judged(withRest(money, 'capture_refund_check', ['refund', 'refund_total']), 'unexplained_refund_total');

/** An order's stated total is that of the day of the download, whatever the cutoff, so its rest is only set aside. */
export const checkedOrderTotals = (refundsWithOrders: Relation): Relation =>
  judged(
    sql`
      WITH explained AS (
        SELECT order_id, currency, sum(amount_minor) AS minor
        FROM ${counted(refundsWithOrders, ['refund', 'refund_total'])} GROUP BY ALL
      )
      SELECT total.* EXCLUDE order_id, (total.amount_minor - coalesce(minor, 0))::BIGINT AS rest_minor
      FROM ${counted(refundsWithOrders, ['order_refund_check'])} AS total
      LEFT JOIN explained USING (order_id, currency)`,
    'unexplained',
  );
