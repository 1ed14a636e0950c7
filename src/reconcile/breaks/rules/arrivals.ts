import { arrivalCurve, dayOfWeek } from '../../../core/arrival-curve.js';
import { DAY_MICROS } from '../../../core/days.js';
import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { attributed } from '../../rules/classify.js';

// A day here is one of the 24-hour periods that end at the cutoff. The last of them has lag 0.

/** Each weekday must have been watched for a week. */
export const MIN_HISTORY_DAYS = 14;
/** A curve of fewer is mostly noise. A weekday that has fewer takes the curve of all weekdays. */
export const MIN_PAYMENTS = 30;
const MAX_HORIZON_DAYS = 60;
/** Habits change, so only the latest weeks that have been watched in full are learned from. */
const LEARNING_DAYS = 56;
/** If more than this share of payments came in the last quarter of the horizon, more will come after it. */
const MAX_TAIL_SHARE = 0.1;

export const lagOf = (time: Sql, cutoff: bigint): Sql =>
  sql`((${cutoff - 1n} - epoch_us(${time})) // ${DAY_MICROS})::INTEGER`;

/** Each order's `lag`, and the `paid_lag` of the day on which its first payment was known. A cancelled one awaits none. */
export const orderLags = (orders: Relation, captures: Relation, cutoff: bigint): Relation => sql`
  SELECT ${lagOf(sql`posted_at`, cutoff)} AS lag, ${lagOf(sql`known_at`, cutoff)} AS paid_lag
  FROM ${orders}
  LEFT JOIN (
    SELECT parent_id AS record_id, min(greatest(posted_at, received_at)) AS known_at
    FROM ${attributed(captures)} GROUP BY ALL
  ) USING (record_id)
  WHERE amount_minor > 0 OR known_at IS NOT NULL`;

export interface OrderDay {
  lag: number;
  orders: number;
  paid: number;
}

export const orderDays = (lags: Relation): Relation =>
  sql`SELECT lag, count(*)::INTEGER AS orders, count(paid_lag)::INTEGER AS paid FROM ${lags} GROUP BY lag ORDER BY lag`;

/** How many days the orders span. A few strays from long ago are no history. */
export function historyDays(days: readonly OrderDay[]): number {
  const orders = days.reduce((sum, day) => sum + day.orders, 0);
  let counted = 0;
  for (const day of days) {
    counted += day.orders;
    if (counted >= 0.99 * orders) return day.lag + 1;
  }
  return 0;
}

/** The longest wait that a history can show: half of it is learned from, and watched through the other half. */
export const horizonOf = (history: number): number => Math.min(Math.floor(history / 2), MAX_HORIZON_DAYS);

export interface CurvePoint {
  /** The lag of a recent day. */
  lag: number;
  /** Of the past orders that are like that day's: how many there were, were paid by this lag, and were paid at all. */
  orders: number;
  arrived: number;
  total: number;
  /** `arrived` over every weekday. */
  all_arrived: number;
}

/** The card job's arrival curve, read at the weekday and lag of each day within the horizon. */
export function recentCurve(lags: Relation, lastDay: string, horizon: number): Relation {
  const day = (lag: Sql): Sql => sql`(${lastDay}::DATE - ${lag})`;
  const events = sql`
    SELECT NULL AS series, ${day(sql`lag`)} AS event_day, ${day(sql`paid_lag`)} AS arrival_day
    FROM ${lags} WHERE lag >= ${horizon} AND lag < ${horizon + LEARNING_DAYS}`;
  const ownOrPooled = (own: Sql, pooled: Sql): Sql => sql`if(total >= ${MIN_PAYMENTS}, ${own}, ${pooled})::INTEGER`;
  return sql`
    WITH placed AS (SELECT ${dayOfWeek(sql`event_day`)} AS day_of_week, count(*) AS orders FROM ${events} GROUP BY ALL),
    pooled AS (
      SELECT *, sum(orders) OVER same_lag AS all_orders, sum(arrived) OVER same_lag AS all_arrived,
        sum(total) OVER same_lag AS all_total
      FROM ${arrivalCurve(events, horizon)} LEFT JOIN placed USING (day_of_week)
      WINDOW same_lag AS (PARTITION BY lag)
    )
    SELECT lag, ${ownOrPooled(sql`orders`, sql`all_orders`)} AS orders,
      ${ownOrPooled(sql`arrived`, sql`all_arrived`)} AS arrived, ${ownOrPooled(sql`total`, sql`all_total`)} AS total,
      all_arrived::INTEGER AS all_arrived
    FROM pooled WHERE day_of_week = ${dayOfWeek(day(sql`lag`))} ORDER BY lag`;
}

