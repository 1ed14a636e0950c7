import { countsSection, type Figure } from '../../files/write/overview.js';
import type { Findings } from '../../steps/job.js';
import type { RecentDay } from '../rules/lag-summary.js';
import type { CardTotal } from '../rules/redate-summary.js';
import { weekdayName } from './charts.js';
import type { CardLagSummary, CardRedateSummary } from './index.js';

function recentDayRow({ date, lag, rows, expectedRows, cappedRows, rowsWithoutCurve }: RecentDay): Figure[] {
  const expected = rowsWithoutCurve === rows ? 'unknown' : Math.round(expectedRows);
  return [date, lag, rows, expected, cappedRows, rowsWithoutCurve];
}

export function lagOverview({ rows, selectedRows, latest, days, central, maxAdjustment }: CardLagSummary): Findings {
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

export function redateOverview({
  rows,
  debits,
  moved,
  excludedRows,
  correctedRows,
  weekdays,
}: CardRedateSummary): Findings {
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
