import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Access } from '../../dist/server/access.js';
import { Passes } from '../../dist/server/sessions.js';
import { UPLOAD_LIMITS, Uploads } from '../../dist/server/uploads.js';
import { Home } from '../../dist/store/home.js';
import { digestOf } from '../../dist/store/tokens.js';
import { startServe } from '../serve/support.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { apiAt, bearer, send } from './support.js';

const PATHS = ['/', '/assets/main.js', '/healthz', '/metrics', '/api/today', '/api/session', '/nowhere', '/%2e%2e/x'];
const TOKENS = { DAYBOOK_TOKEN: 'the-operator-secret', DAYBOOK_READ_TOKEN: 'the-auditor-secret' };

test('foreign hosts and origins, and paths, are refused', async () => {
  const cwd = scratchFolder({ 'private.csv': 'name\nprivate-value\n' });
  const { url } = await startServe(cwd);
  const foreign: Record<string, string>[] = [
    { host: 'other.example' },
    { host: 'localhost.other.example:80' },
    { host: 'other.example@localhost' },
    { origin: 'https://other.example' },
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { 'sec-fetch-site': 'cross-site', 'sec-fetch-dest': 'image' },
  ];
  for (const path of PATHS) {
    for (const headers of foreign) {
      for (const method of ['GET', 'HEAD', 'POST', 'OPTIONS']) {
        expect((await send(url, path, { method, headers })).status, `${path} ${JSON.stringify(headers)}`).toBe(403);
      }
    }
  }
  const page = await send(url, '/', { headers: { host: 'localhost:9', origin: 'http://localhost:9' } });
  expect(page.status).toBe(200);
  expect(page.headers['content-security-policy']).toContain("default-src 'none'");

  const { api, refusal, finished } = apiAt(url);
  const file = join(cwd, 'private.csv');
  await finished((await api('/demo', {})).run);
  expect((await send(url, '/assets/..%2f..%2fpackage.json')).status).toBe(404);
  expect(await refusal('/uploads?name=../x.csv', 'x')).toBe('400 bad_option');
  expect(await refusal(`/uploads/${encodeURIComponent(file)}`)).toBe('404 unknown_upload');
  expect(await refusal('/runs', { files: [{ id: file }], cutoff: '2026-02-01' })).toBe('404 unknown_upload');
  expect(await refusal('/runs', { orders: file, cutoff: '2026-02-01' })).toBe('400 bad_request');
  const { id } = await api('/uploads?name=x.csv', 'x');
  const mapped = { files: [{ id, role: 'orders' }], cutoff: '2026-02-01', mappings: { orders: file } };
  expect(await refusal('/runs', mapped)).toBe('400 bad_request');
  expect(await refusal(`/uploads/${id}?mapping=${encodeURIComponent(JSON.stringify(file))}`)).toBe('400 bad_request');
  expect(await refusal(`/runs/${encodeURIComponent(file)}/replay`, {})).toBe('404 unknown_run');
  expect(await refusal('/runs/latest/query', { sql: `FROM read_csv('${file}')` })).toMatch(/^400 /);
});

test('an upload that does not state its size is stopped at the limit', async () => {
  const home = await Home.open(join(scratchFolder(), 'home'));
  async function* tooMuch() {
    yield new Uint8Array(1);
    yield new Uint8Array(UPLOAD_LIMITS.fileBytes);
  }
  await expect(new Uploads(home).add('big.csv', tooMuch())).rejects.toThrow('larger than 256 MiB');
  await home.close();
});

