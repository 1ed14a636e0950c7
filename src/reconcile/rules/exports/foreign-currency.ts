import { type Relation, type Sql, sql } from '../../../core/sql.js';
import type { ByFeed } from '../deliveries.js';
import { counted } from './revisions.js';

// A row may give two amounts: its own, and `buyer_minor`, which is what the buyer paid or got back in another currency.
// The second is sometimes that of the whole order. So it is trusted only if it gives the rate of the order's payments.

/** How far apart two exchange rates may be within the life of an order. */
const RATE_DRIFT_PERCENT = 10;

export const IS_CONVERTED = sql`buyer_minor > 0 AND buyer_currency <> currency`;

/** Whether an amount can be the expected one at another exchange rate. */
export const isWithinDrift = (amount: Sql, expected: Sql): Sql =>
  sql`(100 * abs((${amount})::HUGEINT - ${expected}) <= ${RATE_DRIFT_PERCENT} * (${expected})::HUGEINT)`;

/** Whether a row's two amounts give about the same rate as its order's payments do. */
const HAS_RATE_OF_PAYMENTS = isWithinDrift(sql`amount_minor * paid_by_buyer_minor`, sql`buyer_minor * paid_minor`);

/** The sums of each order's converted payments, with the order's own currency and status. */
const convertedPayments = ({ order: orders, capture: captures }: ByFeed<Relation>): Relation => sql`
  WITH paid AS (
    SELECT parent_id AS order_id, gateway, currency, buyer_currency,
      sum(amount_minor) AS paid_minor, sum(buyer_minor) AS paid_by_buyer_minor
    FROM ${counted(captures, ['capture'])} WHERE ${IS_CONVERTED} GROUP BY ALL
  )
  SELECT paid.*, "order".currency AS order_currency, "order".type AS order_status
  FROM paid JOIN ${counted(orders, ['order'])} AS "order" ON "order".record_id = paid.order_id`;

const SAME_PAYMENTS = sql`order_id, gateway, currency, buyer_currency`;

const withOrder = (records: ByFeed<Relation>, feed: 'capture' | 'refund'): Relation => sql`
  SELECT *, ${feed === 'capture' ? sql`parent_id` : sql`order_ref`} AS order_id FROM ${counted(records[feed], [feed])}
  WHERE ${IS_CONVERTED}`;

const PAYMENT_COLUMNS = sql`order_id, paid_minor, paid_by_buyer_minor, order_currency, order_status`;

/** The rows that were paid out in another currency than their order's, and whose buyer's amount is in the order's. */
export const inCurrencyOfOrder = (records: ByFeed<Relation>, feed: 'capture' | 'refund'): Relation => sql`
  SELECT * EXCLUDE (${PAYMENT_COLUMNS}) REPLACE (buyer_currency AS currency, buyer_minor AS amount_minor)
  FROM ${withOrder(records, feed)} JOIN ${convertedPayments(records)} USING (${SAME_PAYMENTS})
  WHERE order_currency = buyer_currency AND ${HAS_RATE_OF_PAYMENTS}`;

/**
 * A foreign buyer who got everything back is refunded in full, even if the rate has moved since the payment. The last
 * refund is changed so that the refunds equal the payments, and so is the refunded total that the shop states.
 */
export const atRateOfPayment = (records: ByFeed<Relation>): Relation => sql`
  WITH whole AS MATERIALIZED (
    SELECT order_id, currency, paid_minor, paid_minor - sum(amount_minor) AS difference_minor,
      arg_max(record_id, (posted_at, record_id)) AS last_id
    FROM ${withOrder(records, 'refund')} JOIN ${convertedPayments(records)} USING (${SAME_PAYMENTS})
    WHERE order_currency = currency AND order_status IS DISTINCT FROM 'partially_refunded'
    GROUP BY ${SAME_PAYMENTS}, paid_minor, paid_by_buyer_minor
    HAVING sum(buyer_minor) = paid_by_buyer_minor AND bool_and(${HAS_RATE_OF_PAYMENTS})
  )
  SELECT refund.* REPLACE ((amount_minor + difference_minor)::BIGINT AS amount_minor)
  FROM ${records.refund} AS refund JOIN whole ON last_id = record_id WHERE amount_minor + difference_minor > 0
  UNION ALL
  SELECT total.* REPLACE (paid_minor::BIGINT AS amount_minor)
  FROM ${counted(records.refund, ['order_refund_check'])} AS total
  JOIN whole ON order_id = order_ref AND whole.currency = total.currency
  WHERE ${isWithinDrift(sql`amount_minor`, sql`paid_minor`)}
  QUALIFY count(*) OVER (PARTITION BY record_id) = 1`;
