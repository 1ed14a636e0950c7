import type { Home } from './home.js';
import { type Lock, tryLock, waitForLock } from './locks.js';

/** Waits for a prune that is at work, and keeps others away until the lock is released. */
export const holdOffPruning = (home: Home, signal?: AbortSignal): Promise<Lock> =>
  waitForLock(home.lockPath('prune'), 'shared', signal);

/** Keeps a prune away while the work lasts. Running jobs need no lock: a prune waits for them by itself. */
export async function withoutPruning<Result>(
  home: Home,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  const lock = await holdOffPruning(home, signal);
  try {
    return await work();
  } finally {
    lock.release();
  }
}

export const tryPruningLock = (home: Home): Lock | undefined => tryLock(home.lockPath('prune'), 'exclusive');
