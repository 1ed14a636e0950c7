import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { hasCode, InputError } from '../errors.js';
import type { Log } from '../jobs/events.js';
import { runService, type ServiceOptions } from '../library/serve.js';
import { createApp } from './app.js';
import { Metrics } from './metrics.js';

export interface ServeOptions extends ServiceOptions {
  /** 0 takes any free port. Default: 8480, or any free one if that is taken. */
  port?: number | undefined;
}

const LOOPBACK = '127.0.0.1';
const USUAL_PORT = 8480;

/** Runs the worker, the schedules and the HTTP listener until `signal` aborts. The `ready` event has the `url`. */
export async function serve(options: ServeOptions): Promise<void> {
  const metrics = new Metrics();
  const log: Log = (event) => {
    metrics.observe(event);
    options.log(event);
  };

  await runService({ ...options, log }, async (operator) => {
    const server = createServer(
      getRequestListener(createApp(operator, metrics).fetch, { overrideGlobalObjects: false }),
    );
    await (options.port === undefined
      ? listen(server, USUAL_PORT).catch(() => listen(server, 0))
      : listen(server, options.port));
    const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
    const jobs = operator.jobs().map((job) => job.name);
    log({ level: 'info', event: 'ready', message: `daybook is at ${url}`, url, home: operator.home.path, jobs });
    return () => close(server);
  });
  log({ level: 'info', event: 'stopped', message: 'daybook has stopped.' });
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), 'listening');
  } catch (error) {
    if (!hasCode(error, 'EADDRINUSE', 'EACCES')) throw error;
    const problem = `port ${port} is ${hasCode(error, 'EACCES') ? 'not open to this user' : 'in use'}`;
    throw new InputError({ code: 'port_unavailable', problem, remedy: 'Choose another with --port.' });
  }
}

async function close(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  server.closeAllConnections();
  await closed;
}
