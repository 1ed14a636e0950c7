import { randomBytes } from 'node:crypto';
import { InputError } from '../core/errors.js';
import type { Failure } from '../core/failure.js';
import { option, words } from '../core/phrases.js';
import { VERSION } from '../core/version.js';
import { damaged } from './damaged.js';
import type { Engine, Listing, RunRequest } from './request.js';
import type { ReusedParses } from './reused-parses.js';
import type { RunSeals } from './run-seals.js';
import { jobIdOf, seriesOf } from './series.js';
import { nowMicros, type Store } from './store.js';
import type { Workspaces } from './workspaces.js';

export type RunStatus = 'running' | 'completed' | 'failed' | 'cancelled';

export interface Run<Settings = unknown> {
  id: string;
  /** Counts up through the home's runs. */
  position: number;
  job: string;
  /** Shared by the runs of one job: see `series.ts`. Without a name, it is settled only once the run has its manifest. */
  series: string;
  request: RunRequest<Settings>;
  /** For choosing and ordering runs. Null if the job has none. */
  cutoff: number | null;
  /** The version of daybook that started it. */
  version: string;
  /** The version of each step's rules, once it has completed. */
  rules: Record<string, string>;
  engine: Engine;
  status: RunStatus;
  failure: Failure | null;
  startedAt: number;
  finishedAt: number | null;
}

type RunRow = Omit<Run, 'request' | 'rules' | 'failure'> &
  Record<'request' | 'rules' | 'owner', string> & { failure: string | null };

const SELECT = `
  SELECT id, position, job, series, cutoff, request, version, coalesce(rules, '{}') AS rules, engine, owner, status, failure,
    started_at AS startedAt, finished_at AS finishedAt
  FROM runs`;

const RECORD_RULES = `
  WITH used AS (
    SELECT DISTINCT step, version FROM checkpoints WHERE id IN (SELECT checkpoint FROM run_steps WHERE run = @id)
  )
  UPDATE runs SET rules = (SELECT json_group_object(step, used.version ORDER BY step) FROM used) WHERE id = @id`;

const ABANDONED: Failure = { name: 'Error', message: 'The process that ran it ended before it finished.' };

function parsed<Settings>(row: Omit<RunRow, 'owner'>): Run<Settings> {
  try {
    const failure = row.failure && JSON.parse(row.failure);
    return { ...row, request: JSON.parse(row.request), rules: JSON.parse(row.rules), failure };
  } catch {
    throw damaged(`the record of run ${row.id} cannot be read`);
  }
}

/** Such a run is never its job's current result. */
export const hasFutureCutoff = ({ cutoff }: Run, now: number): boolean => cutoff !== null && cutoff > now;

/** What a run knows of its job's files is as old as their listing. That is its own, unless it repeats another run. */
export const listingOfFiles = ({ id, position, startedAt, request }: Run): Listing =>
  request.repeats ?? { run: id, position, startedAt };

const LISTING_POSITION = "coalesce(iif(json_valid(request), request ->> '$.repeats.position', NULL), position)";

/** Whether a job's next upload may start from this run. A repeat may be of an earlier month, with fewer files. */
export const isUploadOfItsOwn = ({ request }: Run): boolean => request.uploadOptions !== undefined && !request.repeats;

export class Runs {
  readonly #store: Store;
  readonly #workspaces: Workspaces;
  readonly #runSeals: RunSeals;
  readonly #reusedParses: ReusedParses;

  constructor(store: Store, workspaces: Workspaces, runSeals: RunSeals, reusedParses: ReusedParses) {
    this.#reusedParses = reusedParses;
    this.#runSeals = runSeals;
    this.#store = store;
    this.#workspaces = workspaces;
  }

  /** Records a new run, owned by this process. One that `rebuilds` another is in no list and gets no seal. */
  start(request: RunRequest, engine: Engine, rebuilds?: string): string {
    const id = randomBytes(6).toString('hex');
    const insert = `
      INSERT INTO runs (id, job, series, request, version, engine, owner, status, rebuilds, started_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, 'running', ?, ?)`;
    const details = [request.job, seriesOf(request), JSON.stringify(request), VERSION, engine];
    this.#store.run(insert, id, ...details, this.#workspaces.owner, rebuilds ?? null, nowMicros());
    return id;
  }

