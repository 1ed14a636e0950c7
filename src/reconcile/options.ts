import { group, listOf } from '../core/options/collections.js';
import { input } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { date, moment, text, timezone, wholeNumber } from '../core/options/values.js';
import { mappingOption } from '../files/mapping/option.js';
import { READING } from '../files/read/options.js';
import { BUILT_IN_NAMES } from '../sources/built-in.js';
import { CURRENCY_OPTION } from '../sources/currency-option.js';
import { LAYOUTS_OPTION } from '../sources/own/option.js';
import { bankRules } from './bank-rules.js';
import type { CaptureDelivery, OrderDelivery, RefundDelivery } from './given-rows.js';
import { PER_FILE_OPTION } from './per-file.js';
import { quietDays } from './quiet-days.js';
import { DEFAULT_TERMS_DAYS, terms } from './terms.js';
import { tolerance } from './tolerance.js';

export const DEFAULT_BANK_WINDOW = 5;

const days = wholeNumber(0, 36_500, 'days');

/** The options of `reconcile`. Each that is not an input is stored with the run, as one of its settings. */
export const RECONCILE_OPTIONS = {
  input: {
    kind: input(),
    flag: '--input <path...>',
    help: `Read downloads from ${BUILT_IN_NAMES}, unedited.`,
    details: 'Bank statements and files in your own layouts are recognised among them.',
  },
  orders: { kind: input<OrderDelivery>(), flag: '--orders <path...>', help: 'Read what was ordered from these files.' },
  captures: {
    kind: input<CaptureDelivery>(),
    flag: '--captures <path...>',
    help: 'Read what was paid from these files.',
  },
  refunds: {
    kind: input<RefundDelivery>(),
    flag: '--refunds <path...>',
    help: 'Read what was paid back from these files.',
  },
  bank: {
    kind: input(),
    flag: '--bank <path...>',
    help: 'Read these files as bank statements, and account for every line.',
  },
  cutoff: {
    kind: moment,
    flag: '--cutoff <time>',
    help: 'Count only what was known before this moment. For January, give 2026-02-01.',
    details: 'A date alone means the start of that day.',
    required: true,
    inYaml: false,
  },
  timezone: {
    kind: timezone,
    flag: '--timezone <zone>',
    help: 'Read the cutoff and the files in this time zone, such as Europe/Berlin.',
    default: 'UTC',
  },
  shop: { kind: text, flag: '--shop <name>', help: 'Put this name of the business at the head of the report.' },
  orderKey: {
    kind: listOf(text, 100),
    flag: '--order-key <key>',
    help: 'Look for the order under this metadata key or column of a download.',
  },
  bankWindow: {
    kind: wholeNumber(0, 60, 'business days'),
    flag: '--bank-window <days>',
    help: 'Allow a payout this many business days to reach the bank, up to 60.',
    default: DEFAULT_BANK_WINDOW,
  },
  bankRules: {
    kind: bankRules,
    flag: '--bank-rule <text=label>',
    help: 'Explain the bank lines that contain a text with a label, as in Zinsen=interest.',
    details:
      'In a file or a program, write { Zinsen: interest }. The text may stand in any column and inside a longer word, whatever its capitals and accents. If several rules fit, the one with the longest text decides. A rule never takes a line away from a payout.',
  },
  from: {
    kind: date,
    flag: '--from <date>',
    help: 'Begin the books on this day. Money that belongs before it is carried in, and is no open break.',
    heading: 'Breaks:',
  },
  terms: {
    kind: terms,
    flag: '--terms <[method=]days>',
    help: `Give customers this many days to pay. Without it, only orders that the shop shows as awaiting payment get time, and they get ${DEFAULT_TERMS_DAYS} days.`,
    heading: 'Breaks:',
  },
  tolerance: {
    kind: tolerance,
    flag: '--tolerance <currency=amount>',
    help: 'Set aside the breaks of at most this amount, such as EUR=0.05.',
    heading: 'Breaks:',
  },
  graceDays: {
    kind: days,
    flag: '--grace-days <days>',
    help: 'Set aside each break until it is this many days old.',
    heading: 'Breaks:',
    default: 0,
  },
  quietDays: {
    kind: quietDays,
    help: 'Say how many days a feed or a processor may send nothing before it is reported as silent.',
    details:
      'The word "any" sets no limit. For a feed that is left out, its own history decides. The library checks the feeds only if this is given.',
    defaultInYaml: {},
  },
  layouts: LAYOUTS_OPTION,
  currency: CURRENCY_OPTION,
  reading: READING,
  perFile: PER_FILE_OPTION,
  mappings: {
    kind: group({
      orders: mappingOption('--orders-mapping', 'the orders'),
      captures: mappingOption('--captures-mapping', 'the captures'),
      refunds: mappingOption('--refunds-mapping', 'the refunds'),
      bank: mappingOption('--bank-mapping', 'bank statements'),
    }),
    help: 'Say how to read the feeds that have columns of your own.',
    default: {},
  },
} as const satisfies Schema;
