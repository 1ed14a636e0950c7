// yazl, which packs bundles, takes each checksum in JavaScript, and that is slower than packing the sheet. fflate lays an
// archive out around what zlib has packed.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { constants, crc32, deflateRaw, deflateRawSync } from 'node:zlib';
import { Zip, type ZipInputFile } from 'fflate';
import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';

export interface Part {
  path: string;
  /** Called when the parts before it have been written. Each piece is packed alone, so they should be large. */
  xml(): Iterable<string> | AsyncIterable<string | Buffer>;
}

const DEFLATE = 8;
const PIECES_AT_ONCE = 3;
/** Past 4 GiB a streamed zip needs ZIP64, in a form that Excel calls damaged. The rest is room for the list of parts. */
const MAX_BYTES = 2 ** 32 - 2 ** 24;

/** Pieces that end in a flush make one stream when they are joined, so several cores can pack them. */
const packed = (piece: Buffer): Promise<Buffer> =>
  promisify(deflateRaw)(piece, { level: 1, finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 * 1024 });

const END_OF_STREAM = deflateRawSync('');

function assertFits(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  throw new InputError({
    code: 'past_limit',
    problem: 'the workbook or one of its sheets would be larger than the limit of 4 GiB',
    remedy: words`Choose another ${option('format')}.`,
  });
}

/** Gives the entry the size and checksum of the bytes that have passed. */
async function* measured(part: Part, entry: ZipInputFile): AsyncGenerator<Buffer> {
  for await (const piece of part.xml()) {
    const bytes = typeof piece === 'string' ? Buffer.from(piece) : piece;
    entry.crc = crc32(bytes, entry.crc);
    entry.size += bytes.length;
    assertFits(entry.size);
    yield bytes;
  }
}

async function addPart(zip: Zip, part: Part, signal: AbortSignal): Promise<void> {
  // A zip holds local times, so a local date gives the same bytes in every zone.
  const mtime = new Date(2000, 0, 1, 12);
  const entry: ZipInputFile = { filename: part.path, compression: DEFLATE, mtime, size: 0, crc: 0 };
  zip.add(entry);
  const source = Readable.from(measured(part, entry), { highWaterMark: 2 });
  try {
    for await (const bytes of source.map(packed, { concurrency: PIECES_AT_ONCE })) {
      signal.throwIfAborted();
      entry.ondata?.(null, bytes, false);
    }
    entry.ondata?.(null, END_OF_STREAM, true);
  } finally {
    // A sheet may have a query under way, which must end before the caller closes DuckDB.
    await finished(source.destroy()).catch(() => {});
  }
}

/** Writes the zip file that a workbook is. */
export async function writeArchive(parts: readonly Part[], path: string, signal: AbortSignal): Promise<void> {
  const file = openSync(path, 'w');
  let written = 0;
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    written += bytes.length;
    assertFits(written);
    writeFileSync(file, bytes);
  });
  try {
    for (const part of parts) await addPart(zip, part, signal);
    zip.end();
  } finally {
    closeSync(file);
  }
}
