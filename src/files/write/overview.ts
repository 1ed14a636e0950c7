import { formatMoney } from '../../core/currencies.js';
import { groupDigits } from '../../core/digits.js';
import { shortDay } from '../../core/plain-time.js';

interface Money {
  minor: bigint;
  currency: string;
}

/** A label, a count or an amount. */
export type Figure = string | number | Money;

/** A figure, or a day as `YYYY-MM-DD`. */
export type Value = Figure | { day: string };

export function figureText(figure: Value): string {
  if (typeof figure === 'object' && 'day' in figure) return shortDay(figure.day);
  if (typeof figure === 'object') return formatMoney(figure.minor, figure.currency);
  return typeof figure === 'number' ? groupDigits(figure) : figure;
}

export interface Section {
  /** For a page that has room for headings. */
  title?: string;
  /** A sentence under the heading. */
  caption?: string;
  header: string[];
  rows: Figure[][];
  total?: Figure[];
}

/** A section that may also hold days, and have a total for each currency. */
export interface Listing extends Omit<Section, 'rows'> {
  rows: Value[][];
  totals?: Value[][];
}

export const totalsOf = ({ total, totals = [] }: Listing): Value[][] => (total ? [total] : totals);

/** Which columns hold more than text. Those are aligned on the right. */
export function figureColumns(listing: Listing): boolean[] {
  const rows = [...totalsOf(listing), ...listing.rows];
  return listing.header.map((_, column) => rows.some((row) => typeof (row[column] ?? '') !== 'string'));
}

/** What a job found, for a person: the first sheet of a workbook. It names no run, so that reruns give the same bytes. */
export interface Overview {
  title: string;
  /** Sentences under the title. */
  lead: string[];
  sections: Section[];
  notes: string[];
}

/** Labels stay as the tables spell them, so that a reader can filter by one. */
export function countsSection(header: string[], counts: Record<string, number>): Section {
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  return { header, rows: Object.entries(counts), total: ['Total', total] };
}

export const UNITS =
  'On the other sheets, times are in UTC and amounts are in minor units: 1250 is 12.50 USD, or 1,250 JPY.';
