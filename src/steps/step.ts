import { parquetFiles, type Relation, sql } from '../core/sql.js';
import type { Session, Threads } from '../duckdb/session.js';
import { type Compression, writePart } from '../files/write/parquet.js';
import type { Checkpoint, Revision, StoredTable } from '../store/checkpoints.js';
import { hashJson } from '../store/files.js';
import type { Home } from '../store/home.js';
import type { Run } from '../store/runs.js';
import type { Attempt, StepId } from '../store/steps.js';

/** What an engine gives an activity: the home, the run that it works for, and the signal to stop. */
export interface StepContext<Settings = unknown> {
  home: Home;
  run: Run<Settings>;
  signal: AbortSignal;
  /** Takes the place of `runStepHere`, when the activity's work is shared between machines. */
  runner?: StepRunner;
}

export type StepRunner = typeof runStepHere;

export interface StepDefinition extends Omit<StepId, 'run'> {
  /** The version of the step's rules. */
  version: string;
  /**
   * JSON for all else that the result depends on: settings, and keys of checkpoints. A step that reads evidence gives its
   * hash as `content`.
   */
  dependsOn: unknown;
  /** For a step that other machines may run: the earlier steps' checkpoints that it reads, with just those tables. */
  reads?: readonly StepInput[];
  /** Smaller, for a third more work. Worth it for what is stored every day. */
  compress?: boolean;
  /** Default: `all`. */
  threads?: Threads;
}

export interface StepInput {
  position: number;
  checkpoint: Checkpoint;
}

export interface StepWork {
  session: Session;
  /** Makes the rows a table of the checkpoint, in their order, and gives them back. Saving a name again replaces it. */
  save(table: string, rows: Relation): Promise<Relation>;
  /** Like `save`, for rows that are in a Parquet file already. It must be one of the session's scratch files. */
  adopt(table: string, path: string, rows: number, revises?: Revision): void;
  /** Names other checkpoints that must stay for this one to be read. */
  needs(checkpoints: readonly number[]): void;
}

/** As much of it as a preview can supply, which stores nothing. */
export type TableWork = Pick<StepWork, 'session' | 'save'>;

/** Runs work as a new attempt at a step, which shuts out any attempt before it. */
export async function attemptStep<Result>(
  { home, run }: StepContext,
  step: Omit<StepId, 'run'>,
  work: (attempt: Attempt) => Promise<Result>,
): Promise<Result> {
  const attempt = home.steps.begin({ run: run.id, name: step.name, position: step.position, item: step.item });
  try {
    return await work(attempt);
  } catch (error) {
    home.steps.fail(attempt);
    throw error;
  }
}

/**
 * The one mechanism. A step is a pure function of what it depends on, so its checkpoint is looked up before it is
 * computed. Resuming, retrying and skipping yesterday's files all follow from that.
 */
export function runStep<Facts>(
  context: StepContext,
  step: StepDefinition,
  compute: (work: StepWork) => Promise<Facts>,
): Promise<Checkpoint<Facts>> {
  return (context.runner ?? runStepHere)(context, step, compute);
}

export async function runStepHere<Facts>(
  context: StepContext,
  step: StepDefinition,
  compute: (work: StepWork) => Promise<Facts>,
): Promise<Checkpoint<Facts>> {
  const { home, signal } = context;
  signal.throwIfAborted();

  const key = keyOf(step);
  const earlier = await reuseEarlier<Facts>(context, step, key);
  if (earlier) return earlier;

  return attemptStep(context, step, async (attempt) => {
    const compression = step.compress ? 'zstd' : 'uncompressed';
    const result = await home.tables.withSession(
      (session) => produce(home, session, compression, compute),
      signal,
      step.threads,
    );
    return storeResult(home, attempt, { key, version: step.version, ...result });
  });
}

export const keyOf = ({ name, version, dependsOn }: StepDefinition): string => hashJson([name, version, dependsOn]);

