import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { CHANGES, SORTS, STANDINGS } from '../../reconcile/breaks/rules/model.js';
import { resultId } from '../../runs/readable-run.js';
import type { Operator } from '../../schedule/service/operator.js';
import { downloadsFrom } from '../download.js';
import { bodyOf, type Env, json, paging, queryOf, shortText } from '../http.js';
import { TABLE_DOWNLOAD_FORMATS } from '../readers/downloads.js';
import type { Readers } from '../readers/index.js';
import { jobResults, titled } from '../results.js';
import { liveRun } from '../run-view.js';
import type { RowChoice } from '../tables/conditions.js';

const listOf = <Item extends z.ZodType<string, string>>(item: Item) =>
  shortText
    .transform((text) => text.split(','))
    .pipe(z.array(item))
    .optional();

const BREAK_FILTER = z.strictObject({
  standing: listOf(z.enum(STANDINGS)),
  change: listOf(z.enum(CHANGES)),
  kind: listOf(z.string()),
  currency: listOf(z.string()),
  outlook: z.enum(['expected', 'overdue']).optional(),
  search: shortText.optional(),
  minAgeDays: z.coerce.number().optional(),
  maxAgeDays: z.coerce.number().optional(),
  maxAmount: shortText.optional(),
  assignee: shortText.optional(),
  followUpBy: shortText.optional(),
  sort: z.enum(SORTS).optional(),
});
const BREAK_PAGE = BREAK_FILTER.extend({ ...paging, estimate: z.stringbool().default(false) });

/** Any other parameter is `where.COLUMN`, `from.COLUMN` or `to.COLUMN`. */
const ROW_CHOICE = z
  .object({ search: shortText.optional(), sort: shortText.optional(), descending: z.stringbool().optional() })
  .catchall(shortText);
const TABLE_PAGE = ROW_CHOICE.extend(paging);
const TABLE_DOWNLOAD = ROW_CHOICE.extend({ format: z.enum(TABLE_DOWNLOAD_FORMATS).default('csv') });

function rowChoice({ search, sort, descending, ...others }: z.output<typeof ROW_CHOICE>): RowChoice {
  const given = { where: new Map<string, string>(), from: new Map<string, string>(), to: new Map<string, string>() };
  for (const [name, value] of Object.entries(others)) {
    const [, kind = 'where', column = name] = /^(where|from|to)\.(.*)$/s.exec(name) ?? [];
    given[kind as keyof typeof given].set(column, value);
  }
  const [where, from, to] = Object.values(given).map((values) => Object.fromEntries(values));
  return { search, sort, descending, where, from, to };
}

const RUN_FILTER = z.strictObject({
  ...paging,
  status: z.enum(['running', 'completed', 'failed', 'cancelled']).optional(),
});

