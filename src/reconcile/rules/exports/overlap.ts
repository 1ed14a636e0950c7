import { type Relation, sql } from '../../../core/sql.js';
import { counted } from './revisions.js';

/** A record of an export that has no second name. */
export const IS_BARE = sql`report IS NOT NULL AND coalesce(alias, record_id) = record_id`;

/** The records that a download with fewer columns knows by the alias of a fuller one. */
export const coveredByAlias = (records: Relation): Relation => sql`
  WITH bare AS (FROM ${counted(records)} WHERE ${IS_BARE})
  SELECT * REPLACE ('covered' AS left_out)
  FROM bare SEMI JOIN (SELECT alias FROM ${records} WHERE alias <> record_id) AS fuller ON fuller.alias = bare.record_id`;

/** A record that knows its order by name, and not by id. */
export const HAS_NAME_ALONE = sql`coalesce(order_ref, parent_id, order_name) = order_name`;

/**
 * A row without an id is given one from its order, which one download may know by id and another by name alone.
 * These are the records of the second kind that have a twin of the first.
 */
export const coveredByOrderId = (records: Relation, orders: Relation): Relation => {
  const alike = sql`report, order_name, kind, type, gateway, currency, amount_minor, posted_at`;
  return sql`
    WITH by_name AS MATERIALIZED (FROM ${counted(records)} WHERE ${HAS_NAME_ALONE}),
    named AS (SELECT record_id AS order_id, alias AS name FROM ${counted(orders)}),
    by_id AS (
      SELECT record.* REPLACE (coalesce(order_name, name) AS order_name)
      FROM ${counted(records)} AS record LEFT JOIN named ON order_id = coalesce(order_ref, parent_id)
      WHERE (${HAS_NAME_ALONE}) IS NOT TRUE AND report IN (SELECT report FROM by_name)
    )
    SELECT by_name.* REPLACE ('covered' AS left_out)
    FROM by_name JOIN (SELECT ${alike}, count(*) AS twins FROM by_id GROUP BY ALL) USING (${alike})
    QUALIFY row_number() OVER (PARTITION BY ${alike} ORDER BY record_id) <= twins`;
};

/**
 * One of Adyen's reports may know a capture only by its payment's id, while the other gives it an id of its own.
 * Of two such captures of one amount, these are the less detailed.
 */
export const coveredByPayment = (captures: Relation, deliveries: Relation): Relation => sql`
  WITH capture AS NOT MATERIALIZED (${counted(captures, ['capture'])}),
  pair AS (
    SELECT if(whole.precedence > own.precedence, whole.record_id, own.record_id) AS covered_id
    FROM (FROM capture WHERE record_id = payment_id) AS whole
    JOIN capture AS own USING (processor, payment_id, currency, amount_minor)
    ANTI JOIN ${deliveries} AS listed ON listed.record_id = whole.record_id AND listed.report = own.report
    ANTI JOIN ${deliveries} AS twice ON twice.record_id = own.record_id AND twice.report = whole.report
    QUALIFY 1 = row_number() OVER (PARTITION BY whole.record_id ORDER BY own.posted_at, own.record_id)
  )
  SELECT * REPLACE ('covered' AS left_out) FROM capture SEMI JOIN pair ON covered_id = record_id`;

/** Stripe's other reports list the release of a partial capture as a refund, under the same balance transaction. */
export const coveredByRelease = (refunds: Relation, captures: Relation): Relation => sql`
  SELECT * REPLACE ('covered' AS left_out) FROM ${counted(refunds, ['refund'])}
  WHERE alias IN (SELECT record_id FROM ${captures} WHERE kind = 'partial_capture_reversal')`;

/** A shop's record of money that a gateway handled. */
export const IS_SECOND_HAND = sql`processor <> gateway`;

/** How far the two can date one payment apart. A gateway may date a capture by its authorization, which lasts a month. */
const DAYS_APART = { equalCaptures: 31, equalRefunds: 10, unequal: 2 };

/**
 * The shop's own records of money that the gateway's report lists too. The two share no id, so they are paired within
 * an order, equal amounts first. Records that lie far apart are different money, as when two downloads cover different
 * months; only a running total has no time to go by. `records` has the column `order_id`.
 */
export const coveredByGateway = (
  records: Relation,
  kinds: readonly string[],
  standing: readonly string[],
): Relation => sql`
  WITH listed AS MATERIALIZED (FROM ${counted(records, kinds)} WHERE ${IS_SECOND_HAND}),
  first_hand AS MATERIALIZED (
    SELECT order_id, gateway, kind, currency, amount_minor, posted_at
    FROM ${records} SEMI JOIN listed USING (order_id, gateway)
    WHERE NOT ${IS_SECOND_HAND} AND list_contains(${kinds}, kind) AND (left_out IS NULL OR list_contains(${standing}, left_out))
  ),
  second_hand AS MATERIALIZED (
    SELECT shop.* FROM listed AS shop SEMI JOIN first_hand AS own
      ON own.order_id = shop.order_id AND own.gateway = shop.gateway AND (
        own.kind = 'refund_total' OR abs(date_diff('day', own.posted_at, shop.posted_at))
          <= CASE WHEN own.kind = 'capture' AND own.amount_minor = shop.amount_minor THEN ${DAYS_APART.equalCaptures}
            WHEN own.amount_minor = shop.amount_minor THEN ${DAYS_APART.equalRefunds} ELSE ${DAYS_APART.unequal} END
      )
  ),
  reported AS (SELECT order_id, gateway, count(*) AS records, sum(amount_minor) AS minor FROM first_hand GROUP BY ALL),
  alike AS (SELECT order_id, gateway, currency, amount_minor, count(*) AS twins FROM first_hand GROUP BY ALL),
  paired AS (
    SELECT record_id, order_id, gateway, amount_minor, posted_at,
      coalesce(twins, 0) >= row_number() OVER (
        PARTITION BY order_id, gateway, currency, amount_minor ORDER BY posted_at, record_id
      ) AS has_twin
    FROM second_hand LEFT JOIN alike USING (order_id, gateway, currency, amount_minor)
  ),
  covered AS (
    SELECT record_id FROM paired JOIN reported USING (order_id, gateway)
    WINDOW in_turn AS (PARTITION BY order_id, gateway ORDER BY has_twin DESC, posted_at, record_id)
    QUALIFY row_number() OVER in_turn <= records OR sum(amount_minor) OVER in_turn <= minor
  )
  SELECT * EXCLUDE order_id REPLACE ('covered' AS left_out) FROM second_hand SEMI JOIN covered USING (record_id)`;
