import type { Chart } from '../../files/write/plot.js';
import { MAX_LAG } from '../rules/lag.js';
import type { AdjustmentSummary, CurveSummary, Series } from '../rules/lag-summary.js';
import type { CardTotal, RedateTally } from '../rules/redate-summary.js';

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

export const weekdayName = (dayOfWeek: number): string => WEEKDAYS[dayOfWeek - 1] ?? '';

export const seriesName = (series: Series): string => series.map((value) => value ?? '(none)').join(', ');

export function lagCharts(summary: CurveSummary & AdjustmentSummary & { seriesColumns: string[] }): Chart[] {
  const { byWeekday, bySeries, sample, days } = summary;
  const percent = (fill: (number | null)[]): (number | null)[] =>
    fill.map((share) => (share === null ? null : share * 100));
  const curves = {
    kind: 'lines',
    unit: '%',
    labels: Array.from({ length: MAX_LAG + 1 }, (_, lag) => String(lag)),
  } as const;
  const caption = 'The share of rows that have arrived, by days since their date';
  const extent =
    sample.series > bySeries.length ? `the ${bySeries.length} largest of ${sample.series} series` : 'each series';
  return [
    {
      ...curves,
      title: 'Arrival by weekday',
      caption: sample.from === null ? caption : `${caption}, learnt from ${sample.from} to ${sample.to}`,
      series: byWeekday.map(({ dayOfWeek, fill }) => ({ name: weekdayName(dayOfWeek), values: percent(fill) })),
    },
    {
      ...curves,
      title: `Arrival by ${summary.seriesColumns.join(', ')}`,
      caption: `${caption}, for ${extent}`,
      series: bySeries.map(({ series, fill }) => ({ name: seriesName(series), values: percent(fill) })),
    },
    {
      kind: 'bars',
      title: 'The last days',
      caption: 'Rows that have arrived, and the total that their factors expect',
      labels: days.map(({ date }) => date),
      series: [
        { name: 'Arrived', values: days.map(({ rows }) => rows) },
        { name: 'Expected', values: days.map(({ expectedRows }) => expectedRows) },
      ],
    },
  ];
}

export function redateCharts({ days, weekdays, debits }: RedateTally): Chart[] {
  const measure = debits.cents === null ? 'Rows' : 'Amounts';
  const height = ({ rows, cents }: CardTotal): number => (cents === null ? rows : Number(cents) / 100);
  return [
    {
      kind: 'lines',
      title: 'Daily totals before and after',
      caption: `${measure} on the last ${days.length} days that have any`,
      labels: days.map(({ date }) => date),
      series: [
        { name: 'Debit, as posted', values: days.map(({ before }) => height(before)) },
        { name: 'Debit, re-dated', values: days.map(({ after }) => height(after)) },
        { name: 'Credit', values: days.map(({ credits }) => height(credits)) },
      ],
    },
    {
      kind: 'bars',
      title: 'What moved, by weekday',
      caption: `${measure} over the whole input`,
      labels: weekdays.map(({ dayOfWeek }) => weekdayName(dayOfWeek)),
      series: [
        { name: 'Moved out', values: weekdays.map((weekday) => height(weekday.out)) },
        { name: 'Moved in', values: weekdays.map((weekday) => height(weekday.in)) },
      ],
    },
  ];
}
