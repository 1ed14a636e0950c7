// SheetJS and read-excel-file hold a whole sheet in memory, and ExcelJS, which streams, was last released in 2023.
// So yauzl and saxes do the unpacking and the XML, and this folder only says what a cell means.

import { statSync } from 'node:fs';
import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import { listed, quoted } from '../../../core/words.js';
import { type Head, readHead, writeScratch } from '../bytes.js';
import { nameKey } from '../columns.js';
import { findHeader, HEAD_RECORDS, type Header } from '../csv/header.js';
import { openCsv } from '../csv/open.js';
import { checkUnpackedSize } from '../limits.js';
import type { SourceFile, Table, TableRequest } from '../model.js';
import { CsvSyntax } from '../records.js';
import { Archive } from './archive.js';
import { type Book, readBook, type Sheet } from './parts.js';
import { SheetAsCsv } from './sheet.js';

/** Messages count a sheet's rows, however many lines a cell has. */
class SheetSyntax extends CsvSyntax {
  override height(): number {
    return 1;
  }
}

const SHEET_SYNTAX = new SheetSyntax(',');

/** The workbook's one table, or nothing if it is empty. */
export async function openWorkbook(request: TableRequest): Promise<Table | undefined> {
  const archive = await Archive.open(request.file);
  try {
    const book = await readBook(archive);
    const { sheet, notices } = await chooseSheet(book, request);
    return sheet && (await openSheet(book, sheet, notices, request));
  } finally {
    archive.close();
  }
}

/** The names of a workbook's sheets. Any other file has none. */
export async function sheetsOf(file: SourceFile): Promise<string[]> {
  if (!readHead(file.path).bytes.startsWith('PK\x03\x04')) return [];
  const archive = await Archive.open(file);
  try {
    return (await readBook(archive)).sheets.map(({ name }) => name);
  } finally {
    archive.close();
  }
}

async function openSheet(
  book: Book,
  sheet: Sheet,
  notices: string[],
  request: TableRequest,
): Promise<Table | undefined> {
  const converter = new SheetAsCsv(book, sheet);
  const path = await writeScratch(request.session, withinLimit(converter.chunks(), request));
  const asCsv = { ...request, file: { ...request.file, path } };
  const head = readHead(path);
  const header = findHeader(asCsv, head, SHEET_SYNTAX);
  if (!header) return undefined;
  const table = await openCsv(asCsv, head, header, true);
  return {
    ...table,
    format: 'xlsx',
    how: `XLSX, sheet ${quoted(sheet.name)}${header.row.line > 1 ? `, header in row ${header.row.line}` : ''}`,
    notices,
    columns: table.columns.map((column, index) => ({
      ...column,
      hasTrueNumbers: !converter.columnsWithTypedNumbers.has(index),
      fractions: converter.fractions[index],
    })),
  };
}

/** Many cells can share one long text, so a sheet can grow far beyond the size that the archive declares. */
async function* withinLimit(chunks: AsyncIterable<string>, { file }: TableRequest): AsyncGenerator<string> {
  const packedBytes = statSync(file.path).size;
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    checkUnpackedSize(size, packedBytes, { file: file.name });
    yield chunk;
  }
}

interface Choice {
  sheet: Sheet | undefined;
  notices: string[];
}

async function chooseSheet(book: Book, request: TableRequest): Promise<Choice> {
  const wanted = request.options.sheet;
  const namesOf = (sheets: Sheet[]): string => listed(sheets.map(({ name }) => name));
  const refusal = (problem: string): InputError =>
    new InputError({
      code: 'which_sheet',
      at: { file: request.file.name },
      problem,
      remedy: words`Choose one with ${option('reading.sheet', 'NAME')}.`,
    });
  if (wanted !== undefined) {
    const sheet = book.sheets.find(({ name }) => name.trim().toLowerCase() === wanted.trim().toLowerCase());
    if (!sheet) throw refusal(`it has no sheet ${quoted(wanted)}; its sheets are ${namesOf(book.sheets)}`);
    return { sheet, notices: [] };
  }
  const visible = book.sheets.filter(({ isHidden }) => !isHidden);
  if (book.sheets.length === 1) return { sheet: book.sheets[0], notices: [] };

  const fits = new Map<Sheet, number>();
  for (const sheet of visible) {
    const header = findHeader(request, await headOf(book, sheet), SHEET_SYNTAX);
    if (header) fits.set(sheet, isForeign(header, request) ? 0 : header.known);
  }
  const bestFit = Math.max(...fits.values());
  const candidates = visible.filter((sheet) => fits.get(sheet) === bestFit);
  if (candidates.length > 1) throw refusal(`several sheets could hold the table: ${namesOf(candidates)}`);
  const [sheet] = candidates;
  const unread = book.sheets.filter((other) => other !== sheet && (other.isHidden || fits.get(other)));
  return { sheet, notices: unread.length > 0 ? [`these sheets were not read: ${namesOf(unread)}`] : [] };
}

function isForeign({ row }: Header, { foreign = [] }: TableRequest): boolean {
  const keys = new Set(row.cells.map(nameKey));
  return foreign.some((name) => keys.has(nameKey(name)));
}

async function headOf(book: Book, sheet: Sheet): Promise<Head> {
  const converter = new SheetAsCsv(book, sheet);
  let text = '';
  for await (const chunk of converter.chunks()) {
    text += chunk;
    if (converter.rowsWritten >= HEAD_RECORDS) break;
  }
  return { bytes: Buffer.from(text).toString('latin1'), isWhole: true };
}
