import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { DEFAULT_JOB, JOB_NAMES } from '../../jobs/index.js';
import { cancelRun, retryRun } from '../../library/runs.js';
import { runDemo } from '../../runs/run-job.js';
import type { Operator } from '../../schedule/service/operator.js';
import { operatorOnly } from '../guards.js';
import { bodyOf, type Env, json, refuse, shortText } from '../http.js';
import type { Readers } from '../readers/index.js';
import { startMonthRun } from './closing.js';
import { uploading } from './uploading.js';

const MAX_RUNS_AT_ONCE = 4;
const RUNS_LOOKED_AT = 100;

/** What only an operator may do. */
export function changing(operator: Operator, readers: Readers): Hono<Env> {
  const { home } = operator;
  let starting = 0;

  async function started(context: Context, start: () => Promise<string>): Promise<Response> {
    const running = home.runs.list({ limit: RUNS_LOOKED_AT }).filter(({ status }) => status === 'running');
    if (running.length + starting >= MAX_RUNS_AT_ONCE) {
      refuse('busy', `${MAX_RUNS_AT_ONCE} runs are going already`, 'Wait for one to finish, or cancel it.');
    }
    starting++;
    try {
      return json(context, { run: await start() }, 202);
    } finally {
      starting--;
    }
  }

  return new Hono<Env>()
    .on(['POST', 'DELETE'], '*', operatorOnly)
    .post('/demo', async (context) => {
      const { job } = await bodyOf(context, z.strictObject({ job: z.enum(JOB_NAMES).default(DEFAULT_JOB) }));
      return started(context, () => operator.start((options) => runDemo(job, options)));
    })
    .post('/jobs/:name/run', async (context) => {
      const { cutoff } = await bodyOf(context, z.strictObject({ cutoff: shortText.optional() }));
      return started(context, () => operator.runNow(context.req.param('name'), cutoff));
    })
    .post('/jobs/:name/periods/:month/run', (context) => started(context, () => startMonthRun(context, operator)))
    .post('/runs/:run/retry', (context) => {
      const { id } = home.runs.get(context.req.param('run'));
      return started(context, () => operator.start((options) => retryRun(id, options)));
    })
    .post('/runs/:run/cancel', async (context) =>
      json(context, await cancelRun(context.req.param('run'), { home: home.path })),
    )
    .route('/', uploading(operator, readers, started));
}
