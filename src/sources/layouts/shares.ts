import { type Relation, sql } from '../../core/sql.js';

const BETWEEN_ORDERS = String.raw`\s*[,;\n]\s*|\s+[+&]\s+`;

/**
 * A capture that lists several orders belongs to none of them. It gives a further entry for each, which moves no money
 * and has the whole amount, since the row does not say how much is whose.
 */
export const withShares = (entries: Relation): Relation => sql`
  WITH listing AS (
    SELECT *, CASE WHEN kind = 'capture' THEN regexp_split_to_array(parent_id, ${BETWEEN_ORDERS}) END AS names
    FROM ${entries}
  ),
  spread AS (
    SELECT * EXCLUDE names, coalesce(len(names) > 1, false) AS is_shared,
      unnest(if(len(names) > 1, list_prepend(NULL, list_sort(list_distinct(names))), [NULL])) AS share_of
    FROM listing
  )
  SELECT * EXCLUDE (is_shared, share_of) REPLACE (
    if(is_shared, share_of, parent_id) AS parent_id,
    if(is_shared, share_of, order_name) AS order_name,
    if(share_of IS NULL, kind, 'capture_share') AS kind,
    if(share_of IS NULL, record_id, record_id || ':' || share_of) AS record_id,
    if(share_of IS NULL, suffix, ':' || share_of) AS suffix,
    if(share_of IS NULL, undoes::VARCHAR, record_id) AS undoes,
    if(share_of IS NULL, payment_id, NULL) AS payment_id,
    share_of IS NULL AND moves_money AS moves_money,
    if(share_of IS NULL, gross_minor, NULL) AS gross_minor,
    if(share_of IS NULL, net_minor, NULL) AS net_minor
  )
  FROM spread`;
