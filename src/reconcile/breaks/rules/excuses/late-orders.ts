// A shop's export that ends before the payments do leaves every later payment without its order.
import { type Relation, sql, timestamp } from '../../../../core/sql.js';
import { dayNumber, localDate } from '../../../bank/rules/days.js';
import { FROM_THE_BANK } from '../../../rules/exports/matched.js';
import type { Circumstances } from './model.js';

/** Fewer orders show no usual pace. */
const FEWEST_ORDERS = 10;
/** Fewer payments without an order can come by chance, on the days after the last order. */
const TELLING_PAYMENTS = 5;
/** They must come at least this many times as often as before the export's end. */
const TIMES_AS_OFTEN = 4;
/** And they must be at least one for so many orders that the shop would have had, or it may simply have closed. */
const ONE_IN = 4;

/**
 * The payments that have no order. A bank's credit is one only if customers pay that way, and if it names no processor
 * and is no more than twice the largest order.
 */
export function paymentsWithoutOrders({ breaks, deliveries, processorCredits }: Circumstances): Relation {
  const largestOrder = sql`SELECT max(amount_minor) FROM ${deliveries.order} AS sale WHERE sale.currency = break.currency`;
  const mayBeTransfer = processorCredits
    ? sql`
      kind = 'unexplained_credit' AND subject NOT IN (SELECT line_id FROM ${processorCredits})
      AND amount_minor // 2 <= ${largestOrder} AND EXISTS (FROM ${deliveries.capture} WHERE report = ${FROM_THE_BANK})`
    : false;
  return sql`SELECT source, subject, since FROM ${breaks} AS break WHERE kind = 'missing_order' OR ${mayBeTransfer}`;
}

export interface ShopEnd {
  processor: string;
  /** The UTC microseconds of its last order, and that order's local day. */
  end: bigint;
  lastDay: number;
}

/** Rows of `ShopEnd` for the shops whose orders plainly go on after their exports end, the earliest first. */
export const shopsThatEndEarly = (orderEntries: Relation, payments: Relation, timezone: string): Relation => sql`
  WITH shop AS (
    SELECT processor, min(posted_at) AS begins_at, max(posted_at) AS ends_at, count(DISTINCT record_id) AS orders,
      ${localDate(sql`max(posted_at)`, timezone)} AS ends_on
    FROM ${orderEntries} WHERE kind = 'order' AND fault IS NULL GROUP BY processor HAVING orders >= ${FEWEST_ORDERS}
  ),
  compared AS (
    SELECT processor, ends_at, ends_on, orders, count(*) FILTER (paid_on > ends_on) AS later,
      count(*) FILTER (since BETWEEN begins_at AND ends_at) AS earlier,
      -- The time since the export's end, as a share of the time that the export covers.
      epoch(max(since) - ends_at) / greatest(epoch(ends_at - begins_at), 1) AS share
    FROM shop, (SELECT since, ${localDate(sql`since`, timezone)} AS paid_on FROM ${payments})
    GROUP BY processor, begins_at, ends_at, ends_on, orders
  )
  SELECT processor, epoch_us(ends_at) AS "end", ${dayNumber(sql`ends_on`)} AS "lastDay"
  FROM compared
  WHERE later >= ${TELLING_PAYMENTS} AND later >= ${TIMES_AS_OFTEN} * (earlier + 1) * share
    AND later * ${ONE_IN} >= orders * share
  ORDER BY ends_at, processor`;

export const paidAfter = (payments: Relation, end: bigint): Relation =>
  sql`FROM ${payments} WHERE since > ${timestamp(end)}`;
