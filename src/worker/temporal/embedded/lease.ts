import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { DaybookError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import { isLocked, type Lock, tryLock, waitForLock } from '../../../store/locks.js';
import { ServerFolder } from './folder.js';
import { type Caller, findProgram } from './program.js';
import { answers, endOrphan, LOOPBACK, POLL_MS, signalProcess } from './server.js';

const KEEPER = fileURLToPath(new URL('keeper.js', import.meta.url));
const START_TIMEOUT_MS = 120_000;
const MAX_FAILED_STARTS = 3;
const KEEPER_CHECK_MS = 1000;

/** One command's use of its home's embedded server. The first lease starts the server, and the last stops it. */
export class ServerLease {
  private keeper: ChildProcess | undefined;
  private program: string | undefined;
  private watch: NodeJS.Timeout | undefined;
  private failedStarts = 0;

  private constructor(
    private readonly folder: ServerFolder,
    private readonly use: Lock,
    private readonly caller: Caller,
  ) {}

  /** Returns while the server is still booting, so that the SDK can load meanwhile. */
  static async take(path: string, caller: Caller): Promise<ServerLease> {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    const folder = new ServerFolder(path);
    const lease = new ServerLease(folder, await waitForLock(folder.usersLock, 'shared', caller.signal), caller);
    try {
      await lease.ensureKeeper();
      return lease;
    } catch (error) {
      await lease.release();
      throw error;
    }
  }

  async ready(): Promise<{ address: string; key: Buffer }> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (Date.now() < deadline && this.failedStarts < MAX_FAILED_STARTS) {
      await this.ensureKeeper();
      const record = this.folder.readRecord();
      if (record && (await answers(record.port))) {
        // If this fails too, the connection's own errors say so.
        this.watch ??= setInterval(() => this.ensureKeeper().catch(() => {}), KEEPER_CHECK_MS).unref();
        return { address: `${LOOPBACK}:${record.port}`, key: readFileSync(this.folder.key) };
      }
      await sleep(POLL_MS, undefined, { signal: this.caller.signal });
    }
    throw new DaybookError({
      code: 'temporal_did_not_start',
      problem: `the embedded Temporal server did not start; see ${this.folder.log}`,
      remedy: words`Check that the disk is not full. Use ${option('engine', 'direct')}, or delete ${this.folder.path}, which holds no results, and run again.`,
    });
  }

  async release(): Promise<void> {
    clearInterval(this.watch);
    this.use.release();
    const alone = tryLock(this.folder.usersLock, 'exclusive');
    if (!alone) return;
    try {
      await this.stopServer();
    } finally {
      alone.release();
    }
  }

  private async ensureKeeper(): Promise<void> {
    if (this.keeper || isLocked(this.folder.keeperLock)) return;
    this.program ??= await findProgram(this.caller);
    const log = openSync(this.folder.log, 'w', 0o600);
    // Detached, or this terminal's Ctrl-C would take the server from other commands.
    const keeper = spawn(process.execPath, [KEEPER, this.program, this.folder.path], {
      cwd: this.folder.path,
      detached: true,
      stdio: ['ignore', log, log],
      windowsHide: true,
    });
    closeSync(log);
    keeper.unref();
    keeper
      .on('error', () => {})
      .on('close', (status) => {
        if (status) this.failedStarts++;
        this.keeper = undefined;
      });
    this.keeper = keeper;
  }

  private async stopServer(): Promise<void> {
    if (this.keeper) {
      this.keeper.ref();
      this.keeper.kill();
      await once(this.keeper, 'close');
    }
    for (;;) {
      const vacant = tryLock(this.folder.keeperLock, 'exclusive');
      if (vacant) return endOrphan(this.folder).finally(() => vacant.release());
      // Another command's keeper. It stops only once told, as the users' lock is ours.
      const record = this.folder.readRecord();
      if (record && (await answers(record.port))) signalProcess(record.keeperPid, 'SIGTERM');
      await sleep(POLL_MS);
    }
  }
}
