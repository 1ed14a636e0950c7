// For a file that DuckDB cannot scan as it is: a copy that it can, or the reason why there is none.
import { InputError, messageOf } from '../../../core/errors.js';
import { counted, quoted } from '../../../core/words.js';
import type { Session } from '../../../duckdb/session.js';
import { writeScratch, wrongEncoding } from '../bytes.js';
import type { TableColumn, TableRequest } from '../model.js';
import { type Body, findRecords, isText, type RawRecord, recordBatches, textOf, unclosedQuote } from '../records.js';
import { TOTALS_LABEL } from '../totals.js';
import { type Header, isFilled } from './header.js';

const PADDED_END_BYTES = 200;

export interface CsvLayout {
  header: Header;
  columns: TableColumn[];
  body: Body;
  isStrict: boolean;
  /** A sheet does not store the empty cells at the end of a row, and some banks do not write them. */
  allowsShortRows: boolean;
  /** The text at the end of the file. */
  tail: string;
}

/** Copies the records alone, with one kind of line end and without the padding that DuckDB cannot pass over. */
export async function tidyCopy(
  session: Session,
  layout: CsvLayout,
): Promise<{ path: string; sectionStarts: number[] }> {
  const tidy = tidierOf(layout);
  const sectionStarts: number[] = [];
  async function* content(): AsyncGenerator<Buffer> {
    let recordNumber = 0;
    for await (const records of recordBatches(layout.body)) {
      for (const { startsSection } of records) {
        recordNumber += 1;
        if (startsSection) sectionStarts.push(recordNumber);
      }
      if (records.length > 0) yield Buffer.from(`${records.map(tidy).join('\n')}\n`, 'latin1');
    }
  }
  return { path: await writeScratch(session, content()), sectionStarts };
}

function tidierOf({ header: { syntax }, columns }: CsvLayout): (record: RawRecord) => string {
  const requoted = (record: string): string =>
    syntax
      .cells(record)
      .map((cell, index) => (index >= columns.length && !isFilled(cell) ? '' : `"${cell.replaceAll('"', '""')}"`))
      .join(syntax.delimiter);
  const paddedEnd = new RegExp(`[${syntax.pattern}] +[${syntax.pattern}]*$`);
  const isPadded = (record: string): boolean =>
    record.includes('  "') || paddedEnd.test(record.slice(-PADDED_END_BYTES));
  return ({ bytes }) => (isPadded(bytes) ? requoted(bytes) : bytes);
}

/** In the tidied file, DuckDB's line number is the record's number. */
export async function explainScanFailure(
  error: unknown,
  layout: CsvLayout,
  { file, options }: TableRequest,
): Promise<InputError> {
  const recordNumber = Number(/CSV Error on Line: (\d+)/.exec(messageOf(error))?.[1]);
  const record = (await findRecords(layout.body, [recordNumber])).get(recordNumber);
  if (!record) {
    return new InputError({
      code: 'unreadable_file',
      at: { file: file.name },
      problem: `cannot read this as CSV: ${messageOf(error).split('\n')[0]}`,
      problemWithoutCells: 'cannot read this as CSV',
      remedy: 'Export it again.',
    });
  }
  const at = { file: file.name, line: record.line };
  if (!isText(record.bytes)) return wrongEncoding(at, options.encoding);
  const cells = layout.header.syntax.cells(textOf(record.bytes));
  const width = layout.columns.length;
  const counts = `${counted(cells.length, 'cell')}, and the header has ${width}`;
  const badRow = (problem: string, remedy: string): InputError =>
    new InputError({ code: 'bad_row', at, problem, remedy });
  if (cells.length > width && record.bytes.endsWith(layout.header.row.bytes)) {
    const remedy = 'Two files were joined, and the first had no line end. Give them as separate files.';
    return badRow('this row runs on into a second header', remedy);
  }
  if (cells.slice(width).some(isFilled)) {
    const remedy = 'Put quotes around a cell that holds the separator, or give the extra column a name.';
    return badRow(`this row is too long: it has ${counts}`, remedy);
  }
  if (cells.length >= width) return unclosedQuote(file, record.line);
  if (cells.some((cell) => new RegExp(`^${TOTALS_LABEL}$`, 'iu').test(cell))) {
    return badRow(`this looks like a totals row, and is too short: it has ${counts}`, 'Remove the row.');
  }
  return new InputError({
    code: 'bad_row',
    at,
    problem: `this row is too short: it has ${counts}: ${quoted(textOf(record.bytes))}`,
    problemWithoutCells: `this row is too short: it has ${counts}`,
    remedy: 'Complete the row, or remove it if it is a note. If the file is cut short, get it again.',
  });
}
