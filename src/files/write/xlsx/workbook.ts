// DuckDB spells the rows, since ExcelJS and its like would take each cell through JavaScript as an object and a float.
// Its own Excel writer is an extension that must be downloaded.
import type { Session } from '../../../duckdb/session.js';
import type { Overview } from '../overview.js';
import type { OutputTable } from '../table.js';
import { type Sheet, writePackage } from './package.js';
import { type ReadingSheet, readingSheet } from './reading-sheet.js';
import { Styles } from './styles.js';
import { type TableSheet, tableSheets } from './table-sheets.js';

export interface Workbook {
  tables: readonly OutputTable[];
  overview: Overview | undefined;
}

const NO_OVERVIEW: Overview = { title: 'Results', lead: [], sections: [], notes: [] };

/** Writes a summary sheet, and then each table on as many sheets as it needs. */
export async function writeWorkbook(session: Session, workbook: Workbook, path: string): Promise<void> {
  const { tables, overview = NO_OVERVIEW } = workbook;
  const styles = new Styles();
  const sheets: TableSheet[] = [];
  const notes: string[] = [];
  for (const table of tables) {
    const prepared = await tableSheets(session, table, styles);
    sheets.push(...prepared.sheets);
    notes.push(...prepared.notes);
  }

  const contents = { header: ['Sheet', 'Rows'], rows: sheets.map(({ name, rows }) => [name, rows]) };
  // Their first headings say what they are.
  const sections = [...overview.sections, contents].map((section) => ({ ...section, title: '', caption: '' }));
  const first = { ...overview, name: 'Summary', sections, notes: [...notes, ...overview.notes] };
  const summary = await readingSheet(session, first, styles);
  await writePackage([summary, ...sheets], styles.xml(), path, session.signal);
}

/** Writes a workbook in which every sheet is laid out for a reader. */
export async function writeSheets(session: Session, contents: readonly ReadingSheet[], path: string): Promise<void> {
  const styles = new Styles();
  const sheets: Sheet[] = [];
  for (const content of contents) sheets.push(await readingSheet(session, content, styles));
  await writePackage(sheets, styles.xml(), path, session.signal);
}
