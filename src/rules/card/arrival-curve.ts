import { type Relation, type Sql, sql } from '../../tables/sql.js';

/** Sunday is 1 and Saturday is 7. */
export const dayOfWeek = (day: Sql): Sql => sql`(dayofweek(${day}) + 1)::INTEGER`;

/**
 * How soon events arrive, for each series and each weekday on which they happen.
 *
 * `events` has `series` (of any type; null is a series too) and the dates `event_day` and `arrival_day`. Give only
 * events that have been watched for `maxLag` days, or the curve will look faster than it is.
 *
 * Every series gets a row for each `day_of_week` and each `lag` from 0 to `maxLag`, with `arrivals` at that lag,
 * `arrived` up to and including it, and the weekday's `total`. An event that arrived before its day has lag 0. One that
 * took longer than `maxLag`, or never arrived, is not counted.
 */
export const arrivalCurve = (events: Relation, maxLag: number): Relation => sql`
  WITH counted AS (
    SELECT series, ${dayOfWeek(sql`event_day`)} AS day_of_week,
      CASE WHEN arrival_day IS NOT NULL THEN greatest(0, arrival_day - event_day) END AS lag,
      count(*) AS arrivals
    FROM ${events} GROUP BY ALL
  ),
  cells AS (
    SELECT series, day_of_week::INTEGER AS day_of_week, lag::INTEGER AS lag
    FROM (SELECT DISTINCT series FROM counted),
      generate_series(1, 7) AS weekdays(day_of_week),
      generate_series(0, ${maxLag}) AS lags(lag)
  ),
  filled AS (
    SELECT cells.*, coalesce(counted.arrivals, 0) AS arrivals
    FROM cells LEFT JOIN counted ON counted.series IS NOT DISTINCT FROM cells.series
      AND counted.day_of_week = cells.day_of_week AND counted.lag = cells.lag
  )
  SELECT *,
    (sum(arrivals) OVER (PARTITION BY series, day_of_week ORDER BY lag))::BIGINT AS arrived,
    (sum(arrivals) OVER (PARTITION BY series, day_of_week))::BIGINT AS total
  FROM filled`;
