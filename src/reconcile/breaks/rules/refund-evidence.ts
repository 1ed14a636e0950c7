import { emptyRelation, type Relation, type Sql, sql, timestamp } from '../../../core/sql.js';
import { CANCELLATIONS } from '../../../sources/layouts/layout.js';
import { type Books, ledgerOf } from '../../rules/books.js';
import { eligible } from '../../rules/deliveries.js';
import { isOneOf } from '../../rules/exports/entries.js';
import { isWithinDrift } from '../../rules/exports/foreign-currency.js';
import { statementsOf } from '../../rules/exports/order-life.js';
import { IS_SECOND_HAND } from '../../rules/exports/overlap.js';

/** What the files show of the refunds of some orders. Each relation has the column `order_id`. */
export interface Evidence {
  orders: Relation;
  captures: Relation;
  refunds: Relation;
  stated: Relation;
}

const REFUND_KINDS = ['refund', 'refund_total'];

/** The stored reasons of a refund that was sent and did not arrive. One that was canceled was called back on purpose. */
export const HAS_FAILED = sql`source = 'refund' AND kind = 'refund' AND left_out IN ('failed', 'denied', 'reversed')`;

/** The paid orders that were cancelled, or on which the shop or a processor shows any refund. */
export const ordersInQuestion = ({ orders, deliveries, repeated, cutoff }: Books): Relation => sql`
  WITH name AS (
    SELECT unnest([record_id, alias]) AS name FROM ${deliveries.order}
    WHERE kind = 'order' AND (stated_refunds_minor > 0 OR outstanding_minor < 0)
    UNION
    SELECT parent_id FROM ${deliveries.capture} WHERE record_id IN (SELECT parent_id FROM ${repeated} WHERE ${HAS_FAILED})
    UNION
    SELECT parent_id FROM ${repeated}
    WHERE source = 'capture' AND record_id IN (SELECT parent_id FROM ${repeated} WHERE ${HAS_FAILED})
  ),
  placed AS (
    SELECT record_id AS order_id, min(alias) AS alias, min(posted_at) AS placed_at
    FROM ${eligible(deliveries.order, cutoff)} WHERE kind = 'order' GROUP BY ALL
  ),
  cancelled AS (
    SELECT order_ref, min(posted_at) AS cancelled_at FROM ${eligible(deliveries.order, cutoff)}
    WHERE ${isOneOf(sql`kind`, CANCELLATIONS)} GROUP BY ALL
  )
  SELECT order_id, alias, currency, expected_minor, captured_minor, refunded_minor, net_minor, placed_at,
    coalesce(by_id.cancelled_at, by_name.cancelled_at) AS cancelled_at
  FROM ${orders} JOIN placed USING (order_id)
  LEFT JOIN cancelled AS by_id ON by_id.order_ref = order_id
  LEFT JOIN cancelled AS by_name ON by_name.order_ref = alias
  WHERE captured_minor > 0
    AND (expected_minor = 0 OR refunded_minor > 0 OR order_id IN (FROM name) OR alias IN (FROM name))`;

/** The orders' captures, with the `processor` and `gateway` of the most detailed row of each. A feed's have neither. */
const capturesOf = (books: Books, orders: Relation): Relation => sql`
  WITH capture AS MATERIALIZED (
    SELECT record_id, parent_id AS order_id FROM ${ledgerOf(books, 'capture')}
    WHERE status = 'attributed' AND parent_id IN (SELECT order_id FROM ${orders})
  )
  SELECT record_id AS capture_id, order_id, processor, gateway, min(payment_id) OVER (PARTITION BY record_id) AS payment_id
  FROM capture JOIN ${eligible(books.deliveries.capture, books.cutoff)} USING (record_id)
  QUALIFY 1 = row_number() OVER (PARTITION BY record_id ORDER BY precedence NULLS LAST, processor, gateway)`;

/** The order of each refund that a file lists, even after the cutoff: that of its payment, or else the one that it names. */
const linksOf = ({ deliveries, repeated }: Books, orders: Relation, captures: Relation): Relation => sql`
  WITH refund AS MATERIALIZED (
    SELECT record_id, parent_id, order_ref, order_name FROM ${deliveries.refund} WHERE kind <> 'order_refund_check'
    UNION
    SELECT record_id, parent_id, NULL, NULL FROM ${repeated} WHERE source = 'refund' AND kind IS DISTINCT FROM 'order_refund_check'
  ),
  payment AS (SELECT order_id, unnest([capture_id, payment_id]) AS name FROM ${captures}),
  named AS (SELECT order_id, unnest([order_id, alias]) AS name FROM ${orders}),
  link AS (
    SELECT record_id, order_id, 1 AS rank FROM refund JOIN payment ON name = parent_id
    UNION ALL
    SELECT record_id, order_id, 2 FROM refund JOIN named ON name = coalesce(order_ref, order_name)
    ANTI JOIN (SELECT record_id FROM refund WHERE parent_id IS NOT NULL) USING (record_id)
  )
  SELECT record_id, arg_min(order_id, (rank, order_id)) AS order_id FROM link GROUP BY ALL`;

/**
 * Each refund of the orders, with its `standing`:
 * - `sent`, `pending` or `failed`, as it stood at the cutoff;
 * - `later`, if it came after the cutoff;
 * - `claimed`, if only the shop lists it although the gateway's own report has the payment;
 * - `in_doubt`, if it is a break of its own.
 */
