import { path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, callback, oneOf, wholeNumber, yesOrNo } from '../core/options/values.js';
import { FORMATS } from '../files/write/format.js';
import { ENGINES } from '../store/request.js';
import type { StepProgress } from '../store/steps.js';

const heading = 'Running:';

export const HOME_OPTIONS = { home: { kind: anyText } } as const satisfies Schema;

/** What every function takes that may work for long. */
export const WORK_OPTIONS = {
  ...HOME_OPTIONS,
  signal: { kind: abortSignal },
  onNotice: { kind: callback<(message: string) => void>() },
} as const satisfies Schema;

export const OUTPUT_OPTIONS = {
  out: {
    kind: path,
    flag: '--out <dir>',
    help: 'write the tables to this folder; without it they stay in the store',
    heading,
  },
  format: { kind: oneOf(FORMATS), flag: '--format <format>', help: 'the format of the tables (default: csv)', heading },
} as const satisfies Schema;

export const EXECUTE_OPTIONS = {
  ...WORK_OPTIONS,
  engine: {
    // On the command line, `auto` is what leaving the flag out means.
    kind: { ...oneOf([...ENGINES, 'auto']), choices: ENGINES },
    flag: '--engine <engine>',
    help: 'what runs the steps (default: DAYBOOK_ENGINE, or temporal)',
    heading,
  },
  onStart: { kind: callback<(run: string) => void>() },
  onProgress: { kind: callback<(steps: StepProgress[]) => void>() },
} as const satisfies Schema;

/** What a job that has its name and its inputs already still takes. */
export const RUNNING_OPTIONS = {
  ...OUTPUT_OPTIONS,
  ...EXECUTE_OPTIONS,
  full: { kind: yesOrNo, flag: '--full', help: 'reuse no earlier work', heading },
} as const satisfies Schema;

/** What every job takes beside its own options. */
export const JOB_OPTIONS = {
  name: {
    kind: anyText,
    flag: '--name <name>',
    help: 'the job that this run belongs to (default: the one with the same files)',
    heading,
  },
  ...RUNNING_OPTIONS,
  keepFiles: { kind: yesOrNo, help: 'go on counting the files that earlier runs saw and that have left the inputs' },
  cwd: { kind: anyText },
} as const satisfies Schema;

export const LIST_RUNS_OPTIONS = {
  limit: { kind: wholeNumber(1), flag: '--limit <n>', help: 'list at most this many' },
  ...HOME_OPTIONS,
} as const satisfies Schema;

export const EXPORT_OPTIONS = {
  out: { kind: path, flag: '--out <dir>', help: 'the folder to write to', required: true },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  ...WORK_OPTIONS,
} as const satisfies Schema;
