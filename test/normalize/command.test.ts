import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sql } from '../../dist/core/sql.js';
import { writeOutput } from '../../dist/files/write/output.js';
import { showRun } from '../../dist/index.js';
import { outputOf } from '../../dist/jobs/index.js';
import { Home } from '../../dist/store/home.js';
import { daybook, daybookJson, tableBytes } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { line, manyEvents } from './events.js';

const KILL_MID_FILE = new URL('kill-mid-file.mjs', import.meta.url).href;

const isSame = (left: string, right: string) => JSON.stringify(tableBytes(left)) === JSON.stringify(tableBytes(right));

test('with no input it shows the example', async () => {
  const { status, stdout } = await daybook(['normalize'], { cwd: scratchFolder() });
  expect(status).toBe(0);
  expect(stdout).toContain('15 records gave 3 orders with 3 lines, and 12 rejects');
  expect(stdout).toMatch(/orders-000\.jsonl +2 +items\[1\]\.invalid_quantity/);
});

test('copies are independent, and --output-dir makes a new folder of datasets', async () => {
  const cwd = scratchFolder();
  const args = ['normalize', '--copies', '101', '--output-dir', 'deep/out'];
  expect(await daybookJson(args, { cwd })).toMatchObject({ orders: 303, lines: 303, rejects: 1212 });
  for (const name of ['orders', 'lines', 'rejects']) {
    expect(readdirSync(join(cwd, 'deep/out', name))).toEqual(['part-0.parquet']);
  }
  expect(await daybook(args, { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('already exists') });
});

test.each([
  [['--copies', '0'], '--copies'],
  [['--copies', '1001'], 'from 1 to 1000'],
  [['--copies', '1', '--input', 'a.jsonl'], 'cannot be combined'],
  [['--out', 'other'], 'cannot be combined'],
  [['--format', 'csv'], 'only Parquet'],
])('%j is refused', async (args, message) => {
  const cwd = scratchFolder({ 'a.jsonl': line('A') });
  const result = await daybook(['normalize', '--output-dir', 'out', ...args], { cwd });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, 'out'))).toBe(false);
});

test('a run killed within a file resumes there, and gives the same bytes on any number of threads', async () => {
  const cwd = scratchFolder({ 'events.jsonl': manyEvents(40_000) });
  const home = join(cwd, '.daybook');
  const args = ['normalize', '--input', 'events.jsonl', '--format', 'parquet'];
  const parsed = (steps) => steps.filter((step) => step.name === 'parse' && step.status === 'completed');

  const killed = await daybook([...args, '--out', 'resumed'], { cwd, nodeArgs: ['--import', KILL_MID_FILE] });
  expect(killed.signal).toBe('SIGKILL');
  expect(existsSync(join(cwd, 'resumed'))).toBe(false);

  const { run } = await daybookJson([...args, '--out', 'resumed'], { cwd });
  const pieces = parsed((await showRun(run, { home })).steps);
  expect(pieces.filter((piece) => piece.reused)).toHaveLength(2);
  expect(pieces.length).toBeGreaterThan(3);

  const fresh = await daybookJson([...args, '--full'], { cwd });
  const opened = await Home.open(home);
  onTestFinished(() => opened.close());
  for (const threads of [1, 4]) {
    const folder = join(cwd, `on-${threads}`);
    mkdirSync(folder);
    await opened.tables.withSession(async (session) => {
      await session.run(sql`SET threads = ${threads}`);
      await writeOutput(session, await outputOf(opened, opened.runs.get(fresh.run)), folder, { format: 'parquet' });
    });
    expect(isSame(folder, join(cwd, 'resumed'))).toBe(true);
  }
});

test('records near the size limit are published without holding thousands at once', async () => {
  const note = 'x'.repeat(60_000);
  const events = Array.from({ length: 1500 }, (_, index) => line(`O-${index}`, { note }));
  const setting = { cwd: scratchFolder({ 'wide.jsonl': events.join('') }), env: { DAYBOOK_MEMORY_LIMIT: '200MB' } };
  const args = ['normalize', '--input', 'wide.jsonl', '--out', 'out', '--format', 'jsonl'];
  expect(await daybookJson(args, setting)).toMatchObject({ orders: 1500 });
});

test.each([
  ['', 0],
  ['oops\n', 3],
])('--fail-on rejects publishes, and with %j after an order exits %i', async (rest, status) => {
  const cwd = scratchFolder({ 'a.jsonl': line('A') + rest });
  const args = ['normalize', '--input', 'a.jsonl', '--out', 'out', '--fail-on', 'rejects'];
  expect(await daybook(args, { cwd })).toMatchObject({ status });
  expect(existsSync(join(cwd, 'out/rejects.csv'))).toBe(true);
});
