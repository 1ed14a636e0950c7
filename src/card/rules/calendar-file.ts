import { type Relation, sql } from '../../core/sql.js';

/** What is wrong with a calendar's rows, first things first. It reads `record_number`, `day` and `fill_day`. */
export const calendarFaults = (calendar: Relation): Relation => sql`
  WITH listed AS MATERIALIZED (SELECT record_number, day, fill_day FROM ${calendar}),
  judged AS (
    SELECT record_number,
      CASE
        WHEN day IS NULL THEN 'its day is empty'
        WHEN fill_day IS NULL THEN 'its fill_day is empty'
        WHEN row_number() OVER (PARTITION BY day ORDER BY record_number) > 1 THEN day || ' is listed twice'
        WHEN fill_day < day THEN 'the fill_day ' || fill_day || ' is before its day, ' || day
        WHEN fill_day IN (SELECT day FROM listed WHERE day < fill_day)
          THEN 'the fill_day ' || fill_day || ' is itself listed as closed'
      END AS problem
    FROM listed
  )
  FROM judged WHERE problem IS NOT NULL ORDER BY record_number`;
