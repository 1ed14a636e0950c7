// The kinds of values that only `daybook.yaml` has. Every scalar arrives as text, so that 06:00 means what was typed.
import { group, listOf } from '../../core/options/collections.js';
import { path } from '../../core/options/paths.js';
import type { Kind } from '../../core/options/schema.js';
import { matching, oneOf } from '../../core/options/values.js';
import { WEEKDAYS } from '../calendar.js';

const clock = matching(/^([01]?\d|2[0-3]):[0-5]\d$/, 'a time of day from 00:00 to 23:59');

/** Gives `HH:MM`. */
export const timeOfDay: Kind<string> = { ...clock, check: (value, spot) => clock.check(value, spot).padStart(5, '0') };

const UNIT_MS = { s: 1000, m: 60_000, h: 3_600_000 };
const length = matching(/^[1-9]\d{0,3} ?[smh]$/, 'a length of time such as 30s, 5m or 1h');

/** Gives milliseconds. */
export const duration: Kind<string, number> = {
  json: length.json,
  check(value, spot) {
    const text = length.check(value, spot);
    return Number.parseInt(text, 10) * UNIT_MS[text.at(-1) as keyof typeof UNIT_MS];
  },
};

export const EXPECTED_FILE = {
  path: { kind: path, help: 'Give the file or the glob.', required: true },
  on: {
    kind: listOf(oneOf(WEEKDAYS)),
    help: 'Expect the file only for cutoffs on these weekdays.',
    defaultInWords: 'all',
  },
} as const;

const fileOnDays = group(EXPECTED_FILE);

/** A path, or a path with the days on which to expect it. */
export const expectedFile: typeof fileOnDays = {
  json: { anyOf: [path.json, fileOnDays.json] },
  check: (value, spot) => fileOnDays.check(typeof value === 'string' ? { path: value } : value, spot),
};
