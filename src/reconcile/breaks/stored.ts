import { parquetFiles, type Relation, sql, unionAll, withAllColumns } from '../../core/sql.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import type { BreakPolicy } from '../settings.js';
import { suggestedAt } from './rules/likely-matches.js';
import { LOST_RECORD } from './rules/losses/rows.js';
import { type History, type Moment, triaged } from './rules/memory.js';
import { BREAK, BREAK_COLUMNS } from './rules/model.js';
import type { Sequence } from './rules/numbering.js';
import { type BreakTally, GROUPS, type NamedBreak } from './rules/tally.js';

/** A run's breaks as they stood when it finished. */
export interface BreakSummary extends BreakTally {
  /** The earlier cutoff that `new`, `persisting`, `resolved` and `gone` refer to. Null in a job's first run. */
  comparedWith: string | null;
  largestNew: NamedBreak[];
  /** The largest open breaks of files whose records are missing. */
  losses: NamedBreak[];
  /** The open breaks of downloads that others wait for. */
  downloads: NamedBreak[];
}

export interface StoredMoment {
  cutoff: string;
  policy: BreakPolicy;
}

export interface LostFile {
  role: string;
  name: string;
}

export interface BreakFacts {
  now: StoredMoment;
  before: StoredMoment | null;
  /** The earlier cutoffs' checkpoints that this one continues, oldest first. */
  below: number[];
  summary: BreakSummary;
  /** The last of the job's decisions that the run knew, or 0. A run of daybook 0.1.0 did not record it. */
  lastDecision?: number;
  /** The largest open breaks, for the run's report. */
  largest: NamedBreak[];
  /** How many payouts differ from their rows only because they hold sales from before the books began. */
  batchesCarriedIn?: number | undefined;
  /** The files whose records are in the table `lost`, if there are any. */
  lostFiles?: LostFile[] | undefined;
  /** What the run changed in the figures that its job had reported for the same cutoff, in a sentence. */
  restatement?: string | undefined;
  /** The order numbers, in which the next cutoff looks for gaps without reading them again. */
  sequences?: Sequence[] | null;
  /** The gaps in them, and what bears on the books' first day, in sentences. */
  notices?: string[];
}

/**
 * The breaks step's checkpoint: what `opened` and what `closed` since the job's earlier cutoff. The breaks that stayed
 * as they were are in the checkpoints below it or, if there are none, in its own table `kept`. Where records
 * have left the inputs, they are in `lost`, and the tables `losses`, `earlier_losses` and `gone` are a `LossHistory`.
 * Where payments have suggested orders, it has `suggestions` and `earlier_suggestions`. The tables `excuses`
 * and `downloads`, and their `earlier_` twins, are an `ExcuseHistory`.
 */
export type StoredBreaks = Checkpoint<BreakFacts>;

export const storedBreaks = (home: Home, run: string): StoredBreaks => home.steps.checkpoint(run, 'breaks');

export function breakSummary(home: Home, run: string): BreakSummary {
  const { summary } = storedBreaks(home, run).facts;
  // A run of daybook 0.1.0 knew nothing of missing records or of excuses.
  const { losses = [], downloads = [] } = summary;
  const counts = Object.fromEntries(GROUPS.map((group) => [group, summary[group] ?? 0]));
  const money = Object.fromEntries(GROUPS.map((group) => [group, summary.money[group] ?? {}]));
  return { ...summary, ...counts, losses, downloads, money: { ...summary.money, ...money } };
}

/** A sentence, if a run's figures differ from those that its job had reported for the same cutoff. */
export const restatementOf = (home: Home, run: string): string | undefined =>
  home.steps.checkpoints<BreakFacts>(run, 'breaks')[0]?.facts.restatement;

/** The records that the job once counted, and that the checkpoint's run lacked. */
export const lostRecords = (home: Home, stored: StoredBreaks): Promise<Relation> =>
  home.checkpoints.readAs(stored, 'lost', LOST_RECORD);

export const tableIfAny = async (home: Home, stored: StoredBreaks, table: string): Promise<Relation | undefined> =>
  table in stored.tables ? home.checkpoints.read(stored, table) : undefined;

const stackOf = (home: Home, stored: StoredBreaks): Checkpoint[] => [
  ...home.checkpoints.getAll(stored.facts.below),
  stored,
];

/** The breaks of a stack that no later checkpoint closed, each with the `depth` at which it opened. */
async function standingIn(home: Home, stack: readonly Checkpoint[]): Promise<Relation> {
  const stacked = async (table: string): Promise<Relation> => {
    const files = parquetFiles(await home.checkpoints.files(stack, table));
    const rows = withAllColumns(sql`SELECT *, file_index::INTEGER AS depth FROM ${files}`, BREAK);
    return sql`SELECT * EXCLUDE depth, depth FROM ${rows}`;
  };
  const all = unionAll([
    sql`SELECT *, -1 AS depth FROM ${await home.checkpoints.readAs(stack.slice(0, 1), 'kept', BREAK)}`,
    await stacked('opened'),
  ]);
  if (stack.length === 1) return all;
  return sql`
    SELECT break.* FROM ${all} AS break
    ANTI JOIN (FROM ${await stacked('closed')} WHERE depth > 0) AS closed
      ON closed.subject = break.subject AND closed.source = break.source AND closed.depth > break.depth`;
}

/** Every break at a checkpoint's cutoff, but for those of missing records. */
export const breaksIn = async (home: Home, stored: StoredBreaks): Promise<Relation> =>
  sql`SELECT ${BREAK_COLUMNS} FROM ${await standingIn(home, stackOf(home, stored))}`;

const momentOf = ({ cutoff, policy }: StoredMoment): Moment => ({ cutoff: BigInt(cutoff), policy });

export const momentsOf = ({ now, before }: Pick<BreakFacts, 'now' | 'before'>): Pick<History, 'now' | 'before'> => ({
  now: momentOf(now),
  before: momentOf(before ?? now),
});

/** A run's breaks, and those that ended with it, under the given acceptances. */
export async function triagedIn(home: Home, stored: StoredBreaks, accepted: History['accepted']): Promise<Relation> {
  const standing = await standingIn(home, stackOf(home, stored));
  return triaged({
    kept: sql`SELECT ${BREAK_COLUMNS} FROM ${standing} WHERE depth < ${stored.facts.below.length}`,
    opened: await home.checkpoints.readAs(stored, 'opened', BREAK),
    closed: await home.checkpoints.readAs(stored, 'closed', BREAK),
    losses: await tableIfAny(home, stored, 'losses'),
    earlierLosses: await tableIfAny(home, stored, 'earlier_losses'),
    gone: await tableIfAny(home, stored, 'gone'),
    excuses: await tableIfAny(home, stored, 'excuses'),
    downloads: await tableIfAny(home, stored, 'downloads'),
    earlierExcuses: await tableIfAny(home, stored, 'earlier_excuses'),
    earlierDownloads: await tableIfAny(home, stored, 'earlier_downloads'),
    suggested: suggestedAt(
      await tableIfAny(home, stored, 'suggestions'),
      await tableIfAny(home, stored, 'earlier_suggestions'),
    ),
    ...momentsOf(stored.facts),
    accepted,
  });
}
