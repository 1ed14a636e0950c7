import { type Sql, sql, timestamp } from '../../../core/sql.js';

/** A `DATE` as the number that `core/days` counts with, and back. */
export const dayNumber = (date: Sql): Sql => sql`(${date} - DATE '1970-01-01')::INTEGER`;
export const dateOf = (day: Sql): Sql => sql`(DATE '1970-01-01' + ${day})`;

export const localDate = (time: Sql, timezone: string): Sql =>
  sql`timezone(${timezone}, timezone('UTC', ${time}))::DATE`;

/** A bank states no times, so a line counts if its day began before the cutoff. */
export const lastDateBefore = (cutoff: bigint, timezone: string): Sql => localDate(timestamp(cutoff - 1n), timezone);

/** When a day began, or the cutoff if that is earlier: a payout can be credited, wrongly, before it is due. */
export const startOf = (date: Sql, cutoff: Sql, timezone: string): Sql =>
  sql`least(timezone('UTC', timezone(${timezone}, ${date}::TIMESTAMP)), ${cutoff})`;
