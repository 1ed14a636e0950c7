import { createHash } from 'node:crypto';
import type { Home } from '../../store/home.js';
import { isLocked, type Lock, tryLock } from '../../store/locks.js';
import { serverName } from './server.js';

const CLAIM_MS = 200;

const shortHash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);

/** The queue of a home's long-lived workers. The path counts, because a copy of a home has its id but not its runs. */
export const homeQueue = (home: Home): string => `daybook-${shortHash(`${home.id} ${home.path}`)}`;

export const workflowId = (home: Home, run: string): string => `${homeQueue(home)}-${run}`;

// A worker on another server is no use to a command, so each server has a lock of its own.
const presenceLock = (home: Home): string => home.lockPath(`worker-${shortHash(serverName())}`);

export const hasWorker = (home: Home): boolean => isLocked(presenceLock(home));

/** Tells the home's commands that a worker serves its queue, until the lock is released or the process dies. */
export function announceWorker(home: Home): Lock {
  const path = presenceLock(home);
  let lock: Lock | undefined;
  // Of several workers one holds the lock, and another takes it when that one goes.
  function claim(): void {
    lock ??= tryLock(path, 'exclusive');
  }
  const claims = setInterval(claim, CLAIM_MS);
  claim();
  return {
    release() {
      clearInterval(claims);
      lock?.release();
    },
  };
}
