import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../errors.js';
import { isCorruption, openSqlite } from '../../store/sqlite.js';

function faultsOf(file: string): string[] {
  const database = openSqlite(file, { readonly: true });
  try {
    const lines = database.prepare('PRAGMA integrity_check(10)').pluck().all() as string[];
    return lines.flatMap((line) => line.split('\n')).filter((line) => line !== 'ok' && !line.startsWith('***'));
  } catch (error) {
    if (isCorruption(error)) return [messageOf(error)];
    throw error;
  } finally {
    database.close();
  }
}

parentPort?.postMessage(faultsOf(workerData));
