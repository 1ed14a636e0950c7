import { readFile } from 'node:fs/promises';
import { Hono } from 'hono';
import { etag } from 'hono/etag';
import type { Env } from './http.js';
import { isPagePath, runInPath } from './page-paths.js';

const ASSETS = { 'main.js': 'text/javascript', 'main.css': 'text/css', 'icon.svg': 'image/svg+xml' };

const built = (name: string): Promise<string> => readFile(new URL(`../console/${name}`, import.meta.url), 'utf8');

/** The console's own files. They hold no data, and one who has no token needs them in order to give it. */
export function pages(): Hono<Env> {
  const app = new Hono<Env>();
  for (const [name, type] of Object.entries(ASSETS)) {
    const headers = { 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' };
    app.get(`/assets/${name}`, etag(), async (context) => context.body(await built(name), 200, headers));
  }
  return app.get('*', async (context) => {
    const page = await built('index.html');
    if (!context.var.role) return context.html(page, 401, { 'www-authenticate': 'Bearer' });
    const { path } = context.req;
    return context.html(page, isPagePath(path) || runInPath(path) ? 200 : 404);
  });
}
