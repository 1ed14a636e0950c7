import { chmodSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { showSignInLink } from '../../dist/cli/commands/serve.js';
import { homeToken } from '../../dist/server/home-token.js';
import { startServe } from '../serve/support.js';
import { scratchFolder } from '../support/scratch.js';
import { send } from './support.js';

test('with no token set, the server makes one that only its owner can read, and logs only where it is', async () => {
  const cwd = scratchFolder();
  const { url, events, output } = await startServe(cwd, { DAYBOOK_TOKEN: '' });
  const [{ tokenFile }] = events('ready');
  const token = readFileSync(join(cwd, '.daybook/token'), 'utf8').trim();
  expect(statSync(tokenFile).mode & 0o777).toBe(0o600);

  for (const path of ['/metrics', '/api/runs', '/api/session']) {
    expect((await send(url, path, { token: null })).status, path).toBe(401);
    expect((await send(url, path, { token })).status, path).toBe(200);
  }
  expect((await send(url, '/api/runs/latest/bundle', { token: null })).status).toBe(401);
  expect((await send(url, '/api/runs/latest/acceptances', { token: null, body: {} })).status).toBe(401);
  expect((await send(url, '/healthz', { token: null })).text).toBe('{"status":"ok"}');
  expect(JSON.parse((await send(url, '/api/session', { token })).text).role).toBe('operator');
  expect(output.stdout + output.stderr).not.toContain(token);
});

test('the token is kept, unless it is spoilt or others could have read it', () => {
  const home = scratchFolder();
  const first = homeToken(home);
  expect(homeToken(home)).toBe(first);

  chmodSync(join(home, 'token'), 0o644);
  expect(homeToken(home)).not.toBe(first);
  expect(statSync(join(home, 'token')).mode & 0o777).toBe(0o600);

  writeFileSync(join(home, 'token'), '');
  expect(homeToken(home)).toMatch(/^[0-9a-f]{64}$/);
});

test('the link that signs in goes to a terminal alone', () => {
  const stream = (isTTY: boolean) => {
    const lines: string[] = [];
    return { isTTY, lines, write: (line: string) => lines.push(line) };
  };
  const [log, terminal] = [stream(false), stream(true)];
  showSignInLink('http://127.0.0.1:8480/#token=secret', [log, terminal]);
  showSignInLink('http://127.0.0.1:8480/#token=secret', [log]);
  expect([log.lines, terminal.lines]).toEqual([[], [expect.stringContaining('#token=secret')]]);
});
