import { readdirSync } from 'node:fs';
import { type IncomingHttpHeaders, request } from 'node:http';
import { join } from 'node:path';
import { expect, vi } from 'vitest';

/** The operator's token of the servers that tests start. */
export const TOKEN = 'the-token-of-these-tests';

export interface Sent {
  /** Default: `TOKEN`. Null sends none. */
  token?: string | null;
  method?: string;
  headers?: Record<string, string>;
  body?: object | string;
}

/** Unlike `fetch`, it sends any Host, and a path as it is written. */
export function send(url: string, path: string, { method, token = TOKEN, body, ...sent }: Sent = {}) {
  const headers = { ...(token && bearer(token)), ...sent.headers };
  const { hostname, port } = new URL(url);
  const options = { hostname, port, path, headers, agent: false, method: method ?? (body ? 'POST' : 'GET') };
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; text: string }>((resolve, reject) => {
    request(options, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end(typeof body === 'object' ? JSON.stringify(body) : body);
  });
}

export function apiAt(url: string) {
  async function api(path: string, body?: object | string) {
    const { status, text } = await send(url, `/api${path}`, { body });
    expect(status, text).toBeLessThan(300);
    return JSON.parse(text);
  }
  async function refusal(path: string, body?: object | string) {
    const { status, text } = await send(url, `/api${path}`, { body });
    return `${status} ${JSON.parse(text).error?.code}`;
  }
  const finished = (run: string, status = 'completed') =>
    vi.waitFor(
      async () => {
        const report = await api(`/runs/${run}`);
        expect(report.status, report.failure?.message).toBe(status);
        return report;
      },
      { timeout: 120_000, interval: 200 },
    );
  return { api, refusal, finished };
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

export const scratchFiles = (cwd: string, ending = '') =>
  readdirSync(join(cwd, '.daybook/work'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith(ending),
  );
