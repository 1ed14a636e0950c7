// Observable Plot needs a DOM and Vega is megabytes to load, which is too much for three kinds of chart.
import { groupDigits } from '../../core/digits.js';
import { shortNumber, ticksFor } from './plot-scale.js';

export interface Chart {
  /** A `ranking` has one series of up to eight counts, as bars that lie down to leave room for long labels. */
  kind: 'lines' | 'bars' | 'ranking';
  title: string;
  /** A sentence under the title. */
  caption: string;
  /** The labels along the bottom. They are evenly spaced, and thinned out if they do not fit. */
  labels: readonly string[];
  /** Up to eight, each with a value or null for every label. */
  series: readonly { name: string; values: readonly (number | null)[] }[];
  /** Follows each figure on the axis, such as `%`. */
  unit?: string;
}

interface Frame {
  /** The middle of a label's slot. */
  x(index: number): number;
  y(value: number): number;
  slotWidth: number;
}

const WIDTH = 880;
const HEIGHT = 340;
const AREA = { left: 64, right: 700, top: 72, bottom: 296 };
const CHARACTER_WIDTH = 7;
const MAX_NAME_LENGTH = 20;
const RANKING = { left: 240, rowHeight: 28, barHeight: 18 };

// Each stands out from both backgrounds, and neighbours differ for colour-blind readers too.
const COLOURS = ['#2f7ed8', '#e0770b', '#109e73', '#cc5fa0', '#8c6fe0', '#9c8f1a', '#d94a45', '#7d8894'];

// Scoped by class, so that the plot can stand inside a page.
const STYLE = `
.plot { font: 12px system-ui, sans-serif }
.plot text { fill: #505a66 }
.plot .paper { fill: #fff }
.plot .heading { font-size: 16px; font-weight: 600; fill: #1a2027 }
.plot .grid { stroke: #e1e5ea }
@media screen and (prefers-color-scheme: dark) {
  .plot text { fill: #a9b3bf }
  .plot .paper { fill: #14181d }
  .plot .heading { fill: #edf0f3 }
  .plot .grid { stroke: #2f3740 }
}`;

/** XML has no way to write most control characters. */
const escaped = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD')
    .replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);

function element(name: string, attributes: Record<string, string | number>, content = ''): string {
  const written = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${typeof value === 'number' ? Number(value.toFixed(1)) : escaped(value)}"`,
  );
  return `<${name}${written.join('')}>${content}</${name}>`;
}

const text = (content: string, attributes: Record<string, string | number>): string =>
  element('text', attributes, escaped(content));

/** A ranking is only as tall as its rows. */
const heightOf = ({ kind, labels }: Chart): number =>
  kind === 'ranking' ? AREA.top + Math.max(1, labels.length) * RANKING.rowHeight : HEIGHT;

const colourOf = (index: number): string => COLOURS[index % COLOURS.length] ?? 'grey';

function axes({ labels, unit = '' }: Chart, ticks: readonly number[], { x, y, slotWidth }: Frame): string[] {
  const widest = labels.reduce((most, label) => Math.max(most, label.length + 2), 0) * CHARACTER_WIDTH;
  const stride = Math.ceil(widest / slotWidth);
  const grid = ticks.flatMap((tick) => [
    element('line', { class: 'grid', x1: AREA.left, x2: AREA.right, y1: y(tick), y2: y(tick) }),
    text(shortNumber(tick) + unit, { x: AREA.left - 8, y: y(tick) + 4, 'text-anchor': 'end' }),
  ]);
  const bottom = labels.flatMap((label, index) =>
    index % stride === 0 ? text(label, { x: x(index), y: AREA.bottom + 20, 'text-anchor': 'middle' }) : [],
  );
  return [...grid, ...bottom];
}

function lines({ series }: Chart, { x, y }: Frame): string[] {
  return series.map(({ name, values }, order) => {
    const moves = values.map((value, index) => {
      if (value === null) return '';
      const point = `${x(index).toFixed(1)} ${y(value).toFixed(1)}`;
      // A stroke of no length shows a value that has no neighbour.
      return (values[index - 1] ?? null) === null ? `M${point}h0` : `L${point}`;
    });
    const stroke = {
      stroke: colourOf(order),
      'stroke-width': 2,
      'stroke-linecap': 'round',
      'stroke-linejoin': 'round',
    };
    return element('path', { d: moves.join(''), fill: 'none', ...stroke }, element('title', {}, escaped(name)));
  });
}

