import type { Store } from './store.js';

/** A file in an archive. One that holds no data was not kept, and has no `content`. */
export interface ArchiveEntry {
  name: string;
  content?: { sha256: string; bytes: number };
}

/** Remembers what each ZIP archive held, so that a daily run does not unpack all of history again. */
export class Archives {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  recall(sha256: string): ArchiveEntry[] | undefined {
    const query = 'SELECT entries FROM archives WHERE sha256 = ? AND json_valid(entries)';
    const row = this.#store.get<{ entries: string }>(query, sha256);
    return row && JSON.parse(row.entries);
  }

  remember(sha256: string, entries: readonly ArchiveEntry[]): void {
    this.#store.run('INSERT OR REPLACE INTO archives VALUES (?, ?)', sha256, JSON.stringify(entries));
  }

  /** Forgets the archives that held a file with this hash, and so the names in them. */
  forgetHolding(sha256: string): void {
    this.#store.run('DELETE FROM archives WHERE instr(entries, ?)', sha256);
  }
}
