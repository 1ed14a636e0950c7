import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle, diff, explain, listBreaks, reconcile, replay } from '../../dist/index.js';
import { bank, charge, event, itemized, jsonLines, orders, refund } from '../exports/support.js';
import { daybook, ROOT } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

const fates = ({ timeline }) =>
  timeline.map(({ kind, record_id, outcome, label }) => `${kind} ${record_id} ${outcome} ${label}`);

const STRIPE = [
  'txn_1,2026-01-02 10:00:00,charge,ch_1,ch_1,o1,eur,100.00,3.00,97.00,po_1,2026-01-08 00:00:00',
  'txn_2,2026-01-03 10:00:00,refund,re_1,ch_1,o1,eur,-20.00,0.00,-20.00,po_1,2026-01-08 00:00:00',
  'txn_3,2026-01-04 10:00:00,dispute,dp_1,ch_1,o1,eur,-10.00,5.00,-15.00,po_1,2026-01-08 00:00:00',
  'txn_4,2026-01-12 10:00:00,refund_failure,re_1,ch_1,o1,eur,20.00,0.00,20.00,po_2,2026-01-15 00:00:00',
];

async function stripeHome(...cutoffs: string[]) {
  const cwd = scratchFolder({
    'in/orders.csv': orders('o1 10000'),
    'in/stripe.csv': itemized(...STRIPE),
    'in/stripe-again.csv': itemized(STRIPE[0]),
    'bank.csv': bank('2026-01-07,Rent,-500.00,EUR', '2026-01-08,STRIPE PAYOUT,62.00,EUR', '2026-01-31,Fee,-5.00,EUR'),
  });
  const home = join(cwd, '.daybook');
  const runs = [];
  for (const cutoff of cutoffs) runs.push(await reconcile({ cwd, home, input: 'in', bank: 'bank.csv', cutoff }));
  return { cwd, home, runs };
}

test('a payout is traced to the rows that it settles, each once, and to its line at the bank', async () => {
  const { cwd, home } = await stripeHome('2026-02-01');
  const story = await explain('po_1', { home });
  expect(fates(story).sort()).toEqual([
    'capture ch_1 counted settled',
    'capture ch_1 left_out listed_again',
    'dispute txn_3 counted settled',
    'refund re_1 counted settled',
  ]);
  const counted = story.timeline.filter(({ outcome }) => outcome === 'counted');
  expect(counted.reduce((sum, row) => sum + row.net_minor, 0n)).toBe(6200n);
  expect(story).toMatchObject({
    batches: [{ net_minor: 6200n }],
    deposits: [{ status: 'matched' }],
    bank: [{ file: 'bank.csv', line: 3, text: '2026-01-08,STRIPE PAYOUT,62.00,EUR', matched: true }],
  });
  expect((await daybook(['explain', 'po_2'], { cwd })).stdout).toMatch(
    /net +20\.00.*20\.00 EUR expected by .* has the status missing/s,
  );
});

test("a story has the shop's order number, and the times of the job's zone", async () => {
  const cwd = scratchFolder({
    'orders.csv':
      'Name,Financial Status,Currency,Total,Created at,Id\n#1001,paid,EUR,5.00,2026-01-01 00:30:07 +0100,6001\n',
  });
  await reconcile({ cwd, home: join(cwd, '.daybook'), input: '.', cutoff: '2026-02-01', timezone: 'Europe/Berlin' });
  const { stdout } = await daybook(['explain', '1001'], { cwd });
  expect(stdout).toContain('2026-01-01 00:30:07 Europe/Berlin  order 6001');
  expect(stdout).toContain('Order #1001 is unpaid');
});

test('the breaks of a payout and of a dispute lead to their stories', async () => {
  const { home } = await stripeHome('2026-02-01');
  const { breaks } = await listBreaks({ home, estimate: false });
  const stories = [];
  for (const { id } of breaks) stories.push(await explain(id, { home }));
  expect(stories).toMatchObject([
    { kind: 'payout', deposits: [{ payout_id: 'po_2' }], breaks: [{ kind: 'payout_missing' }] },
    { kind: 'record', orders: [{ order_id: 'o1' }], breaks: [{ kind: 'dispute_open' }] },
  ]);
  expect((await explain('po_2', { home })).breaks).toEqual(stories[0].breaks);
});

