import { exponentOf, formatMoney } from '../../../core/currencies.js';
import type { Session } from '../../../duckdb/session.js';
import type { Figure, Overview, Section } from '../overview.js';
import { type Cell, rowsXml } from './cells.js';
import { MAX_DIGITS } from './columns.js';
import type { Sheet } from './package.js';
import { HEADER, type Look, type Styles, withDecimals } from './styles.js';
import { columnLetters, columnsXml, DECLARATION, SPREADSHEET_NAMESPACE } from './xml.js';

const MIN_COLUMNS = 5;
const MIN_WIDTH = 14;
const MAX_WIDTH = 60;
const LINE_HEIGHT_POINTS = 15;
const MAX_NOTES = 100;
const MAX_NOTE_LENGTH = 1000;

const text = (content: string, look: Look = {}): Cell => ({ type: 'text', content, look });

function figureCell(figure: Figure, look: Look): Cell {
  if (typeof figure === 'string') return text(figure, look);
  if (typeof figure === 'number')
    return { type: 'number', content: String(figure), look: { ...look, format: '#,##0' } };
  const { minor, currency } = figure;
  const amount = formatMoney(minor, currency);
  if (String(minor).replace('-', '').length > MAX_DIGITS) return text(amount, look);
  const format = withDecimals('#,##0', exponentOf(currency));
  return { type: 'number', content: amount.replaceAll(',', ''), look: { ...look, format } };
}

function sectionRows({ header, rows, total }: Section): Cell[][] {
  const line = (figures: Figure[], look: Look): Cell[] =>
    figures.map((figure, column) => figureCell(figure, { ...look, align: column === 0 ? 'left' : 'right' }));
  const totals = total ? [line(total, { font: 'bold', ruledAbove: true })] : [];
  return [[], line(header, HEADER), ...rows.map((row) => line(row, {})), ...totals];
}

function noteRows(notes: readonly string[]): Cell[][] {
  if (notes.length === 0) return [];
  const shown = notes.slice(0, MAX_NOTES).map((note) => {
    const characters = [...note];
    return characters.length > MAX_NOTE_LENGTH ? `${characters.slice(0, MAX_NOTE_LENGTH).join('')}…` : note;
  });
  if (notes.length > MAX_NOTES) shown.push(`And ${notes.length - MAX_NOTES} more.`);
  return [[], [text('Notes', { font: 'bold' })], ...shown.map((note) => [text(note, { wrap: true })])];
}

function widthsOf(rows: readonly Cell[][]): number[] {
  const widths = Array<number>(MIN_COLUMNS).fill(MIN_WIDTH);
  for (const cells of rows) {
    for (const [column, { type, content }] of cells.entries()) {
      // A number is shown with a separator for every three digits.
      const shown = type === 'number' ? Math.ceil((content.length * 4) / 3) : content.length;
      widths[column] = Math.min(Math.max(widths[column] ?? MIN_WIDTH, shown + 3), MAX_WIDTH);
    }
  }
  return widths;
}

export async function summarySheet(session: Session, overview: Overview, styles: Styles): Promise<Sheet> {
  const figures = overview.sections.filter(({ rows }) => rows.length > 0).flatMap(sectionRows);
  const lead = overview.lead.map((sentence) => [text(sentence, { wrap: true })]);
  const rows = [[text(overview.title, { font: 'title' })], ...lead, ...figures, ...noteRows(overview.notes)];
  const widths = widthsOf(figures);
  const sheetWidth = widths.reduce((sum, width) => sum + width);

  // A sentence spans the columns. Spreadsheets do not fit a row's height to merged cells.
  const merges: string[] = [];
  const sheetData = (await rowsXml(session, rows, styles)).map((cells, at) => {
    const first = rows[at]?.[0];
    if (!first?.look.wrap) return `<row r="${at + 1}">${cells}</row>`;
    merges.push(`<mergeCell ref="A${at + 1}:${columnLetters(widths.length - 1)}${at + 1}"/>`);
    const height = Math.ceil(first.content.length / sheetWidth) * LINE_HEIGHT_POINTS;
    return `<row r="${at + 1}" ht="${height}" customHeight="1">${cells}</row>`;
  });

  const xml = [
    `${DECLARATION}<worksheet xmlns="${SPREADSHEET_NAMESPACE}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`,
    '<sheetViews><sheetView showGridLines="0" tabSelected="1" workbookViewId="0"/></sheetViews>',
    `${columnsXml(widths)}<sheetData>${sheetData.join('')}</sheetData>`,
    merges.length > 0 ? `<mergeCells count="${merges.length}">${merges.join('')}</mergeCells>` : '',
    '<pageSetup fitToHeight="0"/></worksheet>',
  ];
  return { name: 'Summary', xml: () => xml };
}
