import { basename } from 'node:path';

export interface SourceFile {
  name: string;
  sha256: string;
  bytes: number;
}

/** The records of a file that start from byte `from` up to, but not including, byte `to`. */
export interface Piece {
  file: SourceFile;
  /** The file's base name. */
  sourceId: string;
  from: number;
  to: number;
}

// Small enough that little is lost to a crash and the cores finish together; large enough to repay a checkpoint.
const PIECE_BYTES = 8 * 1024 * 1024;

/** Every file's pieces, in published order. An empty file has one, so that there are tables to read. */
export function piecesOf(files: readonly SourceFile[]): Piece[] {
  const named = files.map((file) => ({ file, sortKey: Buffer.from(basename(file.name)) }));
  named.sort((left, right) => Buffer.compare(left.sortKey, right.sortKey));
  return named.flatMap(({ file }) =>
    Array.from({ length: Math.max(1, Math.ceil(file.bytes / PIECE_BYTES)) }, (_, index) => ({
      file,
      sourceId: basename(file.name),
      from: index * PIECE_BYTES,
      to: Math.min((index + 1) * PIECE_BYTES, file.bytes),
    })),
  );
}
