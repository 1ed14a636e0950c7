import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runNamedJob } from '../../dist/index.js';
import { scratchFolder, writeFiles } from '../support/scratch.js';
import { feed, shop, startWebhook } from './support.js';

test('an alert tells of missing records, and of other figures for a day that was reported', async () => {
  const webhook = await startWebhook();
  vi.stubEnv('DAYBOOK_WEBHOOK_URL', webhook.url);
  onTestFinished(() => void vi.unstubAllEnvs());
  const cwd = scratchFolder({
    'daybook.yaml': 'jobs:\n  daily: { job: reconcile, orders: in, notify: [breaks] }\n',
    'in/a.csv': feed('order', ['2026-01-01']),
    'in/b.csv': feed('order', ['2026-01-02', '2026-01-03']),
  });
  const alertOf = async (cutoff: string) => {
    await runNamedJob('daily', { config: join(cwd, 'daybook.yaml'), cutoff });
    return webhook.messages().at(-1).text;
  };
  await alertOf('2026-01-04');
  rmSync(join(cwd, 'in/b.csv'));
  expect(await alertOf('2026-01-05')).toContain(
    '- in/b.csv:USD: Records missing, 2.00 USD in 2 records\nGone from the inputs, and not resolved: 2 breaks.',
  );
  writeFiles(cwd, { 'in/b.csv': feed('order', ['2026-01-02', '2026-01-03']) });
  expect(await alertOf('2026-01-05')).toMatch(/has changed its result for 2026-01-05.\n.*ordered from 1.00 to 3.00/);
});

test('a cutoff in the future neither enters an undated out nor keeps real days out of it', async () => {
  const { cwd, config } = shop(['out: results'], ['2026-01-01', '2026-01-02', '2026-01-03']);
  const ordersAfter = async (cutoff: string) => {
    await runNamedJob('daily', { config, cutoff });
    return readFileSync(join(cwd, 'results/orders.csv'), 'utf8').match(/^o2026/gm)?.length;
  };
  expect(await ordersAfter('2026-01-02')).toBe(1);
  expect(await ordersAfter('2099-01-01')).toBe(1);
  expect(await ordersAfter('2026-01-03')).toBe(2);
  expect(await ordersAfter('2026-01-02')).toBe(2);
});
