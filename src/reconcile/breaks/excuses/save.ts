import { type Relation, sql, unionAll } from '../../../core/sql.js';
import { together } from '../../../core/together.js';
import type { StepContext, StepWork } from '../../../steps/step.js';
import type { ReconcileSettings } from '../../settings.js';
import { settlementOf } from '../../settlement/stored.js';
import type { Earlier } from '../history/earlier.js';
import { oneExcuseEach } from '../rules/excuses/model.js';
import { notDue } from '../rules/excuses/not-due.js';
import { downloadBreaks, reachRows } from '../rules/excuses/waiting.js';
import type { ExcuseHistory, History } from '../rules/memory.js';
import { BREAK_COLUMNS } from '../rules/model.js';
import { findCarriedIn } from './beginning.js';
import { inquire } from './circumstances.js';
import { absentSenders, findSkippedDays, findWaiting } from './downloads.js';
import { findLateOrders } from './late-orders.js';
import { bankReach, processorReaches } from './reaches.js';

type Context = StepContext<ReconcileSettings>;
type Saved = ExcuseHistory & { notices: string[] };

async function saveOwn({ home, run }: Context, { session, save }: StepWork, found: Relation): Promise<Saved> {
  const { from, terms } = run.request.settings.policy ?? {};
  if (!from && !terms && !settlementOf(home, run.id)) return { notices: [] };
  if (!(await session.hasRows(found))) return { notices: [] };

  const [inquiry, processors, bank] = await together([
    inquire(home, run, session, found),
    processorReaches(home, run, session),
    bankReach(home, run, session),
  ]);
  const given = [...processors, ...bank];
  // Whoever gives no payments at all has been told so already.
  const reaches = given.length > 0 ? [...given, ...(await absentSenders(inquiry, given))] : [];
  const [{ unconfirmed, excuses: waits }, { excuses: carried, notices }, late, skipped] = await together([
    findWaiting(inquiry, reaches),
    findCarriedIn(inquiry, processors),
    findLateOrders(inquiry),
    findSkippedDays(inquiry, processors),
  ]);
  const all = unionAll([notDue(inquiry, terms ?? {}), ...carried, ...waits, ...late.excuses, ...skipped]);
  const excuses = await session.materialize(oneExcuseEach(all));
  const { excused, waiting } = await session.one<Record<'excused' | 'waiting', bigint>>(
    sql`SELECT count(*) AS excused, count(waits_for) AS waiting FROM ${excuses}`,
  );
  if (excused === 0n) return { notices };
  if (waiting === 0n) return { excuses: await save('excuses', sql`FROM ${excuses} ORDER BY ALL`), notices };

  const withUnconfirmed = (breaks: Relation): Relation =>
    unionAll([sql`SELECT ${BREAK_COLUMNS} FROM ${breaks}`, ...(unconfirmed ? [unconfirmed] : [])]);
  const downloads = await session.materialize(
    downloadBreaks(withUnconfirmed(inquiry.breaks), excuses, reachRows([...reaches, ...late.reaches]), inquiry.cutoff),
  );
  const described = sql`FROM ${excuses} UNION ALL BY NAME SELECT source, subject, why FROM ${downloads}`;
  return {
    excuses: await save('excuses', sql`FROM (${described}) ORDER BY ALL`),
    downloads: await save('downloads', sql`FROM ${withUnconfirmed(downloads)} ORDER BY ALL`),
    notices,
  };
}

/** Saves why some of the run's breaks are not open, and the breaks of the downloads that some wait for. */
export async function saveExcuses(
  context: Context,
  work: StepWork,
  earlier: Earlier | undefined,
  { kept, opened }: Pick<History, 'kept' | 'opened'>,
): Promise<Saved> {
  const copy = async (table: string): Promise<Relation | undefined> =>
    earlier?.breaks?.tables[table] &&
    work.save(`earlier_${table}`, sql`FROM ${await context.home.checkpoints.read(earlier.breaks, table)}`);
  const found = unionAll([kept, opened].map((breaks) => sql`SELECT ${BREAK_COLUMNS} FROM ${breaks}`));
  const [own, earlierExcuses, earlierDownloads] = await together([
    saveOwn(context, work, found),
    copy('excuses'),
    copy('downloads'),
  ]);
  return { ...own, earlierExcuses, earlierDownloads };
}
