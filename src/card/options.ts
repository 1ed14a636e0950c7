import { listOf } from '../core/options/collections.js';
import { input } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { numberOfAtLeast, oneOf, text, wholeNumber, yesOrNo } from '../core/options/values.js';
import { READING } from '../files/read/options.js';
import { profile } from './profile.js';
import {
  ADJUSTMENT_TYPES,
  LAG_DATASETS,
  REDATE_DATASETS,
  SOURCE_COUNTRIES,
  TRANSACTION_TYPES,
} from './rules/settings.js';

const CARD_OPTIONS = {
  input: {
    kind: input(),
    flag: '--input <path...>',
    help: 'the transactions: a file, a folder or a glob',
    required: true,
  },
  profile: { kind: profile, flag: '--profile <file>', help: 'a JSON file that names your columns' },
  reading: READING,
} as const satisfies Schema;

const columns = listOf(text, 50);

/** The options of `card lag`. */
export const LAG_OPTIONS = {
  ...CARD_OPTIONS,
  dataset: {
    kind: oneOf(LAG_DATASETS),
    flag: '--dataset <name>',
    help: 'a built-in profile (default: yoda, unless you give your own)',
  },
  threshold: {
    kind: wholeNumber(63, 126, 'days'),
    flag: '--threshold <days>',
    help: 'how far back the sample starts, 63 to 126',
    default: 84,
  },
  transactionType: {
    kind: oneOf(TRANSACTION_TYPES),
    flag: '--transaction-type <type>',
    help: 'the rows to adjust',
    default: 'debit',
  },
  groups: { kind: columns, flag: '--group <column>', help: 'give each value its own curve (default: the segment)' },
  maxAdjustment: {
    kind: numberOfAtLeast(1),
    flag: '--max-adjustment <factor>',
    help: 'the greatest factor',
    default: 5,
  },
  central: { kind: yesOrNo, flag: '--central', help: "take each factor from the input's own column", default: false },
  panel: { kind: input(), flag: '--panel <path...>', help: 'learn only from the users in these files' },
} as const satisfies Schema;

/** The options of `card redate`. */
export const REDATE_OPTIONS = {
  ...CARD_OPTIONS,
  dataset: {
    kind: oneOf(REDATE_DATASETS),
    flag: '--dataset <name>',
    help: 'a built-in profile (default: skywalker, unless you give your own)',
  },
  dateColumn: { kind: text, flag: '--date-column <column>', help: "the dates to correct (default: the profile's)" },
  amountColumn: {
    kind: text,
    flag: '--amount-column <column>',
    help: "the amounts to weigh by (default: the profile's)",
  },
  groups: { kind: columns, flag: '--group <column>', help: 'spread each value on its own' },
  adjustmentType: {
    kind: oneOf(ADJUSTMENT_TYPES),
    flag: '--adjustment-type <type>',
    help: 'what to weigh by',
    default: 'revenue',
  },
  calendar: { kind: input(), flag: '--calendar <file>', help: 'your own closed days, as day and fill_day' },
  correctJan24: {
    kind: yesOrNo,
    flag: '--no-correct-jan-24',
    help: 'for skywalker: whether to correct 2024-01-23',
    flagHelp: 'for skywalker: skip the correction of 2024-01-23',
    default: true,
  },
  sourceCountries: {
    kind: listOf(oneOf(SOURCE_COUNTRIES), 50),
    flag: '--source-country <country>',
    help: 'for mando: the countries to correct (default: both)',
  },
} as const satisfies Schema;
