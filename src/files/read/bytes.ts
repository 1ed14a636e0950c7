import { closeSync, createReadStream, createWriteStream, openSync, readSync, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { hasCode, InputError, messageOf, type Place } from '../../core/errors.js';
import { type Mention, option, words } from '../../core/phrases.js';
import { throwIfSystemError } from '../../core/system-errors.js';
import type { Session } from '../../duckdb/session.js';
import { checkUnpackedSize, MAX_LINE_BYTES } from './limits.js';
import type { SourceFile } from './model.js';

const CHUNK_BYTES = 1 << 20;
export const UTF8_BOM = '\xEF\xBB\xBF';

export const withoutBom = (bytes: string): string =>
  bytes.startsWith(UTF8_BOM) ? bytes.slice(UTF8_BOM.length) : bytes;

const USUAL_HEAD_BYTES = 32 << 10;
const USUAL_LINE_BYTES = 4 << 10;
const TAIL_BYTES = 512;
const ENOUGH_HEAD_LINES = 30;

/** The start of a file, one character for each byte. */
export interface Head {
  bytes: string;
  isWhole: boolean;
}

export function readHead(path: string): Head {
  const head = readStart(path, USUAL_HEAD_BYTES);
  const isEnough = head.isWhole || head.bytes.split('\n', ENOUGH_HEAD_LINES).length === ENOUGH_HEAD_LINES;
  return isEnough ? head : readStart(path, MAX_LINE_BYTES + USUAL_HEAD_BYTES);
}

function readStart(path: string, size: number): Head {
  const bytes = readAt(path, 0, size);
  return { bytes: bytes.toString('latin1'), isWhole: bytes.length < size };
}

/** The end of a UTF-8 file, but nothing before `start`. */
export const readTail = (path: string, start: number, size = TAIL_BYTES): string =>
  readAt(path, Math.max(start, statSync(path).size - size), size).toString();

/** Finds any line of over three times the limit, with a glance at every few megabytes. */
export function hasHugeLine(path: string): boolean {
  const { size } = statSync(path);
  for (let position = 0; position + MAX_LINE_BYTES < size; position += 2 * MAX_LINE_BYTES) {
    const lacksLineEnd = (length: number): boolean => {
      const bytes = readAt(path, position, length);
      return !bytes.includes('\n') && !bytes.includes('\r');
    };
    if (lacksLineEnd(USUAL_LINE_BYTES) && lacksLineEnd(MAX_LINE_BYTES + 1)) return true;
  }
  return false;
}

// A new buffer for each of many small files keeps the garbage collector busy.
const usualBuffer = Buffer.allocUnsafe(USUAL_HEAD_BYTES);

/** The next call overwrites what it gives. */
function readAt(path: string, position: number, size: number): Buffer {
  const buffer = size <= usualBuffer.length ? usualBuffer : Buffer.allocUnsafe(size);
  const descriptor = openSync(path, 'r');
  try {
    return buffer.subarray(0, readSync(descriptor, buffer, 0, size, position));
  } finally {
    closeSync(descriptor);
  }
}

export const chunksOf = (path: string, start = 0): AsyncIterable<Buffer> =>
  createReadStream(path, { start, highWaterMark: CHUNK_BYTES });

/** A file in chunks that each end with a line feed. */
export async function* wholeLines(path: string): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of chunksOf(path)) {
    const bytes = Buffer.concat([rest, chunk]);
    const end = bytes.lastIndexOf('\n') + 1;
    if (end > 0) yield bytes.subarray(0, end);
    rest = bytes.subarray(end);
  }
}

export async function writeScratch(session: Session, content: AsyncIterable<Buffer | string>): Promise<string> {
  const path = session.scratchFile('txt');
  await pipeline(content, createWriteStream(path, { mode: 0o600 }), { signal: session.signal });
  return path;
}

export async function gunzipped(session: Session, file: SourceFile): Promise<string> {
  const packedBytes = statSync(file.path).size;
  async function* unpacked(): AsyncGenerator<Buffer> {
    const gunzip = createGunzip({ chunkSize: CHUNK_BYTES });
    // A failure reaches the loop below, because the pipeline destroys the stream with it.
    pipeline(chunksOf(file.path), gunzip).catch(() => {});
    let size = 0;
    for await (const chunk of gunzip) {
      size += chunk.length;
      checkUnpackedSize(size, packedBytes, { file: file.name });
      yield chunk;
    }
  }
  try {
    return await writeScratch(session, unpacked());
  } catch (error) {
    throw hasCode(error, 'Z_DATA_ERROR', 'Z_BUF_ERROR') ? damaged(file, 'gzip', error) : error;
  }
}

/** A UTF-8 copy of a text file. */
export async function decoded(session: Session, file: SourceFile, encoding: string): Promise<string> {
  async function* text(): AsyncGenerator<string> {
    const decoder = new TextDecoder(encoding, { fatal: true });
    for await (const chunk of chunksOf(file.path)) yield decoder.decode(chunk, { stream: true });
    yield decoder.decode();
  }
  try {
    return await writeScratch(session, text());
  } catch (error) {
    throw hasCode(error, 'ERR_ENCODING_INVALID_ENCODED_DATA') ? wrongEncoding({ file: file.name }, encoding) : error;
  }
}

const FOR_ONE_FILE: Mention = {
  ...option('perFile', { FILE: { encoding: 'windows-1252' } }),
  afterFlag: ['FILE:encoding=windows-1252'],
};

export const wrongEncoding = (at: Place, encoding = 'UTF-8'): InputError =>
  new InputError({
    code: 'wrong_encoding',
    at,
    problem: `this is not ${encoding} text`,
    remedy: words`Name its encoding: ${option('reading.encoding', 'windows-1252')} for CSV from a Western European or American Excel, ${option('reading.encoding', 'utf-16le')} for "Unicode Text". Or save it as UTF-8.\nThat option would garble the accents in files that are UTF-8. To reconcile both kinds, give ${FOR_ONE_FILE}.`,
  });

export function damaged(file: SourceFile, format: string, cause: unknown): InputError {
  throwIfSystemError(cause);
  return new InputError({
    code: 'unreadable_file',
    at: { file: file.name },
    problem: `this ${format} file is damaged or cut short: ${messageOf(cause).split('\n')[0]?.replaceAll(file.path, file.name)}`,
    problemWithoutCells: `this ${format} file is damaged or cut short`,
    remedy: 'Download or export it again.',
  });
}
