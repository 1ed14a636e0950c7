import type { Content } from './evidence.js';
import { SharedRows } from './shared-rows.js';
import type { Store } from './store.js';

/** An input that has been copied into the evidence. */
export interface KeptFile extends Content {
  role: string;
  /** The path as the user would write it. */
  name: string;
  /** Where it was read from. Only the manifest step ever opens this. */
  path: string;
}

export interface ManifestFile extends KeptFile {
  /** Its place in the manifest, from 0. */
  position: number;
}

/** Which files each run read. */
export class Manifests {
  readonly #store: Store;
  readonly #files: SharedRows<ManifestFile>;

  constructor(store: Store) {
    this.#store = store;
    this.#files = new SharedRows(store, {
      table: 'files',
      spans: 'file_spans',
      columns: ['role', 'name', 'path', 'sha256', 'bytes'],
      identity: ['name', 'path'],
    });
  }

  /** Call it inside a transaction, once the evidence is on the disk. */
  record(run: string, files: readonly KeptFile[], notices: readonly string[]): void {
    const spans = this.#files.spansOf(files.map((file, position) => ({ ...file, position })));
    for (const { position, first, last } of spans) {
      this.#store.run('INSERT INTO file_spans VALUES (?, ?, ?, ?)', run, position, first, last);
    }
    this.#store.run('UPDATE runs SET notices = ? WHERE id = ?', JSON.stringify(notices), run);
  }

  has(run: string): boolean {
    return this.#storedNotices(run) !== null;
  }

  /** The files at positions `from` up to, but not including, `to`. */
  files(run: string, { from, to } = { from: 0, to: Number.MAX_SAFE_INTEGER }): ManifestFile[] {
    const query = `
      SELECT position + id - first AS position, role, name, path, sha256, bytes
      FROM file_spans CROSS JOIN files
        ON id BETWEEN max(first, first + @from - position) AND min(last, first + @to - position - 1)
      WHERE run = @run ORDER BY 1`;
    return this.#store.all(query, { run, from, to });
  }

  /** The hash of every file that any run read. */
  contents(): string[] {
    return this.#store.column('SELECT DISTINCT sha256 FROM run_files');
  }

  /** Where runs read a file with this hash. */
  usesOf(sha256: string): { run: string; name: string; path: string }[] {
    return this.#store.all('SELECT run, name, path FROM run_files WHERE sha256 = ?', sha256);
  }

  /** Removes the names of the files that no run lists any more. */
  removeUnlisted(): void {
    this.#files.removeUnlisted();
  }

  /** What the user should know about the choice of files. */
  notices(run: string): string[] {
    return JSON.parse(this.#storedNotices(run) ?? '[]');
  }

  #storedNotices(run: string): string | null {
    return this.#store.get<{ notices: string | null }>('SELECT notices FROM runs WHERE id = ?', run)?.notices ?? null;
  }
}
