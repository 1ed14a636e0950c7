import type { Schema } from '../core/options/schema.js';
import { abortSignal, anyText, oneOf, timezone, wholeNumber, yesOrNo } from '../core/options/values.js';
import { mappingOption } from '../files/mapping/option.js';
import { READING } from '../files/read/options.js';
import { CURRENCY_OPTION } from '../sources/currency-option.js';
import { LAYOUTS_OPTION } from '../sources/own/option.js';

export const INSPECT_OPTIONS = {
  as: {
    kind: oneOf(['orders', 'captures', 'refunds', 'bank']),
    flag: '--as <feed>',
    help: 'Read it as this feed, or as a bank statement.',
  },
  timezone: { kind: timezone, flag: '--timezone <zone>', help: 'Read it as a run in this zone would.', default: 'UTC' },
  rows: { kind: wholeNumber(1), flag: '--rows <count>', help: 'Show this many rows.', default: 10 },
  draft: { kind: yesOrNo, flag: '--draft', help: 'Draft a layout file for it.' },
  layouts: LAYOUTS_OPTION,
  currency: CURRENCY_OPTION,
  mapping: mappingOption('--mapping', 'a file'),
  reading: READING,
  cwd: { kind: anyText },
  signal: { kind: abortSignal },
} as const satisfies Schema;
