// The sums of a month's postings.
import { CARRIED_ROLES, type CorrectionCause } from '../../books/postings.js';
import { joinSql, type Relation, type Schema, type Sql, sql } from '../../core/sql.js';

/** A later change to an opening balance is a correction, and so has a cause. */
export const IS_OPENING = sql`(event = 'opening' AND cause IS NULL)`;

/** The earlier closes' postings and the month's own, with `is_before` for all that makes up the month's opening. */
const toDate = (held: Relation, month: Relation): Relation => sql`
  SELECT *, true AS is_before FROM ${held} UNION ALL BY NAME SELECT *, ${IS_OPENING} AS is_before FROM ${month}`;

const sumWhere = (condition: Sql): Sql => sql`coalesce(sum(amount_minor) FILTER (${condition}), 0)::BIGINT`;
const during = (...events: string[]): Sql => sumWhere(sql`NOT is_before AND event IN ${events}`);

const FIGURES = ['opening', 'sales', 'refunds', 'fees', 'disputes', 'other', 'paid_out', 'closing'];

export const BALANCE: Schema = {
  account: 'VARCHAR',
  currency: 'VARCHAR',
  ...Object.fromEntries(FIGURES.map((figure) => [`${figure}_minor`, 'BIGINT'])),
};

/** The rows of `balances.csv`. */
export const processorBalances = (held: Relation, month: Relation): Relation => sql`
  SELECT party AS account, currency, ${sumWhere(sql`is_before`)} AS opening_minor,
    ${during('payment')} AS sales_minor, -${during('refund')} AS refunds_minor, -${during('fee')} AS fees_minor,
    -${during('dispute')} AS disputes_minor, ${during('other', 'opening')} AS other_minor,
    -${during('payout')} AS paid_out_minor, sum(amount_minor)::BIGINT AS closing_minor
  FROM ${toDate(held, month)} WHERE role = 'clearing' GROUP BY party, currency ORDER BY party, currency`;

/** The opening and the closing of each account whose balance is carried forward. */
export const accountBalances = (held: Relation, month: Relation): Relation => sql`
  SELECT role, party, currency, ${sumWhere(sql`is_before`)} AS opening, sum(amount_minor)::BIGINT AS closing
  FROM ${toDate(held, month)} WHERE role IN ${CARRIED_ROLES} GROUP BY role, party, currency
  ORDER BY list_position(${CARRIED_ROLES}, role), party NULLS FIRST, currency`;

export const CAUSES_IN_WORDS: Record<CorrectionCause, string> = {
  late_file: 'The row is in a file that came after its month was closed.',
  changed_row: 'The row that counts now gives another amount or day.',
  removed_row: 'The record no longer counts: its row has left the files, or a later row has replaced it.',
  decision: 'Somebody made or undid a decision after its month was closed.',
  rematched: 'The money is the same, and later files or settings show what it was for.',
  opening: 'The balance with which the books began has since been given, or the files now show another.',
};

const DETAIL = sql`CASE cause ${joinSql(
  Object.entries(CAUSES_IN_WORDS).map(([cause, sentence]) => sql`WHEN ${cause} THEN ${sentence}`),
  ' ',
)} END`;

/** The rows of `corrections.csv`. A payment's fee is shown with the payment's order, if it has only one. */
export const corrections = (month: Relation): Relation => sql`
  WITH correction AS (
    SELECT * REPLACE (
      if(min(order_number) OVER own = max(order_number) OVER own AND event = 'fee', min(order_number) OVER own, order_number)
        AS order_number
    )
    FROM ${month} WHERE cause IS NOT NULL WINDOW own AS (PARTITION BY record)
  )
  SELECT belongs_to, event, record, order_number, cause, ${DETAIL} AS detail, role, party, currency, amount_minor, file, line
  FROM correction
  ORDER BY belongs_to, record, event, currency, amount_minor DESC, role, party, order_number, file, line`;

export interface CorrectionCount {
  cause: CorrectionCause;
  records: number;
}

/** How many records were corrected for each cause. */
export const correctionCounts = (month: Relation): Relation => sql`
  SELECT cause, count(DISTINCT record)::INTEGER AS records FROM ${month} WHERE cause IS NOT NULL GROUP BY cause ORDER BY cause`;
