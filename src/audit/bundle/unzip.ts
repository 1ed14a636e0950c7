import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Entry, openPromise, type ZipFile } from 'yauzl';
import { DaybookError, hasCode, InputError, messageOf } from '../../core/errors.js';
import { words } from '../../core/phrases.js';
import { hashFile } from '../../store/files.js';

export interface Unpacked {
  path: string;
  bytes: number;
  sha256: string;
}

export interface UnzipOptions {
  maxBytes?: number | undefined;
  signal?: AbortSignal | undefined;
}

const MAX_ENTRIES = 101_000;
const MIB = 1024 * 1024;

/** Real files shrink to a tenth or a fiftieth; only one made to fill a disk shrinks much further. */
const defaultLimit = (zipBytes: number): number => Math.min(Math.max(200 * zipBytes, 64 * MIB), 32 * 1024 * MIB);

export const badBundle = (file: string, problem: string): InputError =>
  new InputError({
    code: 'bad_bundle',
    at: { file },
    problem,
    remedy: 'Give the file exactly as "daybook bundle" wrote it.',
  });

/** Unpacks each entry into `folder` under a number. No name from the zip ever becomes part of a path. */
export async function unzip(
  { path: zipPath, name: file }: { path: string; name: string },
  folder: string,
  options: UnzipOptions,
): Promise<Map<string, Unpacked>> {
  const { signal } = options;
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(zipPath, { autoClose: false, strictFileNames: true, validateEntrySizes: true });
    const entries = await listEntries(zip, file);
    assertFits(entries, file, options.maxBytes ?? defaultLimit((await stat(zipPath)).size));

    const unpacked = new Map<string, Unpacked>();
    for (const entry of entries) {
      if (unpacked.has(entry.fileName)) throw badBundle(file, `it holds ${entry.fileName} twice`);
      const path = join(folder, String(unpacked.size));
      const copy = createWriteStream(path, { flags: 'wx', mode: 0o600 });
      await pipeline(await zip.openReadStreamPromise(entry), copy, signal ? { signal } : {});
      unpacked.set(entry.fileName, { path, bytes: entry.uncompressedSize, sha256: await hashFile(path) });
    }
    return unpacked;
  } catch (error) {
    if (error instanceof DaybookError || signal?.aborted || hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
    if (hasCode(error, 'ENOENT')) throw badBundle(file, 'there is no such file');
    if (hasCode(error, 'EISDIR')) throw badBundle(file, 'this is a folder, not the zip itself');
    throw badBundle(file, `this cannot be read as a zip (${messageOf(error)})`);
  } finally {
    zip?.close();
  }
}

async function listEntries(zip: ZipFile, file: string): Promise<Entry[]> {
  if (zip.entryCount > MAX_ENTRIES) throw badBundle(file, `it has more than ${MAX_ENTRIES} entries`);
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) {
    if (!entry.fileName.endsWith('/')) entries.push(entry);
  }
  return entries;
}

/** The stated sizes can be trusted: reading an entry fails as soon as it passes its own. */
function assertFits(entries: readonly Entry[], file: string, limit: number): void {
  const bytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  if (bytes <= limit) return;
  throw new InputError({
    code: 'bundle_too_large',
    at: { file },
    problem: `it would unpack to ${Math.ceil(bytes / MIB)} MiB, and the limit is ${Math.floor(limit / MIB)} MiB`,
    remedy: words`If you trust its sender and have the space, raise the limit with ${{ key: 'maxBytes', flag: '--max-size' }}.`,
  });
}