function bars({ series, labels, unit = '' }: Chart, { x, y, slotWidth }: Frame): string[] {
  const width = Math.min((slotWidth * 0.75) / series.length, 48);
  return series.flatMap(({ name, values }, order) =>
    values.flatMap((value, index) => {
      if (value === null) return [];
      const left = x(index) + (order - series.length / 2) * width;
      const box = { x: left, y: Math.min(y(value), y(0)), width, height: Math.abs(y(value) - y(0)) };
      const hint = element('title', {}, escaped(`${name}, ${labels[index]}: ${shortNumber(value)}${unit}`));
      return element('rect', { ...box, fill: colourOf(order) }, hint);
    }),
  );
}

function ranking({ labels, series: [counts] }: Chart, largest: number): string[] {
  return labels.flatMap((label, index) => {
    const value = counts?.values[index] ?? 0;
    const [top, width] = [AREA.top + index * RANKING.rowHeight, (value / largest) * (AREA.right - RANKING.left)];
    const baseline = top + RANKING.barHeight - 5;
    return [
      text(label, { x: RANKING.left - 8, y: baseline, 'text-anchor': 'end' }),
      element('rect', { x: RANKING.left, y: top, width, height: RANKING.barHeight, fill: colourOf(0) }),
      text(groupDigits(value), { x: RANKING.left + width + 8, y: baseline }),
    ];
  });
}

function legend({ series }: Chart): string[] {
  return series.flatMap(({ name }, order) => {
    const top = AREA.top + order * 22;
    const short = name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 1)}…` : name;
    return [
      element('rect', { x: AREA.right + 20, y: top, width: 12, height: 12, rx: 2, fill: colourOf(order) }),
      text(short, { x: AREA.right + 38, y: top + 10 }),
    ];
  });
}

function drawn(chart: Chart): string[] {
  const heading = [text(chart.title, { class: 'heading', x: 20, y: 30 }), text(chart.caption, { x: 20, y: 50 })];
  const values = chart.series.flatMap((series) => series.values.filter((value) => value !== null));
  if (values.length === 0) {
    return [...heading, text('Nothing to draw', { x: WIDTH / 2, y: HEIGHT / 2, 'text-anchor': 'middle' })];
  }

  if (chart.kind === 'ranking') return [...heading, ...ranking(chart, Math.max(1, ...values))];

  const ticks = ticksFor(values);
  const [low, high] = [Math.min(...ticks), Math.max(...ticks)];
  const slotWidth = (AREA.right - AREA.left) / chart.labels.length;
  const frame: Frame = {
    x: (index) => AREA.left + (index + 0.5) * slotWidth,
    y: (value) => AREA.bottom - ((value - low) / (high - low)) * (AREA.bottom - AREA.top),
    slotWidth,
  };
  const marks = chart.kind === 'lines' ? lines(chart, frame) : bars(chart, frame);
  return [...heading, ...axes(chart, ticks, frame), ...marks, ...legend(chart)];
}

/** Charts, one below the other, as an SVG that needs no other file. It can be saved as it is, or put inside a page. */
export function plot(charts: readonly Chart[]): string {
  const topOf = (index: number): number => charts.slice(0, index).reduce((sum, chart) => sum + heightOf(chart), 0);
  const height = topOf(charts.length);
  const content = [
    element('style', {}, STYLE),
    element('rect', { class: 'paper', width: WIDTH, height }),
    ...charts.map((chart, index) =>
      element('g', { transform: `translate(0 ${topOf(index)})` }, drawn(chart).join('\n')),
    ),
  ];
  const attributes = {
    xmlns: 'http://www.w3.org/2000/svg',
    class: 'plot',
    viewBox: `0 0 ${WIDTH} ${height}`,
    role: 'img',
    'aria-label': charts.map((chart) => chart.title).join('. '),
  };
  return `${element('svg', attributes, content.join('\n'))}\n`;
}
