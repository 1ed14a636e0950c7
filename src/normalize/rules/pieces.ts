import { basename } from 'node:path';

export interface SourceFile {
  name: string;
  sha256: string;
  bytes: number;
}

/** The records of a file that start from byte `from` up to, but not including, byte `to`. */
export interface FileRange {
  file: SourceFile;
  /** The file's base name. */
  sourceId: string;
  from: number;
  to: number;
}

/** What one step parses: a part of a large file, one whole file, or several small ones. */
export type Piece = [FileRange, ...FileRange[]];

// Small enough that little is lost to a crash and the cores finish together; large enough to repay a checkpoint.
const PIECE_BYTES = 8 * 1024 * 1024;
// A checkpoint costs as much as parsing a file of this size, so such files share one where there are many.
const SMALL_FILE_BYTES = 256 * 1024;
const MANY_FILES = 100;
const MAX_FILES_IN_PIECE = 1000;

export const bytesIn = (ranges: readonly FileRange[]): number =>
  ranges.reduce((sum, { from, to }) => sum + to - from, 0);

/** An empty file has one range, so that there are tables to read. */
function rangesOf(file: SourceFile): FileRange[] {
  return Array.from({ length: Math.max(1, Math.ceil(file.bytes / PIECE_BYTES)) }, (_, index) => ({
    file,
    sourceId: basename(file.name),
    from: index * PIECE_BYTES,
    to: Math.min((index + 1) * PIECE_BYTES, file.bytes),
  }));
}

function inPublishedOrder(files: readonly SourceFile[]): SourceFile[] {
  const named = files.map((file) => ({ file, sortKey: Buffer.from(basename(file.name)) }));
  return named.sort((left, right) => Buffer.compare(left.sortKey, right.sortKey)).map(({ file }) => file);
}

/** One file in 256 starts a piece by its hash alone, so that adding or changing a file leaves most pieces as they were. */
const mayJoinPiece = (file: SourceFile): boolean => file.bytes < SMALL_FILE_BYTES && !file.sha256.startsWith('00');

/** Every file's records, in published order. */
export function piecesOf(files: readonly SourceFile[]): Piece[] {
  const pieces: Piece[] = [];
  let bytesLeft = 0;
  for (const range of inPublishedOrder(files).flatMap(rangesOf)) {
    const { file } = range;
    const last = pieces.at(-1);
    const hasRoom = last && last.length < MAX_FILES_IN_PIECE && file.bytes < bytesLeft;
    if (files.length > MANY_FILES && hasRoom && mayJoinPiece(file)) {
      last.push(range);
      bytesLeft -= file.bytes;
    } else {
      pieces.push([range]);
      bytesLeft = file.bytes < SMALL_FILE_BYTES ? PIECE_BYTES - file.bytes : 0;
    }
  }
  return pieces;
}
