import { randomBytes } from 'node:crypto';
import { lstatSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { invariant } from '../core/errors.js';
import { ifPossible } from '../core/system-errors.js';
import { isLocked, type Lock, tryLock } from './locks.js';

// A lock file exists for an instant before it is held.
const CLAIM_GRACE_MS = 10_000;
const PROBE_BYTES = 64 * 1024;

/**
 * Each open home has a workspace: a scratch folder and a lock beside it.
 * The lock tells other processes that its owner, and so the owner's runs, are alive.
 */
export class Workspaces {
  readonly owner = randomBytes(8).toString('hex');
  readonly scratch: string;
  readonly #root: string;
  readonly #prefix: string;
  #lock: Lock | undefined;
  #filesNamed = 0;

  /** Removes what killed processes left in `root`, and takes a workspace there. */
  constructor(root: string, prefix = '') {
    this.#root = root;
    this.#prefix = prefix;
    this.scratch = this.#folderOf(this.owner);
    ifPossible(() => this.#sweep());
    try {
      this.#lock = tryLock(this.#lockPath(this.owner), 'exclusive');
      invariant(this.#lock, 'a new workspace is free');
      mkdirSync(this.scratch, { mode: 0o700 });
    } catch (error) {
      this.close();
      throw error;
    }
  }

  scratchFile(): string {
    return join(this.scratch, `file-${++this.#filesNamed}`);
  }

  /** Throws if the disk takes no more. Unlike asking for its free space, this also meets quotas. */
  probe(): void {
    const path = join(this.scratch, 'probe');
    try {
      writeFileSync(path, randomBytes(PROBE_BYTES));
    } finally {
      rmSync(path, { force: true });
    }
  }

  isAlive(owner: string): boolean {
    return owner === this.owner || isLocked(this.#lockPath(owner));
  }

  /** The scratch folders whose owners have gone. */
  leftovers(): string[] {
    const abandoned = this.#entries().filter(({ owner, isLock }) => !isLock && !this.isAlive(owner));
    return abandoned.map(({ path }) => path);
  }

  close(): void {
    this.#lock?.release();
    ifPossible(() => this.#remove(this.owner));
  }

  #entries(): { path: string; owner: string; isLock: boolean }[] {
    const pattern = new RegExp(`^${this.#prefix}([0-9a-f]{16})(\\.lock)?$`);
    return readdirSync(this.#root).flatMap((name) => {
      const [, owner, lock] = pattern.exec(name) ?? [];
      return owner ? { path: join(this.#root, name), owner, isLock: lock !== undefined } : [];
    });
  }

  #sweep(): void {
    for (const { path, owner, isLock } of this.#entries()) {
      ifPossible(() => {
        const { uid, mtimeMs } = lstatSync(path);
        // The system's temporary folder is shared with other users.
        const isAnothers = this.#prefix !== '' && uid !== process.getuid?.();
        const mayBeClaimed = isLock && Date.now() - mtimeMs < CLAIM_GRACE_MS;
        if (!isAnothers && !mayBeClaimed && !this.isAlive(owner)) this.#remove(owner);
      });
    }
  }

  #remove(owner: string): void {
    rmSync(this.#folderOf(owner), { recursive: true, force: true, maxRetries: 3 });
    rmSync(this.#lockPath(owner), { force: true });
  }

  #folderOf(owner: string): string {
    return join(this.#root, this.#prefix + owner);
  }

  #lockPath(owner: string): string {
    return `${this.#folderOf(owner)}.lock`;
  }
}

/** A private folder for work that has no home. If the process is killed, the next such work removes it. */
export async function withTemporaryFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const workspace = new Workspaces(tmpdir(), 'daybook-');
  try {
    return await work(workspace.scratch);
  } finally {
    workspace.close();
  }
}
