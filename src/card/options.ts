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
    help: 'Read the transactions from these files, folders or globs.',
    required: true,
  },
  profile: { kind: profile, flag: '--profile <file>', help: 'Take the names of your columns from this JSON file.' },
  reading: READING,
} as const satisfies Schema;

const columns = listOf(text, 50);

/** The options of `card lag`. */
export const LAG_OPTIONS = {
  ...CARD_OPTIONS,
  dataset: {
    kind: oneOf(LAG_DATASETS),
    flag: '--dataset <name>',
    help: 'Use this built-in profile.',
    defaultInWords: 'yoda, unless you give your own',
  },
  threshold: {
    kind: wholeNumber(63, 126, 'days'),
    flag: '--threshold <days>',
    help: 'Start the sample this many days back, from 63 to 126.',
    default: 84,
  },
  transactionType: {
    kind: oneOf(TRANSACTION_TYPES),
    flag: '--transaction-type <type>',
    help: 'Adjust only the rows of this type.',
    details: 'The others get the factor 1.',
    default: 'debit',
  },
  groups: {
    kind: columns,
    flag: '--group <column>',
    help: 'Give each value of this column its own curve.',
    defaultInWords: 'the segment',
  },
  maxAdjustment: {
    kind: numberOfAtLeast(1),
    flag: '--max-adjustment <factor>',
    help: 'Cut every factor down to this one, which is at least 1.',
    default: 5,
  },
  central: {
    kind: yesOrNo,
    flag: '--central',
    help: "Take each factor from the input's own column.",
    details: 'The factor is 1 over the share in that column, with no cap, or 1 if the share is not positive.',
    default: false,
  },
  panel: {
    kind: input(),
    flag: '--panel <path...>',
    help: 'Learn only from the users that these files list.',
    details: 'All rows still get a factor.',
  },
} as const satisfies Schema;

/** The options of `card redate`. */
export const REDATE_OPTIONS = {
  ...CARD_OPTIONS,
  dataset: {
    kind: oneOf(REDATE_DATASETS),
    flag: '--dataset <name>',
    help: 'Use this built-in profile.',
    defaultInWords: 'skywalker, unless you give your own',
  },
  dateColumn: {
    kind: text,
    flag: '--date-column <column>',
    help: 'Correct the dates in this column.',
    defaultInWords: "the profile's",
  },
  amountColumn: {
    kind: text,
    flag: '--amount-column <column>',
    help: 'Weigh the rows by the amounts in this column.',
    defaultInWords: "the profile's",
  },
  groups: {
    kind: columns,
    flag: '--group <column>',
    help: 'Spread the rows of each value of this column on their own.',
  },
  adjustmentType: {
    kind: oneOf(ADJUSTMENT_TYPES),
    flag: '--adjustment-type <type>',
    help: 'Weigh each row by its amount, or count all rows the same.',
    default: 'revenue',
  },
  calendar: {
    kind: input(),
    flag: '--calendar <file>',
    help: 'Take the closed days from this file, which has the columns day and fill_day.',
  },
  correctJan24: {
    kind: yesOrNo,
    flag: '--no-correct-jan-24',
    help: 'Correct 2024-01-23 in the skywalker dataset.',
    details: "This first dates 50.67% of that day's debits in segment 1 a day earlier. The flag turns it off.",
    flagHelp: 'Skip the correction of 2024-01-23 in the skywalker dataset.',
    default: true,
  },
  sourceCountries: {
    kind: listOf(oneOf(SOURCE_COUNTRIES), 50),
    flag: '--source-country <country>',
    help: 'Correct only these countries of the mando dataset.',
    defaultInWords: 'both',
  },
} as const satisfies Schema;
