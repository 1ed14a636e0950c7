// A month is all that is known at its cutoff, less what the earlier closes hold.
import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Period } from '../period.js';
import { date } from './transfers.js';

/** What has changed since the last close. */
export interface News {
  /** The positions of the files that it did not have. */
  newFiles: readonly number[];
  /** The ids of the payments, records and orders that people have matched, rejected or chosen since, or undone. */
  decided: readonly string[];
}

const HOLDS_MONEY = sql`role IN ('clearing', 'bank', 'other_payments')`;

/**
 * The differences, line by line. What is owed to customers is brought up to date on each month's last day, so a change
 * in it is never a correction.
 */
const differences = (lines: Relation, held: Relation, { lastDay }: Period): Relation => sql`
  WITH side AS (
    SELECT day AS belongs_to, event, record, role, party, currency, order_id, amount_minor, true AS is_now,
      file_position, record_number
    FROM ${lines}
    UNION ALL BY NAME
    SELECT if(event = 'owed', ${date(lastDay)}, belongs_to) AS belongs_to, event, record, role, party, currency, order_id,
      -amount_minor AS amount_minor, false AS is_now, order_number, file, line, day AS booked_on
    FROM ${held}
  )
  SELECT belongs_to, event, record, role, party, currency, order_id, sum(amount_minor)::BIGINT AS amount_minor,
    min(file_position) AS file_position, arg_min(record_number, (file_position, record_number)) AS record_number,
    max(order_number) AS held_number, max({booked_on: booked_on, file: file, line: line}) FILTER (NOT is_now) AS held_place,
    coalesce(sum(amount_minor) FILTER (NOT is_now), 0) <> 0 AS was_held, bool_or(is_now) AS is_known
  FROM side GROUP BY belongs_to, event, record, role, party, currency, order_id`;

/** The first cause that fits a record's corrections decides. */
const causes = ({ newFiles, decided }: News): Relation => sql`
  WITH account AS (
    SELECT record, bool_or(was_held) AS was_held, bool_or(is_known) AS is_known,
      bool_or(list_contains(${newFiles}::INTEGER[], file_position)) AS is_in_new_file,
      bool_or(event = 'write_off' AND amount_minor <> 0)
        OR bool_or(list_has_any(${decided}::VARCHAR[], [record, 'order:' || order_id])) AS is_decided,
      bool_or(${HOLDS_MONEY} OR event IN ('order', 'cancellation', 'opening')) AND sum(amount_minor) <> 0 AS has_other_money
    FROM difference SEMI JOIN correction USING (record) WHERE is_past
    -- A bank line's event says what it was taken for, which leaves its money as it was.
    GROUP BY record, belongs_to, if(role = 'bank', NULL, event), role, party, currency
  )
  SELECT record,
    CASE
      WHEN starts_with(record, 'opening:')                   THEN 'opening'
      WHEN NOT bool_or(was_held) AND bool_or(is_in_new_file) THEN 'late_file'
      WHEN bool_or(is_decided)                               THEN 'decision'
      WHEN NOT bool_or(is_known)                             THEN 'removed_row'
      WHEN bool_or(has_other_money)                          THEN 'changed_row'
      ELSE 'rematched'
    END AS cause
  FROM account GROUP BY record`;

/**
 * The month's postings, before their rows are looked up. Those that belong to an earlier month are its corrections.
 * `wanted` may leave out some of the month's own, by their `role`.
 */
export const monthOf = (lines: Relation, held: Relation, period: Period, news: News, wanted: Sql): Relation => sql`
  WITH difference AS MATERIALIZED (
    SELECT *, belongs_to < ${date(period.firstDay)} AS is_past FROM ${differences(lines, held, period)}
    WHERE is_past OR ${wanted}
  ),
  correction AS (FROM difference WHERE is_past AND amount_minor <> 0)
  SELECT if(is_past, ${date(period.firstDay)}, belongs_to) AS day, difference.* EXCLUDE (was_held, is_known, is_past),
    if(is_past, cause, NULL) AS cause
  FROM difference LEFT JOIN ${causes(news)} USING (record) WHERE amount_minor <> 0`;
