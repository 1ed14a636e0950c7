import type { Schema } from '../core/options/schema.js';
import { anyText } from '../core/options/values.js';
import { HOME_OPTIONS } from '../runs/job-options.js';

export const FORGET_OPTIONS = {
  job: { kind: anyText, flag: '--job <name>', help: 'Name the job that keeps the file.', required: true },
  reason: { kind: anyText, flag: '--reason <text>', help: 'Say why the file should no longer count.', required: true },
  by: {
    kind: anyText,
    flag: '--by <name>',
    help: 'Record this name as the person who decides.',
    defaultInWords: 'DAYBOOK_USER, or the login name',
  },
  ...HOME_OPTIONS,
} as const satisfies Schema;
