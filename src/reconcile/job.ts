import { UNITS } from '../files/write/overview.js';
import type { Job } from '../steps/job.js';
import { breakAlert } from './breaks/alert.js';
import { withDecisions } from './breaks/decisions/inputs.js';
import { allOrderNumbers } from './breaks/list/order-numbers.js';
import { breakRowCount, breakRows } from './breaks/list/table.js';
import { verdictLines } from './breaks/text.js';
import { RECONCILE_OPTIONS } from './options.js';
import { planReconciliation, reconcileDemo } from './plan.js';
import { type ReconcileSummary, reconcileResults } from './results/index.js';
import { reconciliationReport } from './results/report.js';
import { asOf, reconciliationSections } from './results/sections.js';
import { describeReconciliation, nextStepAfter } from './results/text.js';
import { trendFigures } from './results/trend.js';
import { type ReconcileSettings, ROLES, STORED_SETTINGS } from './settings.js';
import { silencesOf } from './stored/notices.js';

export const reconcileJob = {
  options: RECONCILE_OPTIONS,
  plan: planReconciliation,
  withDecisions,
  demo: reconcileDemo,
  takesUploads: true,
  stored: { roles: ROLES, settings: STORED_SETTINGS },
  results: reconcileResults,
  historyTable: { name: 'breaks', count: breakRowCount, rows: breakRows },
  overview: (summary) => ({
    title: 'Reconciliation',
    lead: [...verdictLines(summary.breaks, summary.nothingReconciled), asOf(summary), UNITS],
    sections: reconciliationSections(summary),
  }),
  describe: describeReconciliation,
  nextStep: nextStepAfter,
  trend: trendFigures,
  silences: silencesOf,
  breakAlert,
  report: reconciliationReport,
  checks: {
    breaks: { noun: 'open break', count: ({ summary }) => summary.breaks.open },
    'new-breaks': { noun: 'new break', count: ({ summary }) => summary.breaks.new },
    exceptions: { noun: 'exception', count: ({ counts }) => counts.exceptions ?? 0 },
  },
  isUseless: ({ noUsableOrders }) => noUsableOrders === true,
  idColumns: {
    orders: 'order_id',
    ledger: 'record_id',
    exceptions: 'record_id',
    settlement: 'payout_id',
    deposits: 'payout_id',
    bank: 'line_id',
  },
  orderNumbers: allOrderNumbers,
  catchAllRole: 'input',
  audit: async () => (await import('./audit/index.js')).reconcileAudit,
} satisfies Job<ReconcileSettings, ReconcileSummary>;
