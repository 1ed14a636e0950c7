// Tells downloads that end before the month does from a shop's usual quiet days.
import { type Relation, sql } from '../../core/sql.js';
import type { Period } from '../period.js';
import { date } from './transfers.js';

const DAYS_LOOKED_AT = 30;
/** With fewer days of trade, nothing is known about what is usual. */
const FEWEST_DAYS = 10;
const LONG_WEEKEND = 3;

/** The last `day` with an order or a payment, if the silence after it is over twice the longest of the recent pauses. */
export const silentAfter = (lines: Relation, { lastDay }: Period): Relation => sql`
  WITH trading AS (
    SELECT DISTINCT day FROM ${lines} WHERE event IN ('order', 'payment') ORDER BY day DESC LIMIT ${DAYS_LOOKED_AT}
  ),
  paused AS (SELECT day AS traded_on, day - lag(day) OVER (ORDER BY day) AS pause FROM trading)
  SELECT max(traded_on)::VARCHAR AS day FROM paused
  HAVING count(*) >= ${FEWEST_DAYS} AND ${date(lastDay)} - max(traded_on) > greatest(2 * max(pause), ${LONG_WEEKEND})`;
