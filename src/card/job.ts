import type { Checked } from '../core/options/schema.js';
import type { Job } from '../steps/job.js';
import type { Whereabouts } from '../steps/plan.js';
import { LAG_OPTIONS, REDATE_OPTIONS } from './options.js';
import { lagCharts, redateCharts } from './results/charts.js';
import { type CardLagSummary, type CardRedateSummary, cardLagResults, cardRedateResults } from './results/index.js';
import { lagOverview, redateOverview } from './results/overview.js';
import { describeCardLag, describeCardRedate } from './results/text.js';
import type { LagSettings, RedateSettings } from './rules/settings.js';
import { lagSettings, redateSettings, STORED_LAG_SETTINGS, STORED_REDATE_SETTINGS } from './settings.js';

export const cardLagJob = {
  options: LAG_OPTIONS,
  plan: async (options: Checked<typeof LAG_OPTIONS> & Whereabouts) => ({
    inputs: { input: options.input, panel: options.panel },
    settings: await lagSettings(options, options.cwd ?? '.'),
  }),
  demo: async () => (await import('./demo.js')).cardDemo('demo-card-lag'),
  stored: { roles: ['input', 'panel'], settings: STORED_LAG_SETTINGS },
  results: cardLagResults,
  overview: lagOverview,
  describe: describeCardLag,
  charts: lagCharts,
  audit: async () => (await import('./explain.js')).lagAudit,
} satisfies Job<LagSettings, CardLagSummary>;

export const cardRedateJob = {
  options: REDATE_OPTIONS,
  plan: async (options: Checked<typeof REDATE_OPTIONS> & Whereabouts) => ({
    inputs: { input: options.input, calendar: options.calendar },
    settings: await redateSettings(options, options.cwd ?? '.'),
  }),
  demo: async () => (await import('./demo.js')).cardDemo('demo-card-redate'),
  stored: { roles: ['input', 'calendar'], settings: STORED_REDATE_SETTINGS },
  results: cardRedateResults,
  overview: redateOverview,
  describe: describeCardRedate,
  charts: redateCharts,
  audit: async () => (await import('./explain.js')).redateAudit,
} satisfies Job<RedateSettings, CardRedateSummary>;
