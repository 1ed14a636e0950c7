// A payment or a refund has two sides. The ledger says what it did to an order, in the order's currency. A processor's
// row or a bank's line says what money moved, in the currency in which it was settled.
import { type Relation, type Sql, sql } from '../../core/sql.js';
import { localDate } from '../../reconcile/bank/rules/days.js';
import { DELIVERED_KINDS } from '../../sources/layouts/layout.js';
import type { Facts } from './facts.js';
import { transfers } from './transfers.js';

export const CUSTOMERS_KINDS = [...DELIVERED_KINDS.capture, ...DELIVERED_KINDS.refund];

/** The id of a processor's row, written like a break's. */
export const MOVEMENT_RECORD = sql`
  CASE WHEN kind IN ${DELIVERED_KINDS.capture} THEN 'capture' WHEN kind IN ${DELIVERED_KINDS.refund} THEN 'refund' ELSE kind END
    || ':' || coalesce(record_id, '?')`;

/** The money that came from customers or went back to them. Only a row that `can_count` may be a record of the ledger. */
export const customersMoney = ({ movements, bank, period }: Facts): Relation => sql`
  SELECT ${MOVEMENT_RECORD} AS record, if(kind IN ${DELIVERED_KINDS.capture}, 'payment', 'refund') AS event,
    'clearing' AS role, processor AS party, settled_currency AS currency, gross_minor,
    ${localDate(sql`posted_at`, period.timezone)} AS day, file_position, record_number, parent_id, order_ref,
    kind IN ('capture', 'refund', 'refund_total') AND 1 = row_number() OVER (
      PARTITION BY ${MOVEMENT_RECORD}, kind IN ('capture', 'refund', 'refund_total')
      ORDER BY posted_at, precedence, gross_minor, file_position, record_number
    ) AS can_count
  FROM ${movements} WHERE kind IN ${CUSTOMERS_KINDS}
  UNION ALL
  SELECT 'bank:' || line_id, if(amount_minor > 0, 'payment', 'refund'), 'bank', account, currency, amount_minor, booked_on,
    file_position, record_number, NULL, NULL, true
  FROM ${bank} WHERE status = 'customer_payment'`;

/** The ledger's payments and refunds. One that is not attributed has no order, and waits under `break_id`. */
const ledgerMoney = ({ ledger }: Facts): Relation => sql`
  WITH capture AS NOT MATERIALIZED (FROM ${ledger} WHERE source = 'capture')
  SELECT *, 'payment' AS event, if(status = 'attributed', parent_id, NULL) AS order_id,
    if(status = 'attributed', NULL, 'capture:' || record_id) AS break_id
  FROM capture
  UNION ALL
  SELECT refund.*, 'refund', if(refund.status = 'attributed', capture.parent_id, NULL),
    CASE refund.status
      WHEN 'attributed'              THEN NULL
      WHEN 'unmatched_capture_order' THEN 'capture:' || refund.parent_id
      ELSE 'refund:' || refund.record_id
    END
  FROM ${ledger} AS refund LEFT JOIN capture ON capture.record_id = refund.parent_id WHERE refund.source = 'refund'`;

/**
 * Each of the ledger's payments and refunds with the money that moved. The shares of one payment divide its money
 * between them. Money that no report or statement shows, such as a gift card's, is taken at the ledger's word.
 */
export const countedMoney = (facts: Facts, moved: Relation): Relation => sql`
  WITH part AS (
    SELECT *, sum(amount_minor) OVER (PARTITION BY record) AS whole_minor,
      sum(amount_minor) OVER (PARTITION BY record ORDER BY record_id ROWS UNBOUNDED PRECEDING) AS so_far_minor
    FROM ${ledgerMoney(facts)}
  )
  SELECT record, record_id, part.event, order_id, break_id, posted_at, part.currency, amount_minor,
    coalesce(role, 'other_payments') AS role, if(role IS NULL, gateway, party) AS party,
    coalesce(money.currency, part.currency) AS settled_currency,
    coalesce(
      gross_minor * so_far_minor // whole_minor - gross_minor * (so_far_minor - amount_minor) // whole_minor,
      if(part.event = 'refund', -amount_minor, amount_minor)
    ) AS settled_minor,
    coalesce(day, ${localDate(sql`posted_at`, facts.period.timezone)}) AS day,
    coalesce(money.file_position, part.file_position) AS file_position,
    coalesce(money.record_number, part.record_number) AS record_number
  FROM part LEFT JOIN (FROM ${moved} WHERE can_count) AS money USING (record)`;

