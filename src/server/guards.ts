import type { IncomingMessage, RequestListener } from 'node:http';
import type { MiddlewareHandler } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { Fault } from '../core/errors.js';
import type { Access } from './access.js';
import { type Env, JSON_TYPE, refuse } from './http.js';

const OWN = ["'self'"];
const NONE = ["'none'"];

export const strictHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: OWN,
    styleSrc: OWN,
    imgSrc: OWN,
    connectSrc: OWN,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
  },
  xFrameOptions: 'DENY',
  // That is for whoever provides the TLS to decide.
  strictTransportSecurity: false,
});

function foreignness(access: Access, { headers, socket }: IncomingMessage): Fault | undefined {
  const { host = '', origin, 'sec-fetch-site': site, 'sec-fetch-dest': destination } = headers;
  if (!access.isOwnHost(host, socket.localAddress)) {
    const remedy = 'Name it with "daybook serve --allow-host".';
    return { code: 'foreign_host', problem: 'this server does not go by that host', remedy };
  }
  const isOwnOrigin = ['http', 'https'].some((scheme) => origin === `${scheme}://${host.toLowerCase()}`);
  // An image or a script is fetched with no Origin. A link from elsewhere opens a document, and is welcome.
  const isEmbedded = (site === 'cross-site' || site === 'same-site') && destination !== 'document';
  if ((origin === undefined || isOwnOrigin) && !isEmbedded) return undefined;
  return { code: 'foreign_origin', problem: 'the request comes from another site', remedy: 'Open the console itself.' };
}

/**
 * Keeps out the pages of other sites, including one whose name has been pointed at this address.
 * It stands before the router, which answers a request that it cannot parse without asking any middleware.
 */
export const ownSiteOnly =
  (access: Access, answer: RequestListener): RequestListener =>
  (request, response) => {
    const error = foreignness(access, request);
    if (!error) return answer(request, response);
    const headers = { 'content-type': JSON_TYPE, 'cache-control': 'no-store', 'x-content-type-options': 'nosniff' };
    response.writeHead(403, headers).end(JSON.stringify({ error }));
  };

export const signedIn: MiddlewareHandler<Env> = (context, next) => {
  if (context.var.role) return next();
  context.header('www-authenticate', 'Bearer');
  const remedy =
    'Send it as "Authorization: Bearer TOKEN". It is DAYBOOK_TOKEN, or else the file "token" in the home folder.';
  return refuse('token_needed', 'this server needs a token', remedy);
};

export const operatorOnly: MiddlewareHandler<Env> = (context, next) => {
  if (context.var.role === 'operator') return next();
  return refuse(
    'read_only',
    'this token can change nothing',
    "Use the operator's token. In a home that was opened from a bundle, no token can.",
  );
};
