import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import proto from '@temporalio/proto';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { addDays, DAY_MS } from '../../dist/core/days.js';
import { listRuns } from '../../dist/library/runs.js';
import { clockAt, dayAt, daysBetween, startOfDay } from '../../dist/schedule/calendar.js';
import type { Operator } from '../../dist/schedule/service/operator.js';
import { runService } from '../../dist/schedule/service/run-service.js';
import { scheduleId } from '../../dist/worker/temporal/schedules.js';
import { bearer, TOKEN } from '../console/support.js';
import { daybook } from '../support/daybook.js';
import { writeFiles } from '../support/scratch.js';
import { startTemporal } from '../support/temporal.js';
import { config, eventually, feed, inHome, shop, startServe, startWebhook } from './support.js';

let temporal: Awaited<ReturnType<typeof startTemporal>>;
let client: Client;

beforeAll(async () => {
  temporal = await startTemporal();
  const channelArgs = { 'grpc.enable_http_proxy': 0 };
  client = new Client({
    connection: await Connection.connect({ address: temporal.env.TEMPORAL_ADDRESS, channelArgs }),
  });
});

afterAll(async () => {
  await client.connection.close();
  await temporal.stop();
});

const scheduleOf = async (home: string) =>
  client.schedule.getHandle(await inHome(home, (open) => scheduleId(open, 'daily')));
const cutoffsIn = async (home: string) =>
  (await listRuns({ home })).map(({ cutoff }) => Date.parse(cutoff ?? '')).reverse();
const timeIn = (ms: number, zone = 'UTC') => clockAt(Date.now() + ms, zone).slice(11);
/** Half a day away, so that it never fires by itself during a test. */
const distantSchedule = () => `schedule: "${timeIn(DAY_MS / 2)}"`;
const lastDue = () => dayAt(Date.now() - DAY_MS / 2, 'UTC');

test('a schedule fires on the embedded server, and the service reports it and stops cleanly', async () => {
  const { cwd, home } = shop();
  const serve = await startServe(cwd);
  const due = Date.now() + 68_000;
  writeFiles(cwd, {
    'daybook.yaml': config('timezone: Asia/Kolkata', `schedule: "${clockAt(due, 'Asia/Kolkata').slice(11)}"`),
  });
  const day = dayAt(due, 'Asia/Kolkata');
  expect(await serve.seen('day_closed')).toMatchObject([{ day, status: 'completed' }]);
  expect(await cutoffsIn(home)).toEqual([Date.parse(`${day}T00:00+05:30`)]);

  expect(await (await fetch(`${serve.url}/healthz`)).json()).toMatchObject({ status: 'ok' });
  const metrics = await (await fetch(`${serve.url}/metrics`, { headers: bearer(TOKEN) })).text();
  expect(metrics).toContain('daybook_days_total{name="daily",status="completed"} 1');
  expect(metrics).toContain('daybook_job_last_rows{name="daily",table="orders"} 1');
  expect((await daybook(['worker', '--check'], { cwd })).status).toBe(0);
  expect(await daybook(['serve'], { cwd })).toMatchObject({ status: 2, stderr: expect.stringContaining('already') });

  const { serverPid } = JSON.parse(readFileSync(join(home, 'temporal/server.json'), 'utf8'));
  expect(await serve.stop()).toMatchObject({ status: 0, stdout: '' });
  expect(serve.events('stopped')).toHaveLength(1);
  expect(() => process.kill(serverPid, 0)).toThrow('ESRCH');
});

/** The latest day in New York that had so many hours. */
function latestDayOf(hours: number) {
  const start = (day: string) => startOfDay(day, 'America/New_York');
  let day = addDays(lastDue(), -3);
  while (start(addDays(day, 1)) - start(day) !== hours * 3_600_000) day = addDays(day, -1);
  return day;
}

