import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { resultId } from '../../runs/readable-run.js';
import type { Operator } from '../../schedule/service/operator.js';
import { type Env, json, paging, queryOf, shortText } from '../http.js';
import type { Readers } from '../readers/index.js';

const LINES = z.strictObject({ ...paging, order: z.enum(['unexplained', 'booked']).default('unexplained') });

/** A run's bank statements. Any token may ask. */
export function bank({ home }: Operator, { quick }: Readers): Hono<Env> {
  const runOf = ({ req }: Context): string => resultId(home, req.param('run') ?? '');

  return new Hono<Env>()
    .get('/runs/:run/statements', async (context) =>
      json(context, await quick.call('statements', { run: runOf(context) }, context.req.raw.signal)),
    )
    .get('/runs/:run/statements/:statement', async (context) => {
      const request = { ...queryOf(context, LINES), run: runOf(context), statement: context.req.param('statement') };
      return json(context, await quick.call('statementLines', request, context.req.raw.signal));
    })
    .get('/runs/:run/bank-line', async (context) => {
      const request = { ...queryOf(context, z.strictObject({ id: shortText })), run: runOf(context) };
      return json(context, await quick.call('lineText', request, context.req.raw.signal));
    })
    .get('/runs/:run/bank-rules/effect', async (context) => {
      const request = { ...queryOf(context, z.strictObject({ text: shortText })), run: runOf(context) };
      return json(context, await quick.call('ruleEffect', request, context.req.raw.signal));
    });
}
