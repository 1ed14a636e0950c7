import { randomBytes } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { z } from 'zod';
import type { Access } from './access.js';
import { signedIn } from './guards.js';
import { bodyOf, type Env, json, type Role, refuse, shortText } from './http.js';

export interface SessionInfo {
  role: Role;
  needsToken: true;
}

const MAX_PASSES = 1000;

/** What each signed-in browser holds in place of its token. */
export class Passes {
  // Apart, so that no number of readers signing in can push out an operator.
  readonly #issued: Record<Role, Set<string>> = { operator: new Set(), reader: new Set() };

  issue(role: Role): string {
    const passes = this.#issued[role];
    const [oldest = ''] = passes;
    if (passes.size === MAX_PASSES) passes.delete(oldest);
    const pass = randomBytes(32).toString('hex');
    passes.add(pass);
    return pass;
  }

  roleOf(pass: string): Role | undefined {
    return (['operator', 'reader'] as const).find((role) => this.#issued[role].has(pass));
  }

  revoke(pass: string): void {
    for (const passes of Object.values(this.#issued)) passes.delete(pass);
  }
}

/** Gives each request its role, and lets a browser trade a token for a cookie. */
export function sessions(access: Access, homeId: string): Hono<Env> {
  // Cookies know nothing of ports, and two servers may share a host.
  const cookie = `daybook-${homeId.slice(0, 8)}`;
  const passes = new Passes();
  const passOf = (context: Context): string => getCookie(context, cookie) ?? '';

  function roleOf(context: Context): Role | undefined {
    const token = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
    return token ? access.roleOf(token) : passes.roleOf(passOf(context));
  }

  return new Hono<Env>()
    .use((context, next) => {
      context.set('role', roleOf(context));
      context.header('cache-control', 'no-store');
      return next();
    })
    .get('/api/session', signedIn, (context) => json(context, { role: context.var.role, needsToken: true }))
    .post('/api/session', async (context) => {
      const { token } = await bodyOf(context, z.strictObject({ token: shortText }));
      const role = access.roleOf(token) ?? refuse('token_needed', 'that token is not right', 'Try again.');
      const secure = context.req.header('origin')?.startsWith('https:') ?? false;
      passes.revoke(passOf(context));
      setCookie(context, cookie, passes.issue(role), { httpOnly: true, sameSite: 'Strict', secure });
      return json(context, { role, needsToken: true });
    })
    .delete('/api/session', (context) => {
      passes.revoke(passOf(context));
      deleteCookie(context, cookie);
      return json(context, {});
    });
}
