import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { eventually, startServe } from '../serve/support.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { apiAt, scratchFiles, send } from './support.js';

const ORDERS = ordersCsv(...Array.from({ length: 20_000 }, (_, index) => `o${index},USD,100`));

/** A server whose two readers are both at work. */
async function busyServer() {
  const cwd = scratchFolder({ 'orders.csv': ORDERS });
  await daybook(['reconcile', '--orders', 'orders.csv', '--cutoff', '2026-02-01'], { cwd });
  const server = await startServe(cwd);
  const { api } = apiAt(server.url);
  await api('/runs/latest/tables/orders');
  await api('/runs/latest/query', { sql: 'SELECT 1' });
  return { cwd, ...server };
}

function readersOf(cwd: string) {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split('\n');
  return lines
    .filter((line) => line.includes('readers/process.js') && line.includes(cwd))
    .map((line) => parseInt(line, 10));
}

test('a download that nobody reads, and a stop that signals every process, leave no file', async () => {
  const { cwd, url, stop } = await busyServer();
  const { status, headers } = await send(url, '/api/runs/latest/tables/ledger/download', { method: 'HEAD' });
  expect(status).toBe(200);
  expect(Number(headers['content-length'])).toBeGreaterThan(1024 ** 2);
  await expect.poll(() => scratchFiles(cwd, '.csv'), { timeout: 10_000 }).toEqual([]);

  const readers = readersOf(cwd);
  expect(readers).toHaveLength(2);
  for (const signal of ['SIGHUP', 'SIGTERM']) for (const pid of readers) process.kill(pid, signal);
  expect(await stop()).toMatchObject({ status: 0 });
  expect([readersOf(cwd), scratchFiles(cwd)]).toEqual([[], []]);
});

test('the readers of a killed server end, and the next command clears its files', async () => {
  const { cwd, url, stop } = await busyServer();
  await apiAt(url).api('/uploads?name=held.csv', 'x');
  await stop('SIGKILL');
  await eventually(() => expect(readersOf(cwd)).toEqual([]));
  await daybook(['runs'], { cwd });
  expect(scratchFiles(cwd, '.csv')).toEqual([]);
});
