import type { Schema } from '../core/options/schema.js';
import { anyText } from '../core/options/values.js';
import { HOME_OPTIONS } from '../runs/job-options.js';

export const FORGET_OPTIONS = {
  job: { kind: anyText, flag: '--job <name>', help: 'the job that keeps it', required: true },
  reason: { kind: anyText, flag: '--reason <text>', help: 'why it should no longer count', required: true },
  by: { kind: anyText, flag: '--by <name>', help: 'who decides (default: DAYBOOK_USER, or the login name)' },
  ...HOME_OPTIONS,
} as const satisfies Schema;
