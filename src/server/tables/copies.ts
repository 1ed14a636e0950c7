import { rm } from 'node:fs/promises';
import pLimit from 'p-limit';
import { parquetFiles, type Relation, type Sql, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { WIDE_GROUP_BYTES } from '../../files/write/table.js';
import type { Home } from '../../store/home.js';
import { isLabel } from './columns.js';
import { columnAt, derivedTable, type Table } from './table.js';

export interface TableCopy extends Table {
  path: string;
  /** Every value of each column of a few labels, such as `status`. */
  choices: Choices;
}

export type Choices = Record<string, string[]>;

export interface Selection {
  path: string;
  count: number;
}

const MAX_CHOICES = 200;
const MAX_TABLES = 16;
const MAX_SELECTIONS = 32;
/** A page reads only the groups that its rows are in. */
const GROUP_ROWS = 8192;

/** The rows with their `place`, counted from 0. */
export const placed = ({ path }: { path: string }): Relation =>
  sql`SELECT *, file_row_number AS place FROM ${parquetFiles([path])}`;

/** Scratch files by key. The one that has gone unused for longest makes way for a new one. */
class RecentFiles<File extends { path: string }> {
  readonly #files = new Map<string, File>();
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  get(key: string): File | undefined {
    const file = this.#files.get(key);
    if (!file) return undefined;
    // A Map keeps its keys in the order in which they were set.
    this.#files.delete(key);
    this.#files.set(key, file);
    return file;
  }

  /** `make` writes to `path`, which is removed if it fails or another caller has made the same file meanwhile. */
  async getOrMake(key: string, path: string, make: () => Promise<File>): Promise<File> {
    try {
      const file = this.get(key) ?? (await make());
      if (!this.#files.has(key)) this.#files.set(key, file);
      for (const [oldKey, old] of [...this.#files].slice(0, -this.#most)) {
        this.#files.delete(oldKey);
        await rm(old.path, { force: true });
      }
      return this.get(key) ?? file;
    } finally {
      if (this.#files.get(key)?.path !== path) await rm(path, { force: true });
    }
  }
}

/**
 * The store derives a table each time that it is read, and sorts it. For paging, that is done once, into a scratch
 * file that lasts as long as the open home.
 */
export class TableCopies {
  readonly home: Home;
  readonly #closing: AbortSignal;
  readonly #tables = new RecentFiles<TableCopy>(MAX_TABLES);
  readonly #selections = new RecentFiles<Selection>(MAX_SELECTIONS);
  readonly #inTurn = pLimit(1);

  /** A copy serves every caller, so only `closing` stops its making. */
  constructor(home: Home, closing: AbortSignal) {
    this.home = home;
    this.#closing = closing;
  }

  /** The table without waiting for a sort: its copy, if that has been made. */
  async asItStands(run: string, name: string, session: Session): Promise<Table | TableCopy> {
    return this.#tables.get(`${run}/${name}`) ?? derivedTable(this.home, session, run, name);
  }

  async copy(run: string, name: string): Promise<TableCopy> {
    const key = `${run}/${name}`;
    const path = this.home.workspaces.scratchFile();
    const make = (): Promise<TableCopy> =>
      this.home.tables.withSession((session) => this.#write(session, run, name, path), this.#closing);
    return this.#tables.get(key) ?? this.#inTurn(() => this.#tables.getOrMake(key, path, make));
  }

  /** Keeps the places of a search or a sort, so that its other pages cost no more than any page. */
  selection(session: Session, places: Relation): Promise<Selection> {
    const path = this.home.workspaces.scratchFile();
    return this.#selections.getOrMake(places.text, path, async () => ({
      path,
      count: await session.run(sql`COPY ${places} TO ${path} (FORMAT parquet, DICTIONARY_SIZE_LIMIT 0)`),
    }));
  }

  async #write(session: Session, run: string, name: string, path: string): Promise<TableCopy> {
    const table = await derivedTable(this.home, session, run, name);
    const bounded = table.isWide ? sql`, ROW_GROUP_SIZE_BYTES ${WIDE_GROUP_BYTES}` : sql``;
    await session.run(sql`COPY ${table.rows} TO ${path} (FORMAT parquet, ROW_GROUP_SIZE ${GROUP_ROWS} ${bounded})`);

    const choices: Choices = {};
    for (const [index, column] of table.columns.entries()) {
      if (!isLabel(column)) continue;
      const values = await choicesOf(session, path, columnAt(index));
      if (values) choices[column.name] ??= values;
    }
    return { ...table, rows: sql`FROM ${parquetFiles([path])}`, path, choices };
  }
}

async function choicesOf(session: Session, path: string, column: Sql): Promise<string[] | undefined> {
  const rows = await session.all<{ value: string }>(sql`
    SELECT DISTINCT ${column} AS value FROM ${parquetFiles([path])} WHERE value <> ''
    ORDER BY value LIMIT ${MAX_CHOICES + 1}`);
  return rows.length > MAX_CHOICES ? undefined : rows.map(({ value }) => value);
}
