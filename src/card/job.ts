import type { Job } from '../steps/job.js';
import { lagCharts, redateCharts } from './results/charts.js';
import { type CardLagSummary, type CardRedateSummary, cardLagResults, cardRedateResults } from './results/index.js';
import { lagOverview, redateOverview } from './results/overview.js';
import { describeCardLag, describeCardRedate } from './results/text.js';
import type { LagSettings, RedateSettings } from './rules/settings.js';

export const cardLagJob = {
  results: cardLagResults,
  overview: lagOverview,
  describe: describeCardLag,
  charts: lagCharts,
  audit: async () => (await import('./explain.js')).lagAudit,
} satisfies Job<LagSettings, CardLagSummary>;

export const cardRedateJob = {
  results: cardRedateResults,
  overview: redateOverview,
  describe: describeCardRedate,
  charts: redateCharts,
  audit: async () => (await import('./explain.js')).redateAudit,
} satisfies Job<RedateSettings, CardRedateSummary>;
