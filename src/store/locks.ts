import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { hasCode } from '../core/errors.js';
import { openSqlite } from './sqlite.js';

/** A lock on an empty SQLite file. The system releases it when its process dies, even by SIGKILL. */
export interface Lock {
  release(): void;
}

export type LockKind = 'exclusive' | 'shared';

const RETRY_MS = 15;

export function tryLock(path: string, kind: LockKind): Lock | undefined {
  const file = openSqlite(path, { timeout: 0 });
  try {
    // A journal on disk would outlive a killed holder.
    file.pragma('journal_mode = MEMORY');
    file.exec(kind === 'exclusive' ? 'BEGIN EXCLUSIVE' : 'BEGIN; SELECT count(*) FROM sqlite_schema');
    return { release: () => void file.close() };
  } catch (error) {
    file.close();
    if (hasCode(error, 'SQLITE_BUSY')) return undefined;
    throw error;
  }
}

export async function waitForLock(path: string, kind: LockKind, signal?: AbortSignal): Promise<Lock> {
  for (;;) {
    const lock = tryLock(path, kind);
    if (lock) return lock;
    await setTimeout(RETRY_MS);
    signal?.throwIfAborted();
  }
}

/** Whether a live process holds the exclusive lock. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const lock = tryLock(path, 'shared');
  lock?.release();
  return lock === undefined;
}
