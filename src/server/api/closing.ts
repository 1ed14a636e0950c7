import { existsSync } from 'node:fs';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { BOOK_OPTIONS } from '../../books/options.js';
import { withJob } from '../../close/job.js';
import { runMonth } from '../../close/month-run.js';
import { checkedMonth, periodOf } from '../../close/period.js';
import { checkOptions } from '../../core/options/schema.js';
import type { Operator } from '../../schedule/service/operator.js';
import { CLOSE_FILES } from '../close-files.js';
import { downloadsFrom } from '../download.js';
import { operatorOnly } from '../guards.js';
import { bodyOf, type Env, json, jsonText, queryOf, shortText } from '../http.js';
import { deciderOf } from '../people.js';
import type { Readers } from '../readers/index.js';
import { apiFault } from '../wording.js';

const CHECK = z.strictObject({
  opening: z.record(shortText, shortText).optional(),
  first: z.boolean().optional(),
  complete: z.boolean().optional(),
});
const SIGNED = { by: z.string().optional(), reason: z.string().optional() };
const CLOSE = CHECK.extend({ ...SIGNED, lastDecision: z.number().optional() });
const REOPEN = z.strictObject({ ...SIGNED, reason: z.string() });
const DOWNLOAD = z.strictObject({
  file: z.enum(CLOSE_FILES).default('pack.zip'),
  accountCodes: jsonText.optional(),
  xeroTaxRate: shortText.optional(),
});

/** The job that a request is about, as the library takes it. */
const jobIn = ({ req }: Context, { home, config }: Operator) => ({
  home: home.path,
  job: req.param('name'),
  config: existsSync(config) ? config : undefined,
});

const monthIn = ({ req }: Context): string => checkedMonth(req.param('month'));

/** Starts the run that a month would be closed from, and gives its id. */
export function startMonthRun(context: Context, operator: Operator): Promise<string> {
  const [month, where] = [monthIn(context), jobIn(context, operator)];
  return operator.start((options) =>
    withJob(where, (home, job) => runMonth(home, job, periodOf(month, job.timezone), { ...options, ...where })),
  );
}

/** A job's months. An auditor may look at them, and download what was closed. */
export function closing(operator: Operator, { quick, slow }: Readers): Hono<Env> {
  const { home } = operator;
  const download = downloadsFrom(home);
  const about = (context: Context) => ({ ...jobIn(context, operator), month: monthIn(context) });
  const closeIn = (context: Context) => ({ ...about(context), number: Number(context.req.param('number')) });

  async function signed<Body extends { by?: string | undefined }>(context: Context<Env>, schema: z.ZodType<Body>) {
    const body = await bodyOf(context, schema);
    // A close must not fall back on the name of whoever started the server.
    return { ...body, ...about(context), by: deciderOf(context, home.tokens, body.by ?? '') };
  }

  return new Hono<Env>()
    .get('/jobs/:name/periods', async (context) =>
      json(context, await quick.call('periods', jobIn(context, operator), context.req.raw.signal)),
    )
    .post('/jobs/:name/periods/:month/check', async (context) => {
      const request = { ...(await bodyOf(context, CHECK)), ...about(context) };
      const check = await slow.call('checkPeriod', request, context.req.raw.signal);
      return json(context, { ...check, obstacles: check.obstacles.map(apiFault) });
    })
    .get('/jobs/:name/periods/:month/closes/:number', async (context) =>
      json(context, await quick.call('viewClose', closeIn(context), context.req.raw.signal)),
    )
    .get('/jobs/:name/periods/:month/closes/:number/xero', async (context) =>
      json(context, await slow.call('xeroNeeds', closeIn(context), context.req.raw.signal)),
    )
    .get('/jobs/:name/periods/:month/closes/:number/download', (context) => {
      const { file, ...given } = queryOf(context, DOWNLOAD);
      const xero = checkOptions(BOOK_OPTIONS, given, 'query');
      const wanted = closeIn(context);
      return download(context, wanted.month, (folder) =>
        slow.call('closeFile', { wanted, file, folder, xero }, context.req.raw.signal),
      );
    })
    .post('/jobs/:name/periods/:month/close', operatorOnly, async (context) =>
      json(context, await slow.call('closePeriod', await signed(context, CLOSE))),
    )
    .post('/jobs/:name/periods/:month/reopen', operatorOnly, async (context) =>
      json(context, await quick.call('reopenPeriod', await signed(context, REOPEN))),
    );
}
