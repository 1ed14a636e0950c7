import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { invariant } from '../errors.js';
import { isLocked, type Lock, tryLock } from './locks.js';

const LOCK_NAME = /^([0-9a-f]{16})\.lock$/;
// A lock file exists for an instant before it is held.
const CLAIM_GRACE_MS = 10_000;

/**
 * Each open home has a workspace: a scratch folder and a lock beside it.
 * The lock tells other processes that its owner, and so the owner's runs, are alive.
 */
export class Workspaces {
  readonly owner = randomBytes(8).toString('hex');
  readonly scratch: string;
  readonly #root: string;
  readonly #lock: Lock;
  #filesNamed = 0;

  constructor(root: string) {
    this.#root = root;
    this.scratch = join(root, this.owner);
    const lock = tryLock(this.#lockPath(this.owner), 'exclusive');
    invariant(lock, 'a new workspace is free');
    this.#lock = lock;
    mkdirSync(this.scratch, { mode: 0o700 });
  }

  scratchFile(): string {
    return join(this.scratch, `file-${++this.#filesNamed}`);
  }

  isAlive(owner: string): boolean {
    return owner === this.owner || isLocked(this.#lockPath(owner));
  }

  /** Removes what killed processes left. */
  sweep(): void {
    const names = readdirSync(this.#root);
    for (const name of names) {
      const owner = LOCK_NAME.exec(name)?.[1];
      if (!owner) continue;
      const madeAt = statSync(this.#lockPath(owner), { throwIfNoEntry: false })?.mtimeMs ?? 0;
      const isBeingClaimed = !names.includes(owner) && Date.now() - madeAt < CLAIM_GRACE_MS;
      if (!isBeingClaimed && !this.isAlive(owner)) this.#remove(owner);
    }
  }

  close(): void {
    this.#lock.release();
    this.#remove(this.owner);
  }

  #remove(owner: string): void {
    rmSync(join(this.#root, owner), { recursive: true, force: true, maxRetries: 3 });
    rmSync(this.#lockPath(owner), { force: true });
  }

  #lockPath(owner: string): string {
    return join(this.#root, `${owner}.lock`);
  }
}
