// The jobs as the package exports them.
import type { LAG_OPTIONS, REDATE_OPTIONS } from '../card/options.js';
import type { CardLagSummary, CardRedateSummary } from '../card/results/index.js';
import type { LagCurveCell, LagTransaction, OwnColumns } from '../card/rows.js';
import type { Given } from '../core/options/schema.js';
import type { NORMALIZE_OPTIONS } from '../normalize/options.js';
import type { NormalizeSummary } from '../normalize/results.js';
import type { NormalizeTables } from '../normalize/rows.js';
import type { RECONCILE_OPTIONS } from '../reconcile/options.js';
import type { ReconcileSummary } from '../reconcile/results/index.js';
import type { ReconcileTables } from '../reconcile/rows.js';
import { type JobOptions, type JobResult, runJob } from '../runs/run-job.js';
import { namingKeys, withKeys } from './callers.js';
import * as inspection from './inspect.js';

export interface ReconcileOptions extends JobOptions, Given<typeof RECONCILE_OPTIONS> {}
export interface NormalizeOptions extends JobOptions, Given<typeof NORMALIZE_OPTIONS> {}
export interface CardLagOptions extends JobOptions, Given<typeof LAG_OPTIONS> {}
export interface CardRedateOptions extends JobOptions, Given<typeof REDATE_OPTIONS> {}

export type ReconcileResult = JobResult<ReconcileTables, ReconcileSummary>;
export type NormalizeResult = JobResult<NormalizeTables, NormalizeSummary>;
export type CardLagResult = JobResult<{ transactions: LagTransaction; lag_curve: LagCurveCell }, CardLagSummary>;
export type CardRedateResult = JobResult<{ transactions: OwnColumns }, CardRedateSummary>;

/** Tells, as of a cutoff, which orders were paid, refunded or wrong. */
export const reconcile = namingKeys(
  (options: ReconcileOptions): Promise<ReconcileResult> => runJob('reconcile', options),
);

/** Splits order events into orders and their lines, and keeps each rejected record with its bytes and its reasons. */
export const normalize = namingKeys(
  (options: NormalizeOptions = {}): Promise<NormalizeResult> => runJob('normalize', options),
);

/** Gives each transaction a factor that scales its day up to the total expected once all have arrived. */
export const cardLag = namingKeys((options: CardLagOptions): Promise<CardLagResult> => runJob('card-lag', options));

/** Spreads the debits that banks posted after a weekend or holiday back over those days, as credit cards show. */
export const cardRedate = namingKeys(
  (options: CardRedateOptions): Promise<CardRedateResult> => runJob('card-redate', options),
);

/** Shows how a file would be read. It runs no job and stores nothing. */
export const inspect: typeof inspection.inspect = namingKeys(async (file, options) =>
  inspection.rewordedInspection(await inspection.inspect(file, options), withKeys),
);