export const paymentsIn = (curve: readonly CurvePoint[]): number => curve.at(-1)?.all_arrived ?? 0;

/** Whether payments were still coming in at the end of the horizon, so that the curve shows only their start. */
export function isStillRising(curve: readonly CurvePoint[]): boolean {
  const early = curve[Math.floor(0.75 * (curve.length - 1))]?.all_arrived ?? 0;
  return curve.length <= MAX_HORIZON_DAYS && paymentsIn(curve) - early > MAX_TAIL_SHARE * paymentsIn(curve);
}

/** A recent day, beside the past days that are like it. */
export interface RecentDay extends OrderDay {
  /** How many payments such a day usually has by now, and in the end. */
  usual: number;
  eventual: number;
  /** Of the past orders that were still unpaid at this lag, the share that were paid later. */
  usualChance: number;
  /** The share of their payments that past days had by now. */
  usualShare: number;
}

export const recentDay = (day: OrderDay, { orders, arrived, total }: CurvePoint): RecentDay => ({
  ...day,
  usual: (day.orders * arrived) / orders,
  eventual: (day.orders * total) / orders,
  usualChance: orders === arrived ? 0 : (total - arrived) / (orders - arrived),
  usualShare: arrived / total,
});

const BEHIND_SHARE = 0.8;
const BEHIND_DEVIATIONS = 3;

/** Whether there are far fewer payments than usual by now, as when a file is missing or a processor is slow. */
export const isBehind = ({ paid, usual }: Pick<RecentDay, 'paid' | 'usual'>): boolean =>
  paid < BEHIND_SHARE * usual && usual - paid > BEHIND_DEVIATIONS * Math.sqrt(usual);

/**
 * How many of the newest days a slowdown holds up: each is short of payments, and together they fell behind.
 * A day that is behind while later ones are not was no slowdown, since their payments have overtaken its own.
 */
export function daysHeldUp(newestFirst: readonly RecentDay[]): number {
  const together = { paid: 0, usual: 0 };
  let hasFallenBehind = false;
  let days = 0;
  for (const { paid, usual } of newestFirst) {
    if (usual >= 1 && paid >= usual) break;
    together.paid += paid;
    together.usual += usual;
    hasFallenBehind ||= isBehind(together);
    days += 1;
  }
  return hasFallenBehind ? days : 0;
}

/** In a slowdown the usual waits say nothing, but as many orders as ever will be paid in the end. */
export function chanceOfPayment({ orders, paid, eventual, usualChance }: RecentDay, isHeldUp: boolean): number {
  return isHeldUp && paid < orders ? Math.max(usualChance, (eventual - paid) / (orders - paid)) : usualChance;
}

/** An unpaid order is still expected while it is at least as likely to be paid as not. */
export const isExpected = (chance: number): boolean => chance >= 0.5;

/** The share of a day's eventual payments that are in. */
export function completeness(day: RecentDay, chance: number): number {
  const eventual = isBehind(day) ? day.eventual : day.paid + (day.orders - day.paid) * chance;
  return eventual === 0 ? day.usualShare : day.paid / eventual;
}
