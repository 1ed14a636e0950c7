import { formatMoney } from '../../core/currencies.js';
import { count, style, table } from '../../core/terminal.js';
import { plural } from '../../core/words.js';
import type { RecentDay } from '../rules/lag-summary.js';
import type { CardTotal } from '../rules/redate-summary.js';
import { seriesName, weekdayName } from './charts.js';
import type { CardLagSummary, CardRedateSummary } from './index.js';

const DAYS_SHOWN = 10;
const CAPS_SHOWN = 5;

const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

function dayRow({ date, lag, rows, expectedRows, cappedRows, rowsWithoutCurve }: RecentDay): string[] {
  const remarks = [
    cappedRows > 0 && `at most: the cap binds on ${plural(cappedRows, 'row')}`,
    rowsWithoutCurve > 0 && `no history for ${plural(rowsWithoutCurve, 'row')}`,
  ];
  const estimate =
    rowsWithoutCurve === rows ? ['', ''] : [count(Math.round(expectedRows)), percent(rows / expectedRows)];
  return [date, String(lag), count(rows), ...estimate, remarks.filter(Boolean).join('; ')];
}

function describeCaps({ capped, days, maxAdjustment, seriesColumns, central }: CardLagSummary): string {
  if (central) return "The factors come from the input's central column, and have no cap.";
  if (capped.length === 0) return days.length > 0 ? `No factor needed the cap of ${maxAdjustment}.` : '';
  const total = days.reduce((sum, day) => sum + day.cappedRows, 0);
  const rows = capped
    .slice(0, CAPS_SHOWN)
    .map(({ series, date, rows, fill }) => [seriesName(series), date, count(rows), percent(fill)]);
  const heading = `The cap of ${maxAdjustment} binds on ${plural(total, 'row')}, so their days are still understated. Most are in:`;
  return `${heading}\n${table([seriesColumns.join(', '), 'Date', 'Rows', 'Usually arrived'], rows)}`;
}

export function describeCardLag(summary: CardLagSummary): string[] {
  const { rows, selectedRows, latest, sample, days } = summary;
  const lines = [
    style(
      'bold',
      `The run gave a factor to ${plural(rows, 'transaction')}${latest === null ? '' : `, filed up to ${latest}`}.`,
    ),
  ];
  if (selectedRows < rows) lines.push(`${count(rows - selectedRows)} of another transaction type keep a factor of 1.`);
  if (sample.rows > 0) {
    lines.push(
      `The curves of ${count(sample.series)} series come from ${plural(sample.rows, 'row')} dated ${sample.from} to ${sample.to}.`,
    );
  }
  const header = ['Date', 'Lag', 'Arrived', 'Expected', 'Complete', ''];
  return [
    lines.join('\n'),
    days.length > 0 ? table(header, days.slice(-DAYS_SHOWN).map(dayRow)) : '',
    describeCaps(summary),
  ];
}

/** A feed names no currency, and its amounts are weighed in hundredths, as dollars are. */
const amountOf = ({ cents }: CardTotal): string[] => (cents === null ? [] : [formatMoney(BigInt(cents), 'USD')]);

export function describeCardRedate({
  rows,
  debits,
  moved,
  excludedRows,
  correctedRows,
  weekdays,
}: CardRedateSummary): string[] {
  const worth = amountOf(moved)
    .map((amount) => `, worth ${amount}`)
    .join('');
  const lines = [
    style(
      'bold',
      `Among ${plural(rows, 'transaction')}, the run moved ${count(moved.rows)} of ${plural(debits.rows, 'debit')}${worth}.`,
    ),
  ];
  if (excludedRows > 0) lines.push(`${plural(excludedRows, 'row')} of no chosen country took no part.`);
  if (correctedRows > 0)
    lines.push(`The January 2024 correction dated ${plural(correctedRows, 'debit')} a day earlier.`);
  const header = ['Weekday', 'Rows out', 'Rows in', ...(moved.cents === null ? [] : ['Amount out', 'Amount in'])];
  const body = weekdays.map((day) => [
    weekdayName(day.dayOfWeek),
    count(day.out.rows),
    count(day.in.rows),
    ...amountOf(day.out),
    ...amountOf(day.in),
  ]);
  return [lines.join('\n'), moved.rows > 0 ? table(header, body) : ''];
}
