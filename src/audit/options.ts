import { listOf } from '../core/options/collections.js';
import { path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import {
  anyText,
  callback,
  date,
  matching,
  moment,
  oneOf,
  single,
  wholeNumber,
  yesOrNo,
} from '../core/options/values.js';
import { OUTPUT_OPTIONS, WORK_OPTIONS } from '../runs/job-options.js';
import { POPULATIONS } from '../steps/job-sampling.js';

const count = wholeNumber(1);

const run = {
  kind: anyText,
  flag: '--run <run>',
  help: 'Use the run with this id or unique prefix, or "latest".',
  defaultInWords: 'the latest completed run',
} as const;

export const EXPLAIN_OPTIONS = { run, ...WORK_OPTIONS } as const satisfies Schema;

export const DIFF_OPTIONS = {
  limit: {
    kind: count,
    flag: '--limit <n>',
    help: 'List at most this many changed orders or rows.',
    defaultInWords: '20, or 10000 with --json',
  },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const QUERY_OPTIONS = {
  run,
  limit: {
    kind: wholeNumber(1, 1_000_000),
    flag: '--limit <n>',
    help: 'Give at most this many rows.',
    default: 10_000,
  },
  timeoutSeconds: {
    kind: wholeNumber(1, 86_400),
    flag: '--timeout <seconds>',
    help: 'Stop the query after this long.',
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
    help: "Check that this is the run's seal, or a later one of its chain.",
  },
  identity: { kind: path, flag: '--identity <file>', help: 'Decrypt the bundle with the private key in this file.' },
  ...PASSPHRASE_OPTIONS,
  // The command has a flag of its own for it, in MiB.
  maxBytes: { kind: count },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const REPLAY_OPTIONS = {
  cutoff: { kind: moment, flag: '--cutoff <time>', help: 'Ask the same evidence about another moment.' },
  out: { kind: path, flag: '--out <dir>', help: 'Write the replayed tables to this folder.' },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  limit: {
    kind: count,
    flag: '--limit <n>',
    help: 'Show at most this many differing rows of each table.',
    default: 20,
  },
  ...OPEN_OPTIONS,
} as const satisfies Schema;

export const VERIFY_OPTIONS = {
  seals: {
    kind: listOf(anyText),
    flag: '--seal <seal>',
    help: 'Check that this seal, which you kept elsewhere, is in the chain.',
  },
  repair: {
    kind: yesOrNo,
    flag: '--repair',
    help: 'Rebuild damaged checkpoints, and restore evidence whose original is unchanged.',
  },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const BUNDLE_OPTIONS = {
  out: { kind: path, flag: '--out <file>', help: 'Write the bundle to this zip file.', required: true },
  job: {
    kind: anyText,
    flag: '--job <name>',
    help: 'Say whose close is meant, if several jobs have closed the month.',
  },
  encrypt: {
    kind: yesOrNo,
    flag: '--encrypt',
    help: "Encrypt it in age's format, with DAYBOOK_PASSPHRASE or a passphrase that you are asked for.",
  },
  recipients: {
    kind: listOf(anyText),
    flag: '--recipient <key>',
    help: 'Encrypt it for the holder of this public key, which starts with age1.',
  },
  ...PASSPHRASE_OPTIONS,
  ...WORK_OPTIONS,
} as const satisfies Schema;

const seed = single<string | number>({
  expected: 'some text or a whole number',
  holds: (value) => (typeof value === 'string' && value !== '') || Number.isSafeInteger(value),
});

export const SAMPLE_OPTIONS = {
  size: { kind: wholeNumber(1, 1000), flag: '--size <n>', help: 'Draw this many items.', required: true },
  seed: {
    kind: seed,
    flag: '--seed <text>',
    help: 'Give any text. The same seed draws the same sample.',
    required: true,
  },
  of: { kind: oneOf(POPULATIONS), flag: '--of <population>', help: 'Draw from these items.', defaultInWords: 'orders' },
  weighted: { kind: yesOrNo, flag: '--weighted', help: 'Give each unit of money the same chance, not each item.' },
  currency: {
    kind: matching(/^[A-Z]{3}$/, "a currency's code in capitals, such as EUR"),
    flag: '--currency <code>',
    help: 'Draw only from the items in this currency.',
  },
  from: { kind: date, flag: '--from <date>', help: 'Draw only from this day and later ones.' },
  to: { kind: date, flag: '--to <date>', help: 'Draw only from this day and earlier ones.' },
  run,
  out: { kind: path, flag: '--out <dir>', help: 'Write the sample, its traces, the population and the method here.' },
  format: { ...OUTPUT_OPTIONS.format, heading: 'Options:' },
  ...WORK_OPTIONS,
} as const satisfies Schema;

export const PRUNE_OPTIONS = {
  keepLast: { kind: count, flag: '--keep-last <n>', help: 'Keep the last n completed runs.' },
  keepDays: { kind: count, flag: '--keep-days <n>', help: 'Keep the runs that started in the last n days.' },
  keepMonthly: { kind: count, flag: '--keep-monthly <n>', help: 'Keep the closing run of each of the last n months.' },
  dryRun: { kind: yesOrNo, flag: '--dry-run', help: 'Say what would be removed, and remove nothing.' },
  ...WORK_OPTIONS,
} as const satisfies Schema;
