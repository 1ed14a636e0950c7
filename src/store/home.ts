import { chmodSync, existsSync, mkdirSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hasCode, InputError, invariant, messageOf } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import { TableEngine } from '../duckdb/engine.js';
import { Acceptances } from './acceptances.js';
import { Archives } from './archives.js';
import { Checkpoints } from './checkpoints.js';
import { Decisions } from './decisions.js';
import { Evidence } from './evidence.js';
import { makeFolderDurably } from './files.js';
import { Fingerprints } from './fingerprints.js';
import { Indexes } from './indexes.js';
import { Manifests } from './manifests.js';
import { Parts } from './parts.js';
import { Publisher } from './publisher.js';
import { ReusedParses } from './reused-parses.js';
import { RunSeals } from './run-seals.js';
import { Runs } from './runs.js';
import { Seals } from './seals.js';
import { StepLog } from './steps.js';
import { Store } from './store.js';
import { Tokens } from './tokens.js';
import { Workspaces } from './workspaces.js';

export const STORE_FILE = 'daybook.sqlite';
const PRIVATE = { recursive: true, mode: 0o700 };

export const homePath = (given?: string): string => resolve(given || process.env.DAYBOOK_HOME || '.daybook');

export const homeExists = (path: string): boolean => existsSync(join(path, STORE_FILE));

/** The folder in which daybook remembers everything. Any number of processes may have it open. */
export class Home {
  readonly path: string;
  readonly id: string;
  readonly store: Store;
  readonly workspaces: Workspaces;
  readonly archives: Archives;
  readonly evidence: Evidence;
  readonly parts: Parts;
  readonly checkpoints: Checkpoints;
  readonly indexes: Indexes;
  readonly seals: Seals;
  readonly runSeals: RunSeals;
  readonly decisions: Decisions;
  readonly acceptances: Acceptances;
  readonly reusedParses: ReusedParses;
  readonly runs: Runs;
  readonly manifests: Manifests;
  readonly steps: StepLog;
  readonly publisher: Publisher;
  readonly tokens: Tokens;
  readonly tables: TableEngine;

  private constructor(
    path: string,
    store: Store,
    workspaces: Workspaces,
    evidenceFolder: string,
    isTemporary: boolean,
  ) {
    const identity = store.get<{ id: string }>('SELECT id FROM home');
    invariant(identity, 'a home has an id');
    const fingerprints = new Fingerprints(store);
    this.path = path;
    this.id = identity.id;
    this.store = store;
    this.workspaces = workspaces;
    this.archives = new Archives(store);
    this.evidence = new Evidence(evidenceFolder, fingerprints, this.archives, this.workspaces);
    this.parts = new Parts(store, join(path, 'cache'), fingerprints, this.workspaces, { isTemporary });
    this.checkpoints = new Checkpoints(store, this.parts);
    this.indexes = new Indexes(store, this.parts);
    this.seals = new Seals(store);
    this.runSeals = new RunSeals(store, this.seals);
    this.decisions = new Decisions(store, this.seals);
    this.acceptances = new Acceptances(this.decisions);
    this.reusedParses = new ReusedParses(store);
    this.runs = new Runs(store, this.workspaces, this.runSeals, this.reusedParses);
    this.manifests = new Manifests(store);
    this.steps = new StepLog(store, this.checkpoints, this.workspaces, this.reusedParses);
    this.publisher = new Publisher(store, this.workspaces, this.lockPath('publish'));
    this.tokens = new Tokens(store);
    this.tables = new TableEngine(this.workspaces.scratch);
  }

  /**
   * Opens the home, making it if need be, and tidies up after any process that died in it.
   * A replay's home reads its evidence from another's `evidenceFolder`. One that `isTemporary` cannot be verified or copied.
   */
  static async open(given?: string, evidenceFolder?: string, { isTemporary = false } = {}): Promise<Home> {
    const path = makeFolders(homePath(given));
    // This sweeps first: what a killed process left may be what has filled the disk.
    const workspaces = new Workspaces(join(path, 'work'));
    let store: Store | undefined;
    try {
      store = await Store.open(join(path, STORE_FILE), join(path, 'locks', 'open'));
      const home = new Home(path, store, workspaces, evidenceFolder ?? join(path, 'evidence'), isTemporary);
      home.publisher.recover();
      return home;
    } catch (error) {
      store?.close();
      workspaces.close();
      throw error;
    }
  }

  lockPath(name: string): string {
    return join(this.path, 'locks', name);
  }

  async close(): Promise<void> {
    await this.tables.close();
    this.store.close();
    this.workspaces.close();
  }
}

function makeFolders(path: string): string {
  try {
    makeFolderDurably(path, PRIVATE.mode);
    // A folder that holds other things keeps its permissions; all that daybook puts in it is private anyway.
    if (readdirSync(path).length === 0) {
      chmodSync(path, PRIVATE.mode);
      writeFileSync(join(path, '.gitignore'), '*\n', { mode: 0o600 });
    }
    makeFolderDurably(join(path, 'evidence'), PRIVATE.mode);
    for (const folder of ['locks', 'work']) mkdirSync(join(path, folder), PRIVATE);
    return realpathSync(path);
  } catch (error) {
    if (!hasCode(error, 'EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST')) throw error;
    throw new InputError({
      code: 'home_not_writable',
      at: { file: path },
      problem: `this cannot be daybook's home folder (${messageOf(error)})`,
      remedy: words`Name a folder that you can write to with ${option('home')} or DAYBOOK_HOME.`,
    });
  }
}
