import { type Relation, type Sql, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { BankReading } from '../relations.js';

/** A table holds a statement for each account and currency, and again for each file that was joined into it. */
const STATEMENT_KEY: Sql = sql`concat_ws(chr(31), section, currency, account)`;

/**
 * A table states no period, so a statement covers the days from its first row to its last. Rows with a `label` state its
 * balances. Failing them a running balance does, if the lines run by date and so show which end is the older. Lines of
 * one day show that by their balances.
 */
const statementsOf = (rows: Relation, dialect: string): Relation => sql`
  WITH ends AS (
    SELECT ${STATEMENT_KEY} AS key, any_value(account) AS account, any_value(currency) AS currency,
      min(record_number) AS first_record, min(booked_on) AS first_day, max(booked_on) AS last_day,
      sum(amount_minor) AS total,
      arg_min({'day': booked_on, 'before': balance_minor - amount_minor, 'after': balance_minor}, record_number) AS top,
      arg_max({'day': booked_on, 'before': balance_minor - amount_minor, 'after': balance_minor}, record_number) AS bottom
    FROM (SELECT * REPLACE (amount_minor - fee_minor AS amount_minor) FROM ${rows} WHERE label IS NULL) GROUP BY key
  ),
  stated AS (
    SELECT ${STATEMENT_KEY} AS key, any_value(account) AS account, any_value(currency) AS currency,
      min(record_number) AS first_record,
      arg_min(balance, (booked_on, record_number)) FILTER (label = 'opening') AS opening,
      arg_max(balance, (booked_on, record_number)) FILTER (label = 'closing') AS closing
    FROM (SELECT *, {'day': booked_on, 'minor': coalesce(amount_minor, balance_minor)} AS balance FROM ${rows})
    WHERE label IN ('opening', 'closing') AND balance.minor IS NOT NULL GROUP BY key
  ),
  ordered AS (
    SELECT *,
      CASE
        WHEN first_day = last_day AND top."before" + total = bottom."after" THEN true
        WHEN first_day = last_day AND bottom."before" + total = top."after" THEN false
        WHEN first_day = last_day THEN NULL
        WHEN top.day = first_day AND bottom.day = last_day THEN true
        WHEN top.day = last_day AND bottom.day = first_day THEN false
      END AS is_oldest_first
    FROM ends
  ),
  balanced AS (
    SELECT *,
      CASE is_oldest_first WHEN true THEN top."before" WHEN false THEN bottom."before" END AS opening_minor,
      CASE is_oldest_first WHEN true THEN bottom."after" WHEN false THEN top."after" END AS closing_minor
    FROM ordered
  )
  SELECT key, (row_number() OVER (ORDER BY least(balanced.first_record, stated.first_record)))::INTEGER AS statement,
    ${dialect} AS dialect, 'final' AS kind,
    coalesce(balanced.account, stated.account) AS account, coalesce(balanced.currency, stated.currency) AS currency,
    coalesce(opening.minor, balanced.opening_minor) AS opening_minor,
    CASE WHEN coalesce(opening.minor, balanced.opening_minor) IS NOT NULL THEN least(opening.day, balanced.first_day) END AS opening_on,
    coalesce(closing.minor, balanced.closing_minor) AS closing_minor,
    CASE WHEN coalesce(closing.minor, balanced.closing_minor) IS NOT NULL THEN greatest(closing.day, balanced.last_day) END AS closing_on,
    least(opening.day, balanced.first_day) AS first_day, greatest(closing.day, balanced.last_day) AS last_day
  FROM balanced FULL JOIN stated USING (key)`;

/** Groups a table's rows into statements. A row has a `section`, a `fee_minor`, and a `label` if it is no line. */
export async function asStatements(session: Session, rows: Relation, dialect: string): Promise<BankReading> {
  const statements = await session.materialize(statementsOf(rows, dialect));
  const lines = sql`
    SELECT line.*, statement FROM ${rows} AS line
    JOIN (SELECT key, statement FROM ${statements}) ON key = ${STATEMENT_KEY} WHERE label IS NULL`;
  return {
    lines: sql`
      FROM (
        SELECT * REPLACE (balance_minor + fee_minor AS balance_minor) FROM ${lines}
        UNION ALL
        SELECT * REPLACE (
          -record_number AS record_number, -fee_minor AS amount_minor, bank_id || ':fee' AS bank_id,
          'fee' AS text, NULL AS other_text, '' AS payer, 'fee' AS whole_line
        )
        FROM ${lines} WHERE fee_minor <> 0
      )`,
    statements: sql`SELECT * EXCLUDE key FROM ${statements} ORDER BY statement`,
  };
}
