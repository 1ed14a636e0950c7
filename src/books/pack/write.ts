import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { groupDigits } from '../../core/digits.js';
import { withTimesInWords } from '../../core/plain-time.js';
import { sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Listing } from '../../files/write/overview.js';
import { reportPage } from '../../files/write/report-page.js';
import { writeCsv } from '../../files/write/text.js';
import type { ReadingSheet } from '../../files/write/xlsx/reading-sheet.js';
import { writeSheets } from '../../files/write/xlsx/workbook.js';
import { bankReconciliation } from './bank.js';
import { owedToCustomers, receivables } from './customers.js';
import { accounts, journalSheet } from './ledger.js';
import { foreignSales, payoutsInTransit, processorBalances } from './processors.js';
import { breaks, corrections, decisions } from './review.js';
import { leadOf, proofOf, summarySections } from './summary.js';
import { listingOf, type PackSource, type PackTable, type ReadTable, readTable } from './table.js';

const ROWS_ON_SHEET = 50_000;
const ROWS_ON_PAGE = 50;

const TABLES: readonly ((source: PackSource) => PackTable | Promise<PackTable>)[] = [
  processorBalances,
  payoutsInTransit,
  bankReconciliation,
  receivables,
  owedToCustomers,
  foreignSales,
  breaks,
  decisions,
  corrections,
  accounts,
];

const NOTHING = 'There is nothing to list for this month.';

function describeCut({ rowCount, totals }: ReadTable, shown: number, whereAllAre: string): string[] {
  if (rowCount <= shown) return [];
  const counted = totals.length > 0 ? ', and the totals count them all' : '';
  return [
    `These are the first ${groupDigits(shown)} of ${groupDigits(rowCount)} rows. ${whereAllAre} has the rest${counted}.`,
  ];
}

function sheetOf(table: ReadTable): ReadingSheet {
  const { title, caption, firstRows, totals, inSections } = table;
  const columns = table.columns.filter(
    ({ isSheetOnly, show }) => !isSheetOnly || firstRows.some((row) => show(row) !== ''),
  );
  return {
    name: title,
    title,
    lead: [caption, ...describeCut(table, ROWS_ON_SHEET, 'Its CSV file'), ...(firstRows.length === 0 ? [NOTHING] : [])],
    sections: inSections?.(firstRows) ?? [listingOf(columns, firstRows, totals)],
    notes: [],
  };
}

function digestOf(session: Session, table: ReadTable): Promise<ReadTable> | ReadTable {
  if (!table.digest) return table;
  const { remark, ...digest } = table.digest(table.rows);
  return readTable(session, { ...digest, title: table.title, caption: `${table.caption} ${remark}` }, ROWS_ON_PAGE);
}

function onPage(table: ReadTable): Listing[] {
  const { title, caption, columns, firstRows, totals, inSections } = table;
  if (inSections) return inSections(firstRows).map((section) => ({ ...section, caption }));
  const shown = columns.filter(({ isSheetOnly }) => !isSheetOnly);
  const sentences = [caption, ...describeCut(table, ROWS_ON_PAGE, 'The workbook')];
  return [{ ...listingOf(shown, firstRows.slice(0, ROWS_ON_PAGE), totals), title, caption: sentences.join(' ') }];
}

/** Writes the workbook, the page and the tables' CSV files. */
export async function writePack(source: PackSource, folder: string): Promise<void> {
  const { session, month, journal } = source;
  const tables: ReadTable[] = [];
  for (const tableOf of TABLES) tables.push(await readTable(session, await tableOf(source), ROWS_ON_SHEET));
  for (const { file, rows } of tables) if (file) await writeCsv(session, rows, join(folder, file));

  const open = await session.count(sql`FROM ${month.breaks} WHERE standing = 'open'`);
  const head = { title: journal.title, lead: leadOf(month, open) };
  const figures = await summarySections(source);
  const notes = month.notes.map((note) => withTimesInWords(note, month.timezone));
  const proof = proofOf(month);

  const sheets = [...tables, await readTable(session, journalSheet(source), ROWS_ON_SHEET)];
  const contents = {
    title: 'In this workbook',
    header: ['Sheet', 'Rows'],
    rows: sheets.map(({ title, rowCount }) => [title, rowCount]),
  };
  const summary = {
    ...{ ...head, name: 'Summary', sections: [...figures, contents] },
    notes: [...notes, ...Object.entries(proof).map(([label, value]) => `${label}: ${value}`)],
  };
  await writeSheets(session, [summary, ...sheets.map(sheetOf)], join(folder, 'pack.xlsx'));

  const digests: ReadTable[] = [];
  for (const table of tables) digests.push(await digestOf(session, table));
  const empty = tables.filter(({ rowCount }) => rowCount === 0).map(({ title }) => title.toLowerCase());
  const page = await reportPage({
    ...{ ...head, headlines: [], charts: [], proof },
    sections: [...figures, ...digests.flatMap(onPage)],
    notes: [...notes, ...(empty.length > 0 ? [`These tables are empty this month: ${empty.join(', ')}.`] : [])],
  });
  await writeFile(join(folder, 'pack.html'), page);
}
