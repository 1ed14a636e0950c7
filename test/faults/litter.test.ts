import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listRuns, reconcile } from '../../dist/index.js';
import { daybook, daybookJson } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { RECONCILE, shopFolder } from '../support/shop.js';

const KILL_AT_RENAME = `
  import fs from 'node:fs';
  import { syncBuiltinESMExports } from 'node:module';
  fs.promises.rename = () => process.kill(process.pid, 'SIGKILL');
  syncBuiltinESMExports();`;

test('the raw inputs that a killed bundle or replay leaves are removed by the next', async () => {
  const cwd = shopFolder({ 'kill.mjs': KILL_AT_RENAME });
  const temporary = scratchFolder();
  const setting = { cwd, env: { TMPDIR: temporary } };
  const killed = (args) => daybook(args, { ...setting, nodeArgs: ['--import', './kill.mjs'] });
  const bundle = ['bundle', 'latest', '--out', 'sent/run.zip'];
  await daybookJson(RECONCILE, setting);

  expect((await killed(bundle)).signal).toBe('SIGKILL');
  expect(readdirSync(join(cwd, 'sent'))).toEqual([expect.stringMatching(/^\.run\.zip/)]);
  await daybookJson(bundle, setting);
  expect(readdirSync(join(cwd, 'sent'))).toEqual(['run.zip']);

  expect((await killed(['replay', 'sent/run.zip'])).signal).toBe('SIGKILL');
  expect(readdirSync(temporary)).not.toEqual([]);
  await daybookJson(['replay', 'sent/run.zip'], setting);
  expect(readdirSync(temporary)).toEqual([]);
});

test("a caller's progress handler that throws fails the run, not the process", async () => {
  const cwd = shopFolder();
  const home = join(cwd, 'home');
  const onProgress = () => {
    throw new Error('the handler broke');
  };
  const run = reconcile({ orders: 'orders.csv', cutoff: '2026-02-01', cwd, home, onProgress });
  await expect(run).rejects.toThrow('the handler broke');
  expect((await listRuns({ home }))[0].status).not.toBe('running');
  expect(readdirSync(join(home, 'work'))).toEqual([]);
});
