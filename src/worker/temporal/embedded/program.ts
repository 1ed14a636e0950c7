import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import which from 'which';
import { messageOf } from '../../../core/errors.js';
import { TemporalUnavailableError } from '../../../core/failure.js';
import { option, words } from '../../../core/phrases.js';
import { waitForLock } from '../../../store/locks.js';

const execute = promisify(execFile);

const CONDA_CLIENTS = ['micromamba', 'mamba', 'conda'];
const CONDA_PACKAGE = 'temporalio-cli>=1.7,<2';
const INSTALL_TIMEOUT_MS = 15 * 60_000;

export interface Caller {
  signal?: AbortSignal | undefined;
  /** Takes a line for the user. */
  notify: (line: string) => void;
}

interface Installer {
  source: string;
  command: string;
  args: string[];
}

const cachePath = (): string => join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'daybook');

/** The `temporal` program, if it is on PATH or in daybook's cache. */
export async function presentProgram(): Promise<string | undefined> {
  const onPath = which.sync('temporal', { nothrow: true });
  return onPath && (await holdsServer(onPath)) ? onPath : installedIn(cachePath());
}

/** The same, installed into that cache if need be. */
export async function findProgram(caller: Caller): Promise<string> {
  try {
    return (await presentProgram()) ?? (await installOnce(cachePath(), caller));
  } catch (cause) {
    caller.signal?.throwIfAborted();
    throw new TemporalUnavailableError(
      {
        code: 'temporal_unavailable',
        problem: `the temporal program is not on PATH and could not be installed (${messageOf(cause)})`,
        remedy: words`Install the Temporal CLI, set TEMPORAL_ADDRESS, or use ${option('engine', 'direct')}.`,
      },
      { cause },
    );
  }
}

// conda-forge's build calls itself 0.0.0-DEV, so only the Server part of the version says anything.
async function holdsServer(program: string): Promise<boolean> {
  return execute(program, ['--version']).then(
    ({ stdout }) => /\(Server \d/.test(stdout),
    () => false,
  );
}

/** Written last, so that half an installation is never used. It names the program. */
const receiptIn = (cache: string): string => join(cache, 'temporal.path');

function installedIn(cache: string): string | undefined {
  if (!existsSync(receiptIn(cache))) return undefined;
  const program = readFileSync(receiptIn(cache), 'utf8');
  return existsSync(program) ? program : undefined;
}

async function installOnce(cache: string, caller: Caller): Promise<string> {
  mkdirSync(cache, { recursive: true, mode: 0o700 });
  const lock = await waitForLock(join(cache, 'install.lock'), 'exclusive', caller.signal);
  try {
    return installedIn(cache) ?? (await install(cache, caller));
  } finally {
    lock.release();
  }
}

async function install(cache: string, { signal, notify }: Caller): Promise<string> {
  const folder = join(cache, 'temporal');
  const failures: string[] = [];
  for (const { source, command, args } of installersInto(folder)) {
    signal?.throwIfAborted();
    notify(`Installing Temporal from ${source} into ${folder}. This happens once.`);
    rmSync(folder, { recursive: true, force: true });
    try {
      await execute(command, args, { signal, timeout: INSTALL_TIMEOUT_MS, maxBuffer: 2 ** 26 });
      const program = programUnder(folder);
      await execute(program, ['--version']);
      writeFileSync(receiptIn(cache), program);
      return program;
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  rmSync(folder, { recursive: true, force: true });
  const log = join(cache, 'install.log');
  writeFileSync(log, failures.join('\n'));
  throw new Error(`see ${log}`);
}

function installersInto(folder: string): Installer[] {
  const download = {
    source: 'its download site',
    command: process.execPath,
    args: [fileURLToPath(new URL('download.js', import.meta.url)), join(folder, 'bin')],
  };
  const conda = CONDA_CLIENTS.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!conda) return [download];
  const args = ['create', '--yes', '--prefix', folder, '--override-channels', '--channel', 'conda-forge'];
  return [{ source: 'conda-forge', command: conda, args: [...args, CONDA_PACKAGE] }, download];
}

// The SDK puts the version in the file's name.
function programUnder(folder: string): string {
  const bin = join(folder, 'bin');
  return join(bin, readdirSync(bin).find((name) => name.startsWith('temporal')) ?? 'temporal');
}
