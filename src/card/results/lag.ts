import { identifier, sql } from '../../core/sql.js';
import { plot } from '../../files/write/plot.js';
import type { JobResults } from '../../steps/job.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import { keptValue, seriesColumns } from '../rules/columns.js';
import { CURVE_COLUMNS, LAG_COLUMNS } from '../rules/lag.js';
import type { AdjustmentSummary, CurveSummary } from '../rules/lag-summary.js';
import type { LagSettings } from '../rules/settings.js';
import { lagCharts } from './charts.js';
import { inputOf, readingNotices, rowCount } from './input.js';
import { type NamedValue, namedTable, spellingOf, transactionsTable } from './table.js';

export interface CardLagSummary extends CurveSummary, AdjustmentSummary {
  rows: number;
  /** The columns whose values make up a series. */
  seriesColumns: string[];
  maxAdjustment: number;
  /** The factors come from the input's own column, not from the curve. */
  central: boolean;
}

function summaryOf(home: Home, { id, request: { settings } }: Run<LagSettings>): CardLagSummary {
  const input = inputOf(home, id);
  return {
    rows: rowCount(input),
    seriesColumns: seriesColumns(settings).map((column) => spellingOf(input, column)),
    maxAdjustment: settings.maxAdjustment,
    central: settings.central,
    ...home.steps.checkpoint<CurveSummary>(id, 'curve').facts,
    ...home.steps.checkpoint<AdjustmentSummary>(id, 'adjust').facts,
  };
}

/** Why a run changed nothing, since the cause is often a wrong profile. */
function explainNoEffect({ rows, selectedRows, latest, sample }: CardLagSummary, settings: LagSettings): string[] {
  if (rows === 0) return [];
  if (selectedRows === 0) {
    return [
      `No row has "${settings.transactionType}" in "${settings.profile.transaction_type}", so every factor is 1.`,
    ];
  }
  if (settings.central || sample.rows > 0) return [];
  if (latest === null) return ['No row has a file date, so every factor is 1.'];
  const rowsMeant = settings.hasPanel ? 'row of the panel' : 'row';
  return [`No ${rowsMeant} dated ${sample.from} to ${sample.to} shows how soon rows arrive, so every factor is 1.`];
}

const stored = (name: string): NamedValue => ({ name, value: identifier(name) });

export const cardLagResults: JobResults<LagSettings, CardLagSummary> = {
  outcome(home, run) {
    const summary = summaryOf(home, run);
    return {
      counts: { transactions: summary.rows, lag_curve: rowCount(home.steps.checkpoint(run.id, 'curve'), 'curve') },
      summary,
      notices: [...readingNotices(home, run.id), ...explainNoEffect(summary, run.request.settings)],
    };
  },

  async output(home, run) {
    const summary = summaryOf(home, run);
    const input = inputOf(home, run.id);
    const curve = home.steps.checkpoint(run.id, 'curve');
    const kept = input.facts.columns.map(({ name }, index) => ({ name, value: keptValue(index) }));
    const series = summary.seriesColumns.map((name, index) => ({ name, value: sql`series[${index + 1}]` }));
    const cells = await home.checkpoints.read(curve, 'curve');
    const curveColumns = [...series, ...CURVE_COLUMNS.map(stored)];
    return {
      tables: [
        await transactionsTable(home, run.id, [...kept, ...LAG_COLUMNS.map(stored)]),
        { ...namedTable('lag_curve', rowCount(curve, 'curve'), curveColumns, cells), streams: true },
      ],
      attachments: [{ name: 'arrival_curves.svg', render: async () => plot(lagCharts(summary)) }],
    };
  },
};
