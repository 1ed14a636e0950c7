import { listOf } from '../core/options/collections.js';
import { path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { anyText, moment, wholeNumber, yesOrNo } from '../core/options/values.js';
import { OUTPUT_OPTIONS, WORK_OPTIONS } from '../runs/job-options.js';

const count = wholeNumber(1);

const run = {
  kind: anyText,
  flag: '--run <run>',
  help: 'a run id, a unique prefix of one, or "latest" (default: the latest completed run)',
} as const;

export const EXPLAIN_OPTIONS = { run, ...WORK_OPTIONS } as const satisfies Schema;

export const DIFF_OPTIONS = {
  limit: {
    kind: count,
    flag: '--limit <n>',
    help: 'list at most this many changed orders or rows (default: 20, or 10000 with --json)',
  },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const QUERY_OPTIONS = {
  run,
  limit: { kind: wholeNumber(1, 1_000_000), flag: '--limit <n>', help: 'give at most this many rows', default: 10_000 },
  timeoutSeconds: {
    kind: wholeNumber(1, 86_400),
    flag: '--timeout <seconds>',
    help: 'stop the query after this long',
    default: 60,
  },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const REPLAY_OPTIONS = {
  cutoff: { kind: moment, flag: '--cutoff <time>', help: 'ask the same evidence about another moment' },
  seal: {
    kind: anyText,
    flag: '--seal <seal>',
    help: "check that this is the run's seal, or a later one of its chain",
  },
  out: { kind: path, flag: '--out <dir>', help: 'write the replayed tables to this folder' },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  limit: { kind: count, flag: '--limit <n>', help: 'show at most this many differing rows of each table', default: 20 },
  // The command has a flag of its own for it, in MiB.
  maxBytes: { kind: count },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const VERIFY_OPTIONS = {
  seals: {
    kind: listOf(anyText),
    flag: '--seal <seal>',
    help: 'a seal that was kept elsewhere, and must be in the chain',
  },
  repair: {
    kind: yesOrNo,
    flag: '--repair',
    help: 'rebuild damaged checkpoints, and restore evidence whose original is unchanged',
  },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const BUNDLE_OPTIONS = {
  out: { kind: path, flag: '--out <file>', help: 'the zip to write', required: true },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const PRUNE_OPTIONS = {
  keepLast: { kind: count, flag: '--keep-last <n>', help: 'keep the last n completed runs' },
  keepDays: { kind: count, flag: '--keep-days <n>', help: 'keep the runs that started in the last n days' },
  keepMonthly: { kind: count, flag: '--keep-monthly <n>', help: 'keep the closing run of each of the last n months' },
  dryRun: { kind: yesOrNo, flag: '--dry-run', help: 'say what would be removed, and remove nothing' },
  ...WORK_OPTIONS,
} as const satisfies Schema;
