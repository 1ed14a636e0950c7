// Leads from a record of the ledger back to the row that gave it.
import { type Relation, sql } from '../../core/sql.js';
import { FROM_A_SPLIT, FROM_THE_BANK } from '../../reconcile/rules/exports/matched.js';

/**
 * The ledger, with each record's place, its `gateway`, and in `record` the id of the payment that moved its money. That
 * is another id than its own for a share of a payment, and for a customer's transfer.
 */
export const withRows = (ledger: Relation, placed: Relation, delivered: Relation): Relation => sql`
  WITH own_row AS (
    SELECT source, record_id,
      min({
        differs: delivery.amount_minor <> ledger.amount_minor, precedence: precedence,
        file_position: file_position, record_number: record_number, gateway: coalesce(gateway, processor)
      }) AS best
    FROM ${placed} AS delivery JOIN ${ledger} AS ledger USING (source, record_id) GROUP BY source, record_id
  ),
  share AS (
    SELECT source, record_id, min(if(report = ${FROM_THE_BANK}, 'bank', source) || ':' || undoes) AS whole
    FROM ${delivered} WHERE report IN ${[FROM_THE_BANK, FROM_A_SPLIT]} OR kind = 'capture_share' GROUP BY ALL
  )
  SELECT ledger.*, coalesce(whole, source || ':' || record_id) AS record,
    best.gateway AS gateway, best.file_position AS file_position, best.record_number AS record_number
  FROM ${ledger} AS ledger LEFT JOIN own_row USING (source, record_id) LEFT JOIN share USING (source, record_id)`;

/** Each order's number as staff know it. Reading a file drops the number sign. */
export const orderNumbers = (orderRows: Relation): Relation => sql`
  SELECT record_id AS order_id, min(if(regexp_matches(alias, '^[0-9]'), '#' || alias, alias)) AS order_number
  FROM ${orderRows} WHERE kind = 'order' GROUP BY record_id`;
