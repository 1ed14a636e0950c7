import { type Context, Hono } from 'hono';
import pLimit from 'p-limit';
import { z } from 'zod';
import { badOption } from '../../core/errors.js';
import { checkOptions, type Given, withoutInputs } from '../../core/options/schema.js';
import { DEFAULT_JOB, JOB_NAMES, type JobName, jobOf } from '../../jobs/index.js';
import { rewordedInspection } from '../../library/inspect.js';
import { INSPECT_OPTIONS } from '../../library/inspect-options.js';
import { cancelRun, retryRun } from '../../library/runs.js';
import { RECONCILE_OPTIONS } from '../../reconcile/options.js';
import { runDemo, runJob } from '../../runs/run-job.js';
import type { Operator } from '../../schedule/service/operator.js';
import { operatorOnly } from '../guards.js';
import { bodyOf, contentOf, type Env, json, jsonText, queryOf, refuse, shortText } from '../http.js';
import type { Readers } from '../readers/index.js';
import { UPLOAD_LIMITS, Uploads } from '../uploads.js';
import { apiFault } from '../wording.js';

const MAX_RUNS_AT_ONCE = 4;
const RUNS_LOOKED_AT = 100;
const FEEDS = ['orders', 'captures', 'refunds'] as const;
const UPLOAD_JOBS = JOB_NAMES.filter((job) => jobOf({ job }).takesUploads);

/** Any other parameter is a reading option. */
const INSPECTION = z.looseObject({
  as: z.string().optional(),
  timezone: z.string().optional(),
  mapping: jsonText.optional(),
  layouts: jsonText.optional(),
});

/** Any other member is an option of `reconcile`. */
const UPLOADED_RUN = z.looseObject({
  job: z.enum(UPLOAD_JOBS).default(DEFAULT_JOB),
  name: z.string().trim().min(1).max(100).default('uploads'),
  files: z
    .array(z.strictObject({ id: shortText, role: z.enum(['input', ...FEEDS, 'bank']).default('input') }))
    .min(1)
    .max(UPLOAD_LIMITS.files),
});

/** The uploads take the place of its inputs. */
const RUN_OPTIONS = withoutInputs(RECONCILE_OPTIONS);

export type UploadedRun = Pick<z.input<typeof UPLOADED_RUN>, 'job' | 'name' | 'files'> &
  Partial<Given<typeof RUN_OPTIONS>>;

/** The console sends the same form for every job, so a job gets the settings that it has, and other files as `input`. */
function optionsOf(job: JobName, settings: object, roles: readonly string[], files: readonly string[]): object {
  const { options } = jobOf({ job });
  const ownRoles = roles.map((role) => (role in options ? role : 'input'));
  const inputs = ownRoles.map((role) => [role, files.filter((_file, index) => ownRoles[index] === role)]);
  return Object.fromEntries([...Object.entries(settings).filter(([key]) => key in options), ...inputs]);
}

/** What only an operator may do. */
export function changing(operator: Operator, { quick }: Readers): Hono<Env> {
  const { home } = operator;
  const uploads = new Uploads(home);
  // A folder's worth of files is inspected at once, and must leave room for pages.
  const inTurn = pLimit(2);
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

  function runUploads({ job, name, files, ...others }: z.output<typeof UPLOADED_RUN>): Promise<string> {
    // `normalize` needs no cutoff, and `reconcile` refuses an empty one.
    const settings = checkOptions(RUN_OPTIONS, { cutoff: '', ...others }, 'request');
    // A run joins the history of whichever job has its name.
    if (operator.jobs().some((named) => named.name === name)) {
      throw badOption(`"${name}" is a job in daybook.yaml`, 'Give these files another name.');
    }
    const ids = files.map(({ id }) => id);
    return operator.start((options) =>
      uploads.gathered<unknown>(ids, (cwd, names) => {
        const own = optionsOf(
          job,
          settings,
          files.map(({ role }) => role),
          names,
        );
        return runJob(job, { ...options, ...own, name, cwd });
      }),
    );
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
    .post('/runs', async (context) => {
      const request = await bodyOf(context, UPLOADED_RUN);
      return started(context, () => runUploads(request));
    })
    .post('/runs/:run/retry', (context) => {
      const { id } = home.runs.get(context.req.param('run'));
      return started(context, () => operator.start((options) => retryRun(id, options)));
    })
    .post('/runs/:run/cancel', async (context) =>
      json(context, await cancelRun(context.req.param('run'), { home: home.path })),
    )
    .post('/uploads', async (context) => {
      const { name } = queryOf(context, z.strictObject({ name: z.string() }));
      const declaredBytes = Number(context.req.header('content-length') ?? 0);
      return json(context, await uploads.add(name, contentOf(context), declaredBytes), 201);
    })
    .get('/uploads/:id', operatorOnly, async (context) => {
      const { name, folder } = uploads.get(context.req.param('id'));
      const { as, mapping, layouts, timezone, ...reading } = queryOf(context, INSPECTION);
      const options = checkOptions(INSPECT_OPTIONS, { as, mapping, layouts, timezone, reading }, 'query');
      const request = { ...options, name, cwd: folder, rows: 5 };
      const found = await inTurn(() => quick.call('inspect', request, context.req.raw.signal));
      return json(context, rewordedInspection(found, apiFault));
    })
    .delete('/uploads/:id', async (context) => {
      await uploads.remove(context.req.param('id'));
      return json(context, {});
    });
}
