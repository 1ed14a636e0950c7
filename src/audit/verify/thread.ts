// The half of a verification that runs on a thread of its own.
import { parentPort, workerData } from 'node:worker_threads';
import { messageOf } from '../../core/errors.js';
import { hashFile } from '../../store/files.js';
import { isCorruption, openSqlite } from '../../store/sqlite.js';
import type { ThreadFindings, ThreadTask } from './alongside.js';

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

const { storeFile, files }: ThreadTask = workerData;
const findings: ThreadFindings = { storeFaults: faultsOf(storeFile), hashes: new Map() };
for (const file of files) findings.hashes.set(file, await hashFile(file).catch(() => undefined));
parentPort?.postMessage(findings);
