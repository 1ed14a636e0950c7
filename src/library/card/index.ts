import { LAG_OPTIONS, REDATE_OPTIONS } from '../../card/options.js';
import type { CardLagSummary, CardRedateSummary } from '../../card/results/index.js';
import { lagSettings, redateSettings } from '../../card/settings.js';
import { checkOptions, type Given } from '../../core/options/schema.js';
import { JOB_OPTIONS } from '../../runs/job-options.js';
import { type JobOptions, type JobResult, runJob } from '../../runs/run-job.js';

export type { CardProfile } from '../../card/rules/profiles.js';
export type { CardLagSummary, CardRedateSummary };

export interface CardLagOptions extends JobOptions, Given<typeof LAG_OPTIONS> {}
export interface CardRedateOptions extends JobOptions, Given<typeof REDATE_OPTIONS> {}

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

/** Gives each transaction a factor that scales its day up to the total expected once all have arrived. */
export async function cardLag(given: CardLagOptions): Promise<CardLagResult> {
  const options = checkOptions({ ...LAG_OPTIONS, ...JOB_OPTIONS }, given);
  const sources = { input: options.input, panel: options.panel };
  return runJob({ job: 'card-lag', sources, settings: await lagSettings(options, options.cwd ?? '.') }, options);
}

/** Spreads the debits that banks posted after a weekend or holiday back over those days, as credit cards show. */
export async function cardRedate(given: CardRedateOptions): Promise<CardRedateResult> {
  const options = checkOptions({ ...REDATE_OPTIONS, ...JOB_OPTIONS }, given);
  const sources = { input: options.input, calendar: options.calendar };
  return runJob({ job: 'card-redate', sources, settings: await redateSettings(options, options.cwd ?? '.') }, options);
}
