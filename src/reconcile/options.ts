import { group, listOf } from '../core/options/collections.js';
import { input } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { moment, text, textThat, timezone, wholeNumber } from '../core/options/values.js';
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

export const days = wholeNumber(0, 36_500, 'days');

// JavaScript takes 30 February for a day in March.
const date = textThat((value) => new Date(value).toJSON()?.slice(0, 10) === value, 'a date, such as 2026-01-01');

/** The options of `reconcile`. Each that is not an input is stored with the run, as one of its settings. */
export const RECONCILE_OPTIONS = {
  input: {
    kind: input(),
    flag: '--input <path...>',
    help: `exports of ${BUILT_IN_NAMES}, as downloaded`,
  },
  orders: { kind: input<OrderDelivery>(), flag: '--orders <path...>', help: 'what was ordered' },
  captures: { kind: input<CaptureDelivery>(), flag: '--captures <path...>', help: 'what was paid' },
  refunds: { kind: input<RefundDelivery>(), flag: '--refunds <path...>', help: 'what was paid back' },
  bank: { kind: input(), flag: '--bank <path...>', help: 'bank statements, every line of which is accounted for' },
  cutoff: {
    kind: moment,
    flag: '--cutoff <time>',
    help: 'count only what was known before this; 2026-02-01 closes January',
    required: true,
    inYaml: false,
  },
  timezone: {
    kind: timezone,
    flag: '--timezone <zone>',
    help: 'the zone of the cutoff and the files, such as Europe/Berlin',
    default: 'UTC',
  },
  shop: { kind: text, flag: '--shop <name>', help: "the business's name, for the head of the report" },
  orderKey: {
    kind: listOf(text, 100),
    flag: '--order-key <key>',
    help: 'the metadata key or column that holds the order in an export',
  },
  bankWindow: {
    kind: wholeNumber(0, 60, 'business days'),
    flag: '--bank-window <days>',
    help: 'the business days that a payout may take to arrive',
    default: DEFAULT_BANK_WINDOW,
  },
  bankRules: {
    kind: bankRules,
    flag: '--bank-rule <text=label>',
    help: 'explain the bank lines that have this text, such as interest or tax',
  },
  from: {
    kind: date,
    flag: '--from <date>',
    help: 'the day the books begin; money that belongs before it is carried in',
    heading: 'Breaks:',
  },
  terms: {
    kind: terms,
    flag: '--terms <[method=]days>',
    help: `the days that customers have to pay; ${DEFAULT_TERMS_DAYS} for orders that the shop shows as awaiting payment`,
    heading: 'Breaks:',
  },
  tolerance: {
    kind: tolerance,
    flag: '--tolerance <currency=amount>',
    help: 'set aside breaks up to this amount',
    heading: 'Breaks:',
  },
  graceDays: {
    kind: days,
    flag: '--grace-days <days>',
    help: 'set aside breaks until they are this old',
    heading: 'Breaks:',
    default: 0,
  },
  quietDays: {
    kind: quietDays,
    help: 'how many days a feed or processor may send nothing; for one that is left out, its own history decides',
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
    help: 'how to read files in layouts of your own',
    default: {},
  },
} as const satisfies Schema;
