import type { Job } from '../steps/job.js';
import { NORMALIZE_OPTIONS } from './options.js';
import { type NormalizeSummary, normalizeResults } from './results.js';
import { describeNormalization, normalizationOverview } from './summary.js';

export const normalizeJob = {
  options: NORMALIZE_OPTIONS,
  stored: { roles: ['events'], settings: {} },
  results: normalizeResults,
  overview: normalizationOverview,
  describe: describeNormalization,
  checks: { rejects: { noun: 'reject', count: ({ counts }) => counts.rejects ?? 0 } },
  idColumns: { orders: 'order_id' },
  audit: async () => (await import('./audit.js')).normalizeAudit,
} satisfies Job<unknown, NormalizeSummary>;
