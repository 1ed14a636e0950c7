import { Hono } from 'hono';
import { DaybookError } from '../core/errors.js';
import { discreetMessage } from '../core/failure.js';
import type { Operator } from '../schedule/service/operator.js';
import type { Access } from './access.js';
import { bank } from './api/bank.js';
import { changing } from './api/changing.js';
import { closing } from './api/closing.js';
import { deciding } from './api/deciding.js';
import { reading } from './api/reading.js';
import type { CatchUps } from './catch-up.js';
import { signedIn, strictHeaders } from './guards.js';
import { type Env, json, refuse, statusOf } from './http.js';
import type { Metrics } from './metrics.js';
import { pages } from './pages.js';
import type { Readers } from './readers/index.js';
import { sessions } from './sessions.js';
import { apiFault } from './wording.js';

interface Parts {
  access: Access;
  catchUps: CatchUps;
  metrics: Metrics;
  readers: Readers;
}

/** Everything that `daybook serve` answers to its own site. A request meets these in order. */
export function createApp(operator: Operator, { access, catchUps, metrics, readers }: Parts): Hono<Env> {
  const app = new Hono<Env>();
  app.use(strictHeaders);
  app.route('/', sessions(access, operator.home));

  app.get('/healthz', async (context) => {
    const problems = await operator.problems();
    // A probe needs no token, and so is told no more than the status.
    const details = context.var.role && { problems };
    if (problems.temporal) return context.json({ status: 'down', ...details }, 503);
    // A restart would cure none of the others, and after a bad edit it would stop the last good jobs.
    return context.json({ status: Object.keys(problems).length > 0 ? 'degraded' : 'ok', ...details });
  });

  app.get('/metrics', signedIn, async (context) =>
    context.body(await metrics.render(operator), 200, { 'content-type': metrics.contentType }),
  );

  app.use('/api/*', signedIn);
  app.route('/api', reading(operator, readers));
  app.route('/api', bank(operator, readers));
  app.route('/api', deciding(operator, readers, catchUps));
  app.route('/api', closing(operator, readers));
  app.route('/api', changing(operator, readers));
  app.all('/api/*', () => refuse('unknown_path', 'the API has no such request', 'docs/reference/api.md lists them.'));
  app.route('/', pages());

  app.onError((error, context) => {
    if (error instanceof DaybookError) return json(context, { error: apiFault(error.fault) }, statusOf(error));
    const hasLeft = context.req.raw.signal.aborted || context.env.incoming.readableAborted;
    if (!hasLeft) {
      operator.log({
        level: 'error',
        event: 'request_failed',
        message: discreetMessage(error),
        path: context.req.path,
      });
    }
    const fault = { code: 'failed', problem: 'the request failed', remedy: "The server's log has the cause." };
    return json(context, { error: fault }, 500);
  });
  return app;
}
