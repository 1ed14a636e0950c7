// How far each sender's files reach.
import { type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import { dayNumber, localDate } from '../../bank/rules/days.js';
import { DESTINATIONS } from '../../rules/exports/entries.js';
import type { ReconcileSettings } from '../../settings.js';
import { entriesOf, settlementOf, settlementTable } from '../../settlement/stored.js';
import { isShopExport, parsedFiles } from '../../stored/deliveries.js';
import { reportIn, reportsAmong } from '../../stored/reports.js';
import { type Reach, THE_BANK } from '../rules/excuses/model.js';

/** The day number of a date such as 2026-01-31, and the UTC microseconds at which that day begins in a zone. */
export const dayAt = (session: Session, date: string, timezone: string, later = 0) =>
  session.one<{ day: number; time: bigint }>(sql`
    SELECT ${dayNumber(sql`date`)} AS day, epoch_us(timezone(${timezone}, date::TIMESTAMP)) AS time
    FROM (SELECT ${date}::DATE + ${later} AS date)`);

/** `rows` have a `sender` and a `posted_at`. Local dates are slow, so each quarter of an hour is converted once. */
export const reachesOf = (session: Session, rows: Relation, timezone: string): Promise<Omit<Reach, 'name'>[]> =>
  session.all(sql`
    WITH quarter AS (
      SELECT sender, count(*) AS rows, max(posted_at) AS last FROM ${rows} WHERE posted_at IS NOT NULL
      GROUP BY sender, epoch_us(posted_at) // 900000000
    )
    SELECT sender, list_sort(list(DISTINCT day)) AS days, sum(rows)::INTEGER AS rows, epoch_us(max(last)) AS "end",
      max(day) AS "lastDay"
    FROM (SELECT *, ${dayNumber(localDate(sql`last`, timezone))} AS day FROM quarter) GROUP BY sender ORDER BY sender`);

/** A list of a processor's payouts or disputes says nothing of how far its payments reach. */
export async function processorReaches(home: Home, run: Run<ReconcileSettings>, session: Session): Promise<Reach[]> {
  const files = parsedFiles(home, run.id).filter((file) => !isShopExport(file));
  const reports = reportsAmong(files.filter(({ tables }) => 'capture' in tables || 'refund' in tables));
  if (reports.length === 0) return [];
  const listing = files.filter((file) => reports.some(({ report }) => report === reportIn(file)?.report));
  const rows = sql`SELECT processor AS sender, posted_at FROM ${await entriesOf(home, listing, DESTINATIONS)}`;
  const nameOf = (sender: string): string =>
    reports.find(({ processor }) => processor === sender)?.sourceName ?? sender;
  const reaches = await reachesOf(session, rows, run.request.settings.timezone);
  return reaches.map((reach) => ({ ...reach, name: nameOf(reach.sender) }));
}

export async function bankReach(home: Home, run: Run<ReconcileSettings>, session: Session): Promise<Reach[]> {
  const lastDate = Object.values(settlementOf(home, run.id)?.facts.statementsEnd ?? {})
    .sort()
    .at(-1);
  const lines = await settlementTable(home, run.id, 'bank');
  if (!lines || !lastDate) return [];
  const next = await dayAt(session, lastDate, run.request.settings.timezone, 1);
  const rhythm = await session.one<Pick<Reach, 'days' | 'rows'>>(sql`
    SELECT coalesce(list_sort(list(DISTINCT ${dayNumber(sql`booked_on`)})), []) AS days, count(*)::INTEGER AS rows FROM ${lines}`);
  return [{ sender: THE_BANK, name: 'the bank', ...rhythm, end: next.time, lastDay: next.day - 1 }];
}
