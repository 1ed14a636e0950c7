import { createWriteStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../../../core/errors.js';
import { option, words } from '../../../core/phrases.js';
import { listed, quoted } from '../../../core/words.js';
import type { Head } from '../bytes.js';
import { nameKey } from '../columns.js';
import { findHeader, HEAD_RECORDS, type Header } from '../csv/header.js';
import { checkUnpackedSize } from '../limits.js';
import type { PlainFractions, TableSearch } from '../model.js';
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

export const SHEET_SYNTAX = new SheetSyntax(',');

export interface Conversion {
  search: TableSearch;
  /** Where to write the CSV. */
  path: string;
}

/** What the CSV does not show of its sheet. */
export interface ConvertedSheet {
  name: string;
  notices: string[];
  columnsWithTypedNumbers: Set<number>;
  fractions: PlainFractions[];
}

/** Writes the sheet that holds the table as CSV. Nothing, if there is no such sheet. */
export async function convert({ search, path }: Conversion, signal?: AbortSignal): Promise<ConvertedSheet | undefined> {
  const archive = await Archive.open(search.file);
  try {
    const book = await readBook(archive);
    const { sheet, notices } = await chooseSheet(book, search);
    if (!sheet) return undefined;
    const converter = new SheetAsCsv(book, sheet);
    await pipeline(withinLimit(converter.chunks(), search), createWriteStream(path, { mode: 0o600 }), { signal });
    const { columnsWithTypedNumbers, fractions } = converter;
    return { name: sheet.name, notices, columnsWithTypedNumbers, fractions };
  } finally {
    archive.close();
  }
}

/** Many cells can share one long text, so a sheet can grow far beyond the size that the archive declares. */
async function* withinLimit(chunks: AsyncIterable<string>, { file }: TableSearch): AsyncGenerator<string> {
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

async function chooseSheet(book: Book, request: TableSearch): Promise<Choice> {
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

function isForeign({ row }: Header, { foreign = [] }: TableSearch): boolean {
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
