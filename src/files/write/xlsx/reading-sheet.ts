import type { Session } from '../../../duckdb/session.js';
import type { Listing, Overview } from '../overview.js';
import { rowsXml } from './cells.js';
import type { Sheet } from './package.js';
import { heading, MAX_WIDTH, noteRows, type Row, sectionRows, sentence } from './reading-rows.js';
import type { Styles } from './styles.js';
import { columnLetters, columnsXml, DECLARATION, frozenRows, idsStayText, SPREADSHEET_NAMESPACE } from './xml.js';

const MIN_WIDTH = 11;
const PADDING = 3;
const FILTER_BUTTON_WIDTH = 2;
/** Sentences are given this much room, however few the columns. */
const MIN_SHEET_WIDTH = 90;
const MAX_PORTRAIT_WIDTH = 110;
const LINE_HEIGHT_POINTS = 15;
/** A shorter table is taken in at a glance. */
const ROWS_WORTH_FILTERING = 15;

/** A sheet with a title, sentences and tables. If it has one table, that table's header stays in view. */
export interface ReadingSheet extends Omit<Overview, 'sections'> {
  /** One of daybook's own names. */
  name: string;
  sections: Listing[];
}

const sum = (widths: readonly number[]): number => widths.reduce((total, width) => total + width, 0);

function widthsOf(rows: readonly Row[], isFiltered: boolean): number[] {
  const widths: number[] = [];
  for (const { kind, cells } of rows) {
    if (kind === 'heading' || kind === 'sentence') continue;
    const padding = PADDING + (kind === 'header' && isFiltered ? FILTER_BUTTON_WIDTH : 0);
    for (const [column, { length }] of cells.entries()) {
      widths[column] = Math.max(widths[column] ?? MIN_WIDTH, Math.min(length, MAX_WIDTH) + padding);
    }
  }
  return sum(widths) < MIN_SHEET_WIDTH ? [...widths, MIN_SHEET_WIDTH - sum(widths)] : widths;
}

/** Spreadsheets do not fit a row's height to merged cells. */
function heightXml({ kind, cells }: Row, sheetWidth: number): string {
  if (kind !== 'sentence') return '';
  const lines = (cells[0]?.content ?? '').split('\n').map((line) => Math.ceil(line.length / sheetWidth) || 1);
  return ` ht="${sum(lines) * LINE_HEIGHT_POINTS}" customHeight="1"`;
}

function mergesXml(rows: readonly Row[], lastColumn: string): string {
  const merges = rows.flatMap(({ kind }, at) =>
    kind === 'sentence' ? `<mergeCell ref="A${at + 1}:${lastColumn}${at + 1}"/>` : [],
  );
  return merges.length > 0 ? `<mergeCells count="${merges.length}">${merges.join('')}</mergeCells>` : '';
}

export async function readingSheet(session: Session, content: ReadingSheet, styles: Styles): Promise<Sheet> {
  const sections = content.sections.filter(({ rows }) => rows.length > 0);
  const only = sections.length === 1 ? sections[0] : undefined;
  const isFiltered = only !== undefined && only.rows.length >= ROWS_WORTH_FILTERING;
  const rows = [
    heading(content.title, 'title'),
    ...content.lead.map(sentence),
    ...sections.flatMap((section) => sectionRows(section, isFiltered)),
    ...noteRows(content.notes),
  ];
  const widths = widthsOf(rows, isFiltered);
  const sheetWidth = sum(widths);
  const lastColumn = columnLetters(widths.length - 1);
  const headerRow = only && rows.findIndex(({ kind }) => kind === 'header') + 1;
  const filtered =
    isFiltered && headerRow && `A${headerRow}:${columnLetters(only.header.length - 1)}${headerRow + only.rows.length}`;
  const cells = await rowsXml(
    session,
    rows.map((row) => row.cells),
    styles,
  );

  const xml = [
    `${DECLARATION}<worksheet xmlns="${SPREADSHEET_NAMESPACE}"><sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>`,
    `<sheetViews><sheetView showGridLines="0" workbookViewId="0">${headerRow ? frozenRows(headerRow) : ''}`,
    `</sheetView></sheetViews>${columnsXml(widths)}<sheetData>`,
    rows.map((row, at) => `<row r="${at + 1}"${heightXml(row, sheetWidth)}>${cells[at]}</row>`).join(''),
    `</sheetData>${filtered ? `<autoFilter ref="${filtered}"/>` : ''}${mergesXml(rows, lastColumn)}`,
    `<pageSetup fitToHeight="0" orientation="${sheetWidth > MAX_PORTRAIT_WIDTH ? 'landscape' : 'portrait'}"/>`,
    `${idsStayText(`A1:${lastColumn}${rows.length}`)}</worksheet>`,
  ];
  return { name: content.name, ...(filtered && { filtered }), ...(headerRow && { headerRow }), xml: () => xml };
}
