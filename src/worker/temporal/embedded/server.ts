import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ServerFolder } from './folder.js';

export const LOOPBACK = '127.0.0.1';

const SETTINGS = [
  ['--headless', '--ip', LOOPBACK, '--disable-config-file', '--disable-config-env', '--log-level', 'error'],
  ['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=NORMAL'],
  // The check calls Temporal's makers.
  ['--dynamic-config-value', 'frontend.enableServerVersionCheck=false'],
  // At the default of 20, each step in sequence costs 100 ms.
  ['--dynamic-config-value', 'history.transferProcessorMaxPollRPS=1000'],
  ['--dynamic-config-value', 'system.enableActivityEagerExecution=true'],
].flat();

/** Starts a dev server on the folder's database. Only the holder of the keeper's lock may. */
export function spawnServer(program: string, folder: ServerFolder, port: number): ChildProcess {
  // The schema is written only into a new file, so one left by a kill during the first start never opens.
  if (!existsSync(folder.key)) {
    for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(folder.database + suffix, { force: true });
  }
  const args = ['server', 'start-dev', '--port', String(port), '--db-filename', folder.database, ...SETTINGS];
  const server = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], windowsHide: true });

  let printed = '';
  server.stdout.on('data', function recordWhenReady(text: Buffer): void {
    printed += text;
    if (!/^(Temporal )?Server:/m.test(printed)) return;
    server.stdout.off('data', recordWhenReady);
    if (!existsSync(folder.key)) folder.writeWhole(folder.key, randomBytes(32));
    folder.writeWhole(folder.record, JSON.stringify({ port, serverPid: server.pid, keeperPid: process.pid }));
  });
  return server;
}

export async function answers(port: number): Promise<boolean> {
  const socket = connect(port, LOOPBACK);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

/** Ends a server whose keeper was killed. Only the holder of the keeper's lock may. */
export async function endOrphan(folder: ServerFolder): Promise<void> {
  const record = folder.readRecord();
  // After a reboot the process id may be anybody's. It is the server's only if the port answers too.
  if (record && (await answers(record.port)) && signalProcess(record.serverPid, 'SIGKILL')) {
    for (let tries = 0; tries < 500 && (await answers(record.port)); tries++) await sleep(10);
  }
  rmSync(folder.record, { force: true });
}

/** Whether the process was there to be signalled. */
export function signalProcess(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}
