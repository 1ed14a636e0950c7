import { input, path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { wholeNumber } from '../core/options/values.js';

/** The options of `normalize`. None changes what a record becomes, so a run stores no settings. */
export const NORMALIZE_OPTIONS = {
  input: {
    kind: input(),
    flag: '--input <path...>',
    help: 'Read the events from these files, which have one order on each line.',
  },
  copies: {
    kind: wholeNumber(1, 1000),
    flag: '--copies <n>',
    help: 'Read this many copies of the example in place of an input, up to 1000.',
    inYaml: false,
  },
  outputDir: {
    kind: path,
    flag: '--output-dir <dir>',
    help: 'Write the Parquet datasets orders/, lines/ and rejects/ to this new folder, in place of the usual tables.',
    isDestination: true,
  },
} as const satisfies Schema;
