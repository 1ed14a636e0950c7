import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { InputError } from '../errors.js';
import type { Failure } from '../failure.js';
import { VERSION } from '../version.js';
import { hashJson } from './files.js';
import type { Engine, JobName, RunRequest } from './request.js';
import { nowMicros, type Store } from './store.js';
import type { Workspaces } from './workspaces.js';

export type RunStatus = 'running' | 'completed' | 'failed' | 'cancelled';

export interface Run<Settings = unknown> {
  id: string;
  /** Counts up through the home's runs. */
  position: number;
  job: JobName;
  /** Shared by the runs of one job: its name, or else a hash of its input paths. */
  series: string;
  request: RunRequest<Settings>;
  /** The version of daybook that started it. */
  version: string;
  engine: Engine;
  status: RunStatus;
  failure: Failure | null;
  startedAt: number;
  finishedAt: number | null;
}

type RunRow = Omit<Run, 'request' | 'failure'> & { request: string; failure: string | null; owner: string };

const SELECT = `
  SELECT id, position, job, series, request, version, engine, owner, status, failure,
    started_at AS startedAt, finished_at AS finishedAt
  FROM runs`;

const ABANDONED: Failure = { name: 'Error', message: 'The process that ran it ended before it finished.' };

export function seriesOf({ job, name, cwd, inputs }: RunRequest): string {
  if (name !== undefined) return `name:${name}`;
  const paths = new Set(inputs.map((input) => `${input.role}:${input.name ?? resolve(cwd, input.path)}`));
  return `paths:${hashJson([job, [...paths].sort()]).slice(0, 16)}`;
}

export class Runs {
  readonly #store: Store;
  readonly #workspaces: Workspaces;

  constructor(store: Store, workspaces: Workspaces) {
    this.#store = store;
    this.#workspaces = workspaces;
  }

  /** Records a new run, owned by this process. */
  start(request: RunRequest, engine: Engine): string {
    const id = randomBytes(6).toString('hex');
    const insert = `
      INSERT INTO runs (id, job, series, request, version, engine, owner, status, started_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, 'running', ?)`;
    const details = [request.job, seriesOf(request), JSON.stringify(request), VERSION, engine];
    this.#store.run(insert, id, ...details, this.#workspaces.owner, nowMicros());
    return id;
  }

  /** Takes over a run that failed or was cancelled. */
  reopen(id: string, engine: Engine): void {
    this.#store.transaction(() => {
      const { status } = this.get(id);
      if (status === 'running' || status === 'completed') {
        const remedy = 'Only a failed or cancelled run can be retried; "daybook runs" lists them.';
        throw new InputError({ code: 'not_retryable', problem: `run ${id} is ${status}`, remedy });
      }
      const update = `
        UPDATE runs SET status = 'running', engine = ?, owner = ?, failure = NULL, finished_at = NULL WHERE id = ?`;
      this.#store.run(update, engine, this.#workspaces.owner, id);
      // Shuts out attempts that the earlier owner left running.
      this.#store.run("UPDATE run_steps SET status = 'failed' WHERE run = ? AND status = 'running'", id);
    });
  }

  setEngine(id: string, engine: Engine): void {
    this.#store.run('UPDATE runs SET engine = ? WHERE id = ?', engine, id);
  }

  /** Ends a run. False if it had ended already. */
  finish(id: string, status: Exclude<RunStatus, 'running'>, failure?: Failure): boolean {
    const update = "UPDATE runs SET status = ?, failure = ?, finished_at = ? WHERE id = ? AND status = 'running'";
    return this.#store.run(update, status, failure ? JSON.stringify(failure) : null, nowMicros(), id) > 0;
  }

  /** Finds a run by its id, a unique prefix of it, or `latest`. */
  get<Settings>(reference: string): Run<Settings> {
    const [row, another] = this.#matching(reference);
    if (row && !another) return this.#fromRow(row);
    throw new InputError({
      code: 'unknown_run',
      problem: row ? `several runs start with "${reference}"` : `no run matches "${reference}"`,
      remedy: '"daybook runs" lists them. Check --home if you expected more.',
    });
  }

  /** Newest first. */
  list<Settings>({ job, series, status, limit = -1 }: RunFilter = {}): Run<Settings>[] {
    const query = `${SELECT}
      WHERE job = coalesce(?, job) AND series = coalesce(?, series) AND status = coalesce(?, status)
      ORDER BY position DESC LIMIT ?`;
    const rows = this.#store.all<RunRow>(query, job ?? null, series ?? null, status ?? null, limit);
    return rows.map((row) => this.#fromRow(row));
  }

  #matching(reference: string): RunRow[] {
    if (reference === 'latest') return this.#store.all(`${SELECT} ORDER BY position DESC LIMIT 1`);
    if (!/^[0-9a-f]+$/i.test(reference)) return [];
    const prefix = reference.toLowerCase();
    return this.#store.all(`${SELECT} WHERE id >= ? AND id < ? LIMIT 2`, prefix, `${prefix}g`);
  }

  #fromRow<Settings>({ owner, ...row }: RunRow): Run<Settings> {
    const run = { ...row, request: JSON.parse(row.request), failure: row.failure && JSON.parse(row.failure) };
    const isAbandoned = row.status === 'running' && !this.#workspaces.isAlive(owner);
    return isAbandoned ? { ...run, status: 'failed', failure: ABANDONED } : run;
  }
}

export interface RunFilter {
  job?: JobName | undefined;
  series?: string | undefined;
  status?: 'completed' | undefined;
  limit?: number | undefined;
}
