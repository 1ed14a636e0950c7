import { expect, test } from 'vitest';
import { orders, runIn } from '../exports/support.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const FILES = {
  'bad.csv': orders('=1 100', 'b 0'),
  'good.csv': orders('a 100'),
  'daybook.yaml': 'jobs:\n  daily:\n    job: reconcile\n    orders: bad.csv\n',
};

test('a run that leaves out every order says so, and its status is 3', async () => {
  const cwd = scratchFolder(FILES);
  for (const command of [
    ['reconcile', '--orders', 'bad.csv'],
    ['run', 'daily'],
  ]) {
    const { status, stdout } = await daybook([...command, '--cutoff', '2026-02-01', '--engine', 'direct'], { cwd });
    expect(stdout).toContain('Every order was left out');
    expect(status).toBe(3);
  }
});

test('one sound order, an early cutoff and strict reading are ordinary results', async () => {
  const cwd = scratchFolder(FILES);
  for (const options of [
    { orders: ['bad.csv', 'good.csv'] },
    { orders: ['bad.csv', 'good.csv'], cutoff: '2020-01-01' },
    { orders: 'bad.csv', reading: { strict: true } },
  ]) {
    expect((await runIn(cwd, options)).run.summary).not.toHaveProperty('noUsableOrders');
  }
});
