import { createHash } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { fileChunks, hashFile } from './files.js';
import type { Fingerprints } from './fingerprints.js';
import type { Store } from './store.js';
import type { Workspaces } from './workspaces.js';

// A day stores dozens of small tables, in which Parquet's own metadata is much of the size. Larger ones would take too long.
const COMPRESSED_UP_TO_BYTES = 128 * 1024;

/** A small part is one chunk. It is told from a plain one by gzip's first byte, where Parquet has the letter P. */
const GZIP_FIRST_BYTE = 0x1f;

const packed = (chunk: Buffer, position: number): Buffer =>
  position === 0 && chunk.length <= COMPRESSED_UP_TO_BYTES ? gzipSync(chunk) : chunk;

function unpacked(data: Buffer, position: number): Buffer {
  if (position > 0 || data[0] !== GZIP_FIRST_BYTE) return data;
  try {
    return gunzipSync(data, { maxOutputLength: COMPRESSED_UP_TO_BYTES });
  } catch {
    // It is damaged, and will not match its hash.
    return data;
  }
}

/** Parquet files, kept in SQLite in chunks under their SHA-256, and unpacked into a cache for DuckDB. */
export class Parts {
  readonly #store: Store;
  readonly #cache: string;
  readonly #fingerprints: Fingerprints;
  readonly #workspaces: Workspaces;
  /** Nothing outlives such a home, so the cache alone holds its parts. */
  readonly #isTemporary: boolean;

  constructor(
    store: Store,
    cache: string,
    fingerprints: Fingerprints,
    workspaces: Workspaces,
    { isTemporary }: { isTemporary: boolean },
  ) {
    this.#store = store;
    this.#cache = cache;
    this.#fingerprints = fingerprints;
    this.#workspaces = workspaces;
    this.#isTemporary = isTemporary;
  }

  /** Stores a scratch file, and leaves it where it is. */
  async store(path: string): Promise<string> {
    const sha256 = await hashFile(path);
    if (!this.#isTemporary && !this.has(sha256)) await this.#storeChunks(path, sha256);
    return sha256;
  }

  /** Stores a scratch file, unless `storing` does so, and moves it into the cache. */
  async put(path: string, storing = this.store(path)): Promise<string> {
    const sha256 = await storing;
    if (!(await this.isCached(sha256))) await this.#moveToCache(path, sha256);
    if (this.#isTemporary)
      this.#store.run('INSERT OR IGNORE INTO parts VALUES (?, ?)', sha256, statSync(this.pathOf(sha256)).size);
    return sha256;
  }

  /** Moves a scratch file into the cache without storing it. */
  async putInCache(path: string): Promise<string> {
    const sha256 = await hashFile(path);
    if (!(await this.isCached(sha256))) await this.#moveToCache(path, sha256);
    return sha256;
  }

  has(sha256: string): boolean {
    return this.#store.get('SELECT 1 FROM parts WHERE sha256 = ?', sha256) !== undefined;
  }

  /** Makes sure that `pathOf` holds the part. False if the part is missing or damaged. */
  async unpack(sha256: string): Promise<boolean> {
    if (!this.has(sha256)) return false;
    if (await this.isCached(sha256)) return true;

    const path = this.#workspaces.scratchFile();
    const hash = createHash('sha256');
    await writeFile(
      path,
      this.#chunks(sha256, (chunk) => hash.update(chunk)),
    );
    if (hash.digest('hex') === sha256) {
      await this.#moveToCache(path, sha256);
      return true;
    }
    await rm(path);
    this.markDamaged(sha256);
    return false;
  }

  /** Lets the next step that computes these bytes store them afresh. */
  markDamaged(sha256: string): void {
    this.#store.run('DELETE FROM parts WHERE sha256 = ?', sha256);
  }

  /** Reads the part's chunks, whatever the cache holds. */
  async recheck(sha256: string): Promise<boolean> {
    const hash = createHash('sha256');
    for (const _chunk of this.#chunks(sha256, (chunk) => hash.update(chunk))) await setImmediate();
    return hash.digest('hex') === sha256 && this.has(sha256);
  }

  /** Reads the whole cached copy. */
  recheckCached(sha256: string): Promise<boolean> {
    return this.#fingerprints.recheck(this.pathOf(sha256), sha256);
  }

  /** Stores a damaged part again from its cached copy, if that is intact. */
  async restoreFromCache(sha256: string): Promise<void> {
    if (await this.recheckCached(sha256)) await this.#storeChunks(this.pathOf(sha256), sha256);
  }

  /** The hashes of the parts that are in the cache. */
  listCached(): string[] {
    const names = existsSync(this.#cache) ? readdirSync(this.#cache) : [];
    return names.flatMap((name) => /^([0-9a-f]{64})\.parquet$/.exec(name)?.[1] ?? []);
  }

  storedBytes(sha256: string): number {
    return this.#store.column<number>('SELECT total(length(data)) FROM part_chunks WHERE sha256 = ?', sha256)[0] ?? 0;
  }

  /** Call it in a transaction, once no checkpoint names the part. */
  remove(sha256: string): void {
    this.#store.run('DELETE FROM parts WHERE sha256 = ?', sha256);
    this.#store.run('DELETE FROM part_chunks WHERE sha256 = ?', sha256);
    this.uncache(sha256);
  }

  uncache(sha256: string): void {
    this.#store.run('DELETE FROM indexes WHERE sha256 = ?', sha256);
    this.#fingerprints.forget(this.pathOf(sha256));
    rmSync(this.pathOf(sha256), { force: true });
  }

  *#chunks(sha256: string, onChunk: (chunk: Buffer) => void): Generator<Buffer> {
    const query = 'SELECT data FROM part_chunks WHERE sha256 = ? AND position = ?';
    for (let position = 0; ; position++) {
      const chunk = this.#store.get<{ data: Buffer }>(query, sha256, position);
      if (!chunk) return;
      const data = unpacked(chunk.data, position);
      onChunk(data);
      yield data;
    }
  }

  pathOf(sha256: string): string {
    return join(this.#cache, `${sha256}.parquet`);
  }

  isCached(sha256: string): Promise<boolean> {
    return this.#fingerprints.matches(this.pathOf(sha256), sha256);
  }

  async #storeChunks(path: string, sha256: string): Promise<void> {
    let position = 0;
    let bytes = 0;
    // A commit per chunk lets heartbeats and other commands in. The row in `parts` makes them count.
    for await (const chunk of fileChunks(path)) {
      this.#store.run('INSERT OR REPLACE INTO part_chunks VALUES (?, ?, ?)', sha256, position, packed(chunk, position));
      position++;
      bytes += chunk.length;
    }
    this.#store.run('DELETE FROM part_chunks WHERE sha256 = ? AND position >= ?', sha256, position);
    // A prune may have swept the first chunks of an attempt whose run was cancelled meanwhile.
    const insert =
      'INSERT OR IGNORE INTO parts SELECT ?, ? WHERE (SELECT count(*) FROM part_chunks WHERE sha256 = ?) = ?';
    this.#store.run(insert, sha256, bytes, sha256, position);
  }

  async #moveToCache(path: string, sha256: string): Promise<void> {
    await mkdir(this.#cache, { recursive: true, mode: 0o700 });
    await rename(path, this.pathOf(sha256));
    this.#fingerprints.remember(this.pathOf(sha256), sha256);
  }
}
