import { randomBytes } from 'node:crypto';
import { type Context, Hono } from 'hono';
import { deleteCookie, getCookie, setCookie } from 'hono/cookie';
import { z } from 'zod';
import type { Home } from '../store/home.js';
import { digestOf } from '../store/tokens.js';
import type { Access } from './access.js';
import { signedIn } from './guards.js';
import { bodyOf, type Env, json, type Role, refuse, shortText } from './http.js';

export interface SessionInfo {
  role: Role;
  /** Whose token it is. A shared token names nobody. */
  person?: string | undefined;
  needsToken: true;
}

type Holder = Omit<SessionInfo, 'needsToken'>;

const MAX_PASSES = 1000;

/** What each signed-in browser holds in place of its token. A token goes by its digest. */
export class Passes {
  // Apart, so that no number of browsers signing in with one token can push out those of another.
  readonly #issued = new Map<string, Set<string>>();

  issue(digest: string): string {
    const passes = this.#issued.get(digest) ?? new Set();
    const [oldest = ''] = passes;
    if (passes.size === MAX_PASSES) passes.delete(oldest);
    const pass = randomBytes(32).toString('hex');
    this.#issued.set(digest, passes.add(pass));
    return pass;
  }

  digestFor(pass: string): string | undefined {
    return [...this.#issued].find(([, passes]) => passes.has(pass))?.[0];
  }

  revoke(pass: string): void {
    for (const passes of this.#issued.values()) passes.delete(pass);
  }
}

/** Gives each request its role and its person, and lets a browser trade a token for a cookie. */
export function sessions(access: Access, home: Home): Hono<Env> {
  // Cookies know nothing of ports, and two servers may share a host.
  const cookie = `daybook-${home.id.slice(0, 8)}`;
  const passes = new Passes();
  const passOf = (context: Context): string => getCookie(context, cookie) ?? '';

  /** Asked for every request, so that revoking a token also ends its sessions. */
  function holderOf(digest: string): Holder | undefined {
    const role = access.roleOf(digest);
    if (role) return { role: home.store.opened ? 'reader' : role };
    const person = home.tokens.holderOf(digest);
    return person && { role: person.role === 'operator' ? 'operator' : 'reader', person: person.name };
  }

  function senderOf(context: Context): Holder | undefined {
    const token = /^Bearer +(.+)$/i.exec(context.req.header('authorization') ?? '')?.[1];
    const digest = token ? digestOf(token) : passes.digestFor(passOf(context));
    return digest === undefined ? undefined : holderOf(digest);
  }

  return new Hono<Env>()
    .use((context, next) => {
      const sender = senderOf(context);
      context.set('role', sender?.role);
      context.set('person', sender?.person);
      context.header('cache-control', 'no-store');
      return next();
    })
    .get('/api/session', signedIn, (context) => {
      const { role, person } = context.var;
      return json(context, { role, person, needsToken: true });
    })
    .post('/api/session', async (context) => {
      const digest = digestOf((await bodyOf(context, z.strictObject({ token: shortText }))).token);
      const holder = holderOf(digest) ?? refuse('token_needed', 'that token is not right', 'Try again.');
      const secure = context.req.header('origin')?.startsWith('https:') ?? false;
      passes.revoke(passOf(context));
      setCookie(context, cookie, passes.issue(digest), { httpOnly: true, sameSite: 'Strict', secure });
      return json(context, { ...holder, needsToken: true });
    })
    .delete('/api/session', (context) => {
      passes.revoke(passOf(context));
      deleteCookie(context, cookie);
      return json(context, {});
    });
}
