/** The input's own columns. Dates, times and decimals are text, and 64-bit integers are `bigint`. */
export type OwnColumns = Record<string, unknown>;

export interface LagTransaction extends OwnColumns {
  /** Days from the row's date to the latest file date. */
  current_lag_calculated: number | null;
  /** How many rows of the sample arrived at this lag. */
  txns: bigint | null;
  /** The share of the sample that had arrived by this lag. */
  txns_percent_fill: number | null;
  /** What to multiply the row by. */
  lag_adjustment: number;
}

/** Its other columns are the groups and the card type. */
export interface LagCurveCell extends OwnColumns {
  /** Sunday is 1. */
  day_of_week: number;
  lag: number;
  txns: bigint;
  txns_percent_fill: number | null;
  lag_adjustment: number;
}
