import { createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { crc32, createInflateRaw } from 'node:zlib';
import type { Entry, ZipFile } from 'yauzl';
import { InputError } from '../../core/errors.js';
import { damaged } from './bytes.js';
import { checkUnpackedSize, pastLimit } from './limits.js';
import type { SourceFile } from './model.js';

const MAX_ENTRIES = 10_000;
const INFLATED_CHUNK_BYTES = 128 << 10;
/** A folder's own entry, and what macOS adds. */
const NO_CONTENT = /\/$|(^|\/)(\.[^/]|__MACOSX\/)/;

/** A workbook is a ZIP archive too, so only the name tells a packed folder. */
export const isZip = (name: string): boolean => /\.zip$/i.test(name);

export interface OpenZip {
  zip: ZipFile;
  entries: Entry[];
}

/** Lists an archive that is within the limits. The caller closes it. `format` is what messages call it. */
export async function openZip(archive: SourceFile, format: string): Promise<OpenZip> {
  const { openPromise } = await import('yauzl');
  let zip: ZipFile | undefined;
  try {
    zip = await openPromise(archive.path, { autoClose: false });
    return { zip, entries: await entriesOf(zip, archive) };
  } catch (error) {
    zip?.close();
    throw error instanceof InputError ? error : damaged(archive, format, error);
  }
}

async function entriesOf(zip: ZipFile, archive: SourceFile): Promise<Entry[]> {
  const at = { file: archive.name };
  if (zip.entryCount > MAX_ENTRIES) {
    throw pastLimit(at, `it holds more than the limit of ${MAX_ENTRIES} files`, 'Give only the tables that it holds.');
  }
  const entries: Entry[] = [];
  for await (const entry of zip.eachEntry()) entries.push(entry);
  if (entries.some((entry) => entry.isEncrypted())) {
    throw new InputError({ code: 'unreadable_file', at, problem: 'it has a password', remedy: 'Unpack it first.' });
  }
  const unpackedBytes = entries.reduce((sum, entry) => sum + entry.uncompressedSize, 0);
  checkUnpackedSize(unpackedBytes, statSync(archive.path).size, at);
  return entries;
}

/** An entry, held to its declared size and checksum: one changed byte may be a changed amount. */
export async function* contentOf(zip: ZipFile, entry: Entry): AsyncGenerator<Buffer> {
  let checksum = 0;
  let size = 0;
  for await (const chunk of await unpacked(zip, entry)) {
    size += chunk.length;
    if (size > entry.uncompressedSize) throw new Error(`${entry.fileName} is larger than it says`);
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (checksum !== entry.crc32) throw new Error(`${entry.fileName} fails its checksum`);
}

/** yauzl would inflate in small chunks, and each is a trip to another thread. */
async function unpacked(zip: ZipFile, entry: Entry): Promise<AsyncIterable<Buffer>> {
  if (!entry.isCompressed()) return zip.openReadStreamPromise(entry);
  const inflate = createInflateRaw({ chunkSize: INFLATED_CHUNK_BYTES });
  // A failure reaches the reader, because the pipeline destroys the stream with it.
  pipeline(await zip.openReadStreamPromise(entry, { decodeFileData: false }), inflate).catch(() => {});
  return inflate;
}

/**
 * Unpacks the files of an archive, in the order of their names. Each is written to a path that `scratchFile` gives, so
 * no name from the archive becomes part of a path.
 */
export async function unzipped(
  archive: SourceFile,
  scratchFile: () => string,
  signal: AbortSignal,
): Promise<SourceFile[]> {
  const { zip, entries } = await openZip(archive, 'ZIP');
  const wanted = entries.filter(({ fileName }) => !NO_CONTENT.test(fileName));
  try {
    const files: SourceFile[] = [];
    for (const entry of wanted.sort((one, other) => (one.fileName < other.fileName ? -1 : 1))) {
      const path = scratchFile();
      await pipeline(contentOf(zip, entry), createWriteStream(path, { mode: 0o600 }), { signal });
      files.push({ path, name: `${archive.name}/${entry.fileName}` });
    }
    return files;
  } catch (error) {
    signal.throwIfAborted();
    throw damaged(archive, 'ZIP', error);
  } finally {
    zip.close();
  }
}