test.each([
  ['skip', '02:30', 23, 3],
  ['repeat', '01:30', 25, 4],
])('when the clocks %s %s, each day still gets one run', async (_verb, time, hours, firings) => {
  const { cwd, home } = shop(['timezone: America/New_York', `schedule: "${time}"`]);
  const serve = await startServe(cwd, temporal.env);
  const change = latestDayOf(hours);
  const midnights = [-1, 0, 1, 2].map((shift) => startOfDay(addDays(change, shift), 'America/New_York'));
  const schedule = await scheduleOf(home);

  // Temporal fires for the span as it would have at the time. Twice, as an operator might ask it to.
  for (const round of [1, 2]) {
    await schedule.backfill({ start: new Date(midnights[0]), end: new Date(midnights[3]) });
    await eventually(async () => {
      expect((await schedule.describe()).info).toMatchObject({ numActionsTaken: round * firings, runningActions: [] });
    });
    expect(await cutoffsIn(home)).toEqual(midnights.slice(0, 3));
  }
  expect(serve.events('day_closed')).toHaveLength(3);
});

const oweFrom = (home: string, day: string) =>
  inHome(home, ({ store }) => store.run('UPDATE job_schedules SET next_day = ?', day));

test('days missed during downtime catch up in order, also across a kill in the middle', async () => {
  const { cwd, home } = shop([distantSchedule()]);
  await (await startServe(cwd, temporal.env)).stop();
  const missed = daysBetween(addDays(lastDue(), -3), lastDue());
  await oweFrom(home, missed[0]);

  const killed = await startServe(cwd, temporal.env);
  await killed.seen('run_started', 2);
  await killed.stop('SIGKILL');
  const serve = await startServe(cwd, temporal.env);
  await eventually(() => expect(serve.events('day_closed').at(-1)?.day).toBe(lastDue()));
  expect(await cutoffsIn(home)).toEqual(missed.map(Date.parse));
  expect(new Set((await listRuns({ home })).map(({ status }) => status))).toEqual(new Set(['completed']));
});

test('a failed day is retried with the files as they are then, and nobody is told', async () => {
  const webhook = await startWebhook();
  const { cwd, home } = shop([distantSchedule(), 'retries: 20', 'retryAfter: 1s']);
  rmSync(join(cwd, 'orders.csv'));
  const serve = await startServe(cwd, { ...temporal.env, DAYBOOK_WEBHOOK_URL: webhook.url });
  await (await scheduleOf(home)).trigger();
  await serve.seen('day_retrying');
  writeFiles(cwd, { 'orders.csv': feed('order', ['2020-01-01']) });
  expect(await serve.seen('day_closed')).toMatchObject([{ day: lastDue(), status: 'completed' }]);
  expect(webhook.requests).toEqual([]);
});

test('a day that keeps failing is given up with one alert, whose URL is kept nowhere', async () => {
  const webhook = await startWebhook();
  const { cwd, home } = shop([distantSchedule(), 'retries: 1', 'retryAfter: 1s', 'refunds: absent.csv']);
  const serve = await startServe(cwd, { ...temporal.env, DAYBOOK_WEBHOOK_URL: webhook.url });
  const schedule = await scheduleOf(home);
  await schedule.trigger();
  expect(await serve.seen('day_closed')).toMatchObject([{ status: 'failed', level: 'error' }]);
  expect(await listRuns({ home })).toHaveLength(2);
  expect(webhook.messages()).toMatchObject([{ text: expect.stringContaining('absent.csv') }]);

  const [{ action }] = (await schedule.describe()).info.recentActions;
  const history = await client.workflow.getHandle(action.workflow.workflowId).fetchHistory();
  const historyBytes = Buffer.from(proto.temporal.api.history.v1.History.encode(history).finish());
  const store = readdirSync(home).filter((name) => name.startsWith('daybook.sqlite'));
  const storeBytes = Buffer.concat(store.map((name) => readFileSync(join(home, name))));
  for (const kept of [historyBytes, storeBytes, serve.output.stderr]) {
    expect([kept.includes(lastDue()) || kept.includes('absent.csv'), kept.includes('SECRET')]).toEqual([true, false]);
  }
});

