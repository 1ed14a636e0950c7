import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, test } from 'vitest';
import { daybook, daybookJson } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { RECONCILE, shopFolder } from '../support/shop.js';
import { shop } from '../temporal/shop.js';

async function troubles(setting) {
  const { status, stdout } = await daybook(['doctor', '--json'], setting);
  const { findings } = JSON.parse(stdout);
  return { status, found: findings.filter((finding) => finding.status !== 'ok') };
}

test('on a sound machine it reaches a real server, and leaves no home and no process', async () => {
  const books = shop({ TMPDIR: scratchFolder() });
  const { status, stdout } = await books.run(['doctor']);
  expect(stdout).toMatch(/ok +temporal +the embedded server .* answers/);
  expect(status).toBe(0);
  expect(readdirSync(books.cwd)).toEqual(['in']);
});

test('it finds missing evidence, an open home and a failed run', async () => {
  const cwd = shopFolder();
  const home = join(cwd, '.daybook');
  await daybookJson(RECONCILE, { cwd });
  writeFiles(cwd, { 'orders.csv': 'not,a,header\n' });
  await daybook(RECONCILE, { cwd });
  for (const name of readdirSync(join(home, 'evidence'))) rmSync(join(home, 'evidence', name));
  for (const path of [home, join(home, 'daybook.sqlite')]) chmodSync(path, 0o755);

  expect(await troubles({ cwd })).toMatchObject({
    status: 3,
    found: [
      { check: 'home', status: 'warning', remedy: expect.stringContaining('chmod') },
      { check: 'store', status: 'problem', detail: 'stored input files are missing: 3' },
      { check: 'store', status: 'warning', remedy: expect.stringContaining('daybook retry') },
    ],
  });
});

test('each check reports, whatever the others find', async () => {
  const cwd = scratchFolder({
    '.daybook/daybook.sqlite': 'This is not a database, though it is long enough to be taken for one.'.repeat(9),
    'full.mjs': `
      import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      fs.statfsSync = () => ({ type: 0x6969, bavail: 256, bsize: 4096 });
      syncBuiltinESMExports();`,
  });
  const env = { DAYBOOK_MEMORY_LIMIT: 'lots' };
  const { status, found } = await troubles({ cwd, env, nodeArgs: ['--import', './full.mjs'] });
  expect(status).toBe(3);
  expect(Object.fromEntries(found.map(({ check, detail }) => [check, detail]))).toMatchObject({
    installation: expect.stringContaining('DAYBOOK_MEMORY_LIMIT'),
    disk: 'only 1 MiB free',
    store: expect.stringContaining('damaged'),
  });
});

test('it tells a server that does not answer from a program that is not installed, and installs nothing', async () => {
  const cwd = scratchFolder();
  const env = { DAYBOOK_ENGINE: 'temporal', TEMPORAL_CONFIG_FILE: join(cwd, 'none'), PATH: cwd, XDG_CACHE_HOME: cwd };
  const missing = await troubles({ cwd, env });
  expect(missing).toMatchObject({ status: 0, found: [{ check: 'temporal', status: 'warning' }] });

  const address = `127.0.0.1:${await getPort({ host: '127.0.0.1' })}`;
  const silent = await troubles({ cwd, env: { ...env, TEMPORAL_ADDRESS: address } });
  expect(silent).toMatchObject({ status: 3, found: [{ detail: expect.stringContaining(address) }] });
  expect(readdirSync(cwd)).toEqual([]);
});
