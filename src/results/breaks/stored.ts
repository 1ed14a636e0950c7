import { type History, type Moment, triaged } from '../../rules/breaks/memory.js';
import { BREAK, BREAK_COLUMNS, type BreakPolicy } from '../../rules/breaks/model.js';
import type { BreakTally, NamedBreak } from '../../rules/breaks/tally.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { parquetFiles, type Relation, sql, unionAll, withAllColumns } from '../../tables/sql.js';

/** A run's breaks as they stood when it finished. */
export interface BreakSummary extends BreakTally {
  /** The earlier cutoff that `new`, `persisting` and `resolved` refer to. Null in a job's first run. */
  comparedWith: string | null;
  largestNew: NamedBreak[];
}

export interface StoredMoment {
  cutoff: string;
  policy: BreakPolicy;
}

export interface BreakFacts {
  now: StoredMoment;
  before: StoredMoment | null;
  /** The earlier cutoffs' checkpoints that this one continues, oldest first. */
  below: number[];
  summary: BreakSummary;
  /** The largest open breaks, for the run's report. */
  largest: NamedBreak[];
}

/**
 * The breaks step's checkpoint: what `opened` and what `closed` since the job's earlier cutoff. The breaks that stayed
 * as they were are in the checkpoints below it or, if there are none, in its own table `kept`.
 */
export type StoredBreaks = Checkpoint<BreakFacts>;

export const storedBreaks = (home: Home, run: string): StoredBreaks => home.steps.checkpoint(run, 'breaks');

export const breakSummary = (home: Home, run: string): BreakSummary => storedBreaks(home, run).facts.summary;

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

/** Every break at a checkpoint's cutoff. */
export const breaksIn = async (home: Home, stored: StoredBreaks): Promise<Relation> =>
  sql`SELECT ${BREAK_COLUMNS} FROM ${await standingIn(home, stackOf(home, stored))}`;

const momentOf = ({ cutoff, policy }: StoredMoment): Moment => ({ cutoff: BigInt(cutoff), policy });

export const momentsOf = ({ now, before }: Pick<BreakFacts, 'now' | 'before'>): Pick<History, 'now' | 'before'> => ({
  now: momentOf(now),
  before: momentOf(before ?? now),
});

/** A run's breaks, and those that it resolved, under the given acceptances. */
export async function triagedIn(home: Home, stored: StoredBreaks, accepted: History['accepted']): Promise<Relation> {
  const standing = await standingIn(home, stackOf(home, stored));
  return triaged({
    kept: sql`SELECT ${BREAK_COLUMNS} FROM ${standing} WHERE depth < ${stored.facts.below.length}`,
    opened: await home.checkpoints.readAs(stored, 'opened', BREAK),
    closed: await home.checkpoints.readAs(stored, 'closed', BREAK),
    ...momentsOf(stored.facts),
    accepted,
  });
}
