import { joinSql, type Relation, sql, timestamp } from '../../../core/sql.js';

/** Why a record can be left out and need a person. Any other reason only sets it aside. */
const EXCEPTIONS = ['conflicting_id', 'unmatched_reversal', 'unexplained_refund_total'];

export const IS_EXCEPTION = sql`left_out IN (${joinSql(EXCEPTIONS)})`;

export const IS_SET_ASIDE = sql`NOT ${IS_EXCEPTION}`;

/** A stated total that holds. Its row is counted as an order or a capture, so it is not listed again. */
export const EXPLAINED = 'explained';

/** The records that do not count, such as a failed refund. `amended` has each record's `source`. */
export const recordsSetAside = (amended: Relation): Relation => sql`
  SELECT processor, report, kind, type, left_out AS reason, record_id, parent_id, currency, amount_minor, posted_at,
    deliveries
  FROM ${amended} WHERE ${IS_SET_ASIDE} AND left_out <> ${EXPLAINED}`;

/** The rows that are no order, capture or refund. One that several downloads list is shown as the most detailed has it. */
export const rowsSetAside = (aside: Relation, cutoff: bigint): Relation => sql`
  WITH judged AS (
    SELECT *, coalesce(parent_id, order_ref, payment_id) AS parent,
      CASE WHEN received_at >= ${timestamp(cutoff)} THEN 'not_yet_received'
        WHEN posted_at >= ${timestamp(cutoff)} THEN 'not_yet_posted'
        ELSE coalesce(state, 'not_a_sale') END AS reason
    FROM ${aside}
  )
  SELECT processor, report, kind, type, reason, record_id, parent AS parent_id, currency, amount_minor, posted_at,
    count(*) OVER same_row AS deliveries
  FROM judged
  WINDOW same_row AS (PARTITION BY processor, kind, reason, coalesce(alias, record_id))
  QUALIFY 1 = row_number() OVER (
    same_row ORDER BY precedence, posted_at DESC, parent, amount_minor, currency, type, record_id, report
  )`;
