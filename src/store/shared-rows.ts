import type { Store } from './store.js';

/** Rows with the ids `first` to `last`, which stand in a run's list from `position` on. */
export interface Span {
  position: number;
  first: number;
  last: number;
}

interface Layout<Row> {
  table: string;
  /** The table of the spans that name its rows. */
  spans: string;
  columns: readonly (keyof Row & string)[];
  /** The columns in which two versions of the same thing agree, such as a file's name and path. */
  identity: readonly (keyof Row & string)[];
}

// The ids left free after a row that starts a series, for the rows that later days add behind it.
const ROOM = 2 ** 20;

const matching = (columns: readonly string[]): string =>
  columns.map((column) => `${column} IS @${column}`).join(' AND ');

/**
 * Rows that many runs list, stored once. A new row takes the id after that of the row before it, so that a folder
 * which gains a file each day stays one span.
 */
export class SharedRows<Row extends { position: number }> {
  readonly #store: Store;
  readonly #layout: Layout<Row>;
  readonly #find: string;

  constructor(store: Store, layout: Layout<Row>) {
    this.#store = store;
    this.#layout = layout;
    this.#find = `SELECT id FROM ${layout.table} WHERE ${matching(layout.columns)} ORDER BY id DESC LIMIT 1`;
  }

  /** Stores the rows that are new, and gives spans that list them all. Call it in a transaction. */
  spansOf(rows: readonly Row[]): Span[] {
    const spans: Span[] = [];
    for (const row of rows) {
      const span = spans.at(-1);
      const id = this.#store.get<{ id: number }>(this.#find, row)?.id ?? this.#add(row, span && span.last + 1);
      const continues = span && id === span.last + 1 && row.position === span.position + id - span.first;
      if (continues) span.last = id;
      else spans.push({ position: row.position, first: id, last: id });
    }
    return spans;
  }

  /** Removes the rows that no run lists any more. */
  removeUnlisted(): void {
    const { table, spans } = this.#layout;
    this.#store.run(`
      WITH listed AS (SELECT first, max(last) AS last FROM ${spans} GROUP BY first)
      DELETE FROM ${table} WHERE id NOT IN (SELECT id FROM listed CROSS JOIN ${table} ON id BETWEEN first AND last)`);
  }

  #add(row: Row, next: number | undefined): number {
    const { table, columns, identity } = this.#layout;
    // A file that changes every day would otherwise take the id that tomorrow's new file needs.
    const objection = `SELECT 1 FROM ${table} WHERE id = @next OR (${matching(identity)})`;
    const canFollow = next !== undefined && !this.#store.get(objection, { ...row, next });
    const id = canFollow ? next : this.#highestId() + ROOM;
    const values = columns.map((column) => `@${column}`);
    this.#store.run(`INSERT INTO ${table} (id, ${columns}) VALUES (@id, ${values})`, { ...row, id });
    return id;
  }

  #highestId(): number {
    return this.#store.get<{ id: number | null }>(`SELECT max(id) AS id FROM ${this.#layout.table}`)?.id ?? 0;
  }
}