/** Lets the checkpoint with this key, if there is one, stand in for the step. */
export async function reuseEarlier<Facts>(
  context: StepContext,
  step: Omit<StepId, 'run'>,
  key: string,
): Promise<Checkpoint<Facts> | undefined> {
  const [earlier] = await findEarlier<Facts>(context, [key]);
  if (earlier) markReused(context, step, earlier);
  return earlier;
}

/** With `--full`, a run finds only what it has computed itself. */
export const findEarlier = <Facts>(
  { home, run }: StepContext,
  keys: readonly string[],
): Promise<(Checkpoint<Facts> | undefined)[]> => home.checkpoints.find(keys, run.request.full ? run.id : undefined);

export function markReused({ home, run }: StepContext, step: Omit<StepId, 'run'>, earlier: Checkpoint): void {
  const { name, position, item } = step;
  home.steps.reuse({ run: run.id, name, position, item }, outcomeOf(earlier));
}

/** Makes a checkpoint of parts that are stored already. It throws if the attempt is stale. */
export function storeResult<Facts>(
  home: Home,
  attempt: Attempt,
  result: Omit<Checkpoint<Facts>, 'id' | 'step' | 'madeBy'>,
): Checkpoint<Facts> {
  return home.store.transaction(() => {
    const checkpoint = home.checkpoints.add({ ...result, step: attempt.name, madeBy: attempt.run });
    home.steps.finish(attempt, outcomeOf(checkpoint));
    return checkpoint;
  });
}

/** Facts that a step may give. */
export interface CountedFacts {
  /** The rows that belong to its result, and that it leaves in the checkpoints that it needs. */
  rowsElsewhere?: number;
}

function outcomeOf({ id, tables, facts }: Checkpoint): { checkpoint: number; rows: number } {
  const elsewhere = (facts as CountedFacts | null)?.rowsElsewhere ?? 0;
  return { checkpoint: id, rows: Object.values(tables).reduce((rows, table) => rows + table.rows, elsewhere) };
}

/** Storing fewer rows than this is too quick to be worth doing beside a query. */
const ROWS_STORED_EARLY = 100_000;

async function produce<Facts>(
  home: Home,
  session: Session,
  compression: Compression,
  compute: (work: StepWork) => Promise<Facts>,
): Promise<Pick<Checkpoint<Facts>, 'tables' | 'facts' | 'needs'>> {
  const drafts = new Map<string, Omit<StoredTable, 'sha256'> & { path: string }>();
  const needs = new Set<number>();
  const storing = new Map<string, Promise<string>>();
  // Storing takes one core, so a large table is stored while the next is computed.
  const storeAllBut = (next: string): void => {
    for (const [table, { path, rows }] of drafts) {
      if (table === next || rows < ROWS_STORED_EARLY || storing.has(path)) continue;
      const stored = home.parts.store(path);
      // `put` reports the failure.
      stored.catch(() => {});
      storing.set(path, stored);
    }
  };
  const facts = await compute({
    session,
    async save(table, rows) {
      storeAllBut(table);
      const path = session.scratchFile('parquet');
      drafts.set(table, { path, rows: await writePart(session, rows, path, compression) });
      return sql`FROM ${parquetFiles([path])}`;
    },
    adopt(table, path, rows, revises) {
      drafts.set(table, { path, rows, revises });
    },
    needs(checkpoints) {
      for (const id of checkpoints) needs.add(id);
    },
  }).finally(() => Promise.allSettled(storing.values()));

  const tables: Record<string, StoredTable> = {};
  // Tables that are saved at the same time finish in any order.
  for (const [table, { path, ...draft }] of [...drafts].sort(([one], [other]) => (one < other ? -1 : 1))) {
    session.signal.throwIfAborted();
    tables[table] = { sha256: await home.parts.put(path, storing.get(path)), ...draft };
  }
  return { tables, facts, needs: [...needs] };
}