/** The money that moved and is not in the ledger: it was reversed, is in conflict, or counts under another id. */
const uncountedMoney = ({ ledger, leftOut }: Facts, moved: Relation, counted: Relation): Relation => sql`
  WITH uncounted AS MATERIALIZED (
    SELECT money.*, reason, coalesce(left_out.parent_id, money.parent_id) AS named_id
    FROM (FROM ${moved} WHERE NOT can_count UNION ALL FROM ${moved} ANTI JOIN ${counted} USING (record) WHERE can_count) AS money
    LEFT JOIN ${leftOut} AS left_out USING (record)
  ),
  payment AS (SELECT record_id AS named_id, order_id FROM ${counted} WHERE event = 'payment')
  SELECT uncounted.*, record AS break_id, coalesce(reason IN ('reversed', 'applied'), false) AS is_undone,
    if(is_undone, coalesce(payment.order_id, "order".record_id), NULL) AS order_id
  FROM uncounted LEFT JOIN payment USING (named_id)
  LEFT JOIN (SELECT record_id FROM ${ledger} WHERE source = 'order') AS "order"
    ON "order".record_id = coalesce(order_ref, named_id)`;

const SALES_OR_REFUNDS = sql`if(event = 'refund', 'refunds', 'sales')`;

/** A refund is a cost of its own month, even if the sale was before the books began. */
const withoutOrder = ({ carriedIn }: Facts): Sql => sql`
  CASE WHEN break_id IN (SELECT id FROM ${carriedIn}) THEN if(event = 'refund', 'refunds', 'carried_in') ELSE 'unmatched' END`;

/**
 * A payment goes through `sales`: in at its settled value, and out at what it pays of the order. In one currency the two
 * cancel. In two, that leaves the sale at the value that the processor settled it for.
 */
export function paymentTransfers(facts: Facts, moved: Relation, counted: Relation): Relation[] {
  const common = { event: sql`event`, order: sql`order_id`, breakId: sql`break_id` };
  const debit: [Sql, Sql] = [sql`role`, sql`party`];
  const ofUncounted = sql`
    CASE WHEN is_undone THEN ${SALES_OR_REFUNDS} WHEN reason = 'covered' THEN 'other_payments' ELSE ${withoutOrder(facts)} END`;
  return [
    transfers(counted, {
      ...common,
      debit,
      credit: sql`if(order_id IS NULL, ${withoutOrder(facts)}, ${SALES_OR_REFUNDS})`,
      currency: sql`settled_currency`,
      amount: sql`settled_minor`,
    }),
    transfers(sql`FROM ${counted} WHERE event = 'payment' AND order_id IS NOT NULL`, {
      ...common,
      debit: 'sales',
      credit: 'receivable',
      amount: sql`amount_minor`,
    }),
    transfers(uncountedMoney(facts, moved, counted), {
      ...common,
      debit,
      credit: [ofUncounted, sql`if(reason = 'covered', party, NULL)`],
      amount: sql`gross_minor`,
    }),
  ];
}

/**
 * A refund is no cost where it returns what was paid too much, or the money of a cancelled order: it settles a debt to
 * the customer. And what is refunded beyond the sale, the customer owes. That holds from the day on which both are known.
 */
export function refundsOfDebts({ orders }: Facts, counted: Relation, cancelled: Relation): Relation {
  const debtWithin = (refunded: Sql): Sql =>
    sql`(${refunded} - least(greatest(${refunded} - excess_minor, 0), sale_minor))`;
  const refunds = sql`
    WITH uneven AS MATERIALIZED (
      SELECT order_id, greatest(captured_minor - expected_minor, 0) AS excess_minor,
        least(captured_minor, expected_minor) AS sale_minor
      FROM ${orders} WHERE refunded_minor > 0 AND (captured_minor > expected_minor OR net_minor < 0)
    ),
    money AS (
      SELECT *, max(day) FILTER (event = 'payment') OVER (PARTITION BY order_id) AS paid_on
      FROM ${counted} JOIN uneven USING (order_id)
    )
    SELECT money.* REPLACE (greatest(money.day, paid_on, cancellation.day) AS day),
      sum(amount_minor) OVER (PARTITION BY order_id ORDER BY posted_at, record_id ROWS UNBOUNDED PRECEDING) AS so_far_minor
    FROM money LEFT JOIN ${cancelled} AS cancellation USING (order_id) WHERE event = 'refund'`;
  return transfers(refunds, {
    event: 'refund',
    debit: 'receivable',
    credit: 'refunds',
    amount: sql`${debtWithin(sql`so_far_minor`)} - ${debtWithin(sql`(so_far_minor - amount_minor)`)}`,
    order: sql`order_id`,
  });
}
