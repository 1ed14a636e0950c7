import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { daybook, daybookJson } from '../support/daybook.js';
import { RECONCILE, shopFolder } from '../support/shop.js';

test('a break fails the check until somebody accepts it', async () => {
  const cwd = shopFolder();
  const failing = await daybook([...RECONCILE, '--fail-on', 'breaks,new-breaks', '--out', 'out'], { cwd });
  expect(failing.status).toBe(3);
  expect(failing.stderr).toMatch(/--fail-on breaks: run \w+ has 1 open break\.\n--fail-on new-breaks/);
  expect(existsSync(join(cwd, 'out/orders.csv'))).toBe(true);

  const { stdout } = await daybook(['breaks'], { cwd });
  expect(stdout).toMatch(/^order:o2 +unpaid +900 +JPY +26 +new$/m);
  expect(stdout).toContain('The history is too short');

  const accepting = ['accept', 'order:o2', '--reason', 'a \u001b[31mgift'];
  const accepted = await daybook(accepting, { cwd, env: { DAYBOOK_USER: 'finance' } });
  expect(accepted.stdout).toContain('accepted by finance: a \\x1b[31mgift');
  expect((await daybook([...RECONCILE, '--fail-on', 'breaks'], { cwd })).status).toBe(0);
  expect(await daybookJson(['breaks', '--all'], { cwd })).toMatchObject({
    tally: { open: 0, accepted: 1 },
    breaks: [{ id: 'order:o2', amount: '900', standing: 'accepted' }],
  });
  expect(await daybookJson(['breaks', '--log'], { cwd })).toMatchObject([{ id: 'order:o2', by: 'finance' }]);
});

test('a tolerance or a grace period passes the check', async () => {
  const cwd = shopFolder();
  const statusWith = async (...flags) =>
    (await daybook([...RECONCILE, '--fail-on', 'breaks', ...flags], { cwd })).status;
  expect(await statusWith('--tolerance', 'USD=1000', '--tolerance', 'JPY=899', '--grace-days', '26')).toBe(3);
  expect(await statusWith('--tolerance', 'USD=0.05,JPY=900')).toBe(0);
  expect(await statusWith('--grace-days', '27')).toBe(0);
});

test.each([
  [['--tolerance', '0.05'], 'such as USD=0.05'],
  [['--tolerance', 'EUR=0,05'], 'such as USD=0.05'],
  [['--tolerance', 'USD=-1'], 'such as USD=0.05'],
  [['--tolerance', 'JPY=0.5'], 'JPY has no decimals'],
  [['--grace-days', '1.5'], 'whole number of days'],
  [['--fail-on', 'rejects'], 'Choose from breaks, new-breaks, exceptions'],
])('%s is refused before anything runs', async (flags, message) => {
  const cwd = shopFolder();
  const { status, stderr } = await daybook([...RECONCILE, ...flags], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(existsSync(join(cwd, '.daybook'))).toBe(false);
});
