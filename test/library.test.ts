import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import * as daybook from '../dist/index.js';
import { read } from './docs/sandbox.js';
import { ROOT } from './support/daybook.js';
import { ordersCsv, shopFolder } from './support/shop.js';

const { cardLag, cardRedate, exportRun, InputError, inspect, listRuns, normalize, prune, reconcile } = daybook;
const { replay, verify } = daybook;

test.each([
  ['capture', () => reconcile({ orders: [], capture: [], cutoff: '2026-02-01' })],
  ['inputTimezone', () => reconcile({ orders: [], inputTimezone: 'Asia/Tokyo', cutoff: '2026-02-01' })],
  ['inputs', () => normalize({ inputs: [] })],
  ['group', () => cardLag({ input: [], group: ['bank'] })],
  ['sourceCountry', () => cardRedate({ input: [], sourceCountry: 'US' })],
  ['dryrun', () => prune({ keepLast: 1, dryrun: true })],
  ['seal', () => verify({ seal: 'f'.repeat(64) })],
  ['seals', () => replay('latest', { seals: ['f'.repeat(64)] })],
  ['mappings.order', () => reconcile({ orders: [], mappings: { order: {} }, cutoff: '2026-02-01' })],
])('the misspelt option %s is refused', async (name, call) => {
  await expect(call()).rejects.toThrow(`there is no option named "${name}"`);
});

test('every function that takes options refuses one that it does not know', async () => {
  const takingNone = ['formatMoney', 'failedChecks'];
  const functions = Object.entries(daybook).filter(([name]) => /^[a-z]/.test(name) && !takingNone.includes(name));
  const before = {
    0: 'reconcile normalize cardLag cardRedate listRuns listBreaks estimateArrivals listAcceptances listDecisions verify sample prune doctor listJobs listPeriods initConfig serve',
    2: 'diff',
  };
  const typed = { matchPayment: ['p', ['o']], rejectMatch: ['p', ['o']], chooseVersion: ['r', 1] };
  const home = await homeWithRun();
  for (const [name, call] of functions) {
    const position = Number(Object.keys(before).find((key) => before[key].split(' ').includes(name)) ?? 1);
    const refused = call(...(typed[name] ?? Array(position).fill('latest')), { misspelt: true, home });
    await expect(refused, name).rejects.toThrow('there is no option named "misspelt"');
  }
});

async function homeWithRun() {
  const home = `${shopFolder({})}/home`;
  await reconcile({ orders: [], cutoff: '2026-02-01', home });
  return home;
}

test('an error names an option by its key', async () => {
  const cwd = shopFolder({ 'orders.csv': ordersCsv('o1,USD,1250').replaceAll('2026-01-05T', '01/02/2026 ') });
  const job = { cwd, home: `${cwd}/home`, orders: 'orders.csv', cutoff: '2026-03-01' };
  const error = await reconcile(job).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.fault).toMatchObject({
    option: 'reading.dateOrder',
    remedy: 'Give `reading.dateOrder` day-first, month-first or year-first.',
  });
  await expect(reconcile({ ...job, reading: { dateOrder: 'day-first' } })).resolves.toMatchObject({
    counts: { orders: 1 },
  });
  await expect(inspect('orders.csv', { cwd, reading: { encoding: 'no' } })).rejects.toThrow('reading.encoding');
});

test.each([0, -1, 1.5, Number.NaN])('%d is no number of rows or runs', async (count) => {
  await expect(listRuns({ limit: count })).rejects.toThrow(`\`limit\` cannot be ${count}`);
  await expect(inspect('orders.csv', { rows: count })).rejects.toThrow(`\`rows\` cannot be ${count}`);
});

test('a missing option or bundle is named as such', async () => {
  await expect(reconcile({ orders: [] })).rejects.toThrow('`cutoff` is missing');
  await expect(replay('january.zp')).rejects.toThrow('january.zp: there is no such file');
  await expect(replay(ROOT)).rejects.toThrow('this is a folder');
  await expect(exportRun('latest', {})).rejects.toThrow('`out` is missing');
});

test('every export is in the docs', () => {
  const page = read('docs/guides/library.md');
  expect(Object.keys(daybook).filter((name) => !new RegExp(`\\b${name}\\b`).test(page))).toEqual([]);
});

test('importing it loads neither DuckDB, Temporal nor YAML', () => {
  const script = `import('./dist/index.js').then(() => console.log(Object.keys(require.cache).join()))`;
  const loaded = execFileSync(process.execPath, ['-e', script], { cwd: ROOT, encoding: 'utf8' });
  expect(loaded).toContain('better-sqlite3');
  expect(loaded).not.toMatch(/node_modules.(@duckdb|@temporalio|yaml)/);
});