test('a reversal and a dispute are in the story, and the reversal is the cause of a change', async () => {
  const { cwd, home, runs } = await stripeHome('2026-01-10', '2026-02-01');
  const story = await explain('txn_3', { home });
  expect(fates(story)).toEqual([
    'order o1 counted active_order',
    'capture ch_1 counted attributed',
    'capture ch_1 duplicate duplicate',
    'refund re_1 set_aside reversed',
    'dispute txn_3 set_aside not_a_sale',
    expect.stringMatching(/^refund_reversal .* set_aside applied$/),
  ]);
  expect(await diff(runs[0].id, runs[1].id, { home })).toMatchObject({
    rollForward: [{ opening: 8000n, reclassified: 2000n, closing: 10000n }],
    orders: [{ after: { status: 'paid' }, causes: [{ kind: 'refund_reversal', file: 'in/stripe.csv', line: 5 }] }],
  });
  const { file } = await bundle('latest', { home, out: join(cwd, 'run.zip') });
  for (const run of [file, 'latest']) expect(await replay(run, { home })).toMatchObject({ ok: true, identical: true });
});

test('of a record that is revised, the state that decided is the one that counts', async () => {
  const events = jsonLines(
    event('charge.succeeded', '2026-01-02T00:00Z', charge('ch_1', 'o1', 10000)),
    event('refund.created', '2026-01-03T00:00Z', refund('re_1', 'ch_1', 500, { status: 'pending' })),
    event('refund.updated', '2026-01-04T00:00Z', refund('re_1', 'ch_1', 500)),
    event('refund.failed', '2026-01-06T00:00Z', refund('re_1', 'ch_1', 500, { status: 'failed' })),
  );
  const cwd = scratchFolder({ 'in/orders.csv': orders('o1 10000'), 'in/events.jsonl': events });
  const home = join(cwd, 'home');
  const before = await reconcile({ cwd, home, input: 'in', cutoff: '2026-01-05' });
  const after = await reconcile({ cwd, home, input: 'in', cutoff: '2026-01-07' });
  expect(fates(await explain('re_1', { home, run: before.id })).slice(-3)).toEqual([
    'refund re_1 superseded superseded',
    'refund re_1 counted attributed',
    'refund re_1 left_out not_yet_received',
  ]);
  expect(fates(await explain('re_1', { home })).at(-1)).toBe('refund re_1 set_aside failed');
  expect((await diff(before.id, after.id, { home })).orders).toMatchObject([
    { causes: [{ state: 'failed', line: 4 }] },
  ]);
});

const CASES = join(ROOT, 'test/fixtures/field-cases');

test.each(readdirSync(CASES))("in %s, each order's story adds up and accounts for every row", async (name) => {
  const cwd = join(CASES, name);
  const input = readdirSync(cwd).filter((file) => !['README.md', 'broken.csv'].includes(file));
  const home = join(scratchFolder(), 'home');
  const run = await reconcile({ cwd, home, input, cutoff: '2030-01-01' });
  const rows = await run.table('orders');
  expect(rows.length).toBeGreaterThan(0);
  for (const row of rows.slice(0, 3)) {
    const { timeline, orders: explained } = await explain(row.order_id, { home });
    const { captures, refunds } = explained.find((order) => order.order_id === row.order_id);
    const total = (terms) => terms.reduce((sum, term) => sum + term.amount_minor, 0n);
    expect([total(captures), total(refunds)]).toEqual([row.captured_minor, row.refunded_minor]);
    const counted = timeline.filter(({ outcome }) => outcome === 'counted').map((entry) => entry.record_id);
    expect(counted).toEqual(expect.arrayContaining([...captures, ...refunds].map((term) => term.record_id)));
    expect(timeline.map((entry) => entry.label)).not.toContain('not_eligible');
  }
});

test('a row that a mapping filters out is in the story, and an order is found by its name with #', async () => {
  const cwd = scratchFolder({
    'orders.csv': orders('1001 500'),
    'paid.csv':
      'id,order,state,amount,at\nc1,1001,declined,5.00,2026-01-02\nc2,1001,ok,5.00,2026-01-03\nc3,9,declined,1,\n',
  });
  const home = join(cwd, '.daybook');
  const columns = {
    capture_id: 'id',
    order_id: 'order',
    currency: { value: 'EUR' },
    amount: 'amount',
    posted_at: 'at',
    received_at: 'at',
  };
  const mappings = { captures: { columns, where: { state: 'ok' } } };
  await reconcile({ cwd, home, orders: 'orders.csv', captures: 'paid.csv', mappings, cutoff: '2026-02-01' });
  expect(fates(await explain('#1001', { home }))).toEqual([
    'order 1001 counted active_order',
    'capture c2 counted attributed',
    'capture c1 set_aside filtered',
  ]);
  expect(await explain('c3', { home })).toMatchObject({ timeline: [{ line: 4, text: 'c3,9,declined,1,' }] });
});
