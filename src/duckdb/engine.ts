import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { invariant } from '../core/errors.js';
import { loadDuckDb } from './duckdb.js';
import { limitResources } from './resources.js';
import { Session, type Threads } from './session.js';
import { UnderWay } from './under-way.js';

const UNSAFE_OPTIMIZERS = [
  // Makes a Parquet column required or optional according to the plan, so that equal rows differ in bytes.
  'statistics_propagation',
  // Turns a long IN list into a join, which shuffles rows that were sorted or must keep their order.
  'in_clause',
];

const SETTINGS = [
  "TimeZone = 'UTC'",
  "Calendar = 'gregorian'",
  // With it, a filter gathers small chunks into one of 2,048 rows, which is gigabytes if the rows are raw records.
  'enable_caching_operators = false',
  // A run reads each day's small files many times, and their footers take longer to read than their rows.
  'parquet_metadata_cache = true',
];

async function startDuckDb(scratch: string, threads: Threads): Promise<DuckDBInstance> {
  const { DuckDBInstance } = loadDuckDb();
  const instance = await DuckDBInstance.create(':memory:', {
    ...(threads === 'one' && { threads: '1' }),
    // They fetch ahead, which only costs time when the files are local.
    async_threads: '0',
    temp_directory: join(scratch, `spill-${threads}`),
    default_null_order: 'nulls_first',
    disabled_optimizers: UNSAFE_OPTIMIZERS.join(),
    // It keeps nothing that an internal error could spoil, and one corrupt file must not stop a long-lived worker.
    disable_database_invalidation: 'true',
    autoinstall_known_extensions: 'false',
    autoload_known_extensions: 'false',
  });
  const connection = await instance.connect();
  await connection.run(SETTINGS.map((setting) => `SET GLOBAL ${setting}`).join(';'));
  await limitResources(connection);
  connection.closeSync();
  return instance;
}

/** DuckDB, started on first use. It computes and keeps nothing. */
export class TableEngine {
  readonly #scratch: string;
  readonly #instances = new Map<Threads, Promise<DuckDBInstance>>();
  readonly #connecting = new UnderWay();
  #isClosed = false;
  #sessionsOpened = 0;

  /** `scratch` is an existing folder that the caller removes. */
  constructor(scratch: string) {
    this.#scratch = scratch;
  }

  /** Lets DuckDB start on another core while the caller does other work. If it fails, the first statement says why. */
  startEarly(): void {
    void this.#instance('all');
  }

  /** The caller closes the session; `withSession` does that for it. */
  openSession(signal: AbortSignal = new AbortController().signal, threads: Threads = 'all'): Session {
    const connect = (wanted = threads): Promise<DuckDBConnection> => this.#connecting.add(this.#connect(wanted));
    return new Session(connect, join(this.#scratch, `session-${++this.#sessionsOpened}`), signal);
  }

  async withSession<Result>(
    work: (session: Session) => Promise<Result>,
    signal?: AbortSignal,
    threads?: Threads,
  ): Promise<Result> {
    const session = this.openSession(signal, threads);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#connecting.ended();
    for (const starting of this.#instances.values()) (await starting.catch(() => undefined))?.closeSync();
  }

  async #connect(threads: Threads): Promise<DuckDBConnection> {
    invariant(!this.#isClosed, 'nothing connects to DuckDB once it is closed');
    return (await this.#instance(threads)).connect();
  }

  #instance(threads: Threads): Promise<DuckDBInstance> {
    const instance = this.#instances.get(threads) ?? startDuckDb(this.#scratch, threads);
    this.#instances.set(threads, instance);
    // A long-lived worker must not remember one failed start for good.
    instance.catch(() => this.#instances.delete(threads));
    return instance;
  }
}
