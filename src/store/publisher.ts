import { randomBytes } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  existsSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { hasCode, InputError, messageOf } from '../core/errors.js';
import { ifPossible } from '../core/system-errors.js';
import { makeFolderDurably, syncToDiskNow } from './files.js';
import { tryLock, waitForLock } from './locks.js';
import { assertAbsent, assertNoDanglingLink, assertOwnedBy, assertReplaceable, finishFolder } from './output-folder.js';
import type { Destination } from './request.js';
import type { Store } from './store.js';
import type { Workspaces } from './workspaces.js';

interface Publication {
  /** Where the new result is written, beside its destination. */
  draft: string;
  folder: string;
  owner: string;
}

interface Completion {
  run: string;
  /** The job's name, if it has one. */
  job: string | undefined;
  /** Runs in the transaction that commits to the swap, and throws to prevent it. */
  complete(draft: string): void;
}

/** With the run's id, takes the owner's place once the draft is sure to be published. Any process may then finish it. */
const COMMITTED = 'committed:';

/** Results name customers, so a new folder is closed to the machine's other users. */
const OWNER_AND_GROUP = 0o770;
const GROUP = 0o070;

const retiredPath = (draft: string): string => `${draft}-old`;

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
  check(destination: Destination, job?: string): Promise<void> {
    return this.#exclusively(() => assertFree(destination, { byHash: false, job }));
  }

  async publish(
    destination: Destination,
    write: (draft: string) => Promise<void>,
    completion?: Completion,
  ): Promise<void> {
    // Under the lock, so that another command's swap does not make the folder seem absent.
    const { folder, access } = await this.#exclusively(async () => placeOf(destination.folder));
    const publishFrom = async (draft: string): Promise<void> => {
      mkdirSync(draft, { mode: OWNER_AND_GROUP });
      if (access) keepAccess(draft, access);
      await write(draft);
      await finishFolder(draft, destination.datasets || destination.isDemo ? undefined : completion?.job);
      await this.#exclusively(async () => {
        await assertFree(destination, { byHash: true, job: completion?.job });
        try {
          this.#commit({ draft, folder, owner: COMMITTED + (completion?.run ?? '') }, completion);
        } finally {
          this.#settle(draft);
        }
      });
    };
    try {
      await this.withDraft(folder, publishFrom);
    } catch (error) {
      throw explained(error, destination.folder);
    }
  }

  /** Gives `work` a free path beside `target`. What it leaves there is removed, even if this process is killed. */
  async withDraft(target: string, work: (draft: string) => Promise<void>): Promise<void> {
    const draft = join(dirname(target), `.${basename(target)}.daybook-${randomBytes(4).toString('hex')}`);
    makeFolderDurably(dirname(target));
    const insert = 'INSERT INTO publications VALUES (?, ?, ?)';
    this.#store.durableTransaction(() => this.#store.run(insert, draft, target, this.#workspaces.owner));
    try {
      await work(draft);
    } finally {
      ifPossible(() => this.#settle(draft));
    }
  }

  /** Finishes or undoes what killed processes left half published. Whoever holds the lock has done so already. */
  recover(): void {
    const lock = this.#abandoned().length > 0 ? tryLock(this.#lockPath, 'exclusive') : undefined;
    if (!lock) return;
    try {
      this.#settleAbandoned();
    } finally {
      lock.release();
    }
  }

  /** Makes sure that a completed run's results are in place, whatever became of the step that completed it. */
  async confirm(run: string): Promise<void> {
    const query = 'SELECT draft FROM publications WHERE owner = ?';
    for (const draft of this.#store.column<string>(query, COMMITTED + run)) {
      await this.#exclusively(async () => this.#settle(draft));
    }
  }

  /** The drafts that `recover` could not remove. */
  leftovers(): string[] {
    return this.#abandoned().flatMap(({ draft }) => [draft, retiredPath(draft)].filter(existsSync));
  }

  #abandoned(): Publication[] {
    const publications = this.#store.all<Publication>('SELECT * FROM publications');
    return publications.filter(({ owner }) => owner.startsWith(COMMITTED) || !this.#workspaces.isAlive(owner));
  }

  /** A folder that cannot be reached must not shut the whole home. */
  #settleAbandoned(): void {
    for (const { draft } of this.#abandoned()) ifPossible(() => this.#settle(draft));
  }

  /** The old result leaves before the commit, since that may be refused. The new one names its seal, so it comes after. */
  #commit({ draft, folder, owner }: Publication, completion?: Completion): void {
    this.#store.durableTransaction(() => {
      completion?.complete(draft);
      this.#store.run('UPDATE publications SET owner = ? WHERE draft = ?', owner, draft);
      if (existsSync(folder)) renameSync(folder, retiredPath(draft));
      syncToDiskNow(dirname(folder));
    });
  }

  /** Puts the new result in place if it is committed, or else the old one back. Repeating it is safe. */
  #settle(draft: string): void {
    const publication = this.#store.get<Publication>('SELECT * FROM publications WHERE draft = ?', draft);
    if (!publication) return;
    const { folder, owner } = publication;
    const [kept, dropped] = owner.startsWith(COMMITTED) ? [draft, retiredPath(draft)] : [retiredPath(draft), draft];
    if (existsSync(kept)) moveUnlessTaken(kept, folder);
    if (existsSync(folder)) syncToDiskNow(dirname(folder));
    ifPossible(() => {
      remove(dropped);
      // Half of a result must never be found under the name from which one is put in place.
      if (existsSync(kept)) renameSync(kept, dropped);
      remove(dropped);
      this.#store.run('DELETE FROM publications WHERE draft = ?', draft);
    });
  }

  async #exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const lock = await waitForLock(this.#lockPath, 'exclusive');
    try {
      this.#settleAbandoned();
      return await work();
    } finally {
      lock.release();
    }
  }
}

function remove(path: string): void {
  if (existsSync(path)) rmSync(path, { recursive: true, force: true });
}

/** What somebody has put there since a kill is newer, and stays. */
function moveUnlessTaken(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'ENOTDIR')) throw error;
  }
}

/** Whoever could not read the old result must not be able to read the new one. */
function keepAccess(draft: string, { mode, gid }: Stats): void {
  // Only a group's members may give it a folder.
  ifPossible(() => chownSync(draft, -1, gid));
  chmodSync(draft, statSync(draft).gid === gid ? mode : mode & ~GROUP);
}

function placeOf(folder: string): { folder: string; access?: Stats } {
  assertNoDanglingLink(folder);
  return existsSync(folder) ? { folder: realpathSync(folder), access: statSync(folder) } : { folder };
}

async function assertFree(
  destination: Destination,
  options: { byHash: boolean; job: string | undefined },
): Promise<void> {
  const { folder } = placeOf(destination.folder);
  if (destination.datasets) return assertAbsent(destination.folder);
  await assertOwnedBy(folder, options.job);
  await assertReplaceable(folder, options);
}

function explained(error: unknown, folder: string): unknown {
  if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'EBUSY', 'EXDEV')) return error;
  return new InputError({
    code: 'output_not_writable',
    at: { file: folder },
    problem: `the results cannot be put here (${messageOf(error)})`,
    remedy: 'Choose a folder whose parent you can write to, and which is not itself a mount point.',
  });
}
