import { createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { expect, test } from 'vitest';
import { ZipFile } from 'yazl';
import { demoHome, inHome } from '../audit/homes.js';
import { apiAt, send, TOKEN } from '../console/support.js';
import { eventually } from '../serve/support.js';
import { scratchFolder } from '../support/scratch.js';
import { refusal, startCapped } from './capped.js';

const MIB = 1024 ** 2;

test('a query past its length, rows or time is refused', async () => {
  const { cwd } = await demoHome('2026-02-01');
  const endless = 'SELECT count(*) FROM range(1000000000000) WHERE range % 7 = 9';
  expect(await refusal(['sql', 'SELECT 1'.padEnd(100_001)], { cwd })).toContain('100,000 characters');
  expect(await refusal(['sql', 'SELECT 1', '--limit', '1000001'], { cwd })).toContain('to 1000000');
  expect(await refusal(['sql', endless, '--timeout', '1'], { cwd })).toContain('longer than 1 s');
});

test.each(["repeat('x', 1000000)", "{text: repeat('x', 1000000)}"])('270 MB of %s is refused', async (cell) => {
  const { cwd } = await demoHome('2026-02-01');
  expect(await refusal(['sql', `SELECT ${cell} FROM range(270)`], { cwd })).toContain('larger than 256 MiB');
});

test('a bundle that would unpack past its limit is refused before anything is unpacked', async () => {
  const cwd = scratchFolder();
  const zip = new ZipFile();
  zip.addBuffer(Buffer.alloc(65 * MIB), 'evidence/1-orders.csv');
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(join(cwd, 'bundle.zip')));
  expect(await refusal(['replay', 'bundle.zip'], { cwd })).toContain('65 MiB, and the limit is 64 MiB');
});

test('the server refuses a body, a page, a query, uploads and runs that are past their limits', async () => {
  const { cwd, home } = await demoHome('2026-02-01');
  const { child, output, done } = startCapped(['serve', '--port', '0'], {
    cwd,
    env: { DAYBOOK_TOKEN: TOKEN },
    megabytes: 800,
    cpuSeconds: 30,
  });
  const url = await eventually(() => /"url":"([^"]*)"/.exec(output.stderr)?.[1] ?? Promise.reject(output.stderr));
  const { api, refusal: refused } = apiAt(url);

  expect(await refused('/runs/latest/query', { sql: ' '.repeat(MIB) })).toBe('413 too_large');
  expect(await refused('/runs/latest/tables/orders?limit=501')).toBe('400 bad_request');
  expect(await refused('/runs/latest/query', { sql: 'SELECT 1'.padEnd(100_001) })).toBe('400 query_limit');
  const wide = { sql: "SELECT repeat('x', 20000) FROM range(1000)" };
  expect(await refused('/runs/latest/query', wide)).toBe('400 query_limit');

  const headers = { 'content-length': String(256 * MIB + 1) };
  expect((await send(url, '/api/uploads?name=big.csv', { headers, body: 'x' })).status).toBe(413);
  for (let held = 0; held < 200; held++) await api('/uploads?name=a.csv', 'x');
  expect(await refused('/uploads?name=a.csv', 'x')).toBe('413 upload_limit');

  await inHome(home, async ({ runs }) => {
    const request = { job: 'normalize', cwd, inputs: [], settings: {}, full: false };
    for (let running = 0; running < 4; running++) runs.start(request, 'direct');
    expect(await refused('/demo', {})).toBe('429 busy');
  });

  child.kill();
  expect(await done).toMatchObject({ status: 0 });
});