/** What a read-only token may ask. None of it changes a result, an acceptance or a run. */
export function reading(operator: Operator, { quick, slow }: Readers): Hono<Env> {
  const { home } = operator;

  // The library takes a bundle's path where it takes a run, so it is only ever given an id from the store.
  const about = ({ req }: Context): { run: string; signal: AbortSignal } => ({
    run: resultId(home, req.param('run') ?? ''),
    signal: req.raw.signal,
  });

  const download = downloadsFrom(home);

  return new Hono<Env>()
    .get('/today', async (context) => {
      const [jobs, problems] = await Promise.all([quick.call('today', operator.jobs()), operator.problems()]);
      return json(context, { jobs, problems });
    })
    .get('/results', (context) => json(context, { jobs: jobResults(home) }))
    .get('/runs', (context) => {
      const { offset, limit, status } = queryOf(context, RUN_FILTER);
      const runs = home.runs.list().filter((run) => !status || run.status === status);
      return json(context, { runs: runs.slice(offset, offset + limit).map(titled), matching: runs.length });
    })
    .get('/runs/:run', (context) => json(context, liveRun(operator, home.runs.get(context.req.param('run')))))
    .get('/runs/:run/tables/:table', async (context) => {
      const { run, signal } = about(context);
      const { offset, limit, ...choice } = queryOf(context, TABLE_PAGE);
      const request = { ...rowChoice(choice), offset, limit, run, table: context.req.param('table') };
      return json(context, await quick.call('page', request, signal));
    })
    .get('/runs/:run/tables/:table/choices', async (context) => {
      const { run, signal } = about(context);
      return json(context, await quick.call('choices', { run, table: context.req.param('table') }, signal));
    })
    .get('/runs/:run/tables/:table/download', (context) => {
      const { run, signal } = about(context);
      const { format, ...choice } = queryOf(context, TABLE_DOWNLOAD);
      const request = { ...rowChoice(choice), format, run, table: context.req.param('table') };
      return download(context, run, (folder) => slow.call('tableFile', { ...request, folder }, signal));
    })
    .get('/runs/:run/search', async (context) => {
      const { run, signal } = about(context);
      const { text } = queryOf(context, z.strictObject({ text: shortText.min(1) }));
      return json(context, { run, ...(await quick.call('search', { run, text }, signal)) });
    })
    .get('/runs/:run/explain', async (context) => {
      const { run, signal } = about(context);
      const { id } = queryOf(context, z.strictObject({ id: shortText.min(1) }));
      return json(context, await quick.call('explain', { run, id }, signal));
    })
    .get('/runs/:run/breaks', async (context) => {
      const { run, signal } = about(context);
      return json(context, await quick.call('breaks', { ...queryOf(context, BREAK_PAGE), run }, signal));
    })
    .get('/runs/:run/breaks/download', (context) => {
      const { run, signal } = about(context);
      const filter = queryOf(context, BREAK_FILTER);
      return download(context, run, (folder) => slow.call('breaksFile', { run, folder, filter }, signal));
    })
    .get('/runs/:run/decisions', async (context) => {
      const { run, signal } = about(context);
      return json(context, { decisions: await quick.call('decisions', run, signal) });
    })
    .get('/runs/:run/arrivals', async (context) => {
      const { run, signal } = about(context);
      return json(context, await quick.call('arrivals', run, signal));
    })
    .get('/runs/:run/report', (context) => {
      const { run, signal } = about(context);
      return download(context, run, (folder) => slow.call('reportFile', { run, folder }, signal));
    })
    .get('/runs/:run/bundle', (context) => {
      const { run, signal } = about(context);
      return download(context, run, (folder) => slow.call('bundleFile', { run, folder }, signal));
    })
    .get('/compare', async (context) => {
      const { before, after } = queryOf(context, z.strictObject({ before: shortText, after: shortText }));
      const runs = { before: resultId(home, before), after: resultId(home, after) };
      return json(context, await slow.call('compare', runs, context.req.raw.signal));
    })
    .post('/runs/:run/query', async (context) => {
      const { run, signal } = about(context);
      const { sql } = await bodyOf(context, z.strictObject({ sql: z.string() }));
      return json(context, await slow.call('query', { run, text: sql }, signal));
    })
    .post('/runs/:run/query/download', async (context) => {
      const { run, signal } = about(context);
      const { sql } = await bodyOf(context, z.strictObject({ sql: z.string() }));
      return download(context, run, (folder) => slow.call('queryFile', { run, folder, text: sql }, signal));
    })
    .post('/runs/:run/replay', async (context) => {
      const { run, signal } = about(context);
      const { cutoff } = await bodyOf(context, z.strictObject({ cutoff: shortText.optional() }));
      return json(context, await slow.call('replay', { run, cutoff }, signal));
    })
    .post('/verify', async (context) => {
      const { seals } = await bodyOf(context, z.strictObject({ seals: z.array(shortText).max(100).default([]) }));
      return json(context, await slow.call('verify', seals, context.req.raw.signal));
    });
}
