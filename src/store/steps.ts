import { CancelledError, DaybookError, invariant } from '../core/errors.js';
import type { Checkpoint, Checkpoints } from './checkpoints.js';
import type { ReusedParses } from './reused-parses.js';
import { nowMicros, type Store } from './store.js';
import type { Workspaces } from './workspaces.js';

/** Names one step of one run. A step that fans out has a position and an item for each piece of its work. */
export interface StepId {
  run: string;
  name: string;
  position?: number | undefined;
  item?: string | undefined;
}

export interface Attempt extends StepId {
  /** Only the attempt with a step's newest token may finish it. */
  token: number;
}

export interface StepOutcome {
  rows: number;
  checkpoint?: number | undefined;
}

type StepStatus = 'running' | 'completed' | 'failed';

export interface StepRecord {
  name: string;
  /** The file or feed that it worked on. */
  item: string | null;
  status: StepStatus;
  reused: boolean;
  attempts: number;
  rows: number;
  ms: number;
}

/** All the pieces of one step, taken together. */
export interface StepProgress {
  name: string;
  running: number;
  completed: number;
  failed: number;
  reused: number;
  rows: number;
  ms: number;
}

const THIS_STEP = 'run = @run AND name = @name AND position = @position';
const THIS_ATTEMPT = `${THIS_STEP} AND attempts = @token AND status = 'running'`;
// A run whose owner died must not wake on some worker hours later and publish over a newer result.
const RUN_IS_OPEN = "EXISTS (SELECT 1 FROM runs WHERE id = @run AND status = 'running' AND is_alive(owner))";
const RUN_IS_SEALED = "EXISTS (SELECT 1 FROM runs WHERE id = @run AND status = 'completed')";

const bind = (step: StepId, now = nowMicros()): object => ({
  ...step,
  position: step.position ?? 0,
  item: step.item ?? null,
  now: BigInt(now),
});

/** What each run's steps did, and the fence that keeps a stale attempt from overwriting a newer one. */
export class StepLog {
  readonly #store: Store;
  readonly #checkpoints: Checkpoints;
  readonly #reusedParses: ReusedParses;

  constructor(store: Store, checkpoints: Checkpoints, workspaces: Workspaces, reusedParses: ReusedParses) {
    store.database.function('is_alive', (owner) => Number(workspaces.isAlive(String(owner))));
    this.#store = store;
    this.#checkpoints = checkpoints;
    this.#reusedParses = reusedParses;
  }

  /** `startedAt` is for work that was done before it was known which steps it would finish. */
  begin(step: StepId, startedAt = nowMicros()): Attempt {
    const upsert = `
      INSERT INTO run_steps (run, name, position, item, status, attempts, first_at, started_at)
      SELECT @run, @name, @position, @item, 'running', 1, @now, @now WHERE ${RUN_IS_OPEN}
      ON CONFLICT DO UPDATE SET status = 'running', attempts = attempts + 1, reused = 0, started_at = @now
      RETURNING attempts AS token`;
    const begun = this.#store.transaction(() => this.#store.get<{ token: number }>(upsert, bind(step, startedAt)));
    if (!begun) throw new CancelledError();
    return { ...step, token: begun.token };
  }

