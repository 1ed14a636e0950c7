import { arrivalCurve, dayOfWeek } from '../../core/arrival-curve.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../../core/sql.js';
import { groupFields, type LagSettings } from './settings.js';

// The rules read `rows` with: position, day, file_day, card_type, a group_N for each group, and where the settings
// call for them transaction_type, user_id and central.

/** Arrivals are watched for this many days. */
export const MAX_LAG = 28;

/** What `lag` adds to each row. */
export const LAG_COLUMNS = ['current_lag_calculated', 'txns', 'txns_percent_fill', 'lag_adjustment'];

/** What the curve has after its series. */
export const CURVE_COLUMNS = ['day_of_week', 'lag', 'txns', 'txns_percent_fill', 'lag_adjustment'];

/** A row's group values and card type, as one list. */
export const seriesOf = ({ groups }: LagSettings): Sql =>
  sql`[${joinSql([...groupFields(groups), 'card_type'].map(identifier))}]`;

export const isSelected = ({ profile, transactionType }: LagSettings): Sql =>
  profile.transaction_type === null ? sql`true` : sql`(transaction_type IS NOT DISTINCT FROM ${transactionType})`;

/** The selected rows that are old enough to have arrived and new enough to be typical. `panel` has `user_id`. */
export const sampleOf = (
  rows: Relation,
  latest: Sql,
  panel: Relation | undefined,
  settings: LagSettings,
): Relation => sql`
  SELECT ${seriesOf(settings)} AS series, day AS event_day, file_day AS arrival_day
  FROM ${rows}
  WHERE ${isSelected(settings)} AND day BETWEEN ${latest} - ${settings.threshold} AND ${latest} - ${MAX_LAG}
    AND ${panel ? sql`user_id IN (SELECT user_id FROM ${panel})` : true}`;

/** For each series, weekday and lag: the share that has arrived, and the factor that makes it whole. Sorted. */
export function lagCurve(sample: Relation, { maxAdjustment, groups }: LagSettings): Relation {
  // Inside a list, a null would sort last.
  const order = joinSql(Array.from({ length: groups.length + 1 }, (_, index) => sql`series[${index + 1}]`));
  // As text, because DuckDB would read the digits as a decimal and round twice.
  const cap = sql`${String(maxAdjustment)}::DOUBLE`;
  return sql`
    SELECT series, day_of_week, lag, arrivals AS txns,
      CASE WHEN total > 0 THEN arrived / total END AS txns_percent_fill,
      CASE WHEN total = 0 THEN 1 WHEN arrived = 0 THEN ${cap} ELSE least(total / arrived, ${cap}) END AS lag_adjustment,
      total > 0 AND (arrived = 0 OR total / arrived > ${cap}) AS is_capped
    FROM ${arrivalCurve(sample, MAX_LAG, order)}`;
}

/** One row for each of `rows`, in their order, with the values of its cell in the curve. */
export function lagAdjustments(rows: Relation, curve: Relation, latest: Sql, settings: LagSettings): Relation {
  const selected = isSelected(settings);
  const factor = settings.central
    ? sql`CASE WHEN ${selected} AND central > 0 THEN 1 / central END`
    : sql`cell.lag_adjustment`;
  return sql`
    WITH recent AS (
      SELECT position, ${seriesOf(settings)} AS series, ${dayOfWeek(sql`day`)} AS day_of_week, ${latest} - day AS lag
      FROM ${rows} WHERE ${selected} AND day BETWEEN ${latest} - ${MAX_LAG} AND ${latest}
    ),
    cell AS (FROM recent JOIN ${curve} USING (series, day_of_week, lag))
    SELECT position, (${latest} - day)::INTEGER AS current_lag_calculated, cell.txns, cell.txns_percent_fill,
      coalesce(${factor}, 1) AS lag_adjustment, cell.is_capped AND ${!settings.central} AS is_capped
    FROM ${rows} LEFT JOIN cell USING (position)
    ORDER BY position`;
}