test('a scheduled day waits for its file through a restart', async () => {
  const { cwd, home } = shop([distantSchedule(), 'expect: late.csv', `waitUntil: "${timeIn(3_600_000)}"`]);
  const first = await startServe(cwd, temporal.env);
  await (await scheduleOf(home)).trigger();
  await first.seen('day_waiting');
  expect((await first.stop()).status).toBe(0);
  const second = await startServe(cwd, temporal.env);
  await second.seen('day_waiting');
  expect(await listRuns({ home })).toEqual([]);
  writeFiles(cwd, { 'late.csv': 'here' });
  expect(await second.seen('day_closed')).toMatchObject([{ status: 'completed' }]);
});

test("edits reach this home's schedules without a restart, and no other home's", async () => {
  const [ours, theirs] = [shop([distantSchedule()]), shop([distantSchedule()])];
  await (await startServe(theirs.cwd, temporal.env)).stop();
  const serve = await startServe(ours.cwd, temporal.env);
  const schedule = await scheduleOf(ours.home);

  await schedule.pause();
  writeFiles(ours.cwd, { 'daybook.yaml': config('timezone: europe/berlin', 'schedule: "07:15"') });
  await eventually(async () => {
    const spec = { timezone: 'Europe/Berlin', calendars: [{ hour: [{ start: 7 }], minute: [{ start: 15 }] }] };
    expect(await schedule.describe()).toMatchObject({ spec, state: { paused: true } });
  });

  writeFiles(ours.cwd, { 'daybook.yaml': config('schedule: soon') });
  await serve.seen('config_not_applied');
  expect(await (await fetch(`${serve.url}/healthz`)).json()).toMatchObject({ status: 'degraded' });
  expect((await schedule.describe()).spec.timezone).toBe('Europe/Berlin');

  writeFiles(ours.cwd, { 'daybook.yaml': 'jobs: {}' });
  await serve.seen('schedule_deleted');
  await expect(schedule.describe()).rejects.toThrow();
  expect((await (await scheduleOf(theirs.home)).describe()).spec.timezone).toBe('UTC');
});

test('the service is down while its Temporal server is, and still stops when told', async () => {
  const own = await startTemporal();
  const { cwd } = shop([distantSchedule()]);
  const serve = await startServe(cwd, own.env);
  const taken = await daybook(['serve', '--port', new URL(serve.url).port], { cwd: shop().cwd, env: own.env });
  expect(taken).toMatchObject({ status: 2, stderr: expect.stringContaining('is in use') });

  await own.stop();
  expect((await fetch(`${serve.url}/healthz`)).status).toBe(503);
  expect((await serve.stop()).status).toBe(0);
  expect(serve.events('stopped')).toHaveLength(1);
});

test("a face can run a job now, and gets its next run and a link to Temporal's UI", async () => {
  vi.stubEnv('TEMPORAL_ADDRESS', temporal.env.TEMPORAL_ADDRESS);
  const stop = new AbortController();
  const options = { ...shop([distantSchedule()]), signal: stop.signal, log: () => {}, temporalUi: 'http://ui.test/' };
  const operator = await new Promise<Operator>((resolve, reject) => {
    const service = runService(options, async (given) => {
      resolve(given);
      return async () => {};
    }).catch(reject);
    onTestFinished(async () => {
      stop.abort();
      await service;
      vi.unstubAllEnvs();
    });
  });

  await expect(operator.runNow('nightly')).rejects.toThrow('no job is named "nightly"');
  const run = await operator.runNow('daily', '2026-02-01');
  await eventually(() =>
    expect(operator.jobs()[0].days).toMatchObject([{ day: '2026-02-01', status: 'completed', run }]),
  );
  const { nextActionTimes } = (await (await scheduleOf(options.home)).describe()).info;
  expect(new Date(operator.jobs()[0].nextRun ?? '')).toEqual(nextActionTimes[0]);
  const workflow = operator.temporalLink(run)?.replace('http://ui.test/namespaces/default/workflows/', '') ?? '';
  expect((await client.workflow.getHandle(workflow).describe()).type).toBe('reconcile');
});
