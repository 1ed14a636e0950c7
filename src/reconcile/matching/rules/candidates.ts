// Picks the payments and orders that matching looks at, from the records as the rules for exports leave them.
import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { hashedNumber, hashedText } from '../../../sources/hashed-text.js';
import { CANCELLATIONS } from '../../../sources/layouts/layout.js';
import { GATEWAYS, KEPT_BY_THE_SHOP } from '../../../sources/payment-methods.js';
import { IS_FROM_EXPORT } from '../../rules/exports/entries.js';
import { IS_SECOND_HAND } from '../../rules/exports/overlap.js';
import { counted } from '../../rules/exports/revisions.js';
import { namesIn } from '../../rules/links.js';
import { BANK } from './model.js';

/** A shop has a few series of order numbers. Random ids are none. */
const MAX_SERIES = 20;

const isAmong = (column: Sql, values: readonly string[]): Sql =>
  sql`${column} IN (SELECT unnest(${values}::VARCHAR[]))`;

const seconds = (time: Sql): Sql => sql`(epoch_us(${time}) // 1000000)`;

/** The columns of `Timed`. A file that has only dates gives midnights. */
export function timed(time: Sql, timezone: string): Sql {
  const local = sql`timezone(${timezone}, timezone('UTC', ${time}))`;
  return sql`
    ${seconds(time)} AS "at",
    CASE WHEN ${seconds(time)} % 900 <> 0 THEN false ELSE TIME '00:00' IN (${local}::TIME, ${time}::TIME) END AS "isDay"`;
}

const IS_GATEWAYS_OWN = sql`${IS_FROM_EXPORT} AND NOT ${IS_SECOND_HAND}`;

/** The exports' captures that name no order by any of its names. It reads few columns, to spare a run that has none. */
export const namelessDeliveries = (captures: Relation, orders: Relation): Relation => sql`
  WITH "order" AS NOT MATERIALIZED (FROM ${orders} WHERE kind = 'order'),
  unknown AS MATERIALIZED (
    SELECT parent_id, order_name FROM ${captures} AS capture
    ANTI JOIN (SELECT record_id AS name FROM "order") ON name = capture.parent_id
    WHERE kind = 'capture' AND state IS NULL AND ${IS_GATEWAYS_OWN}
  )
  FROM unknown
  ANTI JOIN (SELECT alias AS name FROM "order" UNION ALL SELECT unnest(${namesIn(sql`order_name`)}) FROM "order")
    ON name = coalesce(order_name, parent_id)`;

interface Captures {
  records: Relation;
  /** The exports' entries, which alone have the hashes of payers and texts. */
  entries: Relation;
  /** Every delivery of an order. A payment that names one that does not count is that order's matter. */
  orderDeliveries: Relation;
  decided: readonly string[];
}

/** The captures that have no order, and those that a person has decided on. */
export const capturesToMatch = ({ records, entries, orderDeliveries, decided }: Captures): Relation => sql`
  WITH capture AS MATERIALIZED (
    FROM ${counted(records, ['capture'])}
    WHERE ${isAmong(sql`record_id`, decided)} OR ${IS_GATEWAYS_OWN}
      AND (parent_id IN (SELECT record_id FROM ${orderDeliveries})) IS NOT TRUE
      -- A row that lists several orders has a rule of its own.
      AND (record_id IN (SELECT undoes FROM ${entries} WHERE kind = 'capture_share')) IS NOT TRUE
  ),
  clue AS (
    SELECT record_id, min(hashed_email) AS email, min(hashed_name) AS name,
      max((length(hashed_text), hashed_text)) FILTER (hashed_text IS NOT NULL)[2] AS text
    FROM ${entries} SEMI JOIN capture USING (record_id) GROUP BY record_id
  )
  SELECT 'capture' AS source, record_id AS id, processor, gateway, currency, amount_minor, posted_at, received_at,
    email, name, text
  FROM capture LEFT JOIN clue USING (record_id)`;

/**
 * The bank's lines that nothing else explains; of its debits, only those with a number in their text. A person may also
 * decide on one that a rule or a payout may explain.
 */
export const linesToMatch = (
  clues: Relation,
  placed: Relation,
  decided: readonly string[],
  timezone: string,
): Relation => sql`
  SELECT 'bank' AS source, line_id AS id, ${BANK} AS processor, ${BANK} AS gateway, currency, amount_minor,
    timezone('UTC', timezone(${timezone}, booked_on::TIMESTAMP)) AS posted_at, posted_at AS received_at,
    NULL::VARCHAR AS email, hashed_name AS name, hashed_text AS text
  FROM ${clues} JOIN (SELECT line_id, currency, amount_minor, status FROM ${placed}) USING (line_id)
  WHERE amount_minor <> 0 AND status <> 'payout' AND (
    ${isAmong(sql`line_id`, decided)}
    OR NOT is_reversal AND processors = [] AND (status = 'unexplained' OR status = 'other_debit' AND contains(hashed_text, 'n:'))
  )`;

/** Rows for `Payment`. */
export const paymentRows = (payments: Relation, timezone: string): Relation => sql`
  SELECT id, gateway, currency, amount_minor::VARCHAR AS amount, ${timed(sql`posted_at`, timezone)}, email, name, text
  FROM ${payments}`;

/** Each order that counts, with the `number` that its customer knows it by. */
export const numberedOrders = (orders: Relation): Relation => sql`
  SELECT record_id AS id, coalesce(alias, record_id) AS number, currency, amount_minor AS total_minor, posted_at,
    if(gateway <> processor, gateway, NULL) AS gateway,
    (record_id IN (SELECT order_ref FROM ${counted(orders, CANCELLATIONS)})) IS TRUE AS is_cancelled
  FROM ${counted(orders, ['order'])}`;

