import { hashJson } from './files.js';
import type { Parts } from './parts.js';
import type { Store } from './store.js';

/** A Parquet file in the cache that was worked out from some checkpoints. */
export interface Index {
  sha256: string;
  path: string;
  checkpoints: number[];
}

type IndexRow = Record<'sha256' | 'checkpoints' | 'digest', string>;

const digestOf = (recipe: unknown, sha256: string, checkpoints: string): string =>
  hashJson([recipe, sha256, checkpoints]);

/**
 * Indexes live only in the cache: whoever misses one makes it again. A `recipe` is JSON for all that decides an index's
 * rows, so that one which another version made is never used.
 */
export class Indexes {
  readonly #store: Store;
  readonly #parts: Parts;

  constructor(store: Store, parts: Parts) {
    this.#store = store;
    this.#parts = parts;
  }

  /** Every intact index that covers any of the checkpoints. */
  async find(recipe: unknown, checkpoints: readonly number[]): Promise<Index[]> {
    const wanted = new Set(checkpoints);
    const found: Index[] = [];
    for (const index of this.#madeBy(recipe)) {
      if (index.checkpoints.some((id) => wanted.has(id)) && (await this.#parts.isCached(index.sha256)))
        found.push(index);
    }
    return found;
  }

  /** Moves a scratch file into the cache. */
  async add(recipe: unknown, checkpoints: number[], path: string): Promise<Index> {
    const sha256 = await this.#parts.putInCache(path);
    const covered = JSON.stringify(checkpoints);
    this.#store.run(
      'INSERT OR IGNORE INTO indexes VALUES (?, ?, ?)',
      sha256,
      covered,
      digestOf(recipe, sha256, covered),
    );
    return { sha256, path: this.#parts.pathOf(sha256), checkpoints };
  }

  /** The hashes of the indexes that cover only these checkpoints. */
  within(checkpoints: ReadonlySet<number>): string[] {
    const query = `
      SELECT sha256 FROM indexes WHERE json_valid(checkpoints)
        AND NOT EXISTS (SELECT 1 FROM json_each(checkpoints) WHERE value NOT IN (SELECT value FROM json_each(?)))`;
    return this.#store.column(query, JSON.stringify([...checkpoints]));
  }

  #madeBy(recipe: unknown): Index[] {
    return this.#store
      .all<IndexRow>('SELECT sha256, checkpoints, digest FROM indexes ORDER BY rowid')
      .filter(({ sha256, checkpoints, digest }) => digest === digestOf(recipe, sha256, checkpoints))
      .map(({ sha256, checkpoints }) => ({
        sha256,
        path: this.#parts.pathOf(sha256),
        checkpoints: JSON.parse(checkpoints),
      }));
  }
}
