import { group } from '../../core/options/collections.js';
import type { Checked, Kind, Schema } from '../../core/options/schema.js';
import { oneOf, text, textThat, timezone, yesOrNo } from '../../core/options/values.js';

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

function isEncoding(name: string): boolean {
  try {
    return Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

export const READING_HEADING = 'Reading files:';

export const READ_OPTIONS = {
  inputTimezone: {
    kind: timezone,
    flag: '--input-timezone <zone>',
    help: 'Read times that state no zone in this one.',
    defaultInWords: "the run's zone, or UTC",
    heading: READING_HEADING,
  },
  dateOrder: {
    kind: oneOf(DATE_ORDERS),
    flag: '--date-order <order>',
    help: 'Read dates such as 01/02/2026 and 26/01/15 in this order.',
    heading: READING_HEADING,
  },
  decimalMark: {
    kind: oneOf(DECIMAL_MARKS),
    flag: '--decimal-mark <mark>',
    help: 'Take this for the decimal mark in an amount such as 1,234.',
    heading: READING_HEADING,
  },
  encoding: {
    kind: textThat(isEncoding, 'an encoding such as windows-1252, utf-16le or shift_jis'),
    flag: '--encoding <name>',
    help: 'Read text files in this encoding, such as windows-1252.',
    details: "A file that starts with UTF-8's byte order mark is always read as UTF-8.",
    defaultInWords: 'utf-8',
    heading: READING_HEADING,
  },
  sheet: { kind: text, flag: '--sheet <name>', help: 'Read this sheet of a workbook.', heading: READING_HEADING },
  strict: {
    kind: yesOrNo,
    flag: '--strict',
    help: 'Accept only exact column names, commas, plain integers and ISO times.',
    details: 'Nothing is trimmed or put in capitals, and ids are plain ASCII.',
    heading: READING_HEADING,
  },
} as const satisfies Schema;

/** How files are read. It is plain JSON, and part of a checkpoint's key and of the run's record. */
export type ReadOptions = Checked<typeof READ_OPTIONS>;

const members = group(READ_OPTIONS);

const reading: Kind<ReadOptions> = {
  ...members,
  check(value, spot) {
    // `strict: false` means the same as leaving it out, so it must give the same key.
    const { strict, ...others } = members.check(value, spot);
    return strict ? { ...others, strict } : others;
  },
};

/** The option `reading` of whatever reads tables. */
export const READING = { kind: reading, help: 'Say how to read the files.', default: {} } as const;

/**
 * The options of a run in `zone`, whose files are in that zone unless the options say otherwise. The run stores the
 * outcome, so a replay never depends on this default.
 */
export const readOptionsIn = (zone: string, options: ReadOptions): ReadOptions =>
  zone === 'UTC' ? options : { inputTimezone: zone, ...options };
