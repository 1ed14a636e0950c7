import { type Relation, sql } from '../../core/sql.js';
import { taxShare } from '../../reconcile/stored/taxes.js';

/** Takes the sales tax out of each sale and refund of an order that states its tax, at that order's rate. */
export const withTaxApart = (lines: Relation, taxes: Relation): Relation => sql`
  WITH taxed AS (
    SELECT line.*,
      coalesce(if(role IN ('sales', 'refunds'), ${taxShare(sql`amount_minor`, sql`total_minor`, sql`tax_minor`)}, 0), 0) AS tax_within
    FROM ${lines} AS line LEFT JOIN ${taxes} USING (order_id)
  )
  SELECT * EXCLUDE tax_within REPLACE (amount_minor - tax_within AS amount_minor) FROM taxed
  UNION ALL
  SELECT * EXCLUDE tax_within REPLACE ('sales_tax' AS role, tax_within AS amount_minor) FROM taxed WHERE tax_within <> 0`;
