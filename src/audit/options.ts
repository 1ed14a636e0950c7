import { listOf } from '../core/options/collections.js';
import { path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import {
  anyText,
  callback,
  matching,
  moment,
  oneOf,
  single,
  textThat,
  wholeNumber,
  yesOrNo,
} from '../core/options/values.js';
import { OUTPUT_OPTIONS, WORK_OPTIONS } from '../runs/job-options.js';
import { POPULATIONS } from '../steps/job-sampling.js';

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

// A passphrase has no flag: every user of a machine can read a command's arguments.
const PASSPHRASE_OPTIONS = {
  passphrase: { kind: anyText },
  askPassphrase: { kind: callback<() => Promise<string>>() },
} as const satisfies Schema;

export const OPEN_OPTIONS = {
  seal: {
    kind: anyText,
    flag: '--seal <seal>',
    help: "check that this is the run's seal, or a later one of its chain",
  },
  identity: { kind: path, flag: '--identity <file>', help: 'your private key, for a bundle that is encrypted for you' },
  ...PASSPHRASE_OPTIONS,
  // The command has a flag of its own for it, in MiB.
  maxBytes: { kind: count },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const REPLAY_OPTIONS = {
  cutoff: { kind: moment, flag: '--cutoff <time>', help: 'ask the same evidence about another moment' },
  out: { kind: path, flag: '--out <dir>', help: 'write the replayed tables to this folder' },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  limit: { kind: count, flag: '--limit <n>', help: 'show at most this many differing rows of each table', default: 20 },
  ...OPEN_OPTIONS,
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
  job: { kind: anyText, flag: '--job <name>', help: 'whose close is meant, if several jobs have closed the month' },
  encrypt: {
    kind: yesOrNo,
    flag: '--encrypt',
    help: "encrypt it in age's format, with DAYBOOK_PASSPHRASE or a passphrase that you are asked for",
  },
  recipients: {
    kind: listOf(anyText),
    flag: '--recipient <key>',
    help: 'encrypt it for the holder of this public key, which starts with age1',
  },
  ...PASSPHRASE_OPTIONS,
  ...WORK_OPTIONS,
} as const satisfies Schema;

const day = textThat((value) => new Date(value).toJSON()?.slice(0, 10) === value, 'a date, such as 2026-01-01');

const seed = single<string | number>({
  expected: 'some text or a whole number',
  holds: (value) => (typeof value === 'string' && value !== '') || Number.isSafeInteger(value),
});

export const SAMPLE_OPTIONS = {
  size: { kind: wholeNumber(1, 1000), flag: '--size <n>', help: 'how many items to draw', required: true },
  seed: { kind: seed, flag: '--seed <text>', help: 'any text; the same seed draws the same sample', required: true },
  of: { kind: oneOf(POPULATIONS), flag: '--of <population>', help: 'what to draw from (default: orders)' },
  weighted: { kind: yesOrNo, flag: '--weighted', help: 'give each unit of money the same chance, not each item' },
  currency: {
    kind: matching(/^[A-Z]{3}$/, "a currency's code in capitals, such as EUR"),
    flag: '--currency <code>',
    help: 'draw only from the items in this currency',
  },
  from: { kind: day, flag: '--from <date>', help: 'draw only from this day and later ones' },
  to: { kind: day, flag: '--to <date>', help: 'draw only from this day and earlier ones' },
  run,
  out: { kind: path, flag: '--out <dir>', help: 'write the sample, its traces, the population and the method here' },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const PRUNE_OPTIONS = {
  keepLast: { kind: count, flag: '--keep-last <n>', help: 'keep the last n completed runs' },
  keepDays: { kind: count, flag: '--keep-days <n>', help: 'keep the runs that started in the last n days' },
  keepMonthly: { kind: count, flag: '--keep-monthly <n>', help: 'keep the closing run of each of the last n months' },
  dryRun: { kind: yesOrNo, flag: '--dry-run', help: 'say what would be removed, and remove nothing' },
  ...WORK_OPTIONS,
} as const satisfies Schema;
