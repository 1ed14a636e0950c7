import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { type Damage, RESTORE, someOf } from './damage.js';

export const storeDamage = (file: string, cause: string): Damage => ({
  kind: 'store',
  subject: file,
  problem: `the SQLite file is damaged (${cause})`,
  remedy: RESTORE,
});

/** SQLite's own check. It is one long call, so it gets a thread and the hashing goes on meanwhile. */
export async function integrityDamage(file: string): Promise<Damage[]> {
  const worker = new Worker(new URL('./integrity-thread.js', import.meta.url), { workerData: file, execArgv: [] });
  const [faults] = (await once(worker, 'message')) as [string[]];
  return faults.length > 0 ? [storeDamage(file, someOf(faults))] : [];
}
