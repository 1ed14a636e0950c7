import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { bundle, diff, explain, exportRun, prune, query, replay, showRun } from '../../dist/index.js';
import { Home } from '../../dist/store/home.js';
import { tryLock } from '../../dist/store/locks.js';
import { openShop, order } from '../breaks/support.js';

test('a prune waits for a reader, which gets all its rows', async () => {
  const shop = openShop();
  const old = await shop.run(2);
  await shop.run(3);
  const rows = old.rows('orders')[Symbol.asyncIterator]();
  await rows.next();

  let pruning: ReturnType<typeof prune> | undefined;
  const notice = await new Promise((onNotice) => {
    pruning = prune({ home: shop.home, keepLast: 1, onNotice });
  });
  expect(notice).toMatch(/^Waiting for .* reads results/);
  let read = 1;
  while (!(await rows.next()).done) read++;
  expect(read).toBe(80);
  expect((await pruning)?.removed.map(({ id }) => id)).toEqual([old.id]);
  await expect(exportRun(old.id, { home: shop.home, out: join(shop.cwd, 'out') })).rejects.toThrow(/was pruned/);
});

test('every reader waits for a prune that is at work', async () => {
  const shop = openShop({ 'orders/unpaid': [order('A', 10)] });
  const { cwd, home } = shop;
  const { id } = await shop.run(2);
  const opened = await Home.open(home);
  const pruning = tryLock(opened.lockPath('prune'), 'exclusive');

  // An unknown run is refused at once, so a reader that did not wait would be heard of.
  const run = id.startsWith('0') ? '1' : '0';
  const readers = [
    exportRun(run, { home, out: join(cwd, 'out') }),
    explain('A', { home, run }),
    shop.list({ run }),
    shop.accept(['A'], { run }),
    query('SELECT 1', { home, run }),
    diff(run, run, { home }),
    replay(run, { home }),
    bundle(run, { home, out: join(cwd, 'bundle.zip') }),
    showRun(run, { home }),
  ].map((reading) => reading.catch(({ message }) => message));
  expect(await Promise.race([...readers, setTimeout(500, 'all are waiting')])).toBe('all are waiting');

  pruning?.release();
  for (const answer of await Promise.all(readers)) expect(answer).toMatch(/no run matches/);
  await opened.close();
});
