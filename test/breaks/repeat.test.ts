import { expect, test } from 'vitest';
import { forgetFile, matchPayment, replay, undoDecisions, verify } from '../../dist/index.js';
import { repeatRun } from '../../dist/runs/repeat.js';
import { withHome } from '../../dist/runs/with-home.js';
import { capture, openShop, order } from './support.js';

const UNLINKED = { 'orders/first': [order('A', 100)], 'captures/first': [capture('c1', 'elsewhere', 100)] };

const repeat = (home: string, run: string) =>
  withHome({ home }, async (open) => (await repeatRun(open, open.runs.get(run), { engine: 'direct' })).id);

test("a repeat takes in the decisions and the undos, and reads none of the user's files", async () => {
  const shop = openShop(UNLINKED);
  const { home } = shop;
  const first = await shop.run(2);
  await matchPayment('c1', ['A'], { home });
  expect((await shop.list()).tally).toMatchObject({ open: 0, decided: 2, money: { open: {} } });

  shop.put({ 'orders/first': [order('A', 999)] });
  const second = await repeat(home, first.id);
  expect(await shop.list()).toMatchObject({ run: second, pending: [], tally: { open: 0, decided: 0 } });
  expect(await replay(second, { home })).toMatchObject({ identical: true });

  await undoDecisions(['c1'], { home, reason: 'unsure' });
  await repeat(home, second);
  expect(await shop.lines(['standing', 'amount'])).toEqual(['capture:c1 open 100', 'order:A open 100']);
  expect(await verify({ home })).toMatchObject({ ok: true });
});

test("repeating an older run neither misses nor loses the job's later files, nor undoes a forgetting", async () => {
  const shop = openShop({ ...UNLINKED, 'orders/wrong': [order('W', 7)] });
  const { home } = shop;
  const kept = { name: 'shop', keepFiles: true };
  const ordersOf = async (run) => (await run.table('orders')).map(({ order_id }) => order_id).filter((id) => !id[1]);
  const first = await shop.run(2, kept);
  shop.put({ 'orders/late': [order('B', 50)] });
  const second = await shop.run(3, kept);
  shop.put({ 'orders/late': undefined, 'orders/wrong': undefined });
  await forgetFile('orders/wrong', { home, job: 'shop', reason: 'a test' });

  await repeat(home, second.id);
  const older = await repeat(home, first.id);
  expect((await shop.list({ run: older, kind: ['records_missing'] })).breaks).toEqual([]);
  expect(await ordersOf(await shop.run(4, kept))).toEqual(['A', 'B']);
  expect((await shop.list({ kind: ['records_missing'] })).breaks).toEqual([]);
});
