import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram } from '../../dist/worker/temporal/embedded/program.js';
import { scratchFolder } from '../support/scratch.js';
import { cleanOutput, expectDone, JOB, shop } from './shop.js';

/** A machine with just the given scripts on PATH and an empty cache, behind a proxy that lets nothing out. */
async function bareMachine(scripts = {}) {
  const folder = scratchFolder(scripts);
  for (const name of Object.keys(scripts)) chmodSync(join(folder, name), 0o755);

  const refused: string[] = [];
  const proxy = createServer().on('connect', (request, socket) => {
    refused.push(request.url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const proxied = { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' };
  const env = { PATH: folder, XDG_CACHE_HOME: join(folder, 'cache'), DAYBOOK_ENGINE: undefined, ...proxied };
  return { folder, refused, env };
}

const script = (body) => `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`;

test('with no program to be had, a command says so and runs direct', async () => {
  const machine = await bareMachine({ conda: script('echo "no network" >&2; exit 1') });
  const books = shop(machine.env);
  const result = await books.run(JOB);

  expectDone(result);
  expect(result.stderr.match(/^Running without Temporal: .*not on PATH.*$/gm)).toHaveLength(1);
  expect(readFileSync(join(machine.folder, 'cache/daybook/install.log'), 'utf8')).toContain('no network');
  expect(machine.refused).toContain('temporal.download:443');
  expect((await books.latest()).engine).toBe('direct');
  expect(books.output()).toEqual(await cleanOutput());
});

test('--engine temporal fails instead', async () => {
  const books = shop((await bareMachine()).env);
  const { status, stderr } = await books.run([...JOB, '--engine', 'temporal']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/error: .*not on PATH/);
  expect((await books.latest()).status).toBe('failed');
});

test('a conda client installs the program once, past an unrelated one on PATH', async () => {
  const program = await findProgram({ notify: console.error });
  const { folder, env, refused } = await bareMachine({
    temporal: script('echo "some other tool"'),
    mamba: script(`echo "$@" >> "$0.log"; mkdir -p "$4/bin"; ln -s '${program}' "$4/bin/temporal"`),
  });
  const books = shop(env);

  expect((await books.run(JOB)).stderr).toContain('Installing Temporal from conda-forge');
  const again = await books.run(JOB);
  expectDone(again);
  expect(again.stderr).not.toContain('Installing');
  expect((await books.latest()).engine).toBe('temporal');
  expect(readFileSync(join(folder, 'mamba.log'), 'utf8')).toMatch(/^create .* conda-forge temporalio-cli\S*\n$/);
  expect(refused).toEqual([]);
});
