import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { link, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { badOption, InputError } from '../core/errors.js';
import type { Home } from '../store/home.js';

export interface Upload {
  id: string;
  name: string;
  bytes: number;
}

type Held = Upload & { folder: string; addedAt: number };

const MIB = 1024 ** 2;
export const UPLOAD_LIMITS = { fileBytes: 256 * MIB, totalBytes: 2048 * MIB, files: 200, hours: 24 };
const MAX_NAME_BYTES = 200;

function pastLimit(problem: string): InputError {
  const remedy = 'Remove some files, or give them to "daybook reconcile", which has no such limit.';
  return new InputError({ code: 'upload_limit', problem, remedy });
}

function checkName(name: string): void {
  if (!/^\.*$|[/\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES) return;
  const remedy = `Give a name with no folder in it, of up to ${MAX_NAME_BYTES} bytes.`;
  throw badOption(`${JSON.stringify(name)} is not a file's name`, remedy);
}

/** Files that wait to be run. They go by ids, so no caller ever names a path, and they go when the home closes. */
export class Uploads {
  readonly #home: Home;
  readonly #held = new Map<string, Held>();

  constructor(home: Home) {
    this.#home = home;
  }

  /** `declaredBytes` lets a file that is too large be refused before it is sent. */
  async add(name: string, content: AsyncIterable<Uint8Array>, declaredBytes = 0): Promise<Upload> {
    checkName(name);
    await this.#removeStale();
    if (this.#held.size >= UPLOAD_LIMITS.files) throw pastLimit(`${UPLOAD_LIMITS.files} files are waiting already`);
    const folder = this.#home.workspaces.scratchFile();
    const upload: Held = { id: randomUUID(), name, bytes: 0, folder, addedAt: Date.now() };
    this.#held.set(upload.id, upload);
    try {
      this.#checkRoom(upload, declaredBytes);
      await mkdir(folder);
      await pipeline(this.#counted(upload, content), createWriteStream(join(folder, name)));
      return { id: upload.id, name, bytes: upload.bytes };
    } catch (error) {
      await this.remove(upload.id);
      throw error;
    }
  }

  get(id: string): Upload & { folder: string } {
    const upload = this.#held.get(id);
    if (upload) return upload;
    throw new InputError({ code: 'unknown_upload', problem: 'that file is no longer here', remedy: 'Add it again.' });
  }

  async remove(id: string): Promise<void> {
    const upload = this.#held.get(id);
    this.#held.delete(id);
    if (upload) await rm(upload.folder, { recursive: true, force: true });
  }

  /** Gathers files in one folder for as long as `work` lasts, so that a run knows each by its own name. */
  async gathered<Result>(
    ids: readonly string[],
    work: (folder: string, names: string[]) => Promise<Result>,
  ): Promise<Result> {
    const uploads = ids.map((id) => this.get(id));
    const folder = this.#home.workspaces.scratchFile();
    const names: string[] = [];
    await mkdir(folder);
    try {
      for (const upload of uploads) {
        let name = upload.name;
        while (names.some((taken) => taken.toLowerCase() === name.toLowerCase())) name = `(${names.length}) ${name}`;
        await link(join(upload.folder, upload.name), join(folder, name));
        names.push(name);
      }
      return await work(folder, names);
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  async *#counted(upload: Held, content: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of content) {
      this.#checkRoom(upload, chunk.length);
      upload.bytes += chunk.length;
      yield chunk;
    }
  }

  #checkRoom({ name, bytes }: Held, more: number): void {
    const { fileBytes, totalBytes } = UPLOAD_LIMITS;
    if (bytes + more > fileBytes) throw pastLimit(`${name} is larger than ${fileBytes / MIB} MiB`);
    const held = [...this.#held.values()].reduce((sum, upload) => sum + upload.bytes, 0);
    if (held + more > totalBytes) throw pastLimit(`the waiting files would pass ${totalBytes / MIB} MiB`);
  }

  async #removeStale(): Promise<void> {
    const oldest = Date.now() - UPLOAD_LIMITS.hours * 3_600_000;
    for (const { id, addedAt } of this.#held.values()) if (addedAt < oldest) await this.remove(id);
  }
}
