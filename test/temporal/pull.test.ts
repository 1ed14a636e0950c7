import { join } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { expect, test } from 'vitest';
import { showRun } from '../../dist/index.js';
import { addCharge, ordersCsv, shopJob, vendors } from '../pull/support.js';
import { daybook, ROOT, startDaybook } from '../support/daybook.js';
import { closedWorkflows, eventually, expectDone, historyText, sharedServer } from './shop.js';

Runtime.install({
  logger: new DefaultLogger('ERROR'),
  telemetryOptions: { logging: { filter: 'ERROR', forward: {} } },
});

const server = sharedServer();
const RUN = ['run', 'shop', '--cutoff', '2026-01-06', '--out', 'out'];

async function shopOnTemporal() {
  const { stripe, sources, env } = await vendors('2026-01-06T06:00');
  stripe.mostPerPage = 1;
  for (const order of ['A', 'B']) addCharge(stripe, order);
  const job = shopJob(
    { orders: 'orders.csv', pull: { stripe: sources.stripe, paypal: sources.paypal } },
    { 'orders.csv': ordersCsv('A,EUR,1000', 'B,EUR,1000') },
  );
  const setting = { cwd: job.cwd, env: { ...env, ...server.env, DAYBOOK_ENGINE: 'temporal' } };
  return { stripe, env, job, setting, latest: () => showRun('latest', { home: job.home }) };
}

test('pulls are activities before the manifest, which beat while they wait and go on after a kill', async () => {
  const { stripe, env, job, setting, latest } = await shopOnTemporal();
  const { child, done } = startDaybook(RUN, setting);
  stripe.intercept = ({ url }) => (url.searchParams.has('starting_after') ? done.then(() => undefined) : undefined);
  await eventually(async () => {
    expect(stripe.requests).toHaveLength(2);
    const { value } = await server.client.workflow.list()[Symbol.asyncIterator]().next();
    const { raw } = await server.client.workflow.getHandle(value.workflowId).describe();
    expect(raw.pendingActivities).toMatchObject([
      { activityType: { name: 'pull' }, lastHeartbeatTime: expect.any(Object) },
    ]);
    expect(raw.pendingActivities[0].lastHeartbeatTime).not.toBeNull();
  }).finally(() => child.kill('SIGKILL'));
  await done;

  expectDone(await daybook(RUN, setting));
  expect(await job.lines('SELECT status FROM orders')).toEqual(['paid', 'paid']);
  const pages = stripe.requests.map(({ url }) => url.searchParams.get('starting_after') ?? url.pathname);
  expect(pages).toEqual(['/v1/balance_transactions', 'txn_2', 'txn_2', '/v1/payouts']);

  const { id, steps } = await latest();
  expect(steps.slice(0, 3).map(({ name, item }) => item ?? name)).toEqual(['stripe', 'paypal', 'manifest']);
  const held = await historyText(server.client, id);
  for (const text of [...Object.values(env), stripe.host, 'ch_A']) expect(held).not.toContain(text);

  const [{ workflowId }] = await closedWorkflows(server.client, id);
  const history = await server.client.workflow.getHandle(workflowId).fetchHistory();
  await Worker.runReplayHistory({ workflowBundle: { codePath: join(ROOT, 'dist/workflows/bundle.js') } }, history);
});

test('Temporal does not try a refused key again', async () => {
  const { stripe, setting } = await shopOnTemporal();
  stripe.denied = ['/v1/balance_transactions'];
  const { status, stderr } = await daybook(RUN, setting);
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining('lacks the permission rak_balance_read'),
  });
  expect(stripe.requests).toHaveLength(1);
});
