import { existsSync, mkdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daybook, daybookJson, tableBytes } from '../support/daybook.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { capturesCsv, ordersCsv, RECONCILE, shopFolder } from '../support/shop.js';

const ordersFrom = (...paths) => [
  'reconcile',
  ...paths.flatMap((path) => ['--orders', path]),
  '--cutoff',
  '2026-02-01',
];
const latestSteps = async (cwd) => (await daybookJson(['show', 'latest'], { cwd })).steps;

test('the summary gives statuses, money in its own decimals, absent feeds and where the results are', async () => {
  const { status, stdout, stderr } = await daybook([...RECONCILE, '--out', 'january'], { cwd: shopFolder() });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^Paid in full +1$/m);
  expect(stdout).toMatch(/^USD +12\.50 +12\.50 +0\.00 /m);
  expect(stdout).toMatch(/^JPY +900 +0 /m);
  expect(stdout).toContain('No refunds were given');
  expect(stdout).toContain('Results: january');
  expect(stderr).toMatch(/manifest.*parse.*stage.*classify.*aggregate.*publish/s);
});

test('the demo shows every status and every reason', async () => {
  const cwd = scratchFolder();
  await daybookJson(['demo'], { cwd });
  const { summary } = await daybookJson(['show', 'latest'], { cwd });
  expect(Object.keys(summary.orders)).toHaveLength(7);
  expect(Object.keys(summary.exceptions)).toHaveLength(13);
});

test('a file counts once, however many paths lead to it, and clutter beside it is passed over', async () => {
  const cwd = scratchFolder({
    'in[1]/a=7/x.csv': ordersCsv('o1,USD,1'),
    'in[1]/.DS_Store': '\0',
    'in[1]/~$x.xlsx': '\0',
    'in[1]/notes.pdf': '%PDF',
  });
  symlinkSync('in[1]/a=7/x.csv', join(cwd, 'link.csv'));
  const args = [...ordersFrom('in[1]', 'in[1]/a=7/x.csv', '*/*/*.csv', 'link.csv'), '--home', "it's [a] *home"];
  const { stdout } = await daybook([...args, '--out', 'o[u]t'], { cwd });
  expect(readFileSync(join(cwd, 'o[u]t/ledger.csv'), 'utf8')).toContain('Z,1,active_order');
  expect(stdout).toContain('notes.pdf was passed over');
});

test.each([
  ['missing.csv', 'no such file or folder'],
  ['empty', 'the folder holds no data file\nCheck the path and run again. If there is nothing yet, leave'],
  ['*.parquet', 'the pattern matches no file'],
])('%s is refused', async (path, problem) => {
  const cwd = scratchFolder();
  mkdirSync(join(cwd, 'empty'));
  const { status, stderr } = await daybook([...ordersFrom(path), '--out', 'out'], { cwd });
  expect([status, existsSync(join(cwd, 'out'))]).toEqual([2, false]);
  expect(stderr).toContain(`${path}: ${problem}`);
});

test.each([
  [['reconcile', '--orders', 'orders.csv'], '--cutoff'],
  [['reconcile', '--cutoff', '2026-02-01'], '--orders'],
  [[...RECONCILE, '--cutoff', 'soon'], '--cutoff'],
  [[...RECONCILE, '--format', 'pdf'], '--format'],
  [['show', 'latest'], 'nothing has been run'],
])('%j is bad usage, and makes no home', async (args, mention) => {
  const cwd = shopFolder();
  const { status, stderr } = await daybook(args, { cwd });
  expect([status, existsSync(join(cwd, '.daybook'))]).toEqual([2, false]);
  expect(stderr).toContain(mention);
});

test('fixing one bad file among a hundred parses only that file again', async () => {
  const files = Array.from({ length: 100 }, (_, day) => [`orders/${day}.csv`, ordersCsv(`o${day},USD,1`)]);
  const cwd = scratchFolder({ ...Object.fromEntries(files), 'orders/17.csv': 'order_id,currency\no17,USD\n' });

  const failed = await daybook(ordersFrom('orders'), { cwd });
  expect(failed.status).toBe(2);
  expect(failed.stderr).toContain('orders/17.csv');
  expect((await latestSteps(cwd)).filter((step) => step.status === 'failed')).toMatchObject([{ attempts: 1 }]);

  writeFiles(cwd, { 'orders/17.csv': ordersCsv('o17,USD,1') });
  expect(await daybookJson(ordersFrom('orders'), { cwd })).toMatchObject({ orders: 100 });
  const parsed = (await latestSteps(cwd)).filter((step) => step.name === 'parse' && !step.reused);
  expect(parsed.map((step) => step.item)).toEqual(['orders/17.csv']);
});

