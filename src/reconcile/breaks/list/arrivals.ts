import { tzOffset } from '@date-fns/tz/tzOffset';
import { DAY_MS } from '../../../core/days.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { ledgerOf } from '../../rules/books.js';
import type { ReconcileSettings } from '../../settings.js';
import { booksOf, layerOf } from '../../stored/layers.js';
import {
  type CurvePoint,
  chanceOfPayment,
  completeness,
  daysHeldUp,
  historyDays,
  horizonOf,
  isBehind,
  isExpected,
  isStillRising,
  MIN_HISTORY_DAYS,
  MIN_PAYMENTS,
  type OrderDay,
  orderDays,
  orderLags,
  paymentsIn,
  recentCurve,
  recentDay,
} from '../rules/arrivals.js';

export type Outlook = 'expected' | 'overdue';

export interface EstimatedDay {
  date: string;
  /** Days before the last one. */
  lag: number;
  orders: number;
  /** How many of them have a payment. */
  paid: number;
  /** The estimated share, from 0 to 1, of the day's eventual payments that are in. */
  completeness: number;
  /** It has far fewer payments than such a day usually has by now. */
  isBehind: boolean;
  /** The estimated chance that an order of this day that is still unpaid will be paid. */
  chanceOfPayment: number;
  outlook: Outlook;
}

/** An estimate from the job's own history. No result depends on it. */
export interface ArrivalEstimate {
  /** Why there is no estimate, as a sentence; or null. */
  unavailable: string | null;
  historyDays: number;
  /** Newest first. An unpaid order from before these days is overdue. */
  days: EstimatedDay[];
}

/** The local date of the middle of a day. */
function dateOf({ cutoff, timezone }: ReconcileSettings, lag: number): string {
  const middle = new Date(Number(BigInt(cutoff) / 1000n) - (lag + 0.5) * DAY_MS);
  const offsetMinutes = timezone === 'UTC' ? 0 : tzOffset(timezone, middle);
  return new Date(middle.getTime() + offsetMinutes * 60_000).toISOString().slice(0, 10);
}

async function estimate(home: Home, run: Run<ReconcileSettings>, session: Session): Promise<ArrivalEstimate> {
  const { settings } = run.request;
  const books = await booksOf(home, layerOf(home, run.id));
  const lags = await session.materialize(orderLags(ledgerOf(books, 'order'), ledgerOf(books, 'capture'), books.cutoff));
  const placed = await session.all<OrderDay>(orderDays(lags));
  const history = historyDays(placed);
  const tooShort = (why: string): ArrivalEstimate => ({
    unavailable: `The history is too short to estimate late payments: ${why}.`,
    historyDays: history,
    days: [],
  });
  if (history < MIN_HISTORY_DAYS) return tooShort(`it has ${history} of the ${MIN_HISTORY_DAYS} days of orders needed`);

  const horizon = horizonOf(history);
  const curve = await session.all<CurvePoint>(recentCurve(lags, dateOf(settings, 0), horizon));
  const payments = paymentsIn(curve);
  if (payments < MIN_PAYMENTS)
    return tooShort(`its older orders have ${payments} of the ${MIN_PAYMENTS} payments needed`);
  if (isStillRising(curve)) return tooShort(`it shows waits of up to ${horizon} days, and payments take longer`);

  const recent = curve.map((point) =>
    recentDay(placed.find(({ lag }) => lag === point.lag) ?? { lag: point.lag, orders: 0, paid: 0 }, point),
  );
  const heldUp = daysHeldUp(recent);
  const days = recent.map((day, index): EstimatedDay => {
    const { lag, orders, paid } = day;
    const chance = chanceOfPayment(day, index < heldUp);
    return {
      date: dateOf(settings, lag),
      lag,
      orders,
      paid,
      completeness: completeness(day, chance),
      isBehind: isBehind(day),
      chanceOfPayment: chance,
      outlook: isExpected(chance) ? 'expected' : 'overdue',
    };
  });
  return { unavailable: null, historyDays: history, days };
}

const ESTIMATES_KEPT = 32;
const estimates = new Map<string, ArrivalEstimate>();

/** It reads every order and payment, so no run waits for it, and a server remembers the latest few. */
export async function arrivalsOf(home: Home, run: Run<ReconcileSettings>, session: Session): Promise<ArrivalEstimate> {
  const key = `${layerOf(home, run.id).key} ${run.request.settings.timezone}`;
  const found = estimates.get(key) ?? (await estimate(home, run, session));
  estimates.delete(key);
  estimates.set(key, found);
  for (const stale of [...estimates.keys()].slice(0, -ESTIMATES_KEPT)) estimates.delete(stale);
  return structuredClone(found);
}
