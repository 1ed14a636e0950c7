import type { Job } from '../steps/job.js';
import { NORMALIZE_OPTIONS } from './options.js';
import { planNormalization } from './plan.js';
import { type NormalizeSummary, normalizeResults } from './results.js';
import type { NormalizeTables } from './rows.js';
import { describeNormalization, normalizationOverview } from './summary.js';

// The hash and the raw bytes are too wide for a terminal.
const DEMO_COLUMNS = {
  orders: ['source_id', 'line_number', 'order_id', 'customer_id', 'currency', 'item_count', 'gross_minor'],
  lines: ['source_id', 'line_number', 'order_id', 'line_id', 'sku', 'quantity', 'unit_price_minor', 'gross_minor'],
  rejects: ['source_id', 'line_number', 'reasons', 'raw_json'],
} as const satisfies { [Name in keyof NormalizeTables]: (keyof NormalizeTables[Name])[] };

export const normalizeJob = {
  options: NORMALIZE_OPTIONS,
  plan: planNormalization,
  // With no input, it reads its example.
  demo: async () => ({ options: {} }),
  demoColumns: DEMO_COLUMNS,
  takesUploads: true,
  stored: { roles: ['events'], settings: {} },
  results: normalizeResults,
  overview: normalizationOverview,
  describe: describeNormalization,
  checks: { rejects: { noun: 'reject', count: ({ counts }) => counts.rejects ?? 0 } },
  idColumns: { orders: 'order_id' },
  audit: async () => (await import('./audit.js')).normalizeAudit,
} satisfies Job<unknown, NormalizeSummary>;
