import { BOOK_OPTIONS, type BookSettings } from '../../books/options.js';
import { listOf } from '../../core/options/collections.js';
import {
  BadValue,
  type Checked,
  checkOptions,
  checkOptionsAt,
  inside,
  isPlainObject,
  type JsonSchema,
  jsonSchemaOf,
  type Kind,
  optionsWhere,
  type Schema,
  type Spot,
} from '../../core/options/schema.js';
import { matching, oneOf, timezone, wholeNumber } from '../../core/options/values.js';
import type { Mention } from '../../core/phrases.js';
import { type FailOn, failOnWords } from '../../jobs/checks.js';
import { JOB_NAMES, JOBS, type JobName } from '../../jobs/index.js';
import { type PullSource, pullSources, withFirstDays } from '../../pull/options.js';
import { JOB_OPTIONS } from '../../runs/job-options.js';
import { duration, expectedFile, timeOfDay } from './values.js';

const ALERT_KINDS = ['failed', 'feed', 'breaks'] as const;

const { out, format, full, keepFiles } = JOB_OPTIONS;

/** When a job runs, where it writes and whom it tells. */
export const OPERATION = {
  timezone: {
    kind: timezone,
    help: "Begin and end the job's days in this time zone.",
    defaultInWords: "the file's timezone",
  },
  schedule: {
    kind: timeOfDay,
    help: 'Have "daybook serve" run the job at this time each day, such as "06:00". The cutoff is the midnight before.',
  },
  expect: {
    kind: listOf(expectedFile),
    help: 'List the files or globs that each day must have.',
    details: 'An empty file counts as absent.',
    default: [],
  },
  waitUntil: {
    kind: timeOfDay,
    help: 'Wait for the expected files until this time of day.',
    details: 'A time that is earlier than the schedule is on the next day.',
  },
  whenMissing: {
    kind: oneOf(['skip', 'run']),
    help: 'Skip the day if an expected file has not come, or run without it. Both are reported.',
    default: 'skip',
  },
  retries: { kind: wholeNumber(0, 20), help: 'Try a failed day again this many times, up to 20.', default: 2 },
  retryAfter: { kind: duration, help: 'Wait this long before trying again, such as 30s, 5m or 1h.', default: '5m' },
  notify: {
    kind: listOf(oneOf(ALERT_KINDS)),
    help: 'Send these kinds of alert.',
    details: 'Leaving a kind out also drops its undelivered alerts.',
    defaultInWords: 'all',
    default: ALERT_KINDS,
  },
  webhookEnv: {
    kind: matching(/^[A-Za-z_]\w*$/, 'the name of an environment variable, never the URL'),
    help: "Take the webhook's URL from this environment variable.",
    defaultInWords: 'DAYBOOK_WEBHOOK_URL',
  },
  out,
  format,
  full,
  keepFiles,
} as const satisfies Schema;

/** A job as the file has it. The options of its own are there too, and `optionsInYaml` lists them. */
export type JobSettings = Checked<typeof OPERATION> &
  BookSettings & { job: JobName; failOn?: FailOn[] | undefined; pull?: PullSource[] | undefined };

export const optionsInYaml = (job: JobName): Schema =>
  optionsWhere(JOBS[job].options, ({ inYaml }) => inYaml !== false);

/** A named job takes its own options from the file, so a message must point there and not at a flag. */
export function inYaml({ job, name }: { job: JobName; name: string }, mention: Mention): Mention {
  const [outerKey = ''] = mention.key.split('.');
  if (!Object.hasOwn(optionsInYaml(job), outerKey)) return mention;
  return { key: `jobs.${name}.${mention.key}`, value: mention.value };
}

/** Every key that a job of this kind may have. */
export function keysOf(job: JobName): Schema {
  const checks = failOnWords(job);
  const failOn = {
    kind: listOf(oneOf(checks)),
    help: 'Make "daybook run" exit with status 3 if the run finds any of these.',
  };
  return {
    job: { kind: oneOf([job]), help: 'Say what kind of job this is.', required: true },
    ...optionsInYaml(job),
    ...(checks.length > 0 && { failOn }),
    // What is pulled is recognised by its content, like the files of such an input.
    ...('catchAllRole' in JOBS[job] && {
      pull: { kind: pullSources, help: 'Fetch from these APIs and databases before each run.' },
    }),
    // Only a job whose books begin on some day has months to close.
    ...('from' in JOBS[job].options && BOOK_OPTIONS),
    ...OPERATION,
  };
}

const mistake = (spot: Spot, problem: string): BadValue => BadValue.at(spot, { problem, remedy: '' }, problem);

function checkJob(value: unknown, spot: Spot): JobSettings {
  const job = JOB_NAMES.find((name) => isPlainObject(value) && value.job === name);
  if (!job) throw mistake(inside(spot, 'job'), `expected "job:" with one of ${JOB_NAMES.join(', ')}`);
  const settings = checkOptionsAt(keysOf(job), value, spot) as JobSettings;
  const inputs = Object.keys(optionsWhere(JOBS[job].options, ({ kind }) => kind.isInput === true));
  if (settings.pull) {
    settings.pull = withFirstDays(settings.pull, Reflect.get(settings, 'from'), inside(spot, 'pull'));
  } else if (!inputs.some((key) => key in settings)) {
    // With one input there is no choice to offer.
    if (inputs.length === 1) throw mistake(inside(spot, inputs.join()), 'it is missing');
    throw mistake(spot, `it has nothing to read; give one of ${inputs.join(', ')}`);
  }
  if (settings.waitUntil && settings.expect.length === 0) {
    throw mistake(inside(spot, 'waitUntil'), 'there is nothing to wait for; list the files under expect');
  }
  return settings;
}

// A name becomes part of a lock's file name and of a schedule's id.
const JOB_NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,59}$/u;

const jobs: Kind<Record<string, JobSettings>> = {
  json: {
    type: 'object',
    additionalProperties: {
      type: 'object',
      required: ['job'],
      properties: { job: { enum: JOB_NAMES } },
      oneOf: JOB_NAMES.map((job) => jsonSchemaOf(keysOf(job))),
    },
  },
  check(value, spot) {
    if (!isPlainObject(value)) throw mistake(spot, 'expected each job under its name, or {} for none');
    const checked = Object.entries(value).map(([name, job]) => {
      if (JOB_NAME.test(name)) return [name, checkJob(job, inside(spot, name))];
      throw mistake(inside(spot, name), "a job's name is up to 60 letters, digits, dots, dashes and underscores");
    });
    return Object.fromEntries(checked);
  },
};

export const CONFIG = {
  timezone: { kind: timezone, help: 'Begin and end your days in this time zone.', default: 'UTC' },
  jobs: {
    kind: jobs,
    help: 'List each job under a name of your choosing.',
    details: 'A name has up to 60 letters, digits, dots, dashes and underscores.',
    required: true,
  },
} as const satisfies Schema;

/** Throws a `BadValue` unless this is what `daybook.yaml` may hold. */
export const checkConfig = (value: unknown): Checked<typeof CONFIG> => checkOptions(CONFIG, value, 'yaml');

/** The same for editors, which complete and check the file with it. */
export const configJsonSchema = (): JsonSchema => ({
  $schema: 'http://json-schema.org/draft-07/schema#',
  title: 'daybook.yaml',
  ...jsonSchemaOf(CONFIG),
});
