import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { daysBetween } from '../../dist/schedule/calendar.js';
import { Home } from '../../dist/store/home.js';
import { TOKEN } from '../console/support.js';
import { startDaybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';

export const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 150_000, interval: 100 });

/** An order on each day, or its capture. */
export function feed(kind: 'order' | 'capture', days: string[]) {
  const ids = (day: string) => (kind === 'order' ? `o${day}` : `c${day},o${day}`);
  const rows = days.map((day) => `${ids(day)},USD,100,${day}T10:00:00Z,${day}T11:00:00Z\n`);
  return `${kind === 'order' ? '' : 'capture_id,'}order_id,currency,amount_minor,posted_at,received_at\n${rows.join('')}`;
}

export const JANUARY = daysBetween('2026-01-01', '2026-01-20');

/** A `daybook.yaml` whose job `daily` has these lines too. */
export const config = (...lines: string[]) =>
  [
    'jobs:',
    '  daily:',
    ...['job: reconcile', 'orders: orders.csv', 'captures: captures.csv', ...lines].map((line) => `    ${line}`),
    '',
  ].join('\n');

/** A shop with too little history for a feed to count as silent, unless `days` says otherwise. */
export function shop(lines: string[] = [], days = ['2020-01-01']) {
  const files = { 'orders.csv': feed('order', days), 'captures.csv': feed('capture', days) };
  const cwd = scratchFolder({ 'daybook.yaml': config(...lines), ...files });
  return { cwd, config: join(cwd, 'daybook.yaml'), home: join(cwd, '.daybook') };
}

export async function inHome<Result>(path: string, work: (home: Home) => Result) {
  const home = await Home.open(path);
  try {
    return work(home);
  } finally {
    await home.close();
  }
}

/** A webhook that answers with each status in turn, and then with 200. */
export async function startWebhook(...statuses: number[]) {
  const requests: { body: string; signature: unknown; login: unknown }[] = [];
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    requests.push({ body, signature: request.headers['x-daybook-signature'], login: request.headers.authorization });
    response.writeHead(statuses.shift() ?? 200).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/services/SECRET-PATH`;
  return { url, requests, messages: () => requests.map(({ body }) => JSON.parse(body)) };
}

type AtEnd = (tidy: () => Promise<void>) => void;

/** A server on a free port. It stops when the test ends, unless `atEnd` takes that over. */
export async function startServe(cwd: string, env: Record<string, string> = {}, atEnd: AtEnd = onTestFinished) {
  const { child, output, done } = startDaybook(['serve', '--port', '0'], {
    cwd,
    env: { DAYBOOK_TOKEN: TOKEN, ...env },
  });
  function stop(signal: NodeJS.Signals = 'SIGTERM') {
    child.kill(signal);
    return done;
  }
  atEnd(async () => void (await stop()));
  // Parsing every line also shows that the log holds nothing but JSON.
  const log = () =>
    output.stderr
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const events = (name: string) => log().filter(({ event }) => event === name);
  const seen = (name: string, times = 1) =>
    eventually(() => {
      if (events(name).length < times) throw new Error(`no ${name} in:\n${output.stderr}`);
      return events(name);
    });
  const [{ url }] = await seen('ready');
  return { url, events, seen, stop, output };
}
