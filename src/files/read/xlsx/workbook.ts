// SheetJS and read-excel-file hold a whole sheet in memory, and ExcelJS, which streams, was last released in 2023.
// So yauzl and saxes do the unpacking and the XML, and this folder only says what a cell means.

import { statSync } from 'node:fs';
import { reviveFailure } from '../../../core/failure.js';
import { onThreads } from '../../../core/threads.js';
import { quoted } from '../../../core/words.js';
import { readHead } from '../bytes.js';
import { findHeader } from '../csv/header.js';
import { openCsv } from '../csv/open.js';
import type { SourceFile, Table, TableRequest } from '../model.js';
import { Archive } from './archive.js';
import { type Conversion, type ConvertedSheet, convert, SHEET_SYNTAX } from './convert.js';
import type { ConversionOutcome } from './convert-thread.js';
import { readBook } from './parts.js';

// A smaller workbook is read before a thread would have started.
const BYTES_WORTH_A_THREAD = 1024 * 1024;

const convertOnThread = onThreads<Conversion, ConversionOutcome>(new URL('./convert-thread.js', import.meta.url));

async function converted(request: TableRequest, path: string): Promise<ConvertedSheet | undefined> {
  const { session, file, options, expects, foreign, hasDatedRows } = request;
  const conversion = { search: { file, options, expects, foreign, hasDatedRows }, path };
  if (statSync(file.path).size < BYTES_WORTH_A_THREAD) return convert(conversion, session.signal);
  const outcome = await convertOnThread(conversion, session.signal);
  if ('failure' in outcome) throw reviveFailure(outcome.failure);
  return outcome.sheet;
}

/** The workbook's one table, or nothing if it is empty. */
export async function openWorkbook(request: TableRequest): Promise<Table | undefined> {
  const path = request.session.scratchFile('txt');
  const sheet = await converted(request, path);
  if (!sheet) return undefined;
  const asCsv = { ...request, file: { ...request.file, path } };
  const head = readHead(path);
  const header = findHeader(asCsv, head, SHEET_SYNTAX);
  if (!header) return undefined;
  const table = await openCsv(asCsv, head, header, true);
  return {
    ...table,
    format: 'xlsx',
    how: `XLSX, sheet ${quoted(sheet.name)}${header.row.line > 1 ? `, header in row ${header.row.line}` : ''}`,
    notices: sheet.notices,
    columns: table.columns.map((column, index) => ({
      ...column,
      hasTrueNumbers: !sheet.columnsWithTypedNumbers.has(index),
      fractions: sheet.fractions[index],
    })),
  };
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
