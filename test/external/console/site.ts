// Servers for the browser to visit.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BrowserContextOptions } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { makeShop } from '../../../bench/shop/shop.mjs';
import { reconcile } from '../../../dist/index.js';
import { apiAt, TOKEN } from '../../console/support.js';
import { startServe } from '../../serve/support.js';
import { visit } from './browser.js';

/** Signs in to a server of this test's own, in a folder that the test has prepared. */
export const visitSignedIn = async (cwd: string, path = '/') =>
  visit(`${(await startServe(cwd)).url}${path}#token=${TOKEN}`);

export const JANUARY = {
  name: 'shop',
  input: ['jan'],
  from: '2026-01-01',
  cutoff: '2026-02-01',
  timezone: 'Europe/London',
};
export const FEBRUARY = { ...JANUARY, input: ['jan', 'feb'], cutoff: '2026-03-01' };

class Site {
  readonly cwd = realpathSync(mkdtempSync(join(tmpdir(), 'daybook-test-')));
  readonly home = join(this.cwd, '.daybook');
  url = '';

  /** Runs in this process, and gives the run's id. */
  async reconcile(options: Parameters<typeof reconcile>[0]) {
    return (await reconcile({ cwd: this.cwd, home: this.home, engine: 'direct', ...options })).id;
  }

  /** A new page, signed in. */
  open(path = '/', options?: BrowserContextOptions) {
    return visit(`${this.url}${path}#token=${TOKEN}`, options);
  }

  api(path: string, body?: object) {
    return apiAt(this.url).api(path, body);
  }
}

/**
 * One server for all of a file's tests. Its folder holds a generated shop's downloads in `jan` and `feb`, and the
 * answers in `truth`. `prepare` runs before the server starts, and by default reconciles January as the job `shop`.
 */
export function servedShop(prepare = (site: Site): Promise<unknown> => site.reconcile(JANUARY)) {
  const site = new Site();
  let stop: (() => Promise<void>) | undefined;
  beforeAll(async () => {
    makeShop(site.cwd, { country: 'uk', seed: 3, orders: 1200 });
    await prepare(site);
    const server = await startServe(site.cwd, {}, (stopServer) => {
      stop = stopServer;
    });
    site.url = server.url;
  });
  afterAll(async () => {
    await stop?.();
    rmSync(site.cwd, { recursive: true, force: true, maxRetries: 5 });
  });
  return site;
}
