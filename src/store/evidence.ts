import { type BigIntStats, chmodSync, constants, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { DaybookError } from '../core/errors.js';
import { together } from '../core/together.js';
import type { Archives } from './archives.js';
import { hashFile, syncToDisk } from './files.js';
import { type Fingerprints, stampOf } from './fingerprints.js';
import type { Workspaces } from './workspaces.js';

export interface Content {
  sha256: string;
  bytes: number;
}

// Some file systems keep times to two seconds, so a file younger than that could change under one stamp.
const SETTLED_AFTER_MS = 2000;

const statOf = (path: string): BigIntStats => statSync(path, { bigint: true });

/** Copies of the inputs, each named by its SHA-256. Every later step reads these, never the originals. */
export class Evidence {
  readonly folder: string;
  readonly #fingerprints: Fingerprints;
  readonly #archives: Archives;
  readonly #workspaces: Workspaces;

  constructor(folder: string, fingerprints: Fingerprints, archives: Archives, workspaces: Workspaces) {
    this.folder = folder;
    this.#fingerprints = fingerprints;
    this.#archives = archives;
    this.#workspaces = workspaces;
  }

  /** Keeps a copy of the file. Call `sync` before recording anything that refers to it. */
  async keep(path: string, { reread }: { reread: boolean }): Promise<Content> {
    const before = statOf(path);
    const isSettled = Date.now() - Number(before.ctimeMs) > SETTLED_AFTER_MS;
    const known = reread ? undefined : this.#fingerprints.recall(path, stampOf(before));
    if (known && (await this.holds(known))) return { sha256: known, bytes: Number(before.size) };

    const sha256 = await this.#copyIn(path, before);
    if (isSettled) this.#fingerprints.rememberLater(path, sha256, stampOf(before));
    return { sha256, bytes: Number(before.size) };
  }

  /** The hash of a user's file as it is now. It keeps nothing. */
  async hashOfOriginal(path: string): Promise<string> {
    return this.#fingerprints.recall(path, stampOf(statOf(path))) ?? hashFile(path);
  }

  sync(): Promise<void> {
    this.#fingerprints.flush();
    return syncToDisk(this.folder);
  }

  /** The path of the copy, once it is known to be intact. */
  async open({ name, sha256 }: { name: string; sha256: string }): Promise<string> {
    if (await this.holds(sha256)) return this.pathOf(sha256);
    throw new DaybookError({
      code: 'damaged',
      at: { file: this.pathOf(sha256) },
      problem: `the stored copy of ${name} is missing or damaged`,
      remedy: 'Run a job on the original file again, which restores the copy, or take it from a backup.',
    });
  }

  /** The hashes of the copies that are in the folder. */
  list(): string[] {
    return readdirSync(this.folder).filter((name) => /^[0-9a-f]{64}$/.test(name));
  }

  /** Reads the whole copy. One that fails is not used again until it is restored. */
  recheck(sha256: string): Promise<boolean> {
    return this.#fingerprints.recheck(this.pathOf(sha256), sha256);
  }

  remove(sha256: string): void {
    this.#archives.forgetHolding(sha256);
    this.#fingerprints.forget(this.pathOf(sha256));
    rmSync(this.pathOf(sha256), { force: true });
  }

  pathOf(sha256: string): string {
    return join(this.folder, sha256);
  }

  /** Whether the copy is there, and intact. */
  holds(sha256: string): Promise<boolean> {
    return this.#fingerprints.matches(this.pathOf(sha256), sha256);
  }

  async #copyIn(path: string, before: BigIntStats): Promise<string> {
    const copy = this.#workspaces.scratchFile();
    try {
      await copyFile(path, copy, constants.COPYFILE_FICLONE);
      if (stampOf(statOf(path)) !== stampOf(before)) throw changedWhileRead(path);
      chmodSync(copy, 0o600);
      const [sha256] = await together([hashFile(copy), syncToDisk(copy)]);
      if (await this.holds(sha256)) {
        rmSync(copy);
      } else {
        renameSync(copy, this.pathOf(sha256));
        this.#fingerprints.rememberLater(this.pathOf(sha256), sha256);
      }
      return sha256;
    } catch (error) {
      rmSync(copy, { force: true });
      throw error;
    }
  }
}

function changedWhileRead(file: string): DaybookError {
  return new DaybookError({
    code: 'input_changed',
    at: { file },
    problem: 'the file changed while it was being read',
    remedy: 'Wait until it is fully written, then run again.',
  });
}
