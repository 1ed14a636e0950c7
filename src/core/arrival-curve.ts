import { type Relation, type Sql, sql } from './sql.js';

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
 * took longer than `maxLag`, or never arrived, is not counted. The rows are sorted by `seriesOrder`, weekday and lag.
 */
export function arrivalCurve(events: Relation, maxLag: number, seriesOrder = sql`series`): Relation {
  const arrivedBy = Array.from(
    { length: maxLag + 1 },
    (_, lag) => sql`coalesce(sum(arrivals) FILTER (lag <= ${lag}), 0)`,
  );
  // A weekday's lags stay in one list until the end, so that joins and sorts see far fewer rows.
  return sql`
    WITH counted AS (
      SELECT series, ${dayOfWeek(sql`event_day`)} AS weekday, arrival_day - event_day AS lag, count(*) AS arrivals
      FROM ${events} GROUP BY ALL
    ),
    weekdays AS (
      SELECT series, day_of_week::INTEGER AS day_of_week
      FROM (SELECT DISTINCT series FROM counted), generate_series(1, 7) AS days(day_of_week)
    ),
    curves AS (
      SELECT weekdays.*, ${arrivedBy}::BIGINT[] AS arrived_by
      FROM weekdays LEFT JOIN counted ON counted.series IS NOT DISTINCT FROM weekdays.series AND weekday = day_of_week
      GROUP BY ALL
    ),
    cells AS (
      SELECT *, unnest(range(${maxLag + 1}))::INTEGER AS lag FROM (FROM curves ORDER BY ${seriesOrder}, day_of_week)
    )
    SELECT series, day_of_week, lag, arrived_by[lag + 1] - coalesce(arrived_by[lag], 0) AS arrivals,
      arrived_by[lag + 1] AS arrived, arrived_by[-1] AS total
    FROM cells`;
}
