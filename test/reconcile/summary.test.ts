import { expect, test } from 'vitest';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const REST = 'currency,amount_minor,posted_at,received_at';
const WHEN = '2026-01-05T10:00:00Z,2026-01-05T10:00:00Z';
const FILES = {
  'orders.csv': `order_id,${REST}\nA-1,EUR,4900,${WHEN}\n`,
  'captures.csv': `capture_id,order_id,${REST}\nch_1,A-1,EUR,4900,2026-01-21T10:00:00Z,2026-01-21T10:00:00Z\n`,
  'refunds.csv': `refund_id,capture_id,${REST}\n`,
};

test('each summary opens with its verdict, and its last line leads on to a closed month', async () => {
  const cwd = scratchFolder(FILES);
  const linesOf = async (command: string) => (await daybook(command.split(' '), { cwd })).stdout.trimEnd().split('\n');
  const feeds = '--orders orders.csv --captures captures.csv --refunds refunds.csv';
  const runUpTo = (cutoff: string) =>
    linesOf(`reconcile ${feeds} --timezone Asia/Tokyo --name shop --cutoff ${cutoff}`);

  const unpaid = await runUpTo('2026-01-20');
  expect(unpaid.slice(0, 2)).toEqual([
    '1 open break needs a person, with 49.00 EUR at stake.',
    'The run counted 1 order as of the end of 19 January 2026 (Asia/Tokyo).',
  ]);
  expect(unpaid.at(-1)).toMatch(/^Next, see what to do about the 1 open break: daybook breaks \w+$/);

  const paid = await runUpTo('2026-02-01');
  expect(paid[0]).toBe('No open breaks were found.');
  expect(paid[2]).toBe('Since the end of 19 January 2026 (Asia/Tokyo), 0 breaks are new and 1 was resolved.');
  expect(paid.at(-1)).toBe('Next, close the month: daybook close 2026-01 --job shop --out 2026-01');

  const checked = await linesOf('close 2026-01 --check');
  expect(checked[0]).toBe('January 2026 can be closed.');

  const closed = await linesOf(paid.at(-1).split(': daybook ')[1]);
  expect(closed[0]).toMatch(/^January 2026 is now closed/);
  expect(closed.at(-1)).toMatch(/^Next, send the folder 2026-01 to your accountant/);
});
