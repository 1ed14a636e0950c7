import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cancelRun, reconcile, retryRun, showRun } from '../../dist/index.js';
import { shop, startServe } from '../serve/support.js';
import { shopFolder } from '../support/shop.js';
import { apiAt } from './support.js';

test('asking for a run that is going gives that run, and starts no other', async () => {
  const { api, finished } = apiAt((await startServe(shop().cwd)).url);
  const runNow = async (cutoff?: string) => (await api('/jobs/daily/run', { cutoff })).run;
  const [run, atOnce] = await Promise.all([runNow(), runNow()]);
  expect([atOnce, await runNow()]).toEqual([run, run]);
  await finished(run);
  // The job does one day at a time, so a duplicate would have come before this.
  const other = await runNow('2020-01-02');
  expect((await api('/runs')).runs.map(({ id }) => id)).toEqual([other, run]);
});

test('a retry straight after a cancellation outlives the attempt that was cancelled', async () => {
  const cwd = shopFolder();
  const home = join(cwd, 'home');
  const stop = new AbortController();
  let retried: Promise<{ id: string }> | undefined;
  // The first attempt learns of the cancellation only once the retry has begun.
  const onStart = (run: string) => {
    retried = cancelRun(run, { home }).then(() => retryRun(run, { home, onStart: () => stop.abort() }));
  };
  const first = reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01', signal: stop.signal, onStart });
  await expect(first).rejects.toThrow('cancelled');
  expect((await showRun((await retried)?.id ?? '', { home })).status).toBe('completed');
});
