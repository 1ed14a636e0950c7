import { badOption } from '../../core/errors.js';
import { checkTimezone } from '../../core/time.js';

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export const DECIMAL_MARKS = ['point', 'comma'] as const;

export type DateOrder = (typeof DATE_ORDERS)[number];
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

/** How files are read. It is plain JSON, and part of a checkpoint's key and of the run's record. */
export interface ReadOptions {
  /** Hold CSV and XLSX to the contract's own spelling, with no tolerance. */
  strict?: boolean;
  /** The encoding of text files, such as `windows-1252` or `utf-16le`. Default: UTF-8. */
  encoding?: string;
  /** The sheet to read in a workbook. Default: the only one that fits. */
  sheet?: string;
  /** How to read `01/02/2026` and `26/01/15`. Default: settled from the whole column. */
  dateOrder?: DateOrder;
  /** How to read `1,234`. Default: settled from the whole column. */
  decimalMark?: DecimalMark;
  /** The IANA zone of times that state none. Default: the run's `timezone`, or else UTC. */
  inputTimezone?: string;
}

function isEncoding(name: unknown): boolean {
  try {
    return typeof name === 'string' && Boolean(new TextDecoder(name));
  } catch {
    return false;
  }
}

const isText = (value: unknown): boolean => typeof value === 'string';

const oneOf = (choices: readonly string[]): Check => ({
  holds: (value) => choices.includes(value as string),
  expected: choices.join(' or '),
});

interface Check {
  holds(value: unknown): boolean;
  expected: string;
}

// Every run checks these, and most never need to load zod.
const CHECKS: Readonly<Record<keyof ReadOptions, Check>> = {
  strict: { holds: (value) => typeof value === 'boolean', expected: 'true or false' },
  encoding: { holds: isEncoding, expected: 'an encoding such as windows-1252, utf-16le or shift_jis' },
  sheet: { holds: isText, expected: "a sheet's name" },
  dateOrder: oneOf(DATE_ORDERS),
  decimalMark: oneOf(DECIMAL_MARKS),
  inputTimezone: { holds: isText, expected: 'an IANA name such as Europe/Berlin' },
};

export const READ_OPTION_NAMES = Object.keys(CHECKS) as (keyof ReadOptions)[];

/**
 * The options of a run in `timezone`, whose files are in that zone unless the options say otherwise. The run stores the
 * outcome, so a replay never depends on this default.
 */
export function readOptionsIn(timezone: string | undefined, options: ReadOptions | undefined): ReadOptions {
  if (timezone === undefined || timezone === 'UTC') return checkReadOptions(options);
  checkTimezone(timezone, '--timezone');
  return checkReadOptions({ ...options, inputTimezone: options?.inputTimezone ?? timezone });
}

/** The options that are set, checked and in a fixed order, so that equal options give equal keys. */
export function checkReadOptions(options: ReadOptions = {}): ReadOptions {
  const unknown = Object.keys(options).find((name) => !Object.hasOwn(CHECKS, name));
  if (unknown !== undefined) {
    const remedy = `The reading options are ${READ_OPTION_NAMES.join(', ')}.`;
    throw badOption(`"${unknown}" is not a reading option`, remedy);
  }
  const names = READ_OPTION_NAMES.filter((name) => options[name] !== undefined && options[name] !== false);
  for (const name of names) {
    if (CHECKS[name].holds(options[name])) continue;
    const flag = `--${name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`)}`;
    const problem = `${flag} cannot be "${String(options[name])}"`;
    throw badOption(problem, `Give ${CHECKS[name].expected}.`);
  }
  if (options.inputTimezone !== undefined) checkTimezone(options.inputTimezone, '--input-timezone');
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}