test('the same command again computes nothing, even without the cache, and export writes the same bytes', async () => {
  const cwd = shopFolder();
  const first = await daybookJson([...RECONCILE, '--out', 'first'], { cwd });
  rmSync(join(cwd, '.daybook/cache'), { recursive: true });
  await daybookJson(RECONCILE, { cwd });
  const computed = (await latestSteps(cwd)).filter((step) => !step.reused);
  expect(computed.map((step) => step.name)).toEqual(['manifest', 'publish']);

  await daybookJson(['export', first.run.slice(0, 8), '--out', 'again'], { cwd });
  expect(tableBytes(join(cwd, 'again'))).toEqual(tableBytes(join(cwd, 'first')));
  expect((await daybookJson(['runs'], { cwd })).map((run) => run.status)).toEqual(['completed', 'completed']);
});

test('several commands at once, in one new home and into one folder, all end right', async () => {
  const cwd = shopFolder();
  const results = await Promise.all([1, 2, 3, 4].map(() => daybookJson([...RECONCILE, '--out', 'out'], { cwd })));
  expect(results).toMatchObject(Array(4).fill({ orders: 2, ledger: 3 }));
  await daybookJson([...RECONCILE, '--out', 'alone', '--home', 'other'], { cwd });
  expect(tableBytes(join(cwd, 'out'))).toEqual(tableBytes(join(cwd, 'alone')));
});

test('CSV keeps text from being run as a formula, and JSONL keeps it exact', async () => {
  const cwd = shopFolder({ 'captures.csv': capturesCsv('=1+1,@o1,USD,-5', '-12.50,o9,USD,5') });
  await daybookJson([...RECONCILE, '--out', 'csv'], { cwd });
  await daybookJson([...RECONCILE, '--out', 'jsonl', '--format', 'jsonl'], { cwd });
  const csv = readFileSync(join(cwd, 'csv/exceptions.csv'), 'utf8');
  expect(csv).toContain("capture,'=1+1,'@o1,USD,-5,");
  expect(csv).toContain('capture,-12.50,o9,');
  expect(readFileSync(join(cwd, 'jsonl/exceptions.jsonl'), 'utf8')).toContain('"record_id":"=1+1"');
});

test('output does not depend on the time zone or the locale', async () => {
  const cwd = shopFolder();
  await daybookJson([...RECONCILE, '--out', 'utc'], { cwd, env: { TZ: 'UTC' } });
  const env = { TZ: 'Asia/Kathmandu', LC_ALL: 'th_TH.UTF-8' };
  await daybookJson([...RECONCILE, '--out', 'far', '--full'], { cwd, env });
  expect(tableBytes(join(cwd, 'far'))).toEqual(tableBytes(join(cwd, 'utc')));
});

test('the home is private to its owner', async () => {
  const cwd = shopFolder();
  mkdirSync(join(cwd, 'home'), { mode: 0o755 });
  await daybookJson(RECONCILE, { cwd, env: { DAYBOOK_HOME: 'home' } });
  for (const path of ['home', 'home/daybook.sqlite', 'home/evidence', 'home/cache']) {
    expect(statSync(join(cwd, path)).mode & 0o077, path).toBe(0);
  }
});

test('help loads no native code: not the Temporal SDK, DuckDB or SQLite', async () => {
  const cwd = scratchFolder({ 'spy.mjs': "process.dlopen = (_, path) => { throw new Error('loaded ' + path); };" });
  const nodeArgs = ['--import', './spy.mjs'];
  expect(await daybook(['reconcile', '--help'], { cwd, nodeArgs })).toMatchObject({ status: 0, stderr: '' });
  expect((await daybook(['demo'], { cwd, nodeArgs })).stderr).toContain('loaded');
});
