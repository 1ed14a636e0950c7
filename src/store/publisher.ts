import { randomBytes } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, InputError, messageOf } from '../errors.js';
import { syncToDiskNow } from './files.js';
import { waitForLock } from './locks.js';
import { assertAbsent, assertReplaceable, finishFolder } from './output-folder.js';
import type { Destination } from './request.js';
import type { Store } from './store.js';
import type { Workspaces } from './workspaces.js';

interface Publication {
  /** Where the new result is written, beside its destination. */
  draft: string;
  folder: string;
}

const retiredPath = ({ draft }: Publication): string => `${draft}-old`;

/** Puts a folder of results in place. A reader finds the old result, the new one or for an instant none; never a mix. */
export class Publisher {
  readonly #store: Store;
  readonly #workspaces: Workspaces;
  readonly #lockPath: string;

  constructor(store: Store, workspaces: Workspaces, lockPath: string) {
    this.#store = store;
    this.#workspaces = workspaces;
    this.#lockPath = lockPath;
  }

  /** Refuses a destination early, before any work is spent on it. */
  check(destination: Destination): Promise<void> {
    return this.#exclusively(() => assertFree(destination, { byHash: false }));
  }

  /** `complete` runs just before the swap, in one transaction with it, and throws to prevent it. */
  async publish(
    destination: Destination,
    write: (draft: string) => Promise<void>,
    complete?: (draft: string) => void,
  ): Promise<void> {
    const folder = followLinks(destination.folder);
    const draft = join(dirname(folder), `.${basename(folder)}.daybook-${randomBytes(4).toString('hex')}`);
    const publication = { draft, folder };
    const insert = 'INSERT INTO publications VALUES (?, ?, ?)';
    this.#store.durableTransaction(() => this.#store.run(insert, draft, folder, this.#workspaces.owner));
    try {
      mkdirSync(draft, { recursive: true });
      // Whoever could not read the old result must not be able to read the new one.
      if (existsSync(folder)) chmodSync(draft, statSync(folder).mode);
      await write(draft);
      await finishFolder(draft);
      await this.#exclusively(async () => {
        await assertFree(destination, { byHash: true });
        this.#store.durableTransaction(() => {
          complete?.(draft);
          swap(publication);
        });
      });
    } catch (error) {
      throw explained(error, destination.folder);
    } finally {
      this.#settle(publication);
    }
  }

  /** Finishes or removes what killed processes left half published. */
  recover(): void {
    for (const publication of this.#store.all<Publication & { owner: string }>('SELECT * FROM publications')) {
      if (!this.#workspaces.isAlive(publication.owner)) this.#store.transaction(() => this.#settle(publication));
    }
  }

  #settle(publication: Publication): void {
    const { draft, folder } = publication;
    const retired = retiredPath(publication);
    // The old result is retired only once the draft is whole, so the swap can always be finished.
    if (existsSync(retired) && existsSync(draft) && !existsSync(folder)) renameSync(draft, folder);
    for (const leftover of [retired, draft].filter(existsSync)) rmSync(leftover, { recursive: true, force: true });
    this.#store.run('DELETE FROM publications WHERE draft = ?', draft);
  }

  async #exclusively(work: () => Promise<void>): Promise<void> {
    const lock = await waitForLock(this.#lockPath, 'exclusive');
    try {
      await work();
    } finally {
      lock.release();
    }
  }
}

const followLinks = (folder: string): string => (existsSync(folder) ? realpathSync(folder) : folder);

async function assertFree({ folder, datasets }: Destination, options: { byHash: boolean }): Promise<void> {
  if (datasets) assertAbsent(folder);
  else await assertReplaceable(followLinks(folder), options);
}

function swap(publication: Publication): void {
  if (existsSync(publication.folder)) renameSync(publication.folder, retiredPath(publication));
  renameSync(publication.draft, publication.folder);
  syncToDiskNow(dirname(publication.folder));
}

function explained(error: unknown, folder: string): unknown {
  if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EBUSY', 'EXDEV')) return error;
  return new InputError({
    code: 'output_not_writable',
    at: { file: folder },
    problem: `the results cannot be put here (${messageOf(error)})`,
    remedy: 'Choose a folder whose parent you can write to, and which is not itself a mount point.',
  });
}
