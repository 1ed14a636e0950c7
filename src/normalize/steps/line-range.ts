import { closeSync, openSync, readSync } from 'node:fs';

export const LINE_FEED = 0x0a;
const STRIDE_BYTES = 64 * 1024;

/** The lines of a file that start from byte `from` up to, but not including, byte `to`. */
export interface LineRange {
  path: string;
  from: number;
  to: number;
}

export type WholeLines = { bytes: Buffer } | { overlongLine: number };

// Kept between calls: memory that is new to the process costs more than the read that fills it.
let reused = Buffer.alloc(0);

/**
 * Reads a range's lines whole, so ranges that tile a file share out its lines without anyone reading it first.
 * The bytes are good until the next call. A range must be no longer than `maxLineBytes`.
 */
export function readLines({ path, from, to }: LineRange, maxLineBytes: number): WholeLines {
  const file = openSync(path, 'r');
  try {
    const start = from === 0 ? 0 : endOfLine(file, from - 1, to);
    if (start >= to) return { bytes: Buffer.alloc(0) };

    const end = endOfLine(file, to - 1, to + maxLineBytes);
    if (reused.length < end - start) reused = Buffer.allocUnsafeSlow(end - start + STRIDE_BYTES);
    const bytes = reused.subarray(0, readSync(file, reused, 0, end - start, start));
    const lastStart = bytes.subarray(0, -1).lastIndexOf(LINE_FEED) + 1;
    if (bytes.length - lastStart <= maxLineBytes) return { bytes };
    return { overlongLine: lineFeedsIn({ path, from: 0, to: start + lastStart }) + 1 };
  } finally {
    closeSync(file);
  }
}

function* strides(file: number, from: number, to: number): Generator<Buffer> {
  const buffer = Buffer.allocUnsafe(STRIDE_BYTES);
  for (let at = from; at < to; at += STRIDE_BYTES) {
    const length = readSync(file, buffer, 0, Math.min(STRIDE_BYTES, to - at), at);
    if (length === 0) return;
    yield buffer.subarray(0, length);
  }
}

/** The offset just past the line that holds byte `from`, or `limit` if that comes first. */
function endOfLine(file: number, from: number, limit: number): number {
  let at = from;
  for (const stride of strides(file, from, limit)) {
    const feed = stride.indexOf(LINE_FEED);
    if (feed >= 0) return at + feed + 1;
    at += stride.length;
  }
  return at;
}

export function lineFeedsIn({ path, from, to }: LineRange): number {
  const file = openSync(path, 'r');
  try {
    let feeds = 0;
    for (const stride of strides(file, from, to)) {
      for (let at = 0; at < stride.length; at++) if (stride[at] === LINE_FEED) feeds++;
    }
    return feeds;
  } finally {
    closeSync(file);
  }
}
