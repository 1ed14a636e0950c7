import { input, path } from '../core/options/paths.js';
import type { Schema } from '../core/options/schema.js';
import { wholeNumber } from '../core/options/values.js';

/** The options of `normalize`. None changes what a record becomes, so a run stores no settings. */
export const NORMALIZE_OPTIONS = {
  input: { kind: input(), flag: '--input <path...>', help: 'the events, one order on each line' },
  copies: {
    kind: wholeNumber(1, 1000),
    flag: '--copies <n>',
    help: 'in place of an input: copies of the example, from 1 to 1000',
    inYaml: false,
  },
  outputDir: {
    kind: path,
    flag: '--output-dir <dir>',
    help: 'in place of the usual tables: a new folder for Parquet datasets orders/, lines/ and rejects/',
    isDestination: true,
  },
} as const satisfies Schema;
