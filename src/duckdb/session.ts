import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { invariant } from '../core/errors.js';
import { identifier, type Relation, type Sql, sql } from '../core/sql.js';
import { UnderWay } from './under-way.js';

/**
 * A thread that waits for its statement spins. So many small statements at once are a fifth cheaper if each runs on the
 * `one` thread that asked for it than if they share `all` the cores.
 */
export type Threads = 'all' | 'one';

export interface Column {
  name: string;
  /** DuckDB's name for the type, such as `BIGINT` or `VARCHAR[]`. */
  type: string;
}

const INTERRUPT_EVERY_MS = 50;

/**
 * One DuckDB connection with a scratch folder. Both go when it closes.
 * Run one statement at a time; open more sessions to work in parallel.
 */
export class Session {
  readonly signal: AbortSignal;
  readonly #connect: (threads?: Threads) => Promise<DuckDBConnection>;
  readonly #scratch: string;
  readonly #statements = new UnderWay();
  #isClosed = false;
  #connection: Promise<DuckDBConnection> | undefined;
  #namesGiven = 0;

  constructor(connect: (threads?: Threads) => Promise<DuckDBConnection>, scratch: string, signal: AbortSignal) {
    this.#connect = connect;
    this.#scratch = scratch;
    this.signal = signal;
  }

  /** For what SQL cannot do: appenders and user-defined functions. DuckDB loads on first use. */
  connection(): Promise<DuckDBConnection> {
    this.#connection ??= this.#connect();
    return this.#connection;
  }

  /** Runs a statement and gives the number of rows that it wrote. */
  async run(statement: Sql): Promise<number> {
    const result = await this.#interruptibly((connection) => connection.run(statement.text));
    return result.rowsChanged;
  }

  /** Rows as JavaScript values: `BIGINT` and `HUGEINT` are `bigint`, `INTEGER` is `number`. */
  async all<Row>(query: Relation): Promise<Row[]> {
    const reader = await this.#interruptibly((connection) => connection.runAndReadAll(query.text));
    return reader.getRowObjectsJS() as Row[];
  }

  async one<Row>(query: Relation): Promise<Row> {
    const [row] = await this.all<Row>(query);
    invariant(row, 'a query for one row gives one');
    return row;
  }

  async count(rows: Relation): Promise<number> {
    return Number((await this.one<{ count: bigint }>(sql`SELECT count(*) AS count FROM ${rows}`)).count);
  }

  /** Rows in batches, for a result that need not fit in memory. */
  async *batches<Row>(query: Relation): AsyncGenerator<Row[]> {
    const result = await this.#interruptibly((connection) => connection.stream(query.text));
    for await (const rows of result.yieldRowObjectJs()) {
      this.signal.throwIfAborted();
      yield rows as Row[];
    }
  }

  async columns(relation: Relation): Promise<Column[]> {
    return this.all<Column>(sql`SELECT column_name AS name, column_type AS type FROM (DESCRIBE FROM ${relation})`);
  }

  /** Computes a relation once, for a rule that reads it several times. */
  async materialize(relation: Relation): Promise<Relation> {
    const name = identifier(`held_${++this.#namesGiven}`);
    await this.run(sql`CREATE TEMP TABLE ${name} AS FROM ${relation}`);
    return sql`FROM ${name}`;
  }

  /** A new path in this session's scratch folder. */
  scratchFile(extension: string): string {
    mkdirSync(this.#scratch, { recursive: true, mode: 0o700 });
    return join(this.#scratch, `${++this.#namesGiven}.${extension}`);
  }

  /** Does work on a connection and one thread of its own, so that it can run while this session does something else. */
  async alongside<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const session = new Session(() => this.#connect('one'), `${this.#scratch}-${++this.#namesGiven}`, this.signal);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const connection = await this.#connection?.catch(() => undefined);
    await this.#statements.ended();
    connection?.closeSync();
    // What cannot be removed now goes with the folder around it.
    if (this.#namesGiven > 0) await rm(this.#scratch, { recursive: true, force: true }).catch(() => {});
  }

  async #interruptibly<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    const connection = await this.connection();
    this.signal.throwIfAborted();
    invariant(!this.#isClosed, 'no statement starts in a closed session');
    // One interrupt is lost if it comes before the statement starts, so keep asking.
    const watch = setInterval(
      () => (this.signal.aborted || this.#isClosed) && connection.interrupt(),
      INTERRUPT_EVERY_MS,
    );
    try {
      return await this.#statements.add(work(connection));
    } catch (error) {
      this.signal.throwIfAborted();
      throw error;
    } finally {
      clearInterval(watch);
    }
  }
}
