import { Hono } from 'hono';
import { messageOf } from '../errors.js';
import type { Operator } from '../library/serve.js';
import type { Metrics } from './metrics.js';

/** Everything that `daybook serve` answers. */
export function createApp(operator: Operator, metrics: Metrics): Hono {
  const app = new Hono();

  app.get('/healthz', async (context) => {
    const problems = await operator.problems();
    // A bad edit leaves the last good jobs running, and a restart would stop them.
    const status = problems.config ? 'degraded' : 'ok';
    return problems.temporal ? context.json({ status: 'down', problems }, 503) : context.json({ status, problems });
  });

  app.get('/metrics', async (context) =>
    context.body(await metrics.render(operator), 200, { 'content-type': metrics.contentType }),
  );

  app.onError((error, context) => {
    operator.log({ level: 'error', event: 'request_failed', message: messageOf(error), path: context.req.path });
    return context.json({ error: 'The request failed; the log has the cause.' }, 500);
  });
  return app;
}
