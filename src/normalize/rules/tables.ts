import { joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { NOT_TEXT } from './contract.js';

/**
 * What the parse step found, in published order. Each row has its origin (`source_id`, `source_sha256`,
 * `line_number`) and its record's `position` in the whole run, from 0.
 */
export interface Events {
  records: Relation;
  items: Relation;
}

export interface Fates {
  records: Relation;
  accepted: Relation;
  rejected: Relation;
  /** The items of the accepted records. */
  kept: Relation;
}

const ORIGIN = sql`source_id, source_sha256, line_number`;
const IS_VALID = sql`reasons = ''`;

/** Invalid records reserve no id. Each share holds every record of its ids, so it can be settled on its own. */
export function repeatedOrders(records: Relation, share: { index: number; of: number }): Relation {
  const valid = sql`
    SELECT position, order_id FROM ${records} WHERE ${IS_VALID} AND hash(order_id) % ${share.of} = ${share.index}`;
  const repeatedIds = sql`SELECT order_id FROM ${valid} GROUP BY order_id HAVING count(*) > 1`;
  return sql`SELECT position FROM ${valid} SEMI JOIN ${repeatedIds} USING (order_id)`;
}

/** The records that become orders and those that become rejects. `isRepeat` is a condition on `position`. */
export function fates({ records, items }: Events, isRepeat: Sql): Fates {
  return {
    records,
    accepted: sql`FROM ${records} WHERE ${IS_VALID} AND NOT ${isRepeat}`,
    rejected: sql`
      SELECT * REPLACE (string_split(if(${IS_VALID}, 'duplicate_order_id', reasons), ' ') AS reasons)
      FROM ${records} WHERE NOT ${IS_VALID} OR ${isRepeat}`,
    kept: sql`FROM ${items} WHERE NOT ${isRepeat}`,
  };
}

export const orders = (accepted: Relation): Relation => sql`
  SELECT ${ORIGIN}, order_id, customer_id, currency, item_count::BIGINT AS item_count, gross_minor,
    base64(raw) AS raw_record_base64, decode(raw) AS raw_json
  FROM ${accepted}`;

export const lines = (kept: Relation): Relation => sql`
  SELECT ${ORIGIN}, order_id, line_id, sku, quantity::BIGINT AS quantity, unit_price_minor::BIGINT AS unit_price_minor,
    quantity::BIGINT * unit_price_minor AS gross_minor
  FROM ${kept}`;

export const rejects = (rejected: Relation): Relation => sql`
  SELECT ${ORIGIN}, base64(raw) AS raw_record_base64,
    decode(CASE WHEN reasons[1] NOT IN (${joinSql(NOT_TEXT)}) THEN raw END) AS raw_json, reasons
  FROM ${rejected}`;
