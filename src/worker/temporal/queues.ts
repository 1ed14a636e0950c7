import { hash } from 'node:crypto';
import { statSync, utimesSync } from 'node:fs';
import { ifPossible } from '../../core/system-errors.js';
import { VERSION } from '../../core/version.js';
import type { Home } from '../../store/home.js';
import { isLocked, type Lock, tryLock } from '../../store/locks.js';
import { serverName } from './server.js';

const CLAIM_MS = 200;
// Longer than a step's heartbeat timeout, so that another worker gets its chance first.
const PAUSED_AFTER_MS = 20_000;

const shortHash = (text: string): string => hash('sha256', text).slice(0, 12);

/** Begins the name of all that a home has on a server. The path counts, because a copy of a home has its id but not its runs. */
export const homePrefix = (home: Home): string => `daybook-${shortHash(`${home.id} ${home.path}`)}`;

/** The queue of a home's long-lived workers. One left from before an upgrade would apply the old rules. */
export const workerQueue = (home: Home): string => `${homePrefix(home)}-${VERSION}`;

export const workflowId = (home: Home, run: string): string => `${homePrefix(home)}-${run}`;

// A worker on another server, or on another version's queue, is no use to a command.
const presenceLock = (home: Home): string => home.lockPath(`worker-${shortHash(`${serverName()} ${VERSION}`)}`);

/** A paused worker keeps its lock but stops touching it, and is no more use than a dead one. */
export function hasWorker(home: Home): boolean {
  const path = presenceLock(home);
  return isLocked(path) && Date.now() - statSync(path).mtimeMs < PAUSED_AFTER_MS;
}

/** Tells the home's commands that a worker serves its queue, until the lock is released or the process dies. */
export function announceWorker(home: Home): Lock {
  const path = presenceLock(home);
  let lock: Lock | undefined;
  // Of several workers one holds the lock, and another takes it when that one goes.
  function claim(): void {
    lock ??= tryLock(path, 'exclusive');
    utimesSync(path, new Date(), new Date());
  }
  claim();
  const claims = setInterval(() => ifPossible(claim), CLAIM_MS);
  return {
    release() {
      clearInterval(claims);
      lock?.release();
    },
  };
}
