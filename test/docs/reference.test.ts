import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ENVIRONMENT_VARIABLES } from '../../dist/core/environment.js';
import { table } from '../../scripts/reference/markdown.mjs';
import { referencePages } from '../../scripts/reference/pages.mjs';
import { TABLES } from '../../scripts/reference/tables.mjs';
import { daybookJson, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const read = (...path: string[]) => readFileSync(join(...path), 'utf8');

test.each(referencePages())('%s is as "npm run reference" writes it', (path, text) => {
  expect(read(ROOT, path)).toBe(text);
});

test('a page is not made while anything on it lacks a description', () => {
  expect(() => table(['Flag', 'Key', 'Meaning'], [['', 'shop', undefined]])).toThrow('shop has no description');
});

test('each environment variable of its own that daybook names is described, and no other', () => {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts') && !path.endsWith('environment.ts'))
    .map((path) => read(ROOT, 'src', path));
  const described = Object.keys(ENVIRONMENT_VARIABLES).filter((name) => name.startsWith('DAYBOOK_'));
  expect(new Set(sources.join().match(/\bDAYBOOK_[A-Z_]+/g))).toEqual(new Set(described));
});

function headersIn(folder: string) {
  const files = readdirSync(folder).filter((name) => name.endsWith('.csv'));
  return Object.fromEntries(files.map((name) => [name, read(folder, name).split(/\r?\n/)[0].split(',')]));
}

function columnsOf(tables) {
  const fileOf = (name: string) => (name.endsWith('.csv') ? name : `${name}.csv`);
  return Object.fromEntries(Object.keys(tables).map((name) => [fileOf(name), Object.keys(tables[name].columns)]));
}

test('the described tables and columns are those that runs, a close and a sample write', async () => {
  const cwd = scratchFolder();
  const shop = ['--input', join(ROOT, 'examples/shop/downloads'), '--bank', join(ROOT, 'examples/shop/bank.csv')];
  await daybookJson(['reconcile', ...shop, '--cutoff', '2026-02-01', '--out', 'run'], { cwd });
  await daybookJson(['close', '2026-01', '--reason', 'being chased', '--out', 'closed'], { cwd });
  await daybookJson(['sample', '--size', '1', '--seed', '1', '--out', 'drawn'], { cwd });
  await daybookJson(['demo', 'normalize', '--out', 'events'], { cwd });

  expect(headersIn(join(cwd, 'run'))).toEqual(columnsOf(TABLES.reconcile));
  expect(headersIn(join(cwd, 'closed'))).toEqual(columnsOf(TABLES['A closed month']));
  expect(headersIn(join(cwd, 'drawn'))).toEqual(columnsOf(TABLES['A sample']));
  expect(headersIn(join(cwd, 'events'))).toEqual(columnsOf(TABLES.normalize));
});
