import { hashJson } from './files.js';
import type { Parts } from './parts.js';
import type { Store } from './store.js';

/** A Parquet file in the cache that was worked out from some checkpoints. */
export interface Index {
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

  /** Intact indexes that cover as many of the checkpoints as any do. They may cover others too. */
  async find(recipe: unknown, checkpoints: readonly number[]): Promise<Index[]> {
    const wanted = new Set(checkpoints);
    const found: Index[] = [];
    for (const row of this.#rows()) {
      if (row.digest !== digestOf(recipe, row.sha256, row.checkpoints)) continue;
      const covered: number[] = JSON.parse(row.checkpoints);
      if (!covered.some((id) => wanted.has(id)) || !(await this.#parts.isCached(row.sha256))) continue;
      for (const id of covered) wanted.delete(id);
      found.push({ path: this.#parts.pathOf(row.sha256), checkpoints: covered });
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
    return { path: this.#parts.pathOf(sha256), checkpoints };
  }

  /** The hashes of the indexes that cover only these checkpoints. */
  within(checkpoints: ReadonlySet<number>): string[] {
    const query = `
      SELECT sha256 FROM indexes WHERE json_valid(checkpoints)
        AND NOT EXISTS (SELECT 1 FROM json_each(checkpoints) WHERE value NOT IN (SELECT value FROM json_each(?)))`;
    return this.#store.column(query, JSON.stringify([...checkpoints]));
  }

  #rows(): IndexRow[] {
    return this.#store.all('SELECT sha256, checkpoints, digest FROM indexes ORDER BY rowid');
  }
}
