import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CancelledError, InputError, reconcile, retryRun, showRun } from '../../dist/index.js';
import { scratchFolder } from '../support/scratch.js';
import { shopFolder } from '../support/shop.js';

const times = { posted_at: new Date('2026-01-05T10:00:00Z'), received_at: '2026-01-05T11:00:00.000001Z' };
const order = { order_id: 'o1', currency: 'USD', amount_minor: 1250, ...times };
const cutoff = '2026-02-01';

test('rows go in and come out typed, and no file is left behind', async () => {
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  vi.stubEnv('TMPDIR', temporary);
  vi.stubEnv('DAYBOOK_HOME', join(cwd, 'home'));
  onTestFinished(() => void vi.unstubAllEnvs());

  const captures = [{ ...order, capture_id: 'c1', amount_minor: 1250n }];
  const result = await reconcile({ orders: [order], captures, refunds: [], cutoff, cwd });

  expect(await result.table('orders')).toMatchObject([{ order_id: 'o1', captured_minor: 1250n, status: 'paid' }]);
  expect((await result.table('ledger'))[0]).toMatchObject({ received_at: times.received_at });
  expect(result.summary.money).toMatchObject([{ currency: 'USD', net: '1250' }]);
  expect([...readdirSync(cwd), ...readdirSync(temporary)]).toEqual([]);
});

test.each([12.5, '12.50', 2 ** 53, Number.NaN])('an amount of %j is a wrong type', async (amount_minor) => {
  const attempt = reconcile({ orders: [order, { ...order, amount_minor }], cutoff });
  await expect(attempt).rejects.toBeInstanceOf(InputError);
  await expect(attempt).rejects.toThrow(/order rows:2: .*amount_minor/);
});

test('a cancelled run is continued by retryRun', async () => {
  const cwd = shopFolder();
  const home = join(cwd, 'home');
  const stop = new AbortController();
  const options = { orders: 'orders.csv', cutoff, cwd, home, signal: stop.signal, onStart: () => stop.abort() };

  await expect(reconcile(options)).rejects.toBeInstanceOf(CancelledError);
  expect(await showRun('latest', { home })).toMatchObject({ status: 'cancelled', summary: null });
  expect(await retryRun('latest', { home })).toMatchObject({ status: 'completed', counts: { orders: 2 } });
});

test('rows can be streamed, and left early', async () => {
  const cwd = shopFolder();
  const result = await reconcile({ orders: 'orders.csv', cutoff, cwd, home: join(cwd, 'home') });
  for await (const row of result.rows('orders')) {
    expect(row.order_id).toBe('o1');
    break;
  }
  expect(readdirSync(join(cwd, 'home/work'))).toEqual([]);
  await expect(result.table('nothing')).rejects.toThrow(/It has orders, ledger/);
});

test('one row, a set, null, or paths among rows do not pass for a feed', async () => {
  for (const orders of [{ order_id: 'a' }, new Set([{ order_id: 'a' }]), null, ['orders.csv', { order_id: 'a' }]]) {
    await expect(reconcile({ orders, cutoff: '2026-02-01', home: scratchFolder() })).rejects.toThrow(
      /neither paths nor rows/,
    );
  }
});
