import { createHash, hash } from 'node:crypto';
import { closeSync, fsync, fsyncSync, mkdirSync, openSync, readSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { promisify } from 'node:util';

const CHUNK_BYTES = 1024 * 1024;

// A new buffer for each file would make the garbage collector go over the whole heap again and again.
const spareBuffers: Buffer[] = [];
const MOST_SPARE_BUFFERS = 8;

/** A file's bytes, in one buffer that each next chunk overwrites. */
export async function* fileChunks(path: string): AsyncGenerator<Buffer> {
  // A trip to the thread pool costs more than reading a small file, and its threads are busy with DuckDB.
  const file = openSync(path, 'r');
  const buffer = spareBuffers.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let length = readSync(file, buffer); length > 0; length = readSync(file, buffer)) {
      yield buffer.subarray(0, length);
      if (length === CHUNK_BYTES) await setImmediate();
    }
  } finally {
    if (spareBuffers.length < MOST_SPARE_BUFFERS) spareBuffers.push(buffer);
    closeSync(file);
  }
}

export async function hashFile(path: string): Promise<string> {
  const hasher = createHash('sha256');
  for await (const chunk of fileChunks(path)) hasher.update(chunk);
  return hasher.digest('hex');
}

/** The SHA-256 of a JSON value, whatever the order of its keys. */
export function hashJson(value: unknown): string {
  return hash('sha256', JSON.stringify(value, withSortedKeys));
}

function withSortedKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Puts a file's bytes, or a folder's list of names, on the disk. */
export async function syncToDisk(path: string): Promise<void> {
  const file = openSync(path, 'r');
  try {
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

/** The same inside a transaction, which cannot wait for a promise. */
export function syncToDiskNow(path: string): void {
  const file = openSync(path, 'r');
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Makes a folder and any that are missing above it, and puts their names on the disk. */
export function makeFolderDurably(path: string, mode?: number): void {
  const topmost = mkdirSync(path, { recursive: true, mode });
  if (topmost === undefined) return;
  for (let made = path; made.length >= topmost.length; made = dirname(made)) syncToDiskNow(dirname(made));
}
