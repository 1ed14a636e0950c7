import { type BigIntStats, statSync } from 'node:fs';
import { uptime } from 'node:os';
import { hashFile } from './files.js';
import { nowMicros, type Store } from './store.js';

/** Changes with every write: unlike the modification time, the change time cannot be set back. */
export const stampOf = (stats: BigIntStats): string =>
  [stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join(':');

const currentStamp = (path: string): string | undefined => {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && stampOf(stats);
};

/** Remembers files' hashes, so that a daily run does not read all of history to learn that it is unchanged. */
export class Fingerprints {
  readonly #store: Store;
  readonly #bootedAt = nowMicros() - uptime() * 1e6;
  readonly #unsaved: { path: string; sha256: string; stamp: string }[] = [];

  constructor(store: Store) {
    this.#store = store;
  }

  /** The file's hash, if it is untouched since it was hashed. */
  recall(path: string, stamp: string): string | undefined {
    // A power cut can keep a file's stamp and lose its bytes.
    const query = 'SELECT sha256 FROM fingerprints WHERE path = ? AND stamp = ? AND taken_at > ?';
    return this.#store.get<{ sha256: string }>(query, path, stamp, this.#bootedAt)?.sha256;
  }

  /** The stamp that the file had when it was last found to have this hash. */
  stampWith(path: string, sha256: string): string | undefined {
    return this.#store.column<string>('SELECT stamp FROM fingerprints WHERE path = ? AND sha256 = ?', path, sha256)[0];
  }

  remember(path: string, sha256: string, stamp = currentStamp(path)): void {
    if (stamp === undefined) return;
    this.#store.run('INSERT OR REPLACE INTO fingerprints VALUES (?, ?, ?, ?)', path, stamp, sha256, nowMicros());
  }

  /** Notes the file's stamp now and leaves storing it to `flush`, since a commit costs more than hashing a small file. */
  rememberLater(path: string, sha256: string, stamp = currentStamp(path)): void {
    if (stamp !== undefined) this.#unsaved.push({ path, sha256, stamp });
  }

  flush(): void {
    const unsaved = this.#unsaved.splice(0);
    if (unsaved.length === 0) return;
    this.#store.transaction(() => {
      for (const { path, sha256, stamp } of unsaved) this.remember(path, sha256, stamp);
    });
  }

  forget(path: string): void {
    this.#store.run('DELETE FROM fingerprints WHERE path = ?', path);
  }

  /** Like `matches`, but reads every byte: a disk can decay without touching a file's stamp. */
  async recheck(path: string, sha256: string): Promise<boolean> {
    const holds = (await hashFile(path).catch(() => undefined)) === sha256;
    if (!holds) this.forget(path);
    return holds;
  }

  /** Whether the file exists and has this hash. */
  async matches(path: string, sha256: string): Promise<boolean> {
    const stamp = currentStamp(path);
    if (stamp === undefined) return false;
    if (this.recall(path, stamp) === sha256) return true;
    if ((await hashFile(path)) !== sha256) return false;
    this.remember(path, sha256, stamp);
    return true;
  }
}