const withStandings = (books: Books, links: Relation, captures: Relation): Relation => sql`
  WITH link AS MATERIALIZED (${links}),
  detail AS (
    SELECT record_id, min(gateway) AS gateway, coalesce(bool_and(${IS_SECOND_HAND}), false) AS is_shops_own,
      bool_or(${isOneOf(sql`kind`, REFUND_KINDS)}) AS is_refund
    FROM ${books.deliveries.refund} SEMI JOIN link USING (record_id) GROUP BY ALL
  ),
  reported AS (SELECT DISTINCT order_id, gateway, true AS is_reported FROM ${captures} WHERE NOT ${IS_SECOND_HAND}),
  known AS MATERIALIZED (
    SELECT record_id, amount_minor, posted_at, if(status = 'attributed', 'sent', 'in_doubt') AS standing
    FROM ${ledgerOf(books, 'refund')}
    UNION ALL
    SELECT record_id, amount_minor, posted_at,
      CASE WHEN ${HAS_FAILED} THEN 'failed' WHEN left_out IN ('pending', 'covered') THEN left_out END
    FROM ${books.repeated} WHERE source = 'refund' AND left_out IS NOT NULL AND ${isOneOf(sql`kind`, REFUND_KINDS)}
  ),
  excepted AS (
    SELECT record_id, max(amount_minor) AS amount_minor, max(posted_at) AS posted_at,
      if(starts_with(reason, 'not_yet_'), 'later', 'in_doubt') AS standing
    FROM ${books.exceptions} WHERE source = 'refund' GROUP BY record_id, standing
  ),
  refund AS (
    FROM known
    UNION ALL
    FROM excepted WHERE record_id NOT IN (SELECT record_id FROM known) OR standing = 'in_doubt' AND record_id NOT IN (
      SELECT record_id FROM known WHERE standing = 'sent'
    )
  )
  SELECT order_id, amount_minor, posted_at, is_shops_own AND standing IN ('sent', 'covered') AS is_shops_own,
    CASE
      WHEN standing = 'sent' AND is_shops_own AND is_reported THEN 'claimed'
      -- In a shop's own list, a pending row stays beside the row that tells how it ended.
      WHEN standing = 'pending' AND is_shops_own
        AND max(posted_at) FILTER (standing IN ('sent', 'covered', 'failed')) OVER (PARTITION BY order_id, amount_minor) >= posted_at THEN 'ended'
      ELSE standing
    END AS standing
  FROM refund JOIN link USING (record_id) JOIN detail USING (record_id) LEFT JOIN reported USING (order_id, gateway)
  WHERE is_refund OR standing = 'in_doubt'`;

export async function refundsOfOrders(
  books: Books,
  orders: Relation,
  materialize: (rows: Relation) => Promise<Relation>,
): Promise<Pick<Evidence, 'captures' | 'refunds'>> {
  const captures = await materialize(capturesOf(books, orders));
  return { captures, refunds: await materialize(withStandings(books, linksOf(books, orders, captures), captures)) };
}

/**
 * What the shop's exports say of each order. A stated refund has no date, so only an export that ends before the cutoff
 * shows that it was made by then.
 * - `stated_minor` was refunded by `stated_at`, which is before the cutoff;
 * - `ever_stated_minor` is the most that any export states, and has every refund up to `known_until`;
 * - `due_minor` is what was refunded and still to be refunded at `due_at`, if the shop then owed the customer money.
 */
export function statedByShop(
  { deliveries, cutoff }: Books,
  orders: Relation,
  knownUntil: (asOf: Sql) => Sql,
  followed: Relation = emptyRelation({ order_id: 'VARCHAR', until: 'TIMESTAMP' }),
): Relation {
  const isEarly = sql`as_of < ${timestamp(cutoff)}`;
  const due = sql`CASE WHEN outstanding_minor < 0 THEN coalesce(stated_refunds_minor, 0) - outstanding_minor ELSE 0 END`;
  // A shop may state a foreign buyer's full refund at the day's exchange rate.
  const isFullRefund = sql`
    type = 'refunded' AND net_minor = 0 AND ${isWithinDrift(sql`stated_refunds_minor`, sql`refunded_minor`)}`;
  return sql`
    WITH statement AS (
      SELECT * REPLACE (if(${isFullRefund}, refunded_minor, stated_refunds_minor) AS stated_refunds_minor)
      FROM ${statementsOf(sql`SELECT order_id AS record_id, alias FROM ${orders}`, deliveries.order)}
      JOIN (SELECT order_id, net_minor, refunded_minor FROM ${orders}) USING (order_id)
    ),
    stated AS (
      SELECT order_id,
        max(stated_refunds_minor) FILTER (${isEarly}) AS stated_minor,
        first(as_of ORDER BY stated_refunds_minor DESC, as_of) FILTER (${isEarly} AND stated_refunds_minor > 0) AS stated_at,
        max(stated_refunds_minor) AS ever_stated_minor,
        max(as_of) FILTER (stated_refunds_minor IS NOT NULL) AS latest,
        first(${due} ORDER BY as_of DESC, ${due}) FILTER (${isEarly}) AS due_minor,
        min(as_of) FILTER (${isEarly} AND outstanding_minor < 0) AS due_at
      FROM statement
      GROUP BY order_id
    )
    SELECT * EXCLUDE (latest, until), ${knownUntil(sql`greatest(latest, until)`)} AS known_until
    FROM stated LEFT JOIN ${followed} USING (order_id)`;
}
