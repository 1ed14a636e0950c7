import { chmodSync, lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daybook, daybookJson, tableBytes } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { RECONCILE, shopFolder } from '../support/shop.js';

const TO_OUT = [...RECONCILE, '--out', 'out'];
const formatsIn = (folder) => [...new Set(Object.keys(tableBytes(folder)).map((name) => name.split('.')[1]))];

test("a new folder of results is closed to the machine's other users", async () => {
  const cwd = shopFolder();
  await daybookJson(TO_OUT, { cwd });
  expect(statSync(join(cwd, 'out')).mode & 0o007).toBe(0);
});

test('an earlier result is replaced whole, keeping its permissions and any link to it', async () => {
  const cwd = shopFolder();
  mkdirSync(join(cwd, 'real'));
  chmodSync(join(cwd, 'real'), 0o750);
  symlinkSync('real', join(cwd, 'out'));
  await daybookJson(TO_OUT, { cwd });
  await daybookJson([...TO_OUT, '--format', 'jsonl', '--home', 'another'], { cwd });
  expect(formatsIn(join(cwd, 'real'))).toEqual(['jsonl']);
  expect(lstatSync(join(cwd, 'out')).isSymbolicLink()).toBe(true);
  expect(statSync(join(cwd, 'real')).mode & 0o777).toBe(0o750);
});

test.each([
  ['notes.txt', 'daybook did not write'],
  ['orders.csv', 'was edited'],
])("a folder with the user's own %s is left alone", async (name, problem) => {
  const cwd = shopFolder();
  await daybookJson(TO_OUT, { cwd });
  writeFiles(cwd, { [`out/${name}`]: 'mine' });
  const { status, stderr } = await daybook(TO_OUT, { cwd });
  expect(status).toBe(2);
  expect(stderr).toContain(problem);
  expect(readFileSync(join(cwd, 'out', name), 'utf8')).toBe('mine');
  expect(readdirSync(cwd).filter((entry) => entry.startsWith('.out'))).toEqual([]);
});

test('a process killed before its run completes has the old result put back by the next command', async () => {
  const cwd = shopFolder({
    'kill.mjs': `
      import fs from 'node:fs';
      import { syncBuiltinESMExports } from 'node:module';
      const { renameSync } = fs;
      fs.renameSync = (from, to) => {
        renameSync(from, to);
        if (to.endsWith('-old')) process.kill(process.pid, 'SIGKILL');
      };
      syncBuiltinESMExports();`,
  });
  await daybookJson(TO_OUT, { cwd });
  const killed = await daybook([...TO_OUT, '--format', 'jsonl'], { cwd, nodeArgs: ['--import', './kill.mjs'] });
  expect(killed.signal).toBe('SIGKILL');
  expect(readdirSync(cwd)).not.toContain('out');

  await daybookJson(['runs'], { cwd });
  expect(formatsIn(join(cwd, 'out'))).toEqual(['csv']);
  expect(readdirSync(cwd).filter((entry) => entry.startsWith('.out'))).toEqual([]);
  expect(readdirSync(join(cwd, '.daybook/work'))).toEqual([]);
});
