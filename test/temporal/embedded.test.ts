import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { ServerFolder } from '../../dist/worker/temporal/embedded/folder.js';
import { findProgram } from '../../dist/worker/temporal/embedded/program.js';
import { spawnServer } from '../../dist/worker/temporal/embedded/server.js';
import { encryptingCodec } from '../../dist/worker/temporal/encryption.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { cleanOutput, eventually, expectDone, JOB, RECONCILE, shop } from './shop.js';

const recordOf = ({ home }) => JSON.parse(readFileSync(join(home, 'temporal/server.json'), 'utf8'));

async function held(books, args = JOB) {
  const command = books.start(args, { trouble: 'hold' });
  await command.says('holding');
  return command;
}

function finish(command) {
  command.child.stdin.write('\n');
  return command.done;
}

test('by default a command starts the server, runs on it and leaves no process', async () => {
  const books = shop({ DAYBOOK_ENGINE: undefined });
  const command = await held(books);
  expect(books.processes()).toContainEqual(expect.stringContaining('start-dev'));
  expectDone(await finish(command));

  expect(books.processes()).toEqual([]);
  expect((await books.latest()).engine).toBe('temporal');
  expect(books.output()).toEqual(await cleanOutput());
});

test('commands started at once in a new home all end right', async () => {
  const books = shop();
  const outs = ['one', 'two', 'three'];
  const results = await Promise.all(outs.map((out) => books.run([...RECONCILE, '--out', out])));
  const clean = await cleanOutput();
  for (const result of results) expectDone(result);
  for (const out of outs) expect(books.output(out)).toEqual(clean);
  await eventually(() => expect(books.processes()).toEqual([]));
});

test.each(['SIGINT', 'SIGKILL'])(
  'the server outlives %s of its starter, and its last user stops it',
  async (signal) => {
    const books = shop();
    const first = await held(books);
    const record = recordOf(books);
    const second = await held(books, [...RECONCILE, '--out', 'second']);

    first.child.kill(signal);
    await first.done;
    expect(recordOf(books)).toEqual(record);
    expectDone(await finish(second));
    expect(books.processes()).toEqual([]);
    expect(books.output('second')).toEqual(await cleanOutput());
  },
);

test('the server stops by itself when its last user is killed', async () => {
  const books = shop();
  const command = await held(books);
  command.child.kill('SIGKILL');
  await eventually(() => expect(books.processes()).toEqual([]));
});

test.each([[['serverPid']], [['keeperPid']], [['keeperPid', 'serverPid']]])(
  'a run survives SIGKILL of %j',
  async (victims) => {
    const books = shop();
    const command = await held(books);
    const record = recordOf(books);
    for (const victim of victims) process.kill(record[victim], 'SIGKILL');
    await eventually(() => expect(recordOf(books).serverPid).not.toBe(record.serverPid));

    expectDone(await finish(command));
    expect(books.output()).toEqual(await cleanOutput());
    expect(books.processes()).toEqual([]);
  },
);

test('a server whose command and keeper were both killed does not outlive the next command', async () => {
  const books = shop();
  const command = await held(books);
  command.child.kill('SIGSTOP');
  process.kill(recordOf(books).keeperPid, 'SIGKILL');
  command.child.kill('SIGKILL');
  await command.done;

  expectDone(await books.run(['retry', 'latest']));
  expect(books.processes()).toEqual([]);
});

test('a database left by a kill during the first start is replaced', async () => {
  const books = shop();
  writeFiles(books.home, { 'temporal/server.db': 'half a schema' });
  expectDone(await books.run(JOB));
});

test('a server that cannot start is reported, with a remedy that works', async () => {
  const books = shop();
  writeFiles(books.home, { 'temporal/server.db': 'not a database', 'temporal/payload.key': 'k'.repeat(32) });
  expect(await books.run(JOB)).toMatchObject({ status: 1, stderr: expect.stringContaining('did not start') });
  expect(books.processes()).toEqual([]);

  rmSync(join(books.home, 'temporal'), { recursive: true });
  expectDone(await books.run(JOB));
});

test("the server is told nothing of a run's files, even by an error", async () => {
  const books = shop();
  writeFiles(books.cwd, { 'in/refunds.csv': 'refund_id,confidential_header\nre_01,EUR\n' });
  expect(await books.run(JOB)).toMatchObject({ status: 2, stderr: expect.stringContaining('confidential_header') });

  const folder = join(books.home, 'temporal');
  const stored = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'));
  expect(stored.some((bytes) => bytes.includes('parseFiles'))).toBe(true);
  expect(stored.some((bytes) => /confidential_header|refunds\.csv/.test(bytes))).toBe(false);
});

test("the server's HTTP API refuses to read or to change anything", async () => {
  // Left alone, it picks a port for that API and tells nobody.
  const [port, httpPort] = [await getPort(), await getPort()];
  const temporal = await findProgram({ notify: console.error });
  const folder = scratchFolder({ temporal: `#!/bin/sh\nexec "${temporal}" "$@" --http-port ${httpPort}\n` });
  chmodSync(join(folder, 'temporal'), 0o755);
  const server = spawnServer(join(folder, 'temporal'), new ServerFolder(folder), port);
  const closed = once(server, 'close');
  try {
    const namespaces = `http://127.0.0.1:${httpPort}/api/v1/namespaces`;
    expect((await eventually(() => fetch(namespaces))).status).toBe(403);
    expect((await fetch(namespaces, { method: 'POST', body: '{"namespace": "other"}' })).status).toBe(403);
  } finally {
    server.kill('SIGKILL');
    await closed;
  }
});

test('a payload opens only if it was encrypted with the key', async () => {
  const codec = encryptingCodec(Buffer.alloc(32, 1));
  const payload = { metadata: { encoding: Buffer.from('json/plain') }, data: Buffer.from('"run"') };
  expect(await codec.decode(await codec.encode([payload]))).toEqual([payload]);
  await expect(codec.decode([payload])).rejects.toThrow();
  await expect(codec.decode(await encryptingCodec(Buffer.alloc(32, 2)).encode([payload]))).rejects.toThrow();
});
