import { mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDBConnection } from '@duckdb/node-api';
import { invariant } from '../core/errors.js';
import { identifier, joinSql, type Relation, type Sql, sql } from '../core/sql.js';
import { Connections } from './connections.js';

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

// All sessions share one catalogue.
let tablesHeld = 0;

/**
 * Work in DuckDB, with tables and a scratch folder that go when it closes. Statements may run at the same time, which
 * pays for small ones: planning takes most of their time, and only one core.
 */
export class Session {
  readonly signal: AbortSignal;
  readonly #connect: (threads?: Threads) => Promise<DuckDBConnection>;
  readonly #connections: Connections;
  readonly #scratch: string;
  readonly #held: Sql[] = [];
  #namesGiven = 0;

  constructor(connect: (threads?: Threads) => Promise<DuckDBConnection>, scratch: string, signal: AbortSignal) {
    this.#connect = connect;
    this.#connections = new Connections(connect, signal);
    this.#scratch = scratch;
    this.signal = signal;
  }

  /** For what the other methods cannot do, such as defining a function. The work must not call this session again. */
  withConnection<Result>(work: (connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    return this.#connections.lend(work);
  }

  /** Runs a statement and gives the number of rows that it wrote. */
  async run(statement: Sql): Promise<number> {
    const result = await this.withConnection((connection) => connection.run(statement.text));
    return result.rowsChanged;
  }

  /** Rows as JavaScript values: `BIGINT` and `HUGEINT` are `bigint`, `INTEGER` is `number`. */
  async all<Row>(query: Relation): Promise<Row[]> {
    const reader = await this.withConnection((connection) => connection.runAndReadAll(query.text));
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

  async hasRows(rows: Relation): Promise<boolean> {
    return (await this.all(sql`SELECT 1 FROM ${rows} LIMIT 1`)).length > 0;
  }

  /** Rows in batches, for a result that need not fit in memory. */
  async *batches<Row>(query: Relation): AsyncGenerator<Row[]> {
    const connection = await this.#connections.take();
    try {
      const result = await this.#connections.interruptibly(connection, () => connection.stream(query.text));
      const chunks = result.yieldRowObjectJs();
      for (;;) {
        const { done, value } = await this.#connections.interruptibly(connection, () => chunks.next());
        this.signal.throwIfAborted();
        if (done) return;
        yield value as Row[];
      }
    } finally {
      this.#connections.giveBack(connection);
    }
  }

  async columns(relation: Relation): Promise<Column[]> {
    return this.all<Column>(sql`SELECT column_name AS name, column_type AS type FROM (DESCRIBE FROM ${relation})`);
  }

  /** Computes a relation once, for a rule that reads it several times. */
  async materialize(relation: Relation): Promise<Relation> {
    const name = identifier(`held_${++tablesHeld}`);
    this.#held.push(name);
    // Only its own connection could read a temporary table.
    await this.run(sql`CREATE TABLE ${name} AS FROM ${relation}`);
    return sql`FROM ${name}`;
  }

  /** A new path in this session's scratch folder. */
  scratchFile(extension: string): string {
    mkdirSync(this.#scratch, { recursive: true, mode: 0o700 });
    return join(this.#scratch, `${++this.#namesGiven}.${extension}`);
  }

  /** Does work on one thread of its own, where this session's tables cannot be read. */
  async alongside<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const session = new Session(() => this.#connect('one'), `${this.#scratch}-${++this.#namesGiven}`, this.signal);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  async close(): Promise<void> {
    const drops = this.#held.splice(0).map((name) => sql`DROP TABLE IF EXISTS ${name}`);
    // What cannot be removed now goes with DuckDB, or with the folder around it.
    await this.#connections.close(joinSql(drops, ';').text).catch(() => {});
    if (this.#namesGiven > 0) await rm(this.#scratch, { recursive: true, force: true }).catch(() => {});
  }
}
