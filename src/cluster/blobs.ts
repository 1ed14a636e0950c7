import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import pLimit from 'p-limit';
import { DaybookError, invariant } from '../core/errors.js';
import { together } from '../core/together.js';
import { damaged } from '../store/damaged.js';
import type { Home } from '../store/home.js';
import { copyObject, hasObject, type ObjectVersion, readObject, writeObject } from '../store/s3.js';

/** Files under their SHA-256: a home's evidence, a home's parts, or a folder in the object store. */
export interface Blobs {
  has(sha256: string): Promise<boolean>;
  /** Fails, at the latest at the end of the stream, unless the bytes have this hash. */
  read(sha256: string): Promise<Readable>;
  write(sha256: string, bytes: Readable): Promise<void>;
}

const COPIES_AT_ONCE = 8;
// Node's usual 64 KiB make sixteen times as many trips through the thread pool and the streams.
const LARGE_CHUNKS = { highWaterMark: 1024 * 1024 };

/** Puts a blob in place without its bytes passing through this machine. False if it cannot. */
export type Shortcut = (sha256: string) => Promise<boolean>;

export async function copyMissing(
  hashes: Iterable<string>,
  from: Blobs,
  to: Blobs,
  shortcut?: Shortcut,
): Promise<void> {
  const limit = pLimit(COPIES_AT_ONCE);
  let hasFailed = false;
  async function copy(sha256: string): Promise<void> {
    try {
      if (hasFailed || (await to.has(sha256)) || (await shortcut?.(sha256))) return;
      await to.write(sha256, await from.read(sha256));
    } catch (error) {
      hasFailed = true;
      throw error;
    }
  }
  await together([...new Set(hashes)].map((sha256) => limit(copy, sha256)));
}

export async function writeJson(blobs: Blobs, value: unknown): Promise<string> {
  const bytes = Buffer.from(JSON.stringify(value));
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  await blobs.write(sha256, Readable.from([bytes]));
  return sha256;
}

export async function readJson<Value>(blobs: Blobs, sha256: string): Promise<Value> {
  return (await json(await blobs.read(sha256))) as Value;
}

export const evidenceOf = (home: Home): Blobs => ({
  has: (sha256) => home.evidence.holds(sha256),
  read: async (sha256) => createReadStream(await home.evidence.open({ name: 'an input', sha256 }), LARGE_CHUNKS),
  write: (_sha256, bytes) =>
    viaFile(home, bytes, async (path) => {
      await home.evidence.keep(path, { reread: true });
      await home.evidence.sync();
    }),
});

export const partsOf = (home: Home): Blobs => ({
  has: (sha256) => home.parts.unpack(sha256),
  async read(sha256) {
    if (!(await home.parts.unpack(sha256))) throw damaged(`part ${sha256} is damaged`);
    return createReadStream(home.parts.pathOf(sha256), LARGE_CHUNKS);
  },
  write: (_sha256, bytes) => viaFile(home, bytes, (path) => home.parts.put(path)),
});

async function viaFile(home: Home, bytes: Readable, keep: (path: string) => Promise<unknown>): Promise<void> {
  const path = home.workspaces.scratchFile();
  try {
    await pipeline(bytes, createWriteStream(path, LARGE_CHUNKS));
    await keep(path);
  } finally {
    await rm(path, { force: true });
  }
}

/** A folder in the object store, with a count of the bytes that passed through this handle. */
export class ObjectFolder implements Blobs {
  readonly moved = { read: 0, written: 0 };
  readonly #url: string;
  readonly #signal: AbortSignal;

  constructor(url: string, signal: AbortSignal) {
    this.#url = url;
    this.#signal = signal;
  }

  has(sha256: string): Promise<boolean> {
    return hasObject(this.#urlOf(sha256), this.#signal);
  }

  async read(sha256: string): Promise<Readable> {
    const body = await readObject(this.#urlOf(sha256), this.#signal);
    if (!body) throw this.#lost(sha256);
    return Readable.from(this.#verified(sha256, body));
  }

  write(sha256: string, bytes: Readable): Promise<void> {
    const body = Readable.from(this.#counted(bytes, 'written'));
    return writeObject(this.#urlOf(sha256), body, this.#signal).finally(() => bytes.destroy());
  }

  copyIn(sha256: string, source: ObjectVersion): Promise<boolean> {
    return copyObject(source, this.#urlOf(sha256), this.#signal);
  }

  async *#counted(bytes: Readable, direction: 'read' | 'written'): AsyncGenerator<Buffer> {
    for await (const chunk of bytes) {
      this.moved[direction] += chunk.length;
      yield chunk;
    }
  }

  async *#verified(sha256: string, body: Readable): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const chunk of this.#counted(body, 'read')) {
      hash.update(chunk);
      yield chunk;
    }
    if (hash.digest('hex') !== sha256) throw this.#lost(sha256);
  }

  #urlOf(sha256: string): string {
    invariant(/^[0-9a-f]{64}$/.test(sha256), 'a blob is named by its hash');
    return `${this.#url}/${sha256}`;
  }

  #lost(sha256: string): DaybookError {
    return new DaybookError({
      code: 'lost_in_transit',
      at: { file: this.#urlOf(sha256) },
      problem: 'the object is missing, or does not match its hash',
      remedy: 'Run the command again, which sends it afresh. Finished steps are reused.',
    });
  }
}
