import { type Context, Hono } from 'hono';
import pLimit from 'p-limit';
import { z } from 'zod';
import { badOption } from '../../core/errors.js';
import { checkOptions, type Given, withoutInputs } from '../../core/options/schema.js';
import { DEFAULT_JOB, JOB_NAMES, type JobName, jobOf } from '../../jobs/index.js';
import { rewordedInspection } from '../../library/inspect.js';
import { INSPECT_OPTIONS } from '../../library/inspect-options.js';
import { RECONCILE_OPTIONS } from '../../reconcile/options.js';
import type { FileSettings } from '../../reconcile/per-file.js';
import { reconcileSettings } from '../../reconcile/settings.js';
import { runJob } from '../../runs/run-job.js';
import type { Operator } from '../../schedule/service/operator.js';
import { operatorOnly } from '../guards.js';
import { bodyOf, contentOf, type Env, json, jsonText, queryOf, shortText } from '../http.js';
import type { Readers } from '../readers/index.js';
import { keptFile, roleInRun, UPLOAD_ROLES, type UploadRole, uploadJobs } from '../upload-jobs.js';
import { type LocatedUpload, Uploads } from '../uploads.js';
import { apiFault } from '../wording.js';

const UPLOAD_JOBS = JOB_NAMES.filter((job) => jobOf({ job }).takesUploads);
const MAX_FILES_IN_RUN = 5000;

/** Any other parameter is a reading option. */
const INSPECTION = z.looseObject({
  as: z.string().optional(),
  timezone: z.string().optional(),
  mapping: jsonText.optional(),
  layouts: jsonText.optional(),
});

/** The option `perFile` checks the settings. */
const HOW_TO_READ = { role: z.enum(UPLOAD_ROLES).default('input'), settings: z.looseObject({}).optional() };

// Any other member of these two is an option of `reconcile`.
const PREVIEW = z.looseObject(HOW_TO_READ);
const UPLOADED_RUN = z.looseObject({
  job: z.enum(UPLOAD_JOBS).default(DEFAULT_JOB),
  name: z.string().trim().min(1).max(100).default('uploads'),
  files: z
    .array(z.strictObject({ id: shortText, ...HOW_TO_READ }))
    .min(1)
    .max(MAX_FILES_IN_RUN),
});

/** The uploads take the place of its inputs, and each comes with its own settings. */
const { perFile, ...RUN_OPTIONS } = withoutInputs(RECONCILE_OPTIONS);

export type UploadOptions = Partial<Given<typeof RUN_OPTIONS>>;

export interface UploadedRun extends UploadOptions {
  job?: JobName;
  name?: string;
  files: { id: string; role?: UploadRole; settings?: FileSettings }[];
}

function perFileOf(files: readonly { settings?: object | undefined }[], names: readonly string[]): object {
  const pairs = files.map(({ settings = {} }, index) => [names[index], settings] as const);
  const own = pairs.filter(([, settings]) => Object.keys(settings).length > 0);
  return own.length > 0 ? checkOptions({ perFile }, { perFile: Object.fromEntries(own) }, 'request') : {};
}

/** The console sends the same form for every job, so a job gets the settings that it has, and other files as `input`. */
function optionsOf(job: JobName, settings: object, roles: readonly string[], files: readonly string[]): object {
  const { options } = jobOf({ job });
  const ownRoles = roles.map((role) => (role in options ? role : 'input'));
  const inputs = ownRoles.map((role) => [role, files.filter((_file, index) => ownRoles[index] === role)]);
  return Object.fromEntries([...Object.entries(settings).filter(([key]) => key in options), ...inputs]);
}

/** Answers with the id of the run that `start` begins, unless too many are going. */
export type StartRun = (context: Context, start: () => Promise<string>) => Promise<Response>;

/** Holding files, showing how they are read, and running them. */
export function uploading(operator: Operator, { quick }: Readers, started: StartRun): Hono<Env> {
  const { home } = operator;
  const uploads = new Uploads(home);
  // A folder's worth of files is previewed at once, and must leave room for pages.
  const inTurn = pLimit(2);

  async function locate(id: string): Promise<LocatedUpload> {
    const kept = await keptFile(home, id);
    return kept ? { ...kept, isEvidence: true } : uploads.get(id);
  }

  async function runUploads({ job, name, files, ...others }: z.output<typeof UPLOADED_RUN>): Promise<string> {
    // `normalize` needs no cutoff, and `reconcile` refuses an empty one.
    const settings = checkOptions(RUN_OPTIONS, { cutoff: '', ...others }, 'request');
    // A run joins the history of whichever job has its name.
    if (operator.jobs().some((named) => named.name === name)) {
      throw badOption(`"${name}" is a job in daybook.yaml`, 'Give these files another name.');
    }
    const located: LocatedUpload[] = [];
    for (const { id } of files) located.push(await locate(id));
    const roles = files.map(({ role }) => role);
    const { cutoff, ...uploadOptions } = others;
    return operator.start((options) =>
      uploads.gathered<unknown>(located, (cwd, names) => {
        const own = optionsOf(job, { ...settings, ...perFileOf(files, names) }, roles, names);
        return runJob(job, { ...options, ...own, name, cwd }, { uploadOptions });
      }),
    );
  }

  return new Hono<Env>()
    .use('/upload-jobs/*', operatorOnly)
    .use('/uploads/*', operatorOnly)
    .post('/runs', operatorOnly, async (context) => {
      const request = await bodyOf(context, UPLOADED_RUN);
      return started(context, () => runUploads(request));
    })
    .get('/upload-jobs', (context) => json(context, { jobs: uploadJobs(home) }))
    .get('/upload-jobs/:name', async (context) =>
      json(context, await quick.call('uploadJob', context.req.param('name'), context.req.raw.signal)),
    )
    .post('/uploads', async (context) => {
      const { name } = queryOf(context, z.strictObject({ name: z.string() }));
      const declaredBytes = Number(context.req.header('content-length') ?? 0);
      return json(context, await uploads.add(name, contentOf(context), declaredBytes), 201);
    })
    .post('/uploads/:id/unpack', async (context) =>
      json(context, await uploads.unpack(context.req.param('id'), context.req.raw.signal)),
    )
    .post('/uploads/:id/preview', async (context) => {
      const { name, path } = await locate(context.req.param('id'));
      const { role, settings: own, ...others } = await bodyOf(context, PREVIEW);
      // No file is read differently at another cutoff, so any will do.
      const options = checkOptions(RUN_OPTIONS, { ...others, cutoff: '9999-01-01' }, 'request');
      const settings = await reconcileSettings({ ...options, ...perFileOf([{ settings: own }], [name]) }, '.');
      const request = { file: { name, path, role: roleInRun(role) }, settings };
      const { fault, ...preview } = await inTurn(() => quick.call('preview', request, context.req.raw.signal));
      return json(context, { ...preview, fault: fault && apiFault(fault) });
    })
    .get('/uploads/:id', async (context) => {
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
