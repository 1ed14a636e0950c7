// Which listed lines are the same line. Nothing here depends on the order of the files.
import { type Relation, sql } from '../../core/sql.js';

/** What banks write where they have no id. */
const NO_ID = '(?i)non?ref|notprovided|null|none|n/?a|[x0 ./-]*';

/** The lines of one account, day and amount, among which one may repeat another. */
const ALIKE = sql`account_key, booked_on, currency, amount_minor`;

/**
 * Each statement with its `report`: the first statement of those in its file that follow on from each other, as pages
 * do. A report lists no line twice.
 */
const withReports = (statements: Relation): Relation => sql`
  WITH page AS (
    SELECT *, opening_minor = lag(closing_minor) OVER pages AND opening_minor <> lag(opening_minor) OVER pages AS follows_on
    FROM ${statements} WINDOW pages AS (PARTITION BY file_position, account_key, currency, kind ORDER BY statement)
  )
  SELECT *, max(statement) FILTER (follows_on IS NOT TRUE)
    OVER (PARTITION BY file_position, account_key, currency, kind ORDER BY statement) AS report
  FROM page`;

/**
 * Each listed line with its `line_id`, and with `is_counted` for one listing of each line.
 *
 * Texts and ids differ between formats, so lines are counted, not compared: an account has as many lines of one day
 * and amount as its fullest witness lists. A final statement is a witness for each day that lies inside it. But a
 * download can start or end within a day, and a notification tells of one payment. So such listings of one dialect form
 * one witness together, in which a line is known again by its id and text.
 */
export const listings = (lines: Relation, statements: Relation): Relation => sql`
  WITH listed AS NOT MATERIALIZED (
    SELECT file_position, record_number, statement, report, line.account, line.account_key, booked_on, line.currency,
      amount_minor, text_hash, if(regexp_full_match(bank_id, ${NO_ID}), NULL, bank_id) AS bank_id,
      [kind <> 'final', header.dialect <> 'camt', bank_id IS NULL] AS weakness,
      if(kind = 'final' AND booked_on > first_day AND booked_on < last_day,
        hash(file_position, report), hash(header.dialect, kind)) AS witness
    FROM ${lines} AS line JOIN ${withReports(statements)} AS header USING (file_position, statement)
  ),
  crowded AS MATERIALIZED (SELECT ${ALIKE} FROM listed GROUP BY ALL HAVING count(*) > 1),
  numbered AS (
    SELECT *, row_number() OVER (PARTITION BY ${ALIKE}, file_position, report, text_hash ORDER BY record_number) AS nth
    FROM listed SEMI JOIN crowded USING (${ALIKE})
  ),
  placed AS (
    SELECT *, dense_rank() OVER (PARTITION BY ${ALIKE}, witness ORDER BY text_hash, nth) AS place FROM numbered
  ),
  weighed AS (
    SELECT *, max(place) OVER own AS witnessed, max(weakness) OVER own AS its_weakness,
      sum(hash(text_hash, nth)) FILTER (is_first) OVER own AS its_texts
    FROM (
      SELECT *, row_number() OVER (PARTITION BY ${ALIKE}, witness, place ORDER BY file_position, record_number) = 1 AS is_first
      FROM placed
    )
    WINDOW own AS (PARTITION BY ${ALIKE}, witness)
  ),
  decided AS MATERIALIZED (
    SELECT file_position, record_number, statement, account, ${ALIKE}, text_hash, bank_id, nth, place,
      is_first AND witness = first_value(witness)
        OVER (PARTITION BY ${ALIKE} ORDER BY witnessed DESC, its_weakness, its_texts, witness) AS is_counted
    FROM weighed
  ),
  counted AS NOT MATERIALIZED (
    SELECT file_position, record_number, statement, account, ${ALIKE}, text_hash, bank_id, nth, place
    FROM decided WHERE is_counted
    UNION ALL
    SELECT file_position, record_number, statement, account, ${ALIKE}, text_hash, bank_id, 1, 1
    FROM listed ANTI JOIN crowded USING (${ALIKE})
  ),
  shared_id AS (SELECT bank_id FROM counted WHERE bank_id IS NOT NULL GROUP BY ALL HAVING count(*) > 1),
  identified AS NOT MATERIALIZED (
    SELECT * FROM (SELECT *, bank_id AS line_id FROM counted ANTI JOIN shared_id USING (bank_id) WHERE bank_id IS NOT NULL)
    UNION ALL
    SELECT *, concat_ws(':', booked_on, currency, amount_minor, text_hash, row_number() OVER (
      PARTITION BY booked_on, currency, amount_minor, text_hash ORDER BY account NULLS LAST, account_key, nth
    ))
    FROM counted WHERE bank_id IS NULL OR bank_id IN (FROM shared_id)
  ),
  named AS MATERIALIZED (SELECT * EXCLUDE bank_id FROM identified),
  repeated AS (
    SELECT again.file_position, again.record_number, again.statement, again.account,
      again.booked_on, again.currency, again.amount_minor, coalesce(by_text.line_id, by_place.line_id) AS line_id
    FROM (FROM decided WHERE NOT is_counted) AS again
    JOIN (SELECT ${ALIKE}, place, line_id FROM named) AS by_place USING (${ALIKE}, place)
    LEFT JOIN named AS by_text USING (${ALIKE}, text_hash, nth)
  )
  SELECT file_position, record_number, statement, account, booked_on, currency, amount_minor, line_id, true AS is_counted
  FROM named
  UNION ALL
  SELECT *, false FROM repeated`;

/** Each line once, as its counted listing has it. */
export const distinctLines = (lines: Relation, listed: Relation): Relation => sql`
  SELECT line_id, line.* REPLACE (listing.account AS account)
  FROM ${lines} AS line JOIN ${listed} AS listing USING (file_position, record_number) WHERE is_counted`;
