import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { KEY_BYTES } from '../encryption.js';
import type { ServerFolder } from './folder.js';

export const LOOPBACK = '127.0.0.1';
export const POLL_MS = 10;
const ANSWER_TIMEOUT_MS = 5000;

const FLAGS = [
  ['--headless', '--ip', LOOPBACK, '--disable-config-file', '--disable-config-env', '--log-level', 'error'],
  ['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=NORMAL'],
].flat();

const SETTINGS = [
  // The check calls Temporal's makers.
  'frontend.enableServerVersionCheck=false',
  // It always opens an HTTP API too, which daybook does not use and a web page could call. No host has this name.
  'frontend.httpAllowedHosts=["<none>"]',
  // At the default of 20, each step in sequence costs 100 ms.
  'history.transferProcessorMaxPollRPS=1000',
  'system.enableActivityEagerExecution=true',
  // Each run has a task queue of its own, and the default of four partitions makes it dearer to set up.
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
].flatMap((setting) => ['--dynamic-config-value', setting]);

/** Starts a dev server on the folder's database. Only the holder of the keeper's lock may. */
export function spawnServer(program: string, folder: ServerFolder, port: number): ChildProcess {
  // The schema is written only into a new file, so one left by a kill during the first start never opens.
  if (!existsSync(folder.key)) {
    for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(folder.database + suffix, { force: true });
  }
  const args = ['server', 'start-dev', '--port', String(port), '--db-filename', folder.database, ...FLAGS, ...SETTINGS];
  return spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], windowsHide: true });
}

/**
 * Tells the commands where the server is, as soon as it takes calls. Its own banner comes up to a second later, after
 * its housekeeping workers have hashed the whole program.
 */
export async function recordWhenReady(server: ChildProcess, folder: ServerFolder, port: number): Promise<void> {
  while (!(await answers(port))) {
    if (server.exitCode !== null || server.killed || server.signalCode) return;
    await sleep(POLL_MS);
  }
  if (!existsSync(folder.key)) folder.writeWhole(folder.key, randomBytes(KEY_BYTES));
  folder.writeWhole(folder.record, JSON.stringify({ port, serverPid: server.pid, keeperPid: process.pid }));
}

/** A gRPC server speaks first. An open port alone says less: the server also opens it briefly to see that it is free. */
export function answers(port: number): Promise<boolean> {
  const socket = connect({ port, host: LOOPBACK, timeout: ANSWER_TIMEOUT_MS });
  return new Promise<boolean>((resolve) => {
    socket.on('data', () => resolve(true));
    for (const silence of ['error', 'close', 'timeout']) socket.on(silence, () => resolve(false));
  }).finally(() => socket.destroy());
}

/** Ends a server whose keeper was killed. Only the holder of the keeper's lock may. */
export async function endOrphan(folder: ServerFolder): Promise<void> {
  const record = folder.readRecord();
  // After a reboot the process id may be anybody's. It is the server's only if the port answers too.
  if (record && (await answers(record.port)) && signalProcess(record.serverPid, 'SIGKILL')) {
    for (let tries = 0; tries < 500 && (await answers(record.port)); tries++) await sleep(POLL_MS);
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
