import { weekdayName } from '../card/results/charts.js';
import type { CardLagSummary, CardRedateSummary } from '../card/results/index.js';
import type { RecentDay } from '../card/rules/lag-summary.js';
import type { CardTotal } from '../card/rules/redate-summary.js';
import { countsSection, type Figure, type Overview } from '../files/write/overview.js';
import type { NormalizeSummary } from '../normalize/results.js';
import type { ReconcileSummary } from '../reconcile/results/index.js';
import { asOf, reconciliationSections } from '../reconcile/results/sections.js';
import type { Outcome } from '../steps/job-results.js';
import type { JobName } from '../store/request.js';

type Findings = Omit<Overview, 'notes'>;

const UNITS = 'On the other sheets, times are in UTC and amounts are in minor units: 1250 is 12.50 USD, or 1,250 JPY.';

function reconciliation(summary: ReconcileSummary): Findings {
  return { title: 'Reconciliation', lead: [asOf(summary), UNITS], sections: reconciliationSections(summary) };
}

function normalization({ counts, reasons, money }: NormalizeSummary): Findings {
  const moneyRows = money.map(({ currency, orders, gross }) => [currency, orders, { minor: BigInt(gross), currency }]);
  return {
    title: 'Normalized order events',
    lead: [UNITS],
    sections: [
      countsSection(['Outcome', 'Records'], { accepted: counts.orders, rejected: counts.rejects }),
      { header: ['Currency', 'Orders', 'Gross'], rows: moneyRows },
      // No total, since one reject can have several reasons.
      { header: ['Reason', 'Rejects'], rows: Object.entries(reasons) },
    ],
  };
}

function recentDayRow({ date, lag, rows, expectedRows, cappedRows, rowsWithoutCurve }: RecentDay): Figure[] {
  const expected = rowsWithoutCurve === rows ? 'unknown' : Math.round(expectedRows);
  return [date, lag, rows, expected, cappedRows, rowsWithoutCurve];
}

function cardLag({ rows, selectedRows, latest, days, central, maxAdjustment }: CardLagSummary): Findings {
  const filed = latest === null ? [] : [`Transactions filed up to ${latest}.`];
  const factors = central
    ? "The factors come from the input's central column."
    : `Factors are capped at ${maxAdjustment}, so a day with capped rows is still understated.`;
  const types = { 'Of the chosen type': selectedRows, 'Of another type': rows - selectedRows };
  return {
    title: 'Card lag adjustment',
    lead: [...filed, factors],
    sections: [
      countsSection(['Transactions', 'Rows'], types),
      { header: ['Date', 'Lag in days', 'Arrived', 'Expected', 'Capped', 'No history'], rows: days.map(recentDayRow) },
    ],
  };
}

/** A feed names no currency, and its amounts are weighed in hundredths, as dollars are. */
const cardAmount = ({ cents }: CardTotal): Figure[] =>
  cents === null ? [] : [{ minor: BigInt(cents), currency: 'USD' }];

function cardRedate({ rows, debits, moved, excludedRows, correctedRows, weekdays }: CardRedateSummary): Findings {
  const counts = {
    All: rows,
    'Of no chosen country': excludedRows,
    Debits: debits.rows,
    'Debits moved': moved.rows,
    'Debits corrected for January 2024': correctedRows,
  };
  const amounts = moved.cents === null ? [] : ['Amount out', 'Amount in'];
  const weekdayRows = weekdays.map((day) => [
    weekdayName(day.dayOfWeek),
    day.out.rows,
    day.in.rows,
    ...cardAmount(day.out),
    ...cardAmount(day.in),
  ]);
  return {
    title: 'Card date adjustment',
    lead: ['Debits move between days. No amount changes.'],
    sections: [
      { header: ['Transactions', 'Rows'], rows: Object.entries(counts) },
      { header: ['Weekday', 'Rows out', 'Rows in', ...amounts], rows: weekdayRows },
    ],
  };
}

const FINDINGS: Record<JobName, (summary: never) => Findings> = {
  reconcile: reconciliation,
  normalize: normalization,
  'card-lag': cardLag,
  'card-redate': cardRedate,
};

export const overviewOf = (job: JobName, { summary, notices }: Outcome): Overview => ({
  ...FINDINGS[job](summary as never),
  notes: notices,
});
