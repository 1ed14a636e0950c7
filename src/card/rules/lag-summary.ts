import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { isSelected, MAX_LAG, seriesOf } from './lag.js';
import type { LagSettings } from './settings.js';

const SERIES_DRAWN = 8;
const CAPS_LISTED = 20;

/** The values of the group columns and the card type. */
export type Series = (string | null)[];

/** The share that has arrived at each lag from 0 to 28, or nulls where the sample has no row. */
type Fill = (number | null)[];

export interface CurveSummary {
  /** The greatest file date. */
  latest: string | null;
  /** The days that the curve is learnt from, and how many of their rows it counts. */
  sample: { from: string | null; to: string | null; rows: number; series: number };
  /** All series together. Sunday is 1. */
  byWeekday: { dayOfWeek: number; fill: Fill }[];
  /** The largest series, with all weekdays together. */
  bySeries: { series: Series; fill: Fill }[];
}

/** The selected rows of one of the last 29 days. */
export interface RecentDay {
  date: string;
  lag: number;
  rows: number;
  /** The sum of their factors. */
  expectedRows: number;
  /** Those whose factor would be larger without the cap. */
  cappedRows: number;
  /** Those whose series has no history for this weekday, so that their factor is 1 for want of a better one. */
  rowsWithoutCurve: number;
}

export interface AdjustmentSummary {
  selectedRows: number;
  /** Oldest first. */
  days: RecentDay[];
  /** Where the cap binds, most rows first: at most 20. */
  capped: { series: Series; date: string; rows: number; fill: number }[];
}

const IS_FIRST_CELL = sql`day_of_week = 1 AND lag = 0`;

const fillsBy = (curve: Relation, key: Sql): Relation => sql`
  WITH arrivals AS (SELECT ${key} AS key, lag, sum(txns) AS txns FROM ${curve} GROUP BY ALL),
  shares AS (
    SELECT *, sum(txns) OVER (PARTITION BY key ORDER BY lag) / nullif(sum(txns) OVER (PARTITION BY key), 0) AS fill
    FROM arrivals
  )
  SELECT key, sum(txns) AS txns, list(round(fill, 6) ORDER BY lag) AS fill FROM shares GROUP BY key`;

export async function summarizeCurve(
  session: Session,
  curve: Relation,
  latest: string | null,
  { threshold }: LagSettings,
): Promise<CurveSummary> {
  const daysBack = (days: number): Sql => sql`(${latest}::DATE - ${days})::VARCHAR`;
  const largest = sql`
    SELECT series FROM ${curve} WHERE txns > 0 OR ${IS_FIRST_CELL}
    GROUP BY series ORDER BY sum(txns) DESC, series LIMIT ${SERIES_DRAWN}`;
  const drawn = sql`FROM ${curve} SEMI JOIN ${largest} USING (series)`;
  return {
    latest,
    sample: await session.one(sql`
      SELECT ${daysBack(threshold)} AS "from", ${daysBack(MAX_LAG)} AS "to", coalesce(sum(txns), 0)::DOUBLE AS rows,
        count(*) FILTER (${IS_FIRST_CELL})::DOUBLE AS series
      FROM ${curve}`),
    byWeekday: await session.all(
      sql`SELECT key AS "dayOfWeek", fill FROM ${fillsBy(curve, sql`day_of_week`)} ORDER BY key`,
    ),
    bySeries: await session.all(sql`
      SELECT key AS series, fill FROM ${fillsBy(drawn, sql`series`)} ORDER BY txns DESC, key`),
  };
}

export async function summarizeAdjustments(
  session: Session,
  rows: Relation,
  adjustments: Relation,
  settings: LagSettings,
): Promise<AdjustmentSummary> {
  const selected = sql`FROM ${rows} WHERE ${isSelected(settings)}`;
  const recent = await session.materialize(sql`
    SELECT day::VARCHAR AS date, current_lag_calculated AS lag, ${seriesOf(settings)} AS series, is_capped,
      txns_percent_fill AS fill, lag_adjustment, count(*)::DOUBLE AS rows
    FROM ${selected} JOIN ${adjustments} USING (position)
    WHERE current_lag_calculated BETWEEN 0 AND ${MAX_LAG} GROUP BY ALL`);
  const { selectedRows } = await session.one<AdjustmentSummary>(
    sql`SELECT count(*)::DOUBLE AS "selectedRows" FROM ${selected}`,
  );
  return {
    selectedRows,
    // A sum of doubles depends on its order.
    days: await session.all(sql`
      SELECT date, lag, sum(rows) AS rows,
        round(sum(rows * lag_adjustment ORDER BY rows, lag_adjustment), 1) AS "expectedRows",
        coalesce(sum(rows) FILTER (is_capped), 0) AS "cappedRows",
        coalesce(sum(rows) FILTER (fill IS NULL AND ${!settings.central}), 0) AS "rowsWithoutCurve"
      FROM ${recent} GROUP BY date, lag ORDER BY lag DESC`),
    capped: await session.all(sql`
      SELECT series, date, rows, fill FROM ${recent} WHERE is_capped ORDER BY rows DESC, lag, series LIMIT ${CAPS_LISTED}`),
  };
}
