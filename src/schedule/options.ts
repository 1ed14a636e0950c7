// The options of the functions that run the jobs of `daybook.yaml`.
import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, callback, yesOrNo } from '../core/options/values.js';
import { HOME_OPTIONS, RUNNING_OPTIONS } from '../runs/job-options.js';

export const CONFIG_OPTIONS = {
  config: {
    kind: anyText,
    flag: '--config <file>',
    help: 'Read the jobs from this file.',
    defaultInWords: 'DAYBOOK_CONFIG, or ./daybook.yaml',
  },
  ...HOME_OPTIONS,
} as const satisfies Schema;

export const NAMED_JOB_OPTIONS = {
  cutoff: {
    kind: anyText,
    flag: '--cutoff <time>',
    help: "Run as of this date or time in the job's zone.",
    defaultInWords: 'the start of today',
  },
  wait: { kind: yesOrNo, flag: '--no-wait', flagHelp: 'Do not wait for expected files.' },
  ...CONFIG_OPTIONS,
  ...RUNNING_OPTIONS,
} as const satisfies Schema;

export const PULL_OPTIONS = {
  source: { kind: anyText, flag: '--source <name>', help: 'Pull only this source.' },
  again: { kind: yesOrNo, flag: '--again', help: 'Drop what the job has pulled, and start from the first day.' },
  signal: { kind: abortSignal },
  ...CONFIG_OPTIONS,
} as const satisfies Schema;

// Each day goes to the folder that the file gives it.
const { out, ...EACH_DAY } = RUNNING_OPTIONS;

export const BACKFILL_OPTIONS = {
  from: { kind: anyText, flag: '--from <date>', help: 'Start with this cutoff.', required: true },
  to: { kind: anyText, flag: '--to <date>', help: 'End with this cutoff.', required: true },
  again: { kind: yesOrNo, flag: '--again', help: 'Also run the days that have a result.' },
  onDay: { kind: callback() },
  ...CONFIG_OPTIONS,
  ...EACH_DAY,
} as const satisfies Schema;