/** Rows for `Series`. */
export const seriesRows = (orders: Relation): Relation => sql`
  WITH part AS (SELECT regexp_extract(number, ${String.raw`^(.*?)(\d{1,15})\D*$`}, ['stem', 'serial']) AS part FROM ${orders}),
  series AS (
    SELECT part.stem AS stem, min(part.serial::BIGINT) AS first, max(part.serial::BIGINT) AS last FROM part WHERE part.serial <> ''
    GROUP BY part.stem HAVING NOT regexp_matches(part.stem, '[0-9]+[a-zA-Z]+[0-9]') ORDER BY count(*) DESC, part.stem LIMIT ${MAX_SERIES}
  )
  SELECT ${hashedText(sql`stem`)} AS stem, first, last FROM series ORDER BY ALL`;

const squashed = (number: Sql): Sql => sql`regexp_replace(${number}, ${String.raw`[^\pL0-9]+`}, '', 'g')`;
const digitsOf = (number: Sql): Sql => sql`regexp_replace(${number}, '[^0-9]+', '', 'g')`;

/** The ways to write each order that some text may quote, because it has one of the order's numbers. */
export const spellings = (orders: Relation, payments: Relation): Relation => sql`
  WITH written AS MATERIALIZED (SELECT DISTINCT unnest(regexp_extract_all(text, '[0-9a-f]{12}')) AS hash FROM ${payments}),
  name AS MATERIALIZED (SELECT id, number AS name FROM ${orders} UNION ALL SELECT id, id FROM ${orders} WHERE id <> number),
  part AS (
    SELECT id, name, ${digitsOf(sql`name`)} AS digits FROM name
    UNION ALL
    SELECT id, name, unnest(regexp_extract_all(name, '[0-9]{3,}|[0-9]+$')) FROM name WHERE regexp_matches(name, '[0-9][^0-9]+[0-9]')
  ),
  quoted AS (
    SELECT DISTINCT id, name FROM part SEMI JOIN written
      ON hash = CASE WHEN digits = '' THEN right(${hashedText(sql`name`)}, 12) ELSE ${hashedNumber(sql`digits`)} END
  ),
  spelled AS (SELECT id, name FROM quoted UNION SELECT id, ${squashed(sql`name`)} FROM quoted)
  SELECT id, list(${hashedText(sql`name`)}) AS spellings FROM spelled GROUP BY id`;

/** What each order has been paid, apart from the payments that are being matched. */
function paidSoFar(captures: Relation, payments: Relation, timezone: string): Relation {
  const isShopRecord = sql`(${IS_SECOND_HAND} AND NOT regexp_matches(gateway, ${KEPT_BY_THE_SHOP.source})) IS TRUE`;
  return sql`
    WITH capture AS (
      SELECT parent_id, currency, gateway, report, amount_minor, ${isShopRecord} AS is_shop_record, ${timed(sql`posted_at`, timezone)}
      FROM ${counted(captures, ['capture'])} ANTI JOIN ${payments} AS payment ON payment.id = record_id AND source = 'capture'
    )
    SELECT parent_id AS id, currency, sum(amount_minor) FILTER (NOT is_shop_record) AS paid_minor,
      bool_or(report IS NULL) AS is_paid_in_own_layout,
      list({"at": "at", "isDay": "isDay", gateway: gateway, amount: amount_minor::VARCHAR}) FILTER (is_shop_record) AS shop_records
    FROM capture GROUP BY ALL`;
}

interface Orders {
  /** As `numberedOrders` gives them. */
  orders: Relation;
  captures: Relation;
  entries: Relation;
  payments: Relation;
  /** The processors whose exports the run has. */
  processors: readonly string[];
  decided: readonly string[];
  timezone: string;
}

/** Rows for `Order`: those that lack money, that a text may quote or a person has named, or that have a payment's amount. */
export const orderRows = ({
  orders,
  captures,
  entries,
  payments,
  processors,
  decided,
  timezone,
}: Orders): Relation => sql`
  WITH wanted AS MATERIALIZED (
    FROM ${orders}
    LEFT JOIN ${paidSoFar(captures, payments, timezone)} USING (id, currency)
    LEFT JOIN ${spellings(orders, payments)} USING (id)
    WHERE coalesce(paid_minor, 0) < total_minor OR shop_records IS NOT NULL OR spellings IS NOT NULL
      OR total_minor IN (SELECT amount_minor FROM ${payments}) OR ${isAmong(sql`id`, decided)}
  ),
  clue AS (
    SELECT record_id AS id, min(hashed_email) AS email, min(hashed_name) AS name,
      max((as_of, payment_method)) FILTER (payment_method IS NOT NULL)[2] AS method
    FROM ${entries} SEMI JOIN wanted ON wanted.id = record_id GROUP BY record_id
  )
  SELECT id, number, coalesce(list_sort(spellings), []) AS spellings, currency, total_minor::VARCHAR AS total,
    coalesce(paid_minor, 0)::VARCHAR AS paid, coalesce(list_sort(shop_records), []) AS "shopRecords",
    ${timed(sql`posted_at`, timezone)}, is_cancelled AS "isCancelled",
    coalesce(is_paid_in_own_layout, false) AS "isPaidInOwnLayout", email, name, method,
    if(gateway IN ${[...GATEWAYS, ...processors]}, gateway, NULL) AS processor
  FROM wanted LEFT JOIN clue USING (id)`;
