import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { sealedRun } from '../../runs/readable-run.js';
import type { Operator } from '../../schedule/service/operator.js';
import type { Run } from '../../store/runs.js';
import type { CatchUps } from '../catch-up.js';
import { operatorOnly } from '../guards.js';
import { bodyOf, type Env, json, shortText } from '../http.js';
import { deciderOf } from '../people.js';
import type { Readers } from '../readers/index.js';

const NAMES = z.array(shortText).min(1).max(500);
const DECISION = z.strictObject({ ids: NAMES, by: z.string().optional() });
const ON_BREAKS = DECISION.extend({ lastDecision: z.number().optional() });

const ACCEPTANCE = ON_BREAKS.extend({
  ids: NAMES.optional(),
  // The library checks it.
  filter: z.looseObject({}).optional(),
  reason: z.string(),
  account: z.string().optional(),
  count: z.number().optional(),
  total: z.record(z.string(), z.string()).optional(),
}).refine(({ ids, filter }) => !ids !== !filter, 'give either ids or filter');

const NOTE = ON_BREAKS.extend({
  text: z.string().optional(),
  assignee: z.string().optional(),
  followUp: z.string().optional(),
});

const INPUT = ON_BREAKS.omit({ ids: true }).extend({ reason: z.string().optional() });
const MATCH = INPUT.extend({ payment: shortText, orders: NAMES });
const REJECTION = MATCH.extend({ orders: NAMES.default([]) });
const CHOICE = INPUT.extend({ record: shortText, version: z.int() });
const BANK_RULE = z.strictObject({
  text: shortText,
  label: shortText,
  reason: shortText.default(''),
  by: z.string().optional(),
});

const UNDO = DECISION.extend({ reason: z.string() });

/** An operator's decisions, and the runs that take them in. */
export function deciding({ home }: Operator, { quick }: Readers, catchUps: CatchUps): Hono<Env> {
  const runOf = ({ req }: Context): Run => sealedRun(home, req.param('run') ?? '').run;

  async function requestOf<Body extends { by?: string | undefined }>(context: Context<Env>, schema: z.ZodType<Body>) {
    const body = await bodyOf(context, schema);
    return { ...body, by: deciderOf(context, home.tokens, body.by), run: runOf(context).id };
  }

  /** For a decision that may change the figures. */
  function thenCatchUp(context: Context, answer: object): Response {
    catchUps.ask(runOf(context));
    return json(context, answer);
  }

  return new Hono<Env>()
    .post('/runs/:run/acceptances', operatorOnly, async (context) => {
      const { ids, filter = {}, ...request } = await requestOf(context, ACCEPTANCE);
      return json(context, { breaks: await quick.call('accept', { ...request, chosen: ids ?? filter }) });
    })
    .post('/runs/:run/notes', operatorOnly, async (context) =>
      json(context, { breaks: await quick.call('note', await requestOf(context, NOTE)) }),
    )
    .post('/runs/:run/matches', operatorOnly, async (context) =>
      thenCatchUp(context, { decision: await quick.call('match', await requestOf(context, MATCH)) }),
    )
    .post('/runs/:run/rejections', operatorOnly, async (context) =>
      thenCatchUp(context, { decision: await quick.call('reject', await requestOf(context, REJECTION)) }),
    )
    .post('/runs/:run/choices', operatorOnly, async (context) =>
      thenCatchUp(context, { decision: await quick.call('choose', await requestOf(context, CHOICE)) }),
    )
    .post('/runs/:run/bank-rules', operatorOnly, async (context) =>
      thenCatchUp(context, { decision: await quick.call('addBankRule', await requestOf(context, BANK_RULE)) }),
    )
    .post('/runs/:run/undos', operatorOnly, async (context) =>
      thenCatchUp(context, { undone: await quick.call('undo', await requestOf(context, UNDO)) }),
    )
    .get('/runs/:run/catch-up', (context) => json(context, catchUps.stateOf(runOf(context))))
    .post('/runs/:run/catch-up', operatorOnly, (context) => {
      catchUps.ask(runOf(context));
      return json(context, catchUps.stateOf(runOf(context)), 202);
    });
}