  /** Call it in the transaction that stores the step's result: it throws if the attempt is stale. */
  finish(attempt: Attempt, { rows, checkpoint }: StepOutcome): void {
    const update = `
      UPDATE run_steps SET status = 'completed', rows = @rows, checkpoint = @checkpoint, ms = (@now - started_at) / 1000
      WHERE ${THIS_ATTEMPT} AND ${RUN_IS_OPEN}`;
    const changed = this.#store.run(update, { ...bind(attempt), rows, checkpoint: checkpoint ?? null });
    if (changed > 0) return;
    if (!this.#store.get(`SELECT 1 WHERE ${RUN_IS_OPEN}`, { run: attempt.run })) throw new CancelledError();
    // The newer attempt may be a stale worker's, which has just woken. So this one must be free to try again.
    const problem = `another attempt took over the ${attempt.name} step`;
    throw new DaybookError({ code: 'superseded', problem, remedy: 'Retry the run; finished steps are reused.' });
  }

  fail(attempt: Attempt): void {
    const update = `
      UPDATE run_steps SET status = 'failed', ms = (@now - started_at) / 1000
      WHERE ${THIS_ATTEMPT} AND NOT ${RUN_IS_SEALED}`;
    this.#store.run(update, bind(attempt));
  }

  /** Records that earlier work stands in for this step. */
  reuse(step: StepId, { rows, checkpoint }: StepOutcome): void {
    const upsert = `
      INSERT INTO run_steps (run, name, position, item, status, attempts, reused, rows, checkpoint, first_at, started_at)
      SELECT @run, @name, @position, @item, 'completed', 0, 1, @rows, @checkpoint, @now, @now WHERE ${RUN_IS_OPEN}
      ON CONFLICT DO UPDATE SET
        status = 'completed', reused = 1, rows = @rows, checkpoint = @checkpoint, started_at = @now, ms = 0`;
    const changed = this.#store.run(upsert, { ...bind(step), rows, checkpoint: checkpoint ?? null });
    if (changed === 0) throw new CancelledError();
  }

  /** The checkpoints of a step's finished pieces, by position: all, or those at `from` up to, but not including, `to`. */
  checkpoints<Facts>(
    run: string,
    name: string,
    { from, to } = { from: 0, to: Number.MAX_SAFE_INTEGER },
  ): Checkpoint<Facts>[] {
    const query = `
      SELECT checkpoint FROM all_steps
      WHERE run = ? AND name = ? AND position >= ? AND position < ? AND checkpoint IS NOT NULL ORDER BY position`;
    return this.#checkpoints.getAll(this.#store.column(query, run, name, from, to));
  }

  /** The checkpoint of a finished step that does not fan out. */
  checkpoint<Facts>(run: string, name: string): Checkpoint<Facts> {
    const [checkpoint] = this.checkpoints<Facts>(run, name);
    invariant(checkpoint, `run ${run} has finished its ${name} step`);
    return checkpoint;
  }

  /** The same, for a run that another may build on: nothing if its record is damaged. */
  lookUp<Facts>(run: string, name: string): Checkpoint<Facts> | undefined {
    const query = 'SELECT checkpoint FROM all_steps WHERE run = ? AND name = ? AND checkpoint IS NOT NULL';
    const [id] = this.#store.column<number>(query, run, name);
    return id === undefined ? undefined : this.#checkpoints.lookUp(id);
  }

  /** Every step of the run that has a checkpoint. */
  checkpointed(run: string): { name: string; item: string | null; checkpoint: number }[] {
    const query = `
      SELECT name, item, checkpoint FROM all_steps WHERE run = ? AND checkpoint IS NOT NULL ORDER BY name, position`;
    return this.#store.all(query, run);
  }

  checkpointsOfCompletedRuns(): number[] {
    return this.#store.column(`
      SELECT DISTINCT checkpoint FROM all_steps
      WHERE checkpoint IS NOT NULL AND run IN (SELECT id FROM runs WHERE status = 'completed')`);
  }

  /** The runs that have this checkpoint as a step's. */
  runsWith(checkpoint: number): string[] {
    return this.#store.column('SELECT DISTINCT run FROM all_steps WHERE checkpoint = ?', checkpoint);
  }

  /** Points a run's steps at the checkpoints of the same steps of the run that rebuilt them. */
  adopt(run: string, rebuild: string): void {
    this.#reusedParses.unshare(run);
    const update = `
      UPDATE run_steps AS step SET checkpoint = (
        SELECT checkpoint FROM run_steps WHERE run = ? AND name = step.name AND position = step.position
      ) WHERE run = ?`;
    this.#store.run(update, rebuild, run);
  }

  list(run: string): StepRecord[] {
    const query = `
      SELECT name, item, status, reused, attempts, rows, ms FROM all_steps WHERE run = ?
      ORDER BY min(first_at) OVER (PARTITION BY name), position`;
    return this.#store.all<StepRecord>(query, run).map((step) => ({ ...step, reused: Boolean(step.reused) }));
  }

  progress(run: string): StepProgress[] {
    const query = `
      SELECT name, sum(status = 'running') AS running, sum(status = 'completed') AS completed,
        sum(status = 'failed') AS failed, sum(reused) AS reused, sum(rows) AS rows,
        (max(started_at + ms * 1000) - min(started_at)) / 1000 AS ms
      FROM all_steps WHERE run = ? GROUP BY name ORDER BY min(first_at)`;
    return this.#store.all(query, run);
  }
}