test('another address needs a token before anything starts', async () => {
  const cwd = scratchFolder();
  const env = { DAYBOOK_READ_TOKEN: 'auditor-secret' };
  const { status, stderr } = await daybook(['serve', '--host', '0.0.0.0', '--port', '0'], { cwd, env });
  expect([status, existsSync(join(cwd, '.daybook'))]).toEqual([2, false]);
  expect(stderr).toContain('DAYBOOK_TOKEN');

  for (const host of ['::', '0', 'books.example']) expect(() => new Access({ host, token: '' })).toThrow('no token');
  for (const host of ['localhost', '127.0.0.2', '[::1]'])
    expect(new Access({ host, token: '' }).isOwnHost(host)).toBe(true);
  expect(() => new Access({ allowHost: ['books.example'], token: '' })).toThrow('no token');
  const exposed = { host: '0.0.0.0', token: 'x'.repeat(16) };
  expect(new Access(exposed).roleOf(digestOf(exposed.token))).toBe('operator');
  expect(() => new Access({ ...exposed, token: 'x'.repeat(15) })).toThrow('DAYBOOK_TOKEN has fewer than 16');
  expect(() => new Access({ ...exposed, readToken: 'short' })).toThrow('DAYBOOK_READ_TOKEN has fewer than 16');
  expect(() => new Access({ token: 'same', readToken: 'same' })).toThrow('the same');
});

test('a token is needed for all data, the read-only one changes nothing, and neither is logged', async () => {
  const { url, output } = await startServe(scratchFolder(), { ...TOKENS, DAYBOOK_ALLOWED_HOSTS: 'books.example' });
  const [operator, auditor] = [bearer(TOKENS.DAYBOOK_TOKEN), bearer(TOKENS.DAYBOOK_READ_TOKEN)];
  const statusOf = async (path: string, headers = {}, method = 'GET') =>
    (await send(url, path, { method, headers, token: null })).status;

  for (const path of ['/', '/metrics', '/api/today', '/api/runs']) {
    expect([await statusOf(path), await statusOf(path, bearer('the-operator-secre'))]).toEqual([401, 401]);
    expect([await statusOf(path, operator), await statusOf(path, auditor)]).toEqual([200, 200]);
    expect(await statusOf(path, { ...operator, host: 'books.example' })).toBe(200);
    expect(await statusOf(path, { ...operator, host: 'other.example' })).toBe(403);
  }
  expect((await send(url, '/healthz', { token: null })).text).toBe('{"status":"ok"}');

  const changes = [
    '/demo',
    '/runs',
    '/uploads?name=a',
    '/jobs/a/run',
    '/runs/a/retry',
    '/runs/a/cancel',
    '/runs/a/acceptances',
    '/runs/a/matches',
    '/runs/a/rejections',
    '/runs/a/choices',
    '/runs/a/notes',
    '/runs/a/undos',
  ];
  for (const path of changes) expect(await statusOf(`/api${path}`, auditor, 'POST'), path).toBe(403);
  expect(await statusOf('/api/uploads/a', auditor, 'DELETE')).toBe(403);
  expect(await statusOf('/api/verify', auditor, 'POST')).toBe(200);

  const { headers } = await send(url, '/api/session', { body: { token: TOKENS.DAYBOOK_READ_TOKEN } });
  const [cookie = ''] = headers['set-cookie'] ?? [];
  expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
  expect([await statusOf('/api/runs', { cookie }), await statusOf('/api/demo', { cookie }, 'POST')]).toEqual([
    200, 403,
  ]);
  expect(cookie + output.stderr + output.stdout).not.toContain('secret');

  const signedInAgain = await send(url, '/api/session', { body: { token: TOKENS.DAYBOOK_READ_TOKEN } });
  const [another = ''] = signedInAgain.headers['set-cookie'] ?? [];
  await send(url, '/api/session', { method: 'DELETE', headers: { cookie } });
  expect([await statusOf('/api/runs', { cookie }), await statusOf('/api/runs', { cookie: another })]).toEqual([
    401, 200,
  ]);
});

test("the 1,001st browser to sign in signs the first out, and only its own token's", () => {
  const passes = new Passes();
  const operator = passes.issue('operator');
  const [first, second] = Array.from({ length: 1001 }, () => passes.issue('reader'));
  expect([operator, first, second].map((pass) => passes.digestFor(pass))).toEqual(['operator', undefined, 'reader']);
});
