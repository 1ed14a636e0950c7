import 'uplot/dist/uPlot.min.css';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import type { Chart } from '../../files/write/plot.js';
import { Card } from './layout.js';
import { Empty } from './states.js';

// Each of these can be told from the others on a light and on a dark ground.
const COLOURS = ['#1f9d80', '#d9822b', '#4f83db', '#c95d8b', '#8a72d6', '#8a9a2f', '#3aa6c4', '#8b949e'];
const AXIS = { stroke: '#7d8790', font: '11px system-ui, sans-serif', ticks: { show: false } };
const HEIGHT = 190;
const BAR_GROUP = 0.72;
const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 2 });

/** The series' bars stand side by side in a label's slot. */
function bars(index: number, { series }: Chart): uPlot.Series.PathBuilder | undefined {
  const width = BAR_GROUP / series.length;
  const x0 = { unit: 1, values: (plot: uPlot) => [...plot.data[0]].map((x) => x - BAR_GROUP / 2 + index * width) };
  return uPlot.paths.bars?.({ disp: { x0, size: { unit: 1, values: () => [width * 0.92] } } });
}

function optionsOf(chart: Chart, width: number, onPoint: (index: number | undefined) => void): uPlot.Options {
  const { kind, labels, series, unit = '' } = chart;
  const isWhole = series.every(({ values }) => values.every((value) => value === null || Number.isInteger(value)));
  const labelWidth = 7 * Math.max(...labels.map((label) => label.length)) + 14;
  return {
    width,
    height: HEIGHT,
    padding: [10, labelWidth / 3, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false }, points: { show: false } },
    hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? undefined)] },
    scales: {
      x: { time: false, range: [-0.5, labels.length - 0.5] },
      y: { range: (_plot, least, most) => [Math.min(0, least * 1.05), most > 0 ? most * 1.05 : 1] },
    },
    axes: [
      {
        ...AXIS,
        size: 26,
        space: labelWidth,
        incrs: [1, 2, 3, 5, 7, 14, 28, 56, 112, 224, 448],
        grid: { show: false },
        values: (_plot, splits) => splits.map((index) => labels[Math.abs(index)] ?? ''),
      },
      {
        ...AXIS,
        size: 48,
        grid: { stroke: '#88888826', width: 1 },
        values: (_plot, splits) => splits.map((value) => (isWhole && value % 1 ? '' : compact.format(value) + unit)),
      },
    ],
    series: [
      {},
      ...series.map((_each, index) =>
        kind === 'bars'
          ? { fill: COLOURS[index], width: 0, paths: bars(index, chart), points: { show: false } }
          : { stroke: COLOURS[index], width: 2, points: { show: labels.length <= 12, size: 5, fill: COLOURS[index] } },
      ),
    ],
  };
}

interface ChartProps {
  chart: Chart;
  actions?: ComponentChildren;
  /** A value in words, where the plotted number is only near it. */
  exact?(series: number, index: number): string;
}

export function ChartCard({ chart, actions, exact }: ChartProps): JSX.Element {
  const { title, caption, labels, series, unit = '' } = chart;
  const frame = useRef<HTMLDivElement>(null);
  const [pointed, setPointed] = useState<number>();
  const at = pointed ?? labels.length - 1;

  useEffect(() => {
    const element = frame.current;
    if (!element) return;
    const data = [labels.map((_label, index) => index), ...series.map(({ values }) => [...values])];
    const plot = new uPlot(optionsOf(chart, element.clientWidth, setPointed), data as uPlot.AlignedData, element);
    const observer = new ResizeObserver(() => plot.setSize({ width: element.clientWidth, height: HEIGHT }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, [JSON.stringify(chart)]);

  const inWords = (value: number | null | undefined): string =>
    typeof value === 'number' ? value.toLocaleString('en-US', { maximumFractionDigits: 2 }) + unit : '–';
  return (
    <Card title={title} about={caption} actions={actions}>
      {labels.length === 0 || series.length === 0 ? (
        <Empty title="There is nothing to plot" />
      ) : (
        <>
          <div class="chart" ref={frame} role="img" aria-label={`${title}. ${caption}`} />
          <ul class="legend">
            <li>At {labels[at]}:</li>
            {series.map(({ name, values }, index) => (
              <li key={name}>
                <i style={{ background: COLOURS[index] }} /> {name} <b>{exact?.(index, at) ?? inWords(values[at])}</b>
              </li>
            ))}
          </ul>
        </>
      )}
    </Card>
  );
}
