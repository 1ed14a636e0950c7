import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { link, mkdir, rm, symlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { isDataFile } from '../activities/manifest/find-inputs.js';
import { HOUR_MS } from '../core/days.js';
import { badOption, InputError } from '../core/errors.js';
import { unzipped } from '../files/read/zip.js';
import type { Home } from '../store/home.js';

export interface Upload {
  id: string;
  name: string;
  bytes: number;
}

/** A file that a run can be given: one that waits here, or one that a job has in its evidence. */
export interface LocatedUpload {
  name: string;
  path: string;
  isEvidence?: boolean;
}

export interface Unpacked {
  files: Upload[];
  /** The names of what else the archive holds, such as a PDF. */
  passedOver: string[];
}

type Held = Upload & { folder: string; addedAt: number };

const MIB = 1024 ** 2;
export const UPLOAD_LIMITS = { fileBytes: 256 * MIB, totalBytes: 2048 * MIB, files: 200, hours: 24 };
const MAX_NAME_BYTES = 200;

function pastLimit(problem: string): InputError {
  const remedy = 'Remove some files, or run them from the command line, which has no such limit.';
  return new InputError({ code: 'upload_limit', problem, remedy });
}

function checkName(name: string): void {
  if (!/^\.*$|[/\\\p{Cc}]/u.test(name) && Buffer.byteLength(name) <= MAX_NAME_BYTES) return;
  const remedy = `Give a name with no folder in it, of up to ${MAX_NAME_BYTES} bytes.`;
  throw badOption(`${JSON.stringify(name)} is not a file's name`, remedy);
}

/** Opens the file only once it is read. */
async function* contentAt(path: string): AsyncGenerator<Uint8Array> {
  yield* createReadStream(path);
}

/** Takes a file's own name or, if another has that, the same after a number. `taken` is in lower case. */
function takeName(name: string, taken: Set<string>): string {
  let free = name;
  for (let number = 1; taken.has(free.toLowerCase()); number++) free = `(${number}) ${name}`;
  taken.add(free.toLowerCase());
  return free;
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

  /** Holds the data files of a ZIP archive in its place. Each goes by its own name, without the archive's folders. */
  async unpack(id: string, signal: AbortSignal): Promise<Unpacked> {
    const archive = this.get(id);
    const unpacked: Unpacked = { files: [], passedOver: [] };
    try {
      for (const member of await unzipped(archive, () => join(archive.folder, randomUUID()), signal)) {
        const name = basename(member.name);
        if (isDataFile(name, new Set())) unpacked.files.push(await this.add(name, contentAt(member.path)));
        else unpacked.passedOver.push(name);
      }
      return unpacked;
    } catch (error) {
      for (const file of unpacked.files) await this.remove(file.id);
      throw error;
    } finally {
      await this.remove(id);
    }
  }

  get(id: string): LocatedUpload & { folder: string } {
    const upload = this.#held.get(id);
    if (upload) return { name: upload.name, folder: upload.folder, path: join(upload.folder, upload.name) };
    throw new InputError({ code: 'unknown_upload', problem: 'that file is no longer here', remedy: 'Add it again.' });
  }

  async remove(id: string): Promise<void> {
    const upload = this.#held.get(id);
    this.#held.delete(id);
    if (upload) await rm(upload.folder, { recursive: true, force: true });
  }

  /** Gathers files in one folder for as long as `work` lasts, so that a run knows each by its own name. */
  async gathered<Result>(
    files: readonly LocatedUpload[],
    work: (folder: string, names: string[]) => Promise<Result>,
  ): Promise<Result> {
    const taken = new Set<string>();
    const folder = this.#home.workspaces.scratchFile();
    const names: string[] = [];
    await mkdir(folder);
    try {
      for (const file of files) {
        const name = takeName(file.name, taken);
        // A run names a file that it found in an archive after that archive.
        await mkdir(dirname(join(folder, name)), { recursive: true });
        // An upload may be removed during the run. A hard link to evidence would alter its change time, which is checked.
        await (file.isEvidence ? symlink : link)(file.path, join(folder, name));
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
    const oldest = Date.now() - UPLOAD_LIMITS.hours * HOUR_MS;
    for (const { id, addedAt } of this.#held.values()) if (addedAt < oldest) await this.remove(id);
  }
}
