import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { CancelledError, listRuns, reconcile } from '../../dist/index.js';
import { ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const when = new Date('2026-01-05T10:00:00Z');
const order = (id) => ({ order_id: id, currency: 'EUR', amount_minor: '1250', posted_at: when, received_at: when });
const cutoff = '2026-02-01';

async function* orders(count: number, then = () => {}) {
  for (let id = 1; id <= count; id++) yield order(id);
  then();
}

test('rows may come from a generator or a stream, with whole numbers as ids and amounts as text', async () => {
  const captures = Readable.from([{ ...order(2n), capture_id: 7 }]);
  const result = await reconcile({ orders: orders(5000), captures, refunds: orders(0), cutoff });
  expect(result.summary.orders).toEqual({ paid: 1, unpaid: 4999 });
});

test('a stream that fails or is cancelled starts no run', async () => {
  const home = scratchFolder();
  const broken = orders(5000, () => {
    throw new Error('The connection was lost.');
  });
  await expect(reconcile({ orders: broken, cutoff, home })).rejects.toThrow('The connection was lost.');

  const stop = new AbortController();
  async function* endless() {
    yield* orders(10, () => stop.abort());
    for (;;) yield* orders(10);
  }
  await expect(reconcile({ orders: endless(), cutoff, home, signal: stop.signal })).rejects.toBeInstanceOf(
    CancelledError,
  );
  expect(await listRuns({ home })).toEqual([]);
});

test('a stream is not held in memory', () => {
  // The rows come to over 100 MB as text, and the heap may have 64.
  const script = `
    import { reconcile } from ${JSON.stringify(join(ROOT, 'dist/index.js'))};
    const row = ${JSON.stringify({ ...order(1), note: 'x'.repeat(1000) })};
    async function* rows() { for (let id = 0; id < 100_000; id++) yield { ...row, order_id: id }; }
    const mappings = { orders: { ignore: ['note'] } };
    console.log((await reconcile({ orders: rows(), mappings, cutoff: '${cutoff}', home: '.' })).counts.orders);`;
  const options = { cwd: scratchFolder(), encoding: 'utf8', env: { NO_COLOR: '1' } } as const;
  expect(
    execFileSync(process.execPath, ['--max-old-space-size=64', '--input-type=module', '-e', script], options),
  ).toBe('100000\n');
});
