import { type CardLagOptions, type CardRedateOptions, lagSettings, redateSettings } from '../../card/options.js';
import type { CardLagSummary, CardRedateSummary } from '../../card/results/index.js';
import { badOption } from '../../core/errors.js';
import { type JobResult, runJob } from '../../runs/run-job.js';
import type { Source } from '../../runs/sources.js';

export type { CardProfile } from '../../card/rules/profiles.js';
export type { CardLagOptions, CardLagSummary, CardRedateOptions, CardRedateSummary };

/** The input's own columns. Dates, times and decimals are text, and 64-bit integers are `bigint`. */
type OwnColumns = Record<string, unknown>;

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

export type CardLagResult = JobResult<{ transactions: LagTransaction; lag_curve: LagCurveCell }, CardLagSummary>;
export type CardRedateResult = JobResult<{ transactions: OwnColumns }, CardRedateSummary>;

function inputOf({ input }: { input: Source | undefined }): Source {
  if (input !== undefined) return input;
  throw badOption('--input is missing', 'Give the transactions.');
}

/** Gives each transaction a factor that scales its day up to the total expected once all have arrived. */
export async function cardLag(options: CardLagOptions): Promise<CardLagResult> {
  const sources = { input: inputOf(options), panel: options.panel };
  return runJob({ job: 'card-lag', sources, settings: await lagSettings(options) }, options);
}

/** Spreads the debits that banks posted after a weekend or holiday back over those days, as credit cards show. */
export async function cardRedate(options: CardRedateOptions): Promise<CardRedateResult> {
  const sources = { input: inputOf(options), calendar: options.calendar };
  return runJob({ job: 'card-redate', sources, settings: await redateSettings(options) }, options);
}
