import { Client, Connection } from '@temporalio/client';
import { expect, onTestFinished, test } from 'vitest';
import { DAY_MS } from '../../dist/core/days.js';
import { listJobs, runNamedJob } from '../../dist/index.js';
import { clockAt } from '../../dist/schedule/calendar.js';
import { scheduleId } from '../../dist/worker/temporal/schedules.js';
import { daybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { startTemporal } from '../support/temporal.js';
import { eventually, inHome, shop, startServe, startWebhook } from './support.js';

const TOKEN = 'a-token-that-is-long-enough';

test('the service shows a paused schedule and an undelivered alert, and restores a deleted schedule', async () => {
  const temporal = await startTemporal();
  const channelArgs = { 'grpc.enable_http_proxy': 0 };
  const connection = await Connection.connect({ address: temporal.env.TEMPORAL_ADDRESS, channelArgs });
  onTestFinished(() => connection.close().then(temporal.stop));
  const webhook = await startWebhook(404);
  const { cwd, config, home } = shop([`schedule: "${clockAt(Date.now() + DAY_MS / 2, 'UTC').slice(11)}"`]);
  writeFiles(cwd, { 'orders.csv': ordersCsv('unpaid,USD,100') });
  const stop = new AbortController();
  const cancelled = { config, cutoff: '2026-02-01', signal: stop.signal, onStart: () => stop.abort() };
  await expect(runNamedJob('daily', cancelled)).rejects.toThrow(/cancel/);

  const serve = await startServe(cwd, { ...temporal.env, DAYBOOK_WEBHOOK_URL: webhook.url, DAYBOOK_TOKEN: TOKEN });
  const headers = { authorization: `Bearer ${TOKEN}` };
  const ask = async (path: string, method = 'GET') => (await fetch(serve.url + path, { method, headers })).text();
  const health = async () => JSON.parse(await ask('/healthz'));
  const publicHealth = async () => (await fetch(`${serve.url}/healthz`)).json();
  const schedule = new Client({ connection }).schedule.getHandle(
    await inHome(home, (open) => scheduleId(open, 'daily')),
  );

  await ask('/api/runs/latest/retry', 'POST');
  await serve.seen('alert_failed');
  expect(await health()).toEqual({ status: 'degraded', problems: { alerts: 'not delivered for: daily' } });
  expect(await publicHealth()).toEqual({ status: 'degraded' });
  expect(await ask('/metrics')).toContain('daybook_job_undelivered_alerts{name="daily"} 1');

  await schedule.pause();
  await serve.seen('schedule_paused');
  expect((await health()).problems.schedules).toBe('paused in Temporal: daily');
  expect(await ask('/metrics')).toMatch(/healthy{part="schedules"} 0[\s\S]*schedule_paused{name="daily"} 1/);
  expect(await listJobs({ config })).toMatchObject([{ paused: true, nextRun: null }]);
  expect((await daybook(['jobs'], { cwd })).stdout).toContain('The schedule of daily is paused');
  await schedule.unpause();
  await serve.seen('schedule_resumed');

  await schedule.delete();
  await serve.seen('schedule_restored');
  expect((await schedule.describe()).state.paused).toBe(false);
  expect(await ask('/metrics')).toContain('daybook_schedules_restored_total{name="daily"} 1');

  // With no further run.
  await serve.seen('alert_sent');
  expect(webhook.messages()).toMatchObject(Array(2).fill({ text: expect.stringContaining('- unpaid: ') }));
  expect(await health()).toEqual({ status: 'ok', problems: {} });

  writeFiles(cwd, { 'orders.csv': ordersCsv('o1,USD,1').replace('\n', '\njane@example.com,USD\n') });
  await fetch(`${serve.url}/api/jobs/daily/run`, { method: 'POST', headers, body: '{}' });
  await serve.seen('run_failed');
  expect(await ask('/api/runs/latest')).toContain('jane@example.com');
  await eventually(() => expect(webhook.requests).toHaveLength(3));
  // Many checks of the schedule later, Node has not warned of listeners that pile up.
  expect(serve.output.stderr).not.toContain('Warning');
  for (const text of [serve.output.stderr, webhook.requests[2].body]) {
    expect([text.includes('orders.csv:2'), text.includes('jane')]).toEqual([true, false]);
  }
});
