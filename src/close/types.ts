// What a program sees of a job's months.
export type { BalanceRow } from '../books/month.js';
export type { PeriodCheck, PeriodPreview } from './check.js';
export type { ClosedPeriod } from './close.js';
export type { Obstacle } from './obstacles.js';
export type { OpenBreak, OpenBreaks } from './open-breaks.js';
export type { CheckPeriodOptions, CloseOptions, PeriodsOptions, ReopenOptions } from './options.js';
export type { CloseRecord, PeriodList, PeriodStatus } from './periods.js';
