import { closeSync, existsSync, openSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import type { Statement, Transaction } from 'better-sqlite3';
import { DaybookError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { waitForLock } from './locks.js';
import { migrate } from './migrate.js';
import { guardIfOpened, type Opened, recordOpened } from './opened.js';
import { type Database, isCorruption, openSqlite } from './sqlite.js';

const BUSY_TIMEOUT_MS = 60_000;
// Large pages suit large parts, but a day's small parts leave a seventh of 32 KiB pages empty.
const PAGE_BYTES = 8192;
// Without a limit, the log of a home that is always open stays as large as it ever was.
const LOG_BYTES_KEPT = 64 * 1024 * 1024;
const PAGES_FREED_AT_ONCE = 8192;
// Each time that SQLite copies the log into the store, it waits for the disk.
const LOG_BYTES_BEFORE_COPYING = 32 * 1024 * 1024;

let latestMicros = 0;

/** Never the same twice in one process, so that it also orders what happens within a millisecond. */
export function nowMicros(): number {
  latestMicros = Math.max(Date.now() * 1000, latestMicros + 1);
  return latestMicros;
}

/** The SQLite file. Its calls block the heartbeat timer, so keep each one short. */
export class Store {
  readonly database: Database;
  /** Set if the home was opened from a bundle, and so is read-only. */
  opened: Opened | undefined;
  readonly #statements = new Map<string, Statement>();
  readonly #atomically: Transaction<(work: () => unknown) => unknown>;

  private constructor(database: Database) {
    this.database = database;
    this.opened = guardIfOpened(database);
    this.#atomically = database.transaction((work) => work());
  }

  static async open(path: string, setupLock: string): Promise<Store> {
    // Switching a new file to WAL fails at once, without waiting, if another command has it open.
    const lock = await waitForLock(setupLock, 'exclusive');
    try {
      if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
      return new Store(connect(path));
    } finally {
      lock.release();
    }
  }

  /** Makes the home read-only for good. */
  markOpened(opened: Opened): void {
    recordOpened(this.database, opened);
    this.opened = guardIfOpened(this.database);
  }

  run(statement: string, ...values: unknown[]): number {
    return this.#prepared(statement).run(...values).changes;
  }

  get<Row>(query: string, ...values: unknown[]): Row | undefined {
    return this.#prepared(query).get(...values) as Row | undefined;
  }

  all<Row>(query: string, ...values: unknown[]): Row[] {
    return this.#prepared(query).all(...values) as Row[];
  }

  /** Rows as arrays. Give it queries of its own: a statement keeps this mode. */
  values(query: string, ...values: unknown[]): unknown[][] {
    return this.#prepared(query)
      .raw()
      .all(...values) as unknown[][];
  }

  /** The first value of each row. */
  column<Value>(query: string, ...values: unknown[]): Value[] {
    return this.values(query, ...values).map(([value]) => value as Value);
  }

  /** Reads that all see the same moment, and hold up no writer. */
  snapshot<Result>(work: () => Result): Result {
    return this.#atomically.deferred(work) as Result;
  }

  /** Whole or absent. A power cut may lose it, along with everything after it. */
  transaction<Result>(work: () => Result): Result {
    return this.#atomically.immediate(work) as Result;
  }

  /** Like `transaction`, but on the disk when it returns, along with everything before it. */
  durableTransaction<Result>(work: () => Result): Result {
    this.database.pragma('synchronous = FULL');
    try {
      return this.transaction(work);
    } finally {
      this.database.pragma('synchronous = NORMAL');
    }
  }

  /** Gives free pages back to the file system, a few at a time. */
  async shrink(): Promise<void> {
    const free = this.database.pragma('freelist_count', { simple: true }) as number;
    for (let freed = 0; freed < free; freed += PAGES_FREED_AT_ONCE) {
      this.database.pragma(`incremental_vacuum(${PAGES_FREED_AT_ONCE})`);
      await setImmediate();
    }
    // Unlike the stronger modes, this one waits for no reader. What it leaves goes with a later checkpoint.
    this.database.pragma('wal_checkpoint(PASSIVE)');
  }

  close(): void {
    this.database.close();
  }

  #prepared(text: string): Statement {
    const statement = this.#statements.get(text) ?? this.database.prepare(text);
    this.#statements.set(text, statement);
    return statement;
  }
}

function connect(path: string): Database {
  const database = openSqlite(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    database.pragma(`page_size = ${PAGE_BYTES}`);
    // Lets pruning give space back in short steps. Only a new file takes the setting without a write.
    if (database.pragma('page_count', { simple: true }) === 0) database.pragma('auto_vacuum = INCREMENTAL');
    migrate(database);
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    // On macOS a plain sync leaves the bytes in the drive's cache.
    database.pragma('fullfsync = ON');
    // Otherwise a pruned run's rows stay readable in the free space of pages that are still in use.
    database.pragma('secure_delete = FAST');
    database.pragma(
      `wal_autocheckpoint = ${LOG_BYTES_BEFORE_COPYING / Number(database.pragma('page_size', { simple: true }))}`,
    );
    database.pragma(`journal_size_limit = ${LOG_BYTES_KEPT}`);
    return database;
  } catch (error) {
    database.close();
    if (!isCorruption(error)) throw error;
    throw new DaybookError(
      {
        code: 'damaged',
        at: { file: path },
        problem: 'the store is damaged, or is not a SQLite file',
        remedy: words`Restore the home folder from a backup, or choose another with ${option('home')}.`,
      },
      { cause: error },
    );
  }
}
