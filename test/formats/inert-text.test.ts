import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { printable } from '../../dist/cli/text.js';
import { sql } from '../../dist/core/sql.js';
import { writeCsv } from '../../dist/files/write/text.js';
import { inHome } from '../audit/homes.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { capturesCsv, RECONCILE, shopFolder } from '../support/shop.js';

test('no formula starts where a spreadsheet could split a CSV cell', async () => {
  const folder = scratchFolder();
  const path = join(folder, 'notes.csv');
  const texts = ['a;=3+3', 'a\t@b', 'a\n+b', 'a;"=1";-c', '=1;=2', '\t=1', 'a; b;c', 'x-1'];
  const rows = sql`SELECT 1 AS n, unnest(${texts}) AS "note;=1"`;
  await inHome(join(folder, 'home'), ({ tables }) => tables.withSession((session) => writeCsv(session, rows, path)));
  expect(readFileSync(path, 'utf8').split('\n1,')).toEqual([
    "n,note;'=1",
    "a;'=3+3",
    "a\t'@b",
    `"a\n'+b"`,
    `"a;'""=1"";'-c"`,
    "'=1;'=2",
    "'\t'=1",
    'a; b;c',
    'x-1\n',
  ]);
});

test('invisible controls are spelt out, and letters of any script are not', () => {
  expect(printable('a\u202Eb\u2066c\u200Bd\u2028e\u{E0041}\u009B')).toBe(
    'a\\u202eb\\u2066c\\u200bd\\u2028e\\u{e0041}\\x9b',
  );
  expect(printable('שלום é 注文')).toBe('שלום é 注文');
});

test('a right-to-left override in a file reaches the terminal neither as text nor as JSON', async () => {
  const id = 'c1\u202E\u009B00.1';
  const cwd = shopFolder({ 'captures.csv': capturesCsv(`${id},o1,USD,5`) });
  await daybook(RECONCILE, { cwd });
  const [text, json] = [await daybook(['breaks'], { cwd }), await daybook(['breaks', '--json'], { cwd })];
  expect(text.stdout).toContain('c1\\u202e\\x9b00.1');
  expect(text.stdout + json.stdout).not.toMatch(/[\u202E\u009B]/);
  expect(JSON.parse(json.stdout).breaks.map(({ subject }) => subject)).toContain(id);
});
