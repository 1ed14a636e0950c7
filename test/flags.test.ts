// The flags that no test of their feature gives on a command line. Each must reach its option.
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { program } from '../dist/cli/program.js';
import { ROOT } from './support/daybook.js';
import { scratchFolder } from './support/scratch.js';

/** Gives a function that runs a command line in this process, in a new home, and gives its `--json`. */
function commandsInNewHome() {
  const home = join(scratchFolder(), 'home');
  const printed = [];
  const keep = (text) => printed.push(text) > 0;
  vi.spyOn(console, 'log').mockImplementation(keep);
  vi.spyOn(process.stdout, 'write').mockImplementation(keep);
  vi.spyOn(console, 'error').mockImplementation(() => {});
  vi.spyOn(process.stderr, 'write').mockReturnValue(true);
  onTestFinished(() => void vi.restoreAllMocks());
  return async (line: string, ...more: string[]) => {
    await program().parseAsync([...line.split(' '), ...more, '--home', home, '--json'], { from: 'user' });
    return JSON.parse(printed.splice(0).join(''));
  };
}

test('the filters of breaks', async () => {
  const daybook = commandsInNewHome();
  await daybook('demo --engine direct');
  const listed = async (flags: string) => (await daybook(`breaks --job demo --no-estimate ${flags}`)).breaks;
  const all = await listed('--sort id');
  const filters = {
    '--currency eur': ({ currency }) => currency === 'EUR',
    '--min-age-days 20': ({ ageDays }) => ageDays !== null && ageDays >= 20,
    '--max-age-days 19': ({ ageDays }) => ageDays !== null && ageDays <= 19,
    '--search A-1010': ({ id }) => ['order:A-1010', 'capture:ch_12'].includes(id),
    '--limit 2': (_break, index) => index < 2,
    '--change resolved': () => false,
  };
  for (const [flags, keeps] of Object.entries(filters)) {
    expect(all.filter(keeps).length, flags).toBeLessThan(all.length);
    expect(await listed(`--sort id ${flags}`), flags).toEqual(all.filter(keeps));
  }

  await daybook('accept order:A-1010 --job demo --reason known --by finance');
  expect(await listed('--standing accepted')).toMatchObject([{ id: 'order:A-1010', acceptance: { by: 'finance' } }]);
});

test('limits and retention', async () => {
  const daybook = commandsInNewHome();
  await daybook('demo --engine direct');
  await daybook('demo --engine direct');
  expect(await daybook('runs --limit 1')).toHaveLength(1);
  expect((await daybook('sql --limit 2', 'FROM orders')).rows).toHaveLength(2);
  const { retention } = await daybook('prune --keep-days 9 --keep-monthly 3 --dry-run');
  expect(retention).toEqual({ keepDays: 9, keepMonthly: 3 });
});

test('--bank-window takes only digits, and moves the day by which a payout is expected', async () => {
  const daybook = commandsInNewHome();
  const shop = ['--input', join(ROOT, 'examples/shop/downloads'), '--bank', join(ROOT, 'examples/shop/bank.csv')];
  const reconcile = (days: string) =>
    daybook('reconcile --engine direct --cutoff 2026-02-01 --bank-window', days, ...shop);
  await expect(reconcile('')).rejects.toThrow('whole number of business days');
  await reconcile('30');
  const { rows } = await daybook(
    'sql',
    'SELECT bool_and(expected_by::DATE - due_on::DATE > 30) AS later FROM deposits',
  );
  expect(rows).toEqual([{ later: true }]);
});
