// The options of the functions on months. The command line takes its flags from them.
import { BOOK_OPTIONS } from '../books/options.js';
import { mapOf } from '../core/options/collections.js';
import { path } from '../core/options/paths.js';
import type { Given, Schema } from '../core/options/schema.js';
import { anyText, text, wholeNumber, yesOrNo } from '../core/options/values.js';
import { EXECUTE_OPTIONS, WORK_OPTIONS } from '../runs/job-options.js';
import { CONFIG_OPTIONS } from '../schedule/options.js';

export const PERIODS_OPTIONS = {
  job: {
    kind: anyText,
    flag: '--job <name>',
    help: 'Use the job with this name or id.',
    defaultInWords: 'that of the latest reconciliation',
  },
  ...CONFIG_OPTIONS,
  ...WORK_OPTIONS,
} as const satisfies Schema;

const by = {
  kind: anyText,
  flag: '--by <name>',
  help: 'Record this name as the person who does it.',
  defaultInWords: 'DAYBOOK_USER, or the login name',
} as const;

export const CHECK_OPTIONS = {
  reason: { kind: anyText, flag: '--reason <text>', help: 'Say why the month can be closed although breaks are open.' },
  opening: {
    kind: mapOf(text, 'an account and its balance, such as paypal=1234.50'),
    flag: '--opening <account=amount>',
    help: "Give an account's balance at the start of the month, where no file shows it.",
  },
  first: { kind: yesOrNo, flag: '--first', help: 'Begin the books with this month, although the files are older.' },
  complete: {
    kind: yesOrNo,
    flag: '--complete',
    help: 'Say that the downloads are complete, although their last order or payment is long before the month ends.',
  },
  ...PERIODS_OPTIONS,
} as const satisfies Schema;

export const CLOSE_OPTIONS = {
  out: { kind: path, flag: '--out <dir>', help: "Write the journal and the accountant's pack to this folder." },
  by,
  ...CHECK_OPTIONS,
  earlier: {
    kind: wholeNumber(1),
    flag: '--earlier <n>',
    help: "Close nothing, and give the month's close with this number, although it was reopened.",
  },
  /** The last decision that the person saw. If anybody has decided since, the month is not closed. */
  lastDecision: { kind: wholeNumber(0) },
  ...BOOK_OPTIONS,
  ...EXECUTE_OPTIONS,
  engine: { ...EXECUTE_OPTIONS.engine, heading: 'Options:' },
} as const satisfies Schema;

export const REOPEN_OPTIONS = {
  reason: { kind: anyText, flag: '--reason <text>', help: 'Say why the month must be opened again.', required: true },
  by,
  ...PERIODS_OPTIONS,
} as const satisfies Schema;

export type PeriodsOptions = Given<typeof PERIODS_OPTIONS>;
export type CheckPeriodOptions = Given<typeof CHECK_OPTIONS>;
export type CloseOptions = Given<typeof CLOSE_OPTIONS>;
export type ReopenOptions = Given<typeof REOPEN_OPTIONS>;
