import { setTimeout } from 'node:timers/promises';
import type { AuditOptions } from '../../runs/options.js';
import type { Home } from '../../store/home.js';
import { tryPruningLock } from '../../store/pruning-lock.js';

const RETRY_MS = 100;

// A run touches nothing stored before its manifest step, and beginning that step is a write.
const WORKING_RUN = `
  SELECT id FROM runs
  WHERE status = 'running' AND is_alive(owner) AND EXISTS (SELECT 1 FROM run_steps WHERE run = id AND name = 'manifest')`;

/**
 * Waits until no job is at work and nothing is reading the store's results, then runs `work` in a durable transaction.
 * A job that starts meanwhile waits for the commit, so it never finds something that is about to go.
 */
export async function whenQuiet<Result>(home: Home, options: AuditOptions, work: () => Result): Promise<Result> {
  for (let tries = 0; ; tries++) {
    options.signal?.throwIfAborted();
    const attempt = tryQuietly(home, work);
    if ('result' in attempt) return attempt.result;
    if (tries === 0) options.onNotice?.(`Waiting for ${attempt.obstacle} to finish.`);
    await setTimeout(RETRY_MS);
  }
}

function tryQuietly<Result>(home: Home, work: () => Result): { result: Result } | { obstacle: string } {
  const lock = tryPruningLock(home);
  if (!lock) return { obstacle: 'a backup or a command that reads results' };
  try {
    return home.store.durableTransaction(() => {
      const working = home.store.get<{ id: string }>(WORKING_RUN);
      return working ? { obstacle: `run ${working.id}` } : { result: work() };
    });
  } finally {
    lock.release();
  }
}
