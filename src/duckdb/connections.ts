import type { DuckDBConnection } from '@duckdb/node-api';
import pLimit from 'p-limit';
import { invariant } from '../core/errors.js';
import { UnderWay } from './under-way.js';

const INTERRUPT_EVERY_MS = 50;
// A session that ran more would take all four threads that Node lends to DuckDB's calls and the file system.
const STATEMENTS_AT_ONCE = 3;

/** A session's connections. One runs a statement at a time, so another is made whenever all are busy. */
export class Connections {
  readonly #connect: () => Promise<DuckDBConnection>;
  readonly #signal: AbortSignal;
  readonly #calls = new UnderWay();
  readonly #limit = pLimit(STATEMENTS_AT_ONCE);
  readonly #made: DuckDBConnection[] = [];
  readonly #idle: DuckDBConnection[] = [];
  #isClosed = false;

  constructor(connect: () => Promise<DuckDBConnection>, signal: AbortSignal) {
    this.#connect = connect;
    this.#signal = signal;
  }

  /** Does work on a free connection. A few do so at once, and the others wait their turn. */
  lend<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return this.#limit(async () => {
      const connection = await this.take();
      try {
        return await this.interruptibly(connection, () => work(connection));
      } finally {
        this.giveBack(connection);
      }
    });
  }

  /** The caller has the connection to itself until it gives it back. */
  async take(): Promise<DuckDBConnection> {
    this.#assertOpen();
    return this.#idle.pop() ?? this.#calls.add(this.#another());
  }

  giveBack(connection: DuckDBConnection): void {
    this.#idle.push(connection);
  }

  /** Makes a call on a connection that was taken. The signal stops it, and so does closing. */
  async interruptibly<Result>(connection: DuckDBConnection, call: () => Promise<Result>): Promise<Result> {
    this.#signal.throwIfAborted();
    this.#assertOpen();
    // One interrupt is lost if it comes before the statement starts, so keep asking.
    const watch = setInterval(() => {
      if (this.#signal.aborted || this.#isClosed) connection.interrupt();
    }, INTERRUPT_EVERY_MS);
    try {
      return await this.#calls.add(call());
    } catch (error) {
      this.#signal.throwIfAborted();
      throw error;
    } finally {
      clearInterval(watch);
    }
  }

  /** Waits for every call to end. `lastStatement` then runs, whatever the signal says. */
  async close(lastStatement?: string): Promise<void> {
    this.#isClosed = true;
    await this.#calls.ended();
    const made = this.#made.splice(0);
    try {
      if (lastStatement) await made[0]?.run(lastStatement);
    } finally {
      for (const connection of made) connection.closeSync();
    }
  }

  async #another(): Promise<DuckDBConnection> {
    const connection = await this.#connect();
    this.#made.push(connection);
    return connection;
  }

  #assertOpen(): void {
    invariant(!this.#isClosed, 'no statement starts in a closed session');
  }
}
