import { type Relation, type Sql, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { BankReading } from '../relations.js';

/** A table holds a statement for each account and currency, and again for each file that was joined into it. */
const STATEMENT_KEY: Sql = sql`concat_ws(chr(31), section, currency, account)`;

/**
 * A table states no period, so a statement covers the days from its first line to its last. A running balance gives its
 * balances, if the lines run by date and so show which end is the older. Lines of one day show it by their balances.
 */
const statementsOf = (lines: Relation, dialect: string): Relation => sql`
  WITH ends AS (
    SELECT ${STATEMENT_KEY} AS key, any_value(account) AS account, any_value(currency) AS currency,
      min(record_number) AS first_record, min(booked_on) AS first_day, max(booked_on) AS last_day,
      sum(amount_minor) AS total,
      arg_min({'day': booked_on, 'before': balance_minor - amount_minor, 'after': balance_minor}, record_number) AS top,
      arg_max({'day': booked_on, 'before': balance_minor - amount_minor, 'after': balance_minor}, record_number) AS bottom
    FROM ${lines} GROUP BY key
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
  SELECT key, (row_number() OVER (ORDER BY first_record))::INTEGER AS statement, ${dialect} AS dialect, 'final' AS kind,
    account, currency, opening_minor, if(opening_minor IS NULL, NULL, first_day) AS opening_on,
    closing_minor, if(closing_minor IS NULL, NULL, last_day) AS closing_on, first_day, last_day
  FROM balanced`;

/** Groups a table's lines, which have a `section`, into statements. */
export async function asStatements(session: Session, lines: Relation, dialect: string): Promise<BankReading> {
  const statements = await session.materialize(statementsOf(lines, dialect));
  return {
    lines: sql`
      SELECT line.*, statement FROM ${lines} AS line
      JOIN (SELECT key, statement FROM ${statements}) ON key = ${STATEMENT_KEY}`,
    statements: sql`SELECT * EXCLUDE key FROM ${statements} ORDER BY statement`,
  };
}
