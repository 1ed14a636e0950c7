import { createWriteStream, existsSync } from 'node:fs';
import { rename, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { badOption, hasCode, InputError, messageOf } from '../../core/errors.js';
import { option, words } from '../../core/phrases.js';
import { zipOf } from '../../files/write/zip.js';
import type { AuditOptions } from '../../runs/options.js';
import { readableRun } from '../../runs/readable-run.js';
import { withExistingHome } from '../../runs/with-home.js';
import { hashFile, syncToDisk } from '../../store/files.js';
import type { Home } from '../../store/home.js';
import { readOnlyHome } from '../../store/opened.js';
import { withoutPruning } from '../../store/pruning-lock.js';
import { type Encrypt, type EncryptionOptions, encryptionFor } from './age.js';
import { type Entry, gatherEntries } from './gather.js';

export interface Bundle {
  run: string;
  /** The month, if it is a bundle of a close. */
  period: string | null;
  file: string;
  bytes: number;
  sha256: string;
  seal: string | null;
  /** The names in the zip. Those under `evidence/` are the raw inputs. */
  entries: string[];
  encrypted: boolean;
  /** How many decisions it holds. */
  decisions: number;
  /** The newest seal of its chain, which also covers those decisions. */
  newestSeal: string | null;
}

export interface BundleOptions extends AuditOptions, EncryptionOptions {
  out: string;
  /** Whose close is meant, if several jobs have closed the month. */
  job?: string | undefined;
}

const MONTH = /^\d{4}[-/.]\d/;

/** Writes one zip from which anyone can check a run, or a closed month such as `2026-01`. It holds the raw input files. */
export async function bundle(run: string, options: BundleOptions): Promise<Bundle> {
  const file = resolve(options.out);
  assertFree(file);
  if (options.job !== undefined && !MONTH.test(run)) {
    throw badOption(
      words`${option('job')} chooses among the closes of a month`,
      'For a run, give its id; "daybook runs" lists them.',
    );
  }
  const encrypt = await encryptionFor(file, options);
  return withExistingHome(options, (home) =>
    withoutPruning(
      home,
      async () => {
        // Its checkpoints are not those under the seals, so a bundle of them would prove nothing.
        if (home.store.opened) throw readOnlyHome(home.store.opened);
        const close = MONTH.test(run) ? (await import('./close.js')).closeToBundle(home, run, options.job) : undefined;
        const readable = await readableRun(home, close?.run ?? run, options);
        const { entries, ...log } = await gatherEntries(home, { run: readable, close }, options);
        const mtime = new Date(readable.startedAt / 1000);
        await writeZip(home, entries, { file, mtime, encrypt }, options.signal);
        return {
          run: readable.id,
          period: close?.subject ?? null,
          file,
          bytes: (await stat(file)).size,
          sha256: await hashFile(file),
          seal: home.seals.find('run', readable.id)?.seal ?? null,
          entries: entries.map(({ name }) => name),
          encrypted: encrypt !== undefined,
          ...log,
        };
      },
      options.signal,
    ),
  );
}

function refusal(file: string, problem: string): InputError {
  const remedy = 'Name a new file, such as january.zip, in a folder that you can write to.';
  return new InputError({ code: 'output_in_use', at: { file }, problem, remedy });
}

function assertFree(file: string): void {
  if (existsSync(file)) throw refusal(file, 'this exists already, and a bundle replaces nothing');
}

async function writeZip(
  home: Home,
  entries: readonly Entry[],
  { file, mtime, encrypt }: { file: string; mtime: Date; encrypt: Encrypt | undefined },
  signal?: AbortSignal,
): Promise<void> {
  const writeThrough = async (draft: string): Promise<void> => {
    const bytes = await zipOf(entries, mtime);
    await pipeline(
      encrypt ? await encrypt(bytes) : bytes,
      createWriteStream(draft, { mode: 0o600, flush: true }),
      signal ? { signal } : {},
    );
    assertFree(file);
    await rename(draft, file);
    await syncToDisk(dirname(file));
  };
  try {
    await home.publisher.withDraft(file, writeThrough);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST')) throw error;
    throw refusal(file, `the bundle cannot be put here (${messageOf(error)})`);
  }
}
