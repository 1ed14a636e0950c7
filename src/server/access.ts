import { timingSafeEqual } from 'node:crypto';
import { BlockList, isIP, isIPv6 } from 'node:net';
import { badOption } from '../core/errors.js';
import { digestOf } from '../store/tokens.js';
import { type Role, refuse } from './http.js';

export interface AccessOptions {
  /** The address to listen on. Default: 127.0.0.1. Any but a loopback one needs `token`. */
  host?: string | undefined;
  /** More names that the server may be reached by, such as a proxy's. Default: `DAYBOOK_ALLOWED_HOSTS`. */
  allowHost?: readonly string[] | undefined;
  /** Lets its holder do everything. Default: `DAYBOOK_TOKEN`, or else one that is kept in the home. */
  token?: string | undefined;
  /** Lets its holder see everything and change nothing. Default: `DAYBOOK_READ_TOKEN`. */
  readToken?: string | undefined;
}

// Wrong tokens are not throttled, which would let anyone lock everyone out. So a token must be too long to guess.
const MIN_TOKEN_LENGTH = 16;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

const isLoopback = (host: string): boolean =>
  host === 'localhost' || (isIP(host) !== 0 && LOOPBACK.check(host, isIPv6(host) ? 'ipv6' : 'ipv4'));

export const inUrl = (host: string): string => (isIPv6(host) ? `[${host}]` : host);

/** The name in `name` or `name:port`, as a browser would spell it. */
function hostnameOf(authority: string): string | undefined {
  const url = `http://${authority}`;
  return /^[^\s/\\@?#*]+$/.test(authority) && URL.canParse(url) ? new URL(url).hostname : undefined;
}

function checkedHost(name: string): string {
  const hostname = hostnameOf(inUrl(name));
  if (hostname !== undefined) return hostname;
  throw badOption(`"${name}" is not a host`, 'Give a name or an address, such as books.example.com.');
}

/** Who may reach the server, and as what. Settings that would leave it open are refused when it is made. */
export class Access {
  readonly host: string;
  readonly #names: Set<string>;
  readonly #keys: { role: Role; variable: string; token: string }[] = [];

  constructor(options: AccessOptions) {
    const { env } = process;
    const { token = env.DAYBOOK_TOKEN, readToken = env.DAYBOOK_READ_TOKEN } = options;
    const allowed = options.allowHost ?? env.DAYBOOK_ALLOWED_HOSTS?.split(/[\s,]+/).filter(Boolean) ?? [];
    this.host = (options.host ?? '127.0.0.1').replace(/^\[(.*)\]$/, '$1').toLowerCase();

    this.#names = new Set(['localhost', '127.0.0.1', '[::1]', ...[this.host, ...allowed].map(checkedHost)]);
    this.#addKey('operator', 'DAYBOOK_TOKEN', token);
    this.#addKey('reader', 'DAYBOOK_READ_TOKEN', readToken);
    if (token && token === readToken) {
      throw badOption('DAYBOOK_READ_TOKEN is the same as DAYBOOK_TOKEN', 'Give auditors a token of their own.');
    }
    if (!isLoopback(this.host)) this.#assertGuarded(`other machines could reach ${this.host}`);
    if (allowed.length > 0) this.#assertGuarded('another host is allowed');
  }

  get hasOperatorToken(): boolean {
    return this.#keys.some(({ role }) => role === 'operator');
  }

  addOperatorToken(token: string): void {
    this.#addKey('operator', 'the token in the home', token);
  }

  /** Any port will do, since a container's is published under another. `arrivedAt` is the connection's own address. */
  isOwnHost(header: string, arrivedAt = ''): boolean {
    const name = hostnameOf(header);
    if (name === undefined) return false;
    return this.#names.has(name) || name === hostnameOf(inUrl(arrivedAt.replace(/^::ffff:/, '')));
  }

  /** The role of the shared token that has this digest. It takes as long whichever characters are wrong. */
  roleOf(digest: string): Role | undefined {
    return this.#keys.find(({ token }) => timingSafeEqual(Buffer.from(digestOf(token)), Buffer.from(digest)))?.role;
  }

  #assertGuarded(exposure: string): void {
    const random = 'a long random text, such as "openssl rand -hex 32" prints';
    if (!this.hasOperatorToken) {
      refuse('token_needed', `${exposure}, and no token is set`, `Set DAYBOOK_TOKEN to ${random}.`);
    }
    const short = this.#keys.find(({ token }) => token.length < MIN_TOKEN_LENGTH);
    if (!short) return;
    const problem = `${exposure}, and ${short.variable} has fewer than ${MIN_TOKEN_LENGTH} characters`;
    refuse('token_needed', problem, `Set it to ${random}.`);
  }

  #addKey(role: Role, variable: string, token: string | undefined): void {
    if (!token) return;
    if (!/^[!-~]+$/.test(token)) {
      throw badOption(`${variable} cannot be sent in a header`, 'Use ASCII characters, and no spaces.');
    }
    this.#keys.push({ role, variable, token });
  }
}
