import { dayOfWeek } from '../../core/arrival-curve.js';
import { type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { isDebit, isExcluded } from './redate.js';
import type { RedateSettings } from './settings.js';

/** Thirteen weeks. */
const DAYS_DRAWN = 91;

export interface CardTotal {
  rows: number;
  /** As text, so that no digit is lost. Null by count, which reads no amount. */
  cents: string | null;
}

export interface RedateTally {
  /** Rows of a country that was not chosen. */
  excludedRows: number;
  /** The debits that take part. */
  debits: CardTotal;
  credits: CardTotal;
  /** The debits whose date changed. */
  moved: CardTotal;
  /** What left each weekday, and what came to it. Sunday is 1. */
  weekdays: { dayOfWeek: number; out: CardTotal; in: CardTotal }[];
  /** The last 91 days that have any rows, oldest first: debits before and after, and credits. */
  days: { date: string; before: CardTotal; after: CardTotal; credits: CardTotal }[];
}

export async function summarizeRedating(
  session: Session,
  rows: Relation,
  adjustments: Relation,
  settings: RedateSettings,
): Promise<RedateTally> {
  const byRevenue = settings.adjustmentType === 'revenue';
  const cents = byRevenue ? sql`cents` : sql`0`;
  const flows = await session.materialize(sql`
    SELECT day, new_day, sum(${cents}) AS cents, count(*) AS rows,
      CASE WHEN ${isExcluded(settings)} THEN 'excluded' WHEN ${isDebit(settings)} THEN 'debit'
        WHEN card_type = ${settings.profile.credit} THEN 'credit' END AS part
    FROM ${rows} POSITIONAL JOIN ${adjustments} GROUP BY ALL`);

  const total = (condition: Sql): Sql => sql`{
    'rows': coalesce(sum(rows) FILTER (${condition}), 0)::DOUBLE,
    'cents': CASE WHEN ${byRevenue} THEN coalesce(sum(cents) FILTER (${condition}), 0)::VARCHAR END }`;
  const sides = sql`
    SELECT part, rows, cents, day <> new_day AS is_moved, unnest([day, new_day]) AS day, unnest([true, false]) AS is_before
    FROM ${flows} WHERE part IN ('debit', 'credit')`;
  const totals = await session.one<Omit<RedateTally, 'weekdays' | 'days'>>(sql`
    SELECT coalesce(sum(rows) FILTER (part = 'excluded'), 0)::DOUBLE AS "excludedRows",
      ${total(sql`part = 'debit'`)} AS debits, ${total(sql`part = 'credit'`)} AS credits,
      ${total(sql`day <> new_day`)} AS moved
    FROM ${flows}`);
  const weekdays = await session.all<RedateTally['weekdays'][number]>(sql`
    SELECT weekday::INTEGER AS "dayOfWeek", ${total(sql`is_before`)} AS "out", ${total(sql`NOT is_before`)} AS "in"
    FROM generate_series(1, 7) AS weekdays(weekday) LEFT JOIN ${sides} ON is_moved AND ${dayOfWeek(sql`day`)} = weekday
    GROUP BY weekday ORDER BY weekday`);
  const newestFirst = await session.all<RedateTally['days'][number]>(sql`
    SELECT day::VARCHAR AS date, ${total(sql`part = 'debit' AND is_before`)} AS "before",
      ${total(sql`part = 'debit' AND NOT is_before`)} AS "after", ${total(sql`part = 'credit' AND is_before`)} AS credits
    FROM ${sides} WHERE day IS NOT NULL GROUP BY day ORDER BY day DESC LIMIT ${DAYS_DRAWN}`);
  return { ...totals, weekdays, days: newestFirst.reverse() };
}
