import type { DayNumber } from '../../../core/days.js';
import { type Relation, sql } from '../../../core/sql.js';
import { dayNumber } from './days.js';

/** A final statement. Interim reports and notifications are not complete, so they prove nothing. */
export interface Statement {
  /** The same for all statements of one account and currency, within one run. */
  series: string;
  account: string | null;
  currency: string;
  firstDay: DayNumber;
  lastDay: DayNumber;
  /** A table states no period. Its days are those from its first line to its last. */
  statesItsDays: boolean;
  opening: bigint | null;
  closing: bigint | null;
  /** Of its lines in its own currency. */
  total: bigint;
  hasRunningBalance: boolean;
}

/**
 * Each statement with its `series`. Tables that name no account are one series if they have the same columns and follow
 * each other in time, as one account's monthly downloads do.
 */
export const withSeries = (statements: Relation): Relation => sql`
  WITH unnamed AS (
    SELECT account_key, currency, min(dialect) AS dialect, min(first_day) AS first_day, max(last_day) AS last_day
    FROM ${statements} WHERE account IS NULL GROUP BY account_key, currency
  ),
  ordered AS (
    SELECT *, first_day >= lag(last_day) OVER (PARTITION BY dialect, currency ORDER BY first_day, last_day) AS follows
    FROM unnamed
  ),
  one_account AS (
    SELECT account_key, currency, dialect AS shared_name FROM ordered
    QUALIFY bool_and(follows) OVER (PARTITION BY dialect, currency)
  )
  SELECT stated.*, concat_ws(' ', coalesce(shared_name, account_key::VARCHAR), currency) AS series
  FROM ${statements} AS stated LEFT JOIN one_account USING (account_key, currency)`;

/** Rows of `Statement`, oldest first. `listed` has every line of every file. */
export const finalStatements = (statements: Relation, listed: Relation): Relation => sql`
  WITH summed AS (
    SELECT file_position, statement, currency, sum(amount_minor) AS total, count(balance_minor) AS balances
    FROM ${listed} GROUP BY ALL
  )
  SELECT series, account, currency, ${dayNumber(sql`first_day`)} AS "firstDay", ${dayNumber(sql`last_day`)} AS "lastDay",
    NOT starts_with(dialect, 'table') AS "statesItsDays", opening_minor AS opening, closing_minor AS closing,
    coalesce(total, 0) AS total, coalesce(balances, 0) > 0 AS "hasRunningBalance"
  FROM ${statements} LEFT JOIN summed USING (file_position, statement, currency)
  WHERE kind = 'final' AND currency IS NOT NULL AND first_day IS NOT NULL AND last_day IS NOT NULL
  ORDER BY first_day, last_day, statement, opening, closing, total`;
