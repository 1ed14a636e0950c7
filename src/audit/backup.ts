import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { hasCode, InputError, messageOf } from '../core/errors.js';
import type { AuditOptions } from '../runs/options.js';
import { withExistingHome } from '../runs/with-home.js';
import { makeFolderDurably, syncToDisk } from '../store/files.js';
import { type Home, STORE_FILE } from '../store/home.js';
import { withoutPruning } from '../store/pruning-lock.js';
import { PULLED_CONTENTS } from '../store/pulls.js';
import { openSqlite } from '../store/sqlite.js';
import { type Verification, verify } from './verify/index.js';

/** The copy, and what `verify` found in it. */
export interface Backup extends Verification {
  folder: string;
}

const PAGES_AT_ONCE = 256;

/** Copies the home, as of one moment, into a new or empty folder. The copy is itself a home. Jobs may run meanwhile. */
export async function backup(folder: string, options: AuditOptions = {}): Promise<Backup> {
  const target = resolve(folder);
  await withExistingHome(options, async (home) => {
    await claim(target);
    try {
      await withoutPruning(home, () => copyHome(home, target, options.signal), options.signal);
    } catch (error) {
      for (const name of await namesIn(target)) await rm(join(target, name), { recursive: true, force: true });
      throw error;
    }
  });
  return { folder: target, ...(await verify({ home: target, signal: options.signal })) };
}

// A disk that is mounted on the folder has that one entry.
const namesIn = async (folder: string): Promise<string[]> =>
  (await readdir(folder)).filter((name) => name !== 'lost+found');

async function claim(folder: string): Promise<void> {
  const refusal = (problem: string): InputError =>
    new InputError({
      code: 'output_in_use',
      at: { file: folder },
      problem,
      remedy: 'Name a new or empty folder that you can write to. Nothing was changed there.',
    });
  try {
    makeFolderDurably(folder, 0o700);
    if ((await namesIn(folder)).length > 0) throw refusal('the folder is not empty');
    // Of two backups into one folder, only one can make this.
    await mkdir(join(folder, 'evidence'), { mode: 0o700 });
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST')) throw error;
    throw refusal(`a backup cannot be put here (${messageOf(error)})`);
  }
}

/** The store gets its name last, so that a backup that was cut short is not taken for a home. */
async function copyHome(home: Home, folder: string, signal?: AbortSignal): Promise<void> {
  const draft = join(folder, `${STORE_FILE}.partial`);
  await writeFile(join(folder, '.gitignore'), '*\n', { mode: 0o600 });
  await writeFile(draft, '', { mode: 0o600 });
  await copyStore(home, draft, signal);

  // What is missing from the home is missing from the copy, and its verification says so.
  for (const sha256 of detach(draft).filter((content) => existsSync(home.evidence.pathOf(content)))) {
    signal?.throwIfAborted();
    const copy = join(folder, 'evidence', sha256);
    await copyFile(home.evidence.pathOf(sha256), copy, constants.COPYFILE_FICLONE);
    await chmod(copy, 0o600);
    await syncToDisk(copy);
  }
  for (const path of [join(folder, 'evidence'), draft, folder]) await syncToDisk(path);
  await rename(draft, join(folder, STORE_FILE));
  await syncToDisk(folder);
}

async function copyStore(home: Home, path: string, signal?: AbortSignal): Promise<void> {
  const source = openSqlite(join(home.path, STORE_FILE), { readonly: true });
  try {
    // Without a read held open, SQLite starts the copy again each time that a job writes.
    source.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
    await source.backup(path, {
      progress() {
        signal?.throwIfAborted();
        return PAGES_AT_ONCE;
      },
    });
  } finally {
    source.close();
  }
}

/** Drops what belongs to the live home, and gives the evidence that the copy refers to. */
function detach(path: string): string[] {
  const copy = openSqlite(path, {});
  try {
    // Opening the copy would otherwise take a running job's draft for a dead one's, and remove it.
    copy.exec('DELETE FROM publications; DELETE FROM fingerprints');
    return copy.prepare(`SELECT sha256 FROM run_files UNION ${PULLED_CONTENTS}`).pluck().all() as string[];
  } finally {
    copy.close();
  }
}
