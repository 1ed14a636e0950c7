import { hashJson } from './files.js';
import { isSound, type Seals } from './seals.js';
import type { Store } from './store.js';

/** All that it takes to compute a run again. It names no path to open, so a bundle can carry it. */
export interface RunBasis {
  id: string;
  job: string;
  name: string | null;
  /** The version of daybook. */
  version: string;
  /** The version of each step's rules. */
  rules: Record<string, string>;
  settings: unknown;
  files: { role: string; name: string; sha256: string; bytes: number }[];
}

/** What a run's entry in the chain holds. A rebuild's entry holds only `results`. */
interface SealedRun {
  basis: string;
  /** Every column of the run, its files and its steps. */
  record: string;
  /** Which checkpoints it reads, and their digests. */
  results: string;
}

/** What `results` is the hash of. */
export type SealedResults = [
  steps: [name: string, position: number, checkpoint: number | null][],
  checkpoints: [id: number, digest: string][],
];

export const hashOfRows = (tables: readonly unknown[]): string => hashJson(tables.map((rows) => JSON.stringify(rows)));

export type RunCondition = 'intact' | 'unsealed' | 'record_changed' | 'results_changed';

/** Stands for the seal in a file that is written before its run completes. Publishing replaces it. */
export const SEAL_TO_COME = 'seal-to-come'.padEnd(64, '-');

// Columns are named, so that one added by a later format leaves earlier seals valid.
const RECORD = [
  `SELECT position, id, job, series, request, version, rules, engine, owner, status, failure, notices, rebuilds,
     started_at, finished_at
   FROM runs WHERE id = ?`,
  'SELECT position, role, name, path, sha256, bytes FROM run_files WHERE run = ? ORDER BY position',
  `SELECT name, position, item, status, attempts, reused, rows, first_at, started_at, ms
   FROM all_steps WHERE run = ? ORDER BY name, position`,
];

const RESULTS = [
  'SELECT name, position, checkpoint FROM all_steps WHERE run = ? ORDER BY name, position',
  `WITH own AS (SELECT id, needs FROM checkpoints WHERE id IN (SELECT checkpoint FROM all_steps WHERE run = ?))
   SELECT id, digest FROM checkpoints
   WHERE id IN (SELECT id FROM own UNION SELECT value FROM own, json_each(iif(json_valid(needs), needs, '[]')))
   ORDER BY id`,
];

/** Seals completed runs, and holds them against their seals. */
export class RunSeals {
  readonly #store: Store;
  readonly #seals: Seals;

  constructor(store: Store, seals: Seals) {
    this.#store = store;
    this.#seals = seals;
  }

  /** Call it in the transaction that completes the run. */
  seal(run: string): void {
    const content: SealedRun = { basis: hashJson(this.basis(run)), ...this.hashes(run) };
    this.#seals.append('run', run, content);
  }

  hashes(run: string): Omit<SealedRun, 'basis'> {
    return { record: this.#hash(RECORD, run), results: this.#hash(RESULTS, run) };
  }

  results(run: string): SealedResults {
    return RESULTS.map((query) => this.#store.values(query, run)) as SealedResults;
  }

  /** Call it in the transaction that points the run's steps at rebuilt checkpoints. */
  sealRebuild(run: string): void {
    this.#seals.append('rebuild', run, { results: this.#hash(RESULTS, run) });
  }

  /** The run's seal, for an attachment to show. */
  printed(run: string): string {
    return this.#seals.find('run', run)?.seal ?? SEAL_TO_COME;
  }

  basis(run: string): RunBasis {
    const query = 'SELECT job, request, version, rules FROM runs WHERE id = ?';
    const row = this.#store.get(query, run) as { job: string; request: string; version: string; rules: string };
    const { name = null, settings } = JSON.parse(row.request);
    const files = this.#store.all<RunBasis['files'][number]>(
      'SELECT role, name, sha256, bytes FROM run_files WHERE run = ? ORDER BY position',
      run,
    );
    return { id: run, job: row.job, name, version: row.version, rules: JSON.parse(row.rules), settings, files };
  }

  condition(run: string): RunCondition {
    return this.#store.snapshot(() => {
      const first = this.#seals.find('run', run);
      const latest = this.#seals.find('rebuild', run) ?? first;
      if (!first || !latest || !isSound(first) || !isSound(latest)) return 'unsealed';
      const opened = this.#store.opened?.runs[run];
      if (opened && JSON.parse(first.content).basis !== hashJson(this.basis(run))) return 'record_changed';
      // A rebuild vouches for new checkpoints only: nothing can ever replace the record's first seal.
      if ((opened ?? JSON.parse(first.content)).record !== this.#hash(RECORD, run)) return 'record_changed';
      return (opened ?? JSON.parse(latest.content)).results === this.#hash(RESULTS, run) ? 'intact' : 'results_changed';
    });
  }

  #hash(queries: readonly string[], run: string): string {
    return hashOfRows(queries.map((query) => this.#store.values(query, run)));
  }
}
