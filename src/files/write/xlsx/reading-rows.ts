// The rows of a sheet that is laid out for a reader.

import { exponentOf, plainMoney } from '../../../core/currencies.js';
import { DAY_MS } from '../../../core/days.js';
import { figureColumns, figureText, type Listing, totalsOf, type Value } from '../overview.js';
import type { Cell } from './cells.js';
import { MAX_DIGITS } from './columns.js';
import { HEADER, type Look, withDecimals } from './styles.js';

const DAY_ZERO_MS = Date.parse('1899-12-30');
// Spreadsheets disagree about earlier days.
const FIRST_DAY = '1900-03-01';
const MAX_TEXT_LENGTH = 1000;
const MAX_NOTES = 100;

/** A column is no wider, in characters. Longer text wraps. */
export const MAX_WIDTH = 50;

export interface ShownCell extends Cell {
  /** How many characters it needs on one line. */
  length: number;
}

export interface Row {
  /** A `sentence` spans all the columns. Like a `heading`, it has no say in their widths. */
  kind: 'heading' | 'sentence' | 'header' | 'figures';
  cells: ShownCell[];
}

function textCell(text: string, look: Look): ShownCell {
  if (text === '') return { type: 'blank', content: '', length: 0, look };
  const isTooLong = text.length > MAX_TEXT_LENGTH && [...text].length > MAX_TEXT_LENGTH;
  const content = isTooLong ? `${[...text].slice(0, MAX_TEXT_LENGTH).join('')}…` : text;
  const wraps = content.length > MAX_WIDTH || content.includes('\n');
  return { type: 'text', content, length: content.length, look: wraps ? { ...look, wrap: true } : look };
}

function valueCell(value: Value, look: Look): ShownCell {
  const shown = figureText(value);
  const number = (content: string | number, format: string): ShownCell => ({
    ...{ type: 'number', content: String(content), length: shown.length },
    look: { ...look, format },
  });
  if (typeof value === 'string') return textCell(value, look);
  if (typeof value === 'number') return number(value, '#,##0');
  if ('day' in value) {
    if (value.day < FIRST_DAY) return textCell(shown, look);
    return number((Date.parse(value.day) - DAY_ZERO_MS) / DAY_MS, 'd mmm yyyy');
  }
  const { minor, currency } = value;
  if (String(minor).replace('-', '').length > MAX_DIGITS) return textCell(shown, look);
  return number(plainMoney(minor, currency), withDecimals('#,##0', exponentOf(currency)));
}

const BLANK: Row = { kind: 'heading', cells: [] };

export const heading = (text: string, font: 'bold' | 'title' = 'bold'): Row => ({
  kind: 'heading',
  cells: [{ ...textCell(text, {}), look: { font } }],
});

export const sentence = (text: string): Row => ({
  kind: 'sentence',
  cells: [textCell(text, { wrap: true, top: true })],
});

/** A filter would take totals for more rows, unless a blank row sets them apart. */
export function sectionRows(section: Listing, isFiltered: boolean): Row[] {
  const { title, caption, header, rows } = section;
  const areFigures = figureColumns(section);
  // Text would touch the figures to its left.
  const placeOf = (column: number): Look =>
    areFigures[column] ? { align: 'right' } : { align: 'left', indented: areFigures[column - 1] === true };
  const row = (kind: Row['kind'], values: readonly Value[], look: Look): Row => ({
    kind,
    cells: values.map((value, column) => valueCell(value, { ...look, ...placeOf(column), top: true })),
  });
  const totals = totalsOf(section).map((total, at) => row('figures', total, { font: 'bold', ruledAbove: at === 0 }));
  return [
    BLANK,
    ...(title ? [heading(title)] : []),
    ...(caption ? [sentence(caption)] : []),
    row('header', header, HEADER),
    ...rows.map((values) => row('figures', values, {})),
    ...(isFiltered && totals.length > 0 ? [BLANK] : []),
    ...totals,
  ];
}

export function noteRows(notes: readonly string[]): Row[] {
  if (notes.length === 0) return [];
  const more = notes.length > MAX_NOTES ? [`And ${notes.length - MAX_NOTES} more.`] : [];
  return [BLANK, heading('Notes'), ...[...notes.slice(0, MAX_NOTES), ...more].map(sentence)];
}
