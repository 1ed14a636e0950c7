// Limits that take minutes or gigabytes to reach, each met here at a smaller figure.
import { once } from 'node:events';
import { request, Server } from 'node:http';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test, vi } from 'vitest';
import { serve } from '../../dist/index.js';
import { statusOf } from '../../dist/server/http.js';
import { Reader } from '../../dist/server/readers/reader.js';
import { UPLOAD_LIMITS, Uploads } from '../../dist/server/uploads.js';
import { demoHome, inHome } from '../audit/homes.js';
import { bearer, scratchFiles, TOKEN } from '../console/support.js';
import { scratchFolder } from '../support/scratch.js';

test('a request that takes too long gets 504, and the reader goes on serving', async () => {
  const { home, runs } = await demoHome('2026-02-01');
  const limits = { atOnce: 1, waiting: 1, seconds: 1, yields: false };
  const reader = new Reader(home, limits);
  onTestFinished(() => reader.close());
  const ask = (text) => reader.call('query', { run: runs[0].id, text });

  const error = await ask('SELECT count(*) FROM range(1000000000000) WHERE range % 7 = 9').catch((thrown) => thrown);
  expect([statusOf(error), error.code]).toEqual([504, 'too_slow']);
  limits.seconds = 60;
  expect((await ask('SELECT 1 AS one')).rows).toEqual([{ one: 1 }]);
});

test('uploads are refused once together they would pass the total, until one is removed', async () => {
  expect(UPLOAD_LIMITS.totalBytes).toBe(2 * 1024 ** 3);
  const total = vi.spyOn(UPLOAD_LIMITS, 'totalBytes', 'get').mockReturnValue(10);
  onTestFinished(() => total.mockRestore());
  await inHome(scratchFolder(), async (home) => {
    const uploads = new Uploads(home);
    const add = (text) => uploads.add('a.csv', Readable.from([Buffer.from(text)]));
    const first = await add('123456');
    await expect(add('12345')).rejects.toThrow('the waiting files would pass');
    await add('1234');
    await uploads.remove(first.id);
    await expect(add('12345')).resolves.toMatchObject({ bytes: 5 });
  });
});

test('an upload that stalls gets 408, and leaves no file', async () => {
  const { listen } = Server.prototype;
  let allowedMs: number;
  const hurried = vi.spyOn(Server.prototype, 'listen').mockImplementation(function (...args) {
    allowedMs = this.requestTimeout;
    Object.assign(this, { requestTimeout: 1000, headersTimeout: 1000, connectionsCheckingInterval: 100 });
    return listen.apply(this, args);
  });
  onTestFinished(() => hurried.mockRestore());
  const cwd = scratchFolder();
  vi.stubEnv('TEMPORAL_ADDRESS', '');
  vi.stubEnv('TEMPORAL_CONFIG_FILE', `${cwd}/temporal.toml`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const stop = new AbortController();
  const events = [];
  const serving = serve({
    home: `${cwd}/.daybook`,
    port: 0,
    token: TOKEN,
    signal: stop.signal,
    log: (event) => events.push(event),
  });
  try {
    const url = await vi.waitUntil(() => events.find(({ event }) => event === 'ready')?.url, { timeout: 100_000 });
    const upload = request(`${url}/api/uploads?name=slow.csv`, { method: 'POST', headers: bearer(TOKEN) }).on(
      'error',
      () => {},
    );
    upload.write('order_id');
    const [response] = await once(upload, 'response');
    expect([allowedMs, response.statusCode]).toEqual([5 * 60_000, 408]);
    await expect.poll(() => scratchFiles(cwd, '.csv'), { timeout: 10_000 }).toEqual([]);
  } finally {
    stop.abort();
    await serving;
  }
});
