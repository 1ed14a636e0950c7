// What can stand between a month and its close.
import { type Fault, type FaultInWords, faultOf } from '../core/errors.js';
import { type Mention, option, words } from '../core/phrases.js';
import { dayInWords } from '../core/plain-time.js';
import { sql } from '../core/sql.js';
import { plural, someOf } from '../core/words.js';
import type { Session } from '../duckdb/session.js';
import { localDate } from '../reconcile/bank/rules/days.js';
import { eligible } from '../reconcile/rules/deliveries.js';
import type { ReconcileSettings } from '../reconcile/settings.js';
import { booksOf, layerOf } from '../reconcile/stored/layers.js';
import type { Close } from '../store/closes.js';
import type { SealedAccount } from '../store/decisions.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import { jobIdOf } from '../store/series.js';
import { nowMicros } from '../store/store.js';
import type { OpenBreaks } from './open-breaks.js';
import { openingKey } from './openings.js';
import { addMonths, type Period } from './period.js';

/** A fault whose `code` is one of these. Only `open_breaks` gives way to a reason. */
export interface Obstacle extends Fault {
  code:
    | 'month_not_over'
    | 'out_of_order'
    | 'pull_incomplete'
    | 'records_missing'
    | 'files_end_early'
    | 'opening_unknown'
    | 'open_breaks';
}

const obstacle = (fault: FaultInWords & Pick<Obstacle, 'code'>): Obstacle => faultOf(fault) as Obstacle;

/** What keeps a month open whatever its files say. */
export function calendarObstacles({ name, cutoff, cutoffDay, timezone }: Period, closes: readonly Close[]): Obstacle[] {
  if (cutoff > nowMicros()) {
    const problem = `${name} has not ended in ${timezone}`;
    return [obstacle({ code: 'month_not_over', problem, remedy: `Close it on ${cutoffDay} or later.` })];
  }
  const [first, last] = [closes[0]?.subject, closes.at(-1)?.subject];
  if (!first || !last || name === addMonths(last, 1)) return [];
  const next = addMonths(last, 1);
  const fault =
    name < first
      ? {
          problem: `the books begin with ${first}`,
          remedy: 'To begin them earlier, reopen each month, the latest first.',
        }
      : { problem: `months close in order, and ${next} is still open`, remedy: `Close ${next} first.` };
  return [obstacle({ code: 'out_of_order', ...fault })];
}

/** A download for one month often has a few rows from the last days of the month before. */
const STRAY_DAYS = 14;

/** The month with which the job's books would begin: that of its first day, or else of its first orders. */
export async function firstMonthOf(home: Home, session: Session, run: Run<ReconcileSettings>): Promise<string | null> {
  const { policy, timezone } = run.request.settings;
  if (policy?.from) return policy.from.slice(0, 7);
  const { deliveries, cutoff } = await booksOf(home, layerOf(home, run.id));
  const first = localDate(sql`min(posted_at)`, timezone);
  const query = sql`SELECT strftime(${first} + ${STRAY_DAYS}, '%Y-%m') AS month FROM ${eligible(deliveries.order, cutoff)}`;
  return (await session.one<{ month: string | null }>(query)).month;
}

/** A first close that would pass over earlier months is more often a slip than meant. */
export function skippedMonths({ name }: Period, firstMonth: string | null): Obstacle[] {
  if (firstMonth === null || firstMonth >= name) return [];
  return [
    obstacle({
      code: 'out_of_order',
      problem: `months close in order, and the books begin with ${firstMonth}, which is still open`,
      remedy: words`Close ${firstMonth} first. Or give ${option('first')}, and all before ${name} goes into the opening balances.`,
    }),
  ];
}

/** Leaving the earlier downloads out of a run starts another job, whose books would not continue the closed ones. */
export function otherBooks(home: Home, { name }: Period, run: Run): Obstacle[] {
  if (run.request.name !== undefined) return [];
  const before = addMonths(name, -1);
  const other = home.decisions.list({ kind: 'close', subject: before }).find(({ series }) => series !== run.series);
  if (!other) return [];
  const id = jobIdOf(other.series);
  return [
    obstacle({
      code: 'out_of_order',
      problem: `${before} was closed in job ${id}, and run ${run.id} belongs to another job`,
      remedy: words`Reconcile that job's files together with the new ones. If this is another shop, give ${option('first')}.`,
    }),
  ];
}

export const unknownAmong = (accounts: readonly SealedAccount[], role: SealedAccount['role']): string[] =>
  accounts.filter((each) => each.role === role && each.basis === 'unknown').map((each) => openingKey(each, accounts));

const openingOf = (keys: readonly string[]): Mention => ({
  ...option('opening', Object.fromEntries(keys.map((key) => [key, 'AMOUNT']))),
  afterFlag: keys.map((key) => `${key}=AMOUNT`),
});

/** A bank's unknown balance stops nothing, since its lines are right without it. The close says so in a note. */
export function unknownOpenings({ firstDay }: Period, accounts: readonly SealedAccount[]): Obstacle[] {
  const keys = unknownAmong(accounts, 'clearing');
  if (keys.length === 0) return [];
  return [
    obstacle({
      code: 'opening_unknown',
      problem: `no file shows the balance of ${keys.join(' or ')} at the start of ${firstDay}`,
      remedy: words`Look it up at the processor, and give it even if it is 0:\n  ${openingOf(keys)}`,
    }),
  ];
}

/** What a source has yet to give is in no file, so no break need show it. */
export function incompletePulls({ name }: Period, { pullGaps = [] }: ReconcileSettings): Obstacle[] {
  if (pullGaps.length === 0) return [];
  return [
    obstacle({ code: 'pull_incomplete', problem: `not all of ${name} has been pulled`, remedy: pullGaps.join('\n') }),
  ];
}

/** Such a break cannot be carried forward, since the close would take those records out of the books. */
export function missingRecords(files: readonly string[]): Obstacle[] {
  if (files.length === 0) return [];
  return [
    obstacle({
      code: 'records_missing',
      problem: `records that an earlier run counted are missing from ${someOf(files)}`,
      remedy:
        'Closing would take them out of the books. Keep the earlier downloads beside the new ones, under other names.\n' +
        'If the records were meant to go, accept the break of each file with "daybook accept FILE".',
    }),
  ];
}

/** No break shows that all the downloads are old, since they then agree with each other. */
export function filesEndEarly({ name }: Period, silentAfter: string | null): Obstacle[] {
  if (silentAfter === null) return [];
  return [
    obstacle({
      code: 'files_end_early',
      problem: `no file has an order or a payment after ${dayInWords(silentAfter)}`,
      remedy: words`Add downloads that reach the end of ${name}. If there really were none, give ${option('complete')}.`,
    }),
  ];
}

export function openBreakObstacles({ name }: Period, breaks: OpenBreaks): Obstacle[] {
  if (breaks.count === 0) return [];
  return [
    obstacle({
      code: 'open_breaks',
      problem: `${name} has ${plural(breaks.count, 'open break')}`,
      remedy: words`Put them right or accept them. To close the month and carry them forward, say why with ${option('reason')}.`,
    }),
  ];
}