  /** Takes over a run that failed or was cancelled. */
  reopen(id: string, engine: Engine): void {
    this.#store.transaction(() => {
      const { status } = this.get(id);
      if (status === 'running' || status === 'completed') {
        const remedy = 'Only a failed or cancelled run can be retried; "daybook runs" lists them.';
        throw new InputError({
          code: 'not_retryable',
          problem: `run ${id} is ${status}`,
          remedy,
          remedyInApi: 'Only a failed or cancelled run can be retried.',
        });
      }
      const update = `
        UPDATE runs SET status = 'running', engine = ?, owner = ?, failure = NULL, finished_at = NULL WHERE id = ?`;
      this.#store.run(update, engine, this.#workspaces.owner, id);
      // Shuts out attempts that the earlier owner left running.
      this.#store.run("UPDATE run_steps SET status = 'failed' WHERE run = ? AND status = 'running'", id);
    });
  }

  /** Whether this open home started the run, or was the last to take it over. */
  isOwn(id: string): boolean {
    return this.#store.get('SELECT 1 FROM runs WHERE id = ? AND owner = ?', id, this.#workspaces.owner) !== undefined;
  }

  setEngine(id: string, engine: Engine): void {
    this.#store.run('UPDATE runs SET engine = ? WHERE id = ?', engine, id);
  }

  /** Makes a run that has not completed part of an earlier job. */
  setSeries(id: string, series: string): void {
    this.#store.run('UPDATE runs SET series = ? WHERE id = ?', series, id);
  }

  /** Completes the settings of a run that has no manifest yet. */
  setSettings(id: string, settings: unknown): void {
    this.#store.run(
      'UPDATE runs SET request = ? WHERE id = ?',
      JSON.stringify({ ...this.get(id).request, settings }),
      id,
    );
  }

  /** Ends a run, and seals it if it completed. False if it had ended already. */
  finish(id: string, status: Exclude<RunStatus, 'running'>, failure?: Failure): boolean {
    const update = `
      UPDATE runs SET status = ?, failure = ?, finished_at = ? WHERE id = ? AND status = 'running' RETURNING rebuilds`;
    return this.#store.transaction(() => {
      const cause = failure ? JSON.stringify(failure) : null;
      const ended = this.#store.get<{ rebuilds: string | null }>(update, status, cause, nowMicros(), id);
      if (!ended || status !== 'completed') return ended !== undefined;
      this.#store.run(RECORD_RULES, { id });
      if (ended.rebuilds !== null) return true;
      this.#reusedParses.share(id);
      this.#runSeals.seal(id);
      return true;
    });
  }

  /** Removes a run with its manifest and its steps. Its checkpoints and its evidence stay. */
  remove(id: string): void {
    this.#store.run('DELETE FROM runs WHERE id = ?', id);
  }

  /** Finds a run by its id, a unique prefix of it, or `latest`. */
  get<Settings>(reference: string): Run<Settings> {
    const [row, another] = this.#matching(reference);
    if (row && !another) return this.#fromRow(row);
    if (!row) this.#refuseIfPruned(reference);
    throw new InputError({
      code: 'unknown_run',
      problem: row ? `several runs start with "${reference}"` : `no run matches "${reference}"`,
      remedy: words`"daybook runs" lists them. Check ${option('home')} if you expected more.`,
      remedyInApi: 'Choose one from the list of runs.',
    });
  }

  /** Newest first. */
  list<Settings>({ job, series, status, limit = -1 }: RunFilter = {}): Run<Settings>[] {
    const query = `${SELECT}
      WHERE job = coalesce(?, job) AND series = coalesce(?, series) AND status = coalesce(?, status)
        AND rebuilds IS NULL
      ORDER BY position DESC LIMIT ?`;
    const rows = this.#store.all<RunRow>(query, job ?? null, series ?? null, status ?? null, limit);
    return rows.map((row) => this.#fromRow(row));
  }

  /**
   * A job's completed runs, its current result first: the greatest cutoff and, of equals, the newest files. A cutoff
   * that is still to come at `asOf` is left out. One that has come since its run started counts as the start of that run,
   * since the run can know nothing later.
   */
  results<Settings>({ job, series }: Pick<Run, 'job' | 'series'>, choice: ResultChoice = {}): Run<Settings>[] {
    const { asOf = nowMicros(), before = null, limit = -1 } = choice;
    const query = `${SELECT}
      WHERE job = @job AND series = @series AND status = 'completed' AND rebuilds IS NULL
        AND coalesce(cutoff <= @asOf, true) AND coalesce(cutoff < @before, true)
      ORDER BY min(cutoff, started_at) DESC, ${LISTING_POSITION} DESC, position DESC LIMIT @limit`;
    return this.#store.all<RunRow>(query, { job, series, asOf, before, limit }).map((row) => this.#fromRow(row));
  }

  /** The completed run that has the job's newest files, and those after it that failed or were cancelled. Newest first. */
  sinceLastCompleted({ job, series }: Pick<Run, 'job' | 'series'>): Run[] {
    const ofJob = 'job = @job AND series = @series AND rebuilds IS NULL';
    const query = `${SELECT}
      WHERE ${ofJob} AND (status = 'completed' OR ${LISTING_POSITION} = position)
        AND ${LISTING_POSITION} >= (
          SELECT coalesce(max(${LISTING_POSITION}), 0) FROM runs WHERE ${ofJob} AND status = 'completed'
        )
      ORDER BY ${LISTING_POSITION} DESC, position DESC`;
    const runs = this.#store.all<RunRow>(query, { job, series }).map((row) => this.#fromRow(row));
    const completed = runs.find(({ status }) => status === 'completed');
    return runs.filter((run) => run === completed || run.status === 'failed' || run.status === 'cancelled');
  }

  /** The newest run of the job that has this name or, failing that, this id. */
  latestOfJob(jobId: string): Run | undefined {
    const all = this.#store.column<string>('SELECT DISTINCT series FROM runs ORDER BY series');
    const series = all.find((each) => jobIdOf(each) === jobId);
    return series === undefined ? undefined : this.list({ series, limit: 1 })[0];
  }

  /** Whether no run of its job completed before it, not even one that has since been pruned. */
  isFirstOfJob({ job, series, position, startedAt }: Run): boolean {
    const query = `
      SELECT 1 FROM runs
      WHERE job = @job AND series = @series AND position < @position AND status = 'completed' AND rebuilds IS NULL
      UNION ALL
      SELECT 1 FROM seals
      WHERE kind = 'prune' AND json_valid(content) AND content ->> 'job' = @job
        AND coalesce(content ->> 'jobId', content ->> 'name') = @jobId
        AND coalesce(content ->> 'startedAt' < @startedAt, true)`;
    return this.#store.get(query, { job, series, position, startedAt, jobId: jobIdOf(series) }) === undefined;
  }

  exists(id: string): boolean {
    return this.#store.get('SELECT 1 FROM runs WHERE id = ?', id) !== undefined;
  }

  /** Oldest first. Unlike `list`, it works whatever a damaged record holds. */
  completedIds(): string[] {
    return this.#store.column("SELECT id FROM runs WHERE status = 'completed' AND rebuilds IS NULL ORDER BY position");
  }

  /** The id of each job's newest completed run, newest first. */
  latestOfEachSeries(limit: number, job?: string): string[] {
    const query = `
      SELECT id, max(position) FROM runs WHERE status = 'completed' AND rebuilds IS NULL AND job = coalesce(?, job)
      GROUP BY series ORDER BY 2 DESC LIMIT ?`;
    return this.#store.column(query, job ?? null, limit);
  }

  /** A completed run itself, unless its cutoff is still to come and its job has a real result. */
  unlessFuture(run: Run): Run {
    return (hasFutureCutoff(run, nowMicros()) && this.results(run, { limit: 1 })[0]) || run;
  }

  /** The temporary runs that rebuild another's checkpoints. */
  rebuildIds(): string[] {
    return this.#store.column('SELECT id FROM runs WHERE rebuilds IS NOT NULL');
  }

  #refuseIfPruned(reference: string): void {
    const query = "SELECT subject FROM seals WHERE kind = 'prune' AND instr(subject, ?) = 1 LIMIT 1";
    const [pruned] = reference === '' ? [] : this.#store.column<string>(query, reference.toLowerCase());
    if (!pruned) return;
    const remedy = 'Only its seal is left here. A backup or a bundle from before the prune still has it.';
    throw new InputError({ code: 'unknown_run', problem: `run ${pruned} was pruned`, remedy });
  }

  #matching(reference: string): RunRow[] {
    if (reference === 'latest')
      return this.#store.all(`${SELECT} WHERE rebuilds IS NULL ORDER BY position DESC LIMIT 1`);
    if (!/^[0-9a-f]+$/i.test(reference)) return [];
    const prefix = reference.toLowerCase();
    return this.#store.all(`${SELECT} WHERE id >= ? AND id < ? LIMIT 2`, prefix, `${prefix}g`);
  }

  #fromRow<Settings>({ owner, ...row }: RunRow): Run<Settings> {
    const run = parsed<Settings>(row);
    const isAbandoned = row.status === 'running' && !this.#workspaces.isAlive(owner);
    return isAbandoned ? { ...run, status: 'failed', failure: ABANDONED } : run;
  }
}

interface ResultChoice {
  /** Default: now. */
  asOf?: number | undefined;
  /** Only cutoffs earlier than this. */
  before?: number | null | undefined;
  limit?: number | undefined;
}

export interface RunFilter {
  job?: string | undefined;
  series?: string | undefined;
  status?: 'completed' | undefined;
  limit?: number | undefined;
}
