import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { listDecisions, reconcile } from '../../dist/index.js';
import { startServe } from '../serve/support.js';
import { daybook } from '../support/daybook.js';
import { scratchFolder } from '../support/scratch.js';
import { ordersCsv } from '../support/shop.js';
import { send } from './support.js';

test('a personal token names its holder, is stored as a hash, and ends with its sessions when revoked', async () => {
  const cwd = scratchFolder({ 'orders.csv': ordersCsv('o1,USD,1250', 'o2,USD,900') });
  const home = join(cwd, '.daybook');
  const tokens = (...words: string[]) => daybook(['token', ...words], { cwd });
  const add = async (name: string, role: string): Promise<string> =>
    JSON.parse((await tokens('add', name, '--role', role, '--json')).stdout).token;
  const operator = await add('Büro', 'operator');
  await reconcile({ cwd, home, orders: 'orders.csv', cutoff: '2026-02-01' });
  const { url, output } = await startServe(cwd, { DAYBOOK_USER: 'Büro' });
  const auditor = await add('audit', 'auditor');

  expect((await tokens('add', 'BÜRO', '--role', 'auditor')).stderr).toContain('Büro has a token already');
  expect((await tokens('add', 'sales', '--role', 'boss')).status).toBe(2);
  expect((await tokens('list')).stdout).toMatch(/Büro +operator.*\naudit +auditor/);
  const stored = readdirSync(home).filter((name) => name.startsWith('daybook.sqlite'));
  for (const name of stored) expect(readFileSync(join(home, name), 'latin1')).not.toContain(operator);

  const accept = async (id: string, by: string | undefined, token?: string) =>
    (await send(url, '/api/runs/latest/acceptances', { token, body: { ids: [id], reason: 'cash', by } })).status;
  expect(await accept('o1', 'somebody else', operator)).toBe(200);
  expect(await accept('o2', 'büro')).toBe(403);
  expect(await accept('o2', 'Bü\u200bro')).toBe(403);
  // Without a name, it would carry that of the server's own user.
  expect(await accept('o2', undefined)).toBe(403);
  expect(await accept('o2', 'finance')).toBe(200);
  expect((await listDecisions({ home })).map(({ by }) => by)).toEqual(['Büro', 'finance']);

  expect((await send(url, '/api/runs/latest/breaks', { token: auditor })).status).toBe(200);
  for (const path of ['acceptances', 'notes', 'matches', 'rejections', 'choices', 'undos', 'bank-rules', 'catch-up']) {
    expect((await send(url, `/api/runs/latest/${path}`, { token: auditor, body: {} })).status, path).toBe(403);
  }

  const signedIn = await send(url, '/api/session', { token: null, body: { token: operator } });
  const browser = { token: null, headers: { cookie: signedIn.headers['set-cookie'][0].split(';')[0] } };
  expect(JSON.parse((await send(url, '/api/session', browser)).text)).toMatchObject({
    role: 'operator',
    person: 'Büro',
  });
  await tokens('revoke', 'büro');
  // A new token under the same name does not revive the old one's sessions.
  await add('Büro', 'operator');
  expect((await send(url, '/api/session', browser)).status).toBe(401);
  expect((await send(url, '/api/session', { token: operator })).status).toBe(401);
  expect((await tokens('revoke', 'nobody')).stderr).toContain('nobody named "nobody" has a token');
  expect(output.stderr).not.toContain(operator);
});
