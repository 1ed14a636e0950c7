import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { badOption, hasCode, InputError } from '../core/errors.js';
import { option, words } from '../core/phrases.js';
import type { Log } from '../schedule/service/events.js';
import { runService, type ServiceOptions } from '../schedule/service/run-service.js';
import { Access, type AccessOptions, inUrl } from './access.js';
import { createApp } from './app.js';
import { CatchUps } from './catch-up.js';
import { ownSiteOnly } from './guards.js';
import { homeToken, tokenFile } from './home-token.js';
import { Metrics } from './metrics.js';
import { startReaders } from './readers/index.js';

export interface ServeOptions extends ServiceOptions, AccessOptions {
  /** 0 takes any free port. Default: 8480, or any free one if that is taken. */
  port?: number | undefined;
  /** Called with a link that signs a browser in, if the token is the home's own. No event holds it. */
  onSignInLink?: ((link: string) => void) | undefined;
}

const USUAL_PORT = 8480;
/** Where to find a server that listens on every address. */
const REACHED_AT: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '::1' };

/** Runs the worker, the schedules and the console until `signal` aborts. The `ready` event has the `url`. */
export async function serve(options: ServeOptions): Promise<void> {
  const access = new Access(options);
  const { host } = access;
  const metrics = new Metrics();
  const log: Log = (event) => {
    metrics.observe(event);
    options.log(event);
  };

  await runService({ ...options, log }, async (operator) => {
    const home = operator.home.path;
    const ownToken = access.hasOperatorToken ? undefined : homeToken(home);
    if (ownToken) access.addOperatorToken(ownToken);

    const server = createServer();
    await (options.port === undefined
      ? listen(server, host, USUAL_PORT).catch(() => listen(server, host, 0))
      : listen(server, host, options.port));
    const readers = startReaders(operator);
    const catchUps = new CatchUps(operator);
    const app = createApp(operator, { access, catchUps, metrics, readers });
    server.on('request', ownSiteOnly(access, getRequestListener(app.fetch, { overrideGlobalObjects: false })));

    const url = `http://${inUrl(REACHED_AT[host] ?? host)}:${(server.address() as AddressInfo).port}`;
    const jobs = operator.jobs().map((job) => job.name);
    log({
      level: 'info',
      event: 'ready',
      message: `daybook is at ${url}`,
      url,
      home,
      jobs,
      ...(ownToken && { tokenFile: tokenFile(home) }),
    });
    // A browser does not send what follows the #, so no log of requests can hold the token.
    if (ownToken) options.onSignInLink?.(`${url}/#token=${ownToken}`);
    return () => {
      catchUps.close();
      return close(server).finally(readers.close);
    };
  });
  log({ level: 'info', event: 'stopped', message: 'daybook has stopped.' });
}

async function listen(server: Server, host: string, port: number): Promise<void> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    if (hasCode(error, 'EADDRNOTAVAIL', 'EAFNOSUPPORT', 'ENOTFOUND', 'EAI_AGAIN')) {
      throw badOption(`${host} is not an address of this machine`, words`Choose another with ${option('host')}.`);
    }
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    const problem = `port ${port} is ${hasCode(error, 'EACCES') ? 'not open to this user' : 'in use'}`;
    throw new InputError({ code: 'port_unavailable', problem, remedy: words`Choose another with ${option('port')}.` });
  }
}

async function close(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}
