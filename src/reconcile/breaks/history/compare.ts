import { emptyRelation, type Relation, sql } from '../../../core/sql.js';
import { together } from '../../../core/together.js';
import type { Session } from '../../../duckdb/session.js';
import type { StepContext, StepWork } from '../../../steps/step.js';
import type { Checkpoint } from '../../../store/checkpoints.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { Books } from '../../rules/books.js';
import { versionOf } from '../../rules/versions.js';
import type { ReconcileSettings } from '../../settings.js';
import { booksOf, findingsOf, layerOf } from '../../stored/layers.js';
import { deliveriesInScope, type Scope } from '../../stored/scope.js';
import { findAll, lookedForAgain } from '../finders/index.js';
import { type History, without } from '../rules/memory.js';
import { BREAK } from '../rules/model.js';
import { breaksIn, type StoredBreaks } from '../stored.js';
import type { Earlier } from './earlier.js';

type Context = StepContext<ReconcileSettings>;

// Each checkpoint in a stack makes the next day a little slower, and writing every break again makes the store larger.
const STACK = { least: 30, most: 100, rowsForEachBreak: 3 };

export interface Comparison extends Pick<History, 'kept' | 'opened' | 'closed'> {
  below: number[];
}

/** A run's breaks. Those that are found by family are looked for only in the given part of its books, if any. */
async function foundIn(home: Home, session: Session, run: Run<ReconcileSettings>, part?: Books): Promise<Relation> {
  const books = part ?? (await booksOf(home, layerOf(home, run.id)));
  return findAll({ home, session, run, books });
}

/** Saves how a run's breaks differ from the earlier cutoff's. */
export async function saveComparison(
  context: Context,
  work: StepWork,
  earlier: Earlier | undefined,
): Promise<Comparison> {
  const { home, run } = context;
  const { session, save } = work;
  if (!earlier) {
    const [opened, kept, closed] = await together([
      save('opened', await foundIn(home, session, run)),
      save('kept', emptyRelation(BREAK)),
      save('closed', emptyRelation(BREAK)),
    ]);
    return { kept, opened, closed, below: [] };
  }
  const { below } = layerOf(home, run.id).facts;
  const depth = below.indexOf(earlier.layer.id);
  if (earlier.breaks?.version === versionOf('breaks') && depth >= 0) {
    return saveThroughLayers(context, work, below.slice(depth + 1), earlier.breaks);
  }

  const before = await session.materialize(
    await (earlier.breaks ? breaksIn(home, earlier.breaks) : foundIn(home, session, earlier.run)),
  );
  const now = await session.materialize(await foundIn(home, session, run));
  const opened = await save('opened', without(now, before));
  const kept = await save('kept', without(now, opened));
  return { kept, opened, closed: await save('closed', without(before, kept)), below: [] };
}

/** The families that the run's own layer, and those `between` it and the earlier result, recomputed. */
async function recomputedBooks(context: Context, between: number[]): Promise<Books> {
  const { home, run } = context;
  const layer = layerOf(home, run.id);
  const upper = { ...layer, facts: { ...layer.facts, below: between } };
  if (between.length > 0) return booksOf(home, upper);
  const scope: Scope = home.steps.checkpoint(run.id, 'scope');
  const deliveries = await deliveriesInScope(context, scope);
  return { cutoff: BigInt(layer.facts.cutoff), deliveries, ...(await findingsOf(home, upper)) };
}

/** A stack is written again as one table once most of its rows are of breaks that have closed since. */
function isWorthFlattening(stack: readonly Checkpoint[]): boolean {
  if (stack.length < STACK.least) return false;
  const rowsOf = (table: string): number => stack.reduce((sum, { tables }) => sum + (tables[table]?.rows ?? 0), 0);
  const [listed, closed] = [rowsOf('kept') + rowsOf('opened'), rowsOf('closed')];
  return stack.length >= STACK.most || listed + closed >= STACK.rowsForEachBreak * (listed - closed);
}

/** All the earlier cutoff's breaks, and those of them that these layers make the run look for again. */
async function holdEarlier(
  home: Home,
  session: Session,
  earlier: StoredBreaks,
  layers: readonly Checkpoint[],
): Promise<Record<'all' | 'before', Relation>> {
  const all = await session.materialize(await breaksIn(home, earlier));
  const superseded = await home.checkpoints.read(layers, 'superseded');
  return { all, before: await session.materialize(lookedForAgain(all, superseded)) };
}

/** The run's result is built on the earlier one, so only the records that were recomputed since can differ. */
async function saveThroughLayers(
  context: Context,
  { session, save }: StepWork,
  between: number[],
  earlier: StoredBreaks,
): Promise<Comparison> {
  const { home, run } = context;
  const books = await recomputedBooks(context, between);
  const layers = [...home.checkpoints.getAll(between), layerOf(home, run.id)];
  const holdFound = async (): Promise<Relation> => session.materialize(await foundIn(home, session, run, books));
  const [now, { all, before }] = await together([holdFound(), holdEarlier(home, session, earlier, layers)]);

  const [closed, opened] = await together([save('closed', without(before, now)), save('opened', without(now, before))]);
  const kept = sql`FROM ${all} ANTI JOIN ${closed} USING (source, subject)`;
  const below = [...earlier.facts.below, earlier.id];
  if (isWorthFlattening(home.checkpoints.getAll(below)))
    return { kept: await save('kept', kept), opened, closed, below: [] };
  await save('kept', emptyRelation(BREAK));
  return { kept, opened, closed, below };
}
