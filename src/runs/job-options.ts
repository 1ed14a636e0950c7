import { path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, callback, oneOf, wholeNumber, yesOrNo } from '../core/options/values.js';
import { FORMATS } from '../files/write/format.js';
import { ENGINES } from '../store/request.js';
import type { StepProgress } from '../store/steps.js';

const heading = 'Running:';

export const HOME_OPTIONS = {
  home: {
    kind: anyText,
    help: 'Keep the runs in this folder.',
    details: 'On the command line it is --home.',
    defaultInWords: 'DAYBOOK_HOME, or ./.daybook',
  },
} as const satisfies Schema;

/** What every function takes that may work for long. */
export const WORK_OPTIONS = {
  ...HOME_OPTIONS,
  signal: { kind: abortSignal, help: 'Stop the work when this AbortSignal aborts.' },
  onNotice: {
    kind: callback<(message: string) => void>(),
    help: 'Call this function with each piece of news that is no result.',
  },
} as const satisfies Schema;

export const OUTPUT_OPTIONS = {
  out: {
    kind: path,
    flag: '--out <dir>',
    help: 'Write the tables to this folder. Without it, they stay in the home.',
    heading,
  },
  format: {
    kind: oneOf(FORMATS),
    flag: '--format <format>',
    help: 'Write the tables in this format.',
    defaultInWords: 'csv',
    heading,
  },
} as const satisfies Schema;

export const EXECUTE_OPTIONS = {
  ...WORK_OPTIONS,
  engine: {
    // On the command line, `auto` is what leaving the flag out means.
    kind: { ...oneOf([...ENGINES, 'auto']), choices: ENGINES },
    flag: '--engine <engine>',
    help: 'Run the steps on this engine.',
    details: 'In the library the default is direct.',
    defaultInWords: 'DAYBOOK_ENGINE, or temporal',
    heading,
  },
  onStart: {
    kind: callback<(run: string) => void>(),
    help: "Call this function with the run's id as soon as it has one.",
  },
  onProgress: {
    kind: callback<(steps: StepProgress[]) => void>(),
    help: 'Call this function with the steps whenever they advance.',
  },
} as const satisfies Schema;

/** What a job that has its name and its inputs already still takes. */
export const RUNNING_OPTIONS = {
  ...OUTPUT_OPTIONS,
  ...EXECUTE_OPTIONS,
  full: { kind: yesOrNo, flag: '--full', help: 'Compute everything again, and reuse no earlier work.', heading },
} as const satisfies Schema;

/** What every job takes beside its own options. */
export const JOB_OPTIONS = {
  name: {
    kind: anyText,
    flag: '--name <name>',
    help: 'Count this run as part of the job with this name.',
    defaultInWords: 'the one with the same files',
    heading,
  },
  ...RUNNING_OPTIONS,
  keepFiles: { kind: yesOrNo, help: 'Go on counting the files that earlier runs saw and that have left the inputs.' },
  cwd: { kind: anyText, help: 'Take relative paths from this folder.', defaultInWords: 'the current folder' },
} as const satisfies Schema;

export const LIST_RUNS_OPTIONS = {
  limit: { kind: wholeNumber(1), flag: '--limit <n>', help: 'List at most this many runs.' },
  ...HOME_OPTIONS,
} as const satisfies Schema;

export const EXPORT_OPTIONS = {
  out: { kind: path, flag: '--out <dir>', help: 'Write the tables to this folder.', required: true },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  ...WORK_OPTIONS,
} as const satisfies Schema;
