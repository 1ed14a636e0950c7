import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { startOf } from './days.js';

export const unexplainedCredits = (bank: Relation, cutoff: Sql, timezone: string): Relation => sql`
  SELECT 'bank', line_id, 'unexplained_credit', NULL, currency, amount_minor, ${startOf(sql`booked_on`, cutoff, timezone)},
    booked_on::VARCHAR
  FROM ${bank} WHERE status = 'unexplained'`;

export const GAP_SUBJECT = sql`concat_ws(':', coalesce(account, 'bank'), currency, first_day || '..' || last_day)`;

/** Several gaps of one account and the same days, as among a day's pages, are one break. */
export const gapBreaks = (gaps: Relation, cutoff: Sql, timezone: string): Relation => sql`
  SELECT 'balance', ${GAP_SUBJECT} AS subject, max(kind),
    min(account), min(currency), sum(abs(amount_minor))::BIGINT, ${startOf(sql`min(first_day)`, cutoff, timezone)},
    sum(amount_minor)::VARCHAR
  FROM ${gaps} GROUP BY subject`;
