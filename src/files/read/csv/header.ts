// A sniffer, DuckDB's included, goes by the shape of the rows. The names that a caller expects are the surer guide.

import { InputError } from '../../../core/errors.js';
import { type Head, withoutBom, wrongEncoding } from '../bytes.js';
import { nameKey } from '../columns.js';
import { checkColumnCount, lineTooLong, pastLimit } from '../limits.js';
import type { TableSearch } from '../model.js';
import { CsvSyntax, isAscii, isText, type RawRecord, split, textOf, unclosedQuote } from '../records.js';
import { headerAboveDatedRows } from './dated-rows.js';
import type { Header, Row } from './model.js';

export const HEAD_RECORDS = 60;
const NAMES_THAT_SHOW_A_HEADER = 3;
const USUAL_SYNTAXES = [',', ';', '\t', '|'].map((delimiter) => new CsvSyntax(delimiter));

export type { Header, Row };

export const isFilled = (cell: string | undefined): cell is string => cell !== undefined && cell.trim() !== '';

/** Finds the separator and the header's row together: the pair that shows most of the expected names. */
export function findHeader(request: TableSearch, head: Head, only?: CsvSyntax): Header | undefined {
  const bytes = withoutBom(head.bytes);
  const syntaxes = only ? [only] : possibleSyntaxes(bytes, request.options.strict);
  const expected = new Set(request.expects?.map(nameKey));
  const rowsIn = (syntax: CsvSyntax): Row[] =>
    split(bytes, syntax, head.isWhole, 1, HEAD_RECORDS).records.map((record) => toRow(record, syntax));
  const headers = syntaxes.flatMap(
    (syntax) => headerAmong(rowsIn(syntax), syntax, expected, request.options.strict) ?? [],
  );
  const [best] = headers.sort((one, other) => other.known - one.known || other.row.filled - one.row.filled);
  if (request.hasDatedRows && !request.options.strict) {
    const [dated] = syntaxes
      .flatMap((syntax) => headerAboveDatedRows(rowsIn(syntax), syntax, expected) ?? [])
      .sort((one, other) => other.datedRows - one.datedRows);
    // Above a table with few rows or none, a dated row can be one of the titles.
    if (dated && (dated.known > 1 || (best?.known ?? 0) < NAMES_THAT_SHOW_A_HEADER || isLaterThan(dated, best)))
      return dated;
  }
  if (best || !/[^\s,;|"\xEF\xBB\xBF]/.test(bytes)) return best;
  if (split(bytes, syntaxes[0] as CsvSyntax, head.isWhole, 1, HEAD_RECORDS).records.length === HEAD_RECORDS) {
    throw new InputError({
      code: 'missing_header',
      at: { file: request.file.name },
      problem: `its first ${HEAD_RECORDS} rows are empty`,
      remedy: 'Remove the rows above the header.',
    });
  }
  throw head.isWhole ? unclosedQuote(request.file, 1) : lineTooLong({ file: request.file.name, line: 1 });
}

const isLaterThan = (one: Header, other: Header | undefined): boolean =>
  one.row.filled > 0 && one.row.line > (other?.row.line ?? 0);

/** The table starts with its first record. */
export const isAbsent = ({ row }: Header): boolean => row.bytes === '';

function possibleSyntaxes(bytes: string, strict: boolean | undefined): CsvSyntax[] {
  if (strict) return USUAL_SYNTAXES.slice(0, 1);
  const declared = /^"?sep=([^\w"\r\n\x80-\xFF])"?[\r\n]/i.exec(bytes)?.[1];
  if (declared) return [new CsvSyntax(declared)];
  return USUAL_SYNTAXES.filter(({ delimiter }) => delimiter === ',' || bytes.includes(delimiter));
}

export function toRow({ bytes, lineEnd, line }: RawRecord, syntax: CsvSyntax): Row {
  const cells = syntax.cells(isAscii(bytes) ? bytes : textOf(bytes));
  return { bytes, lineEnd, line, cells, filled: cells.filter(isFilled).length };
}

function headerAmong(rows: Row[], syntax: CsvSyntax, expected: Set<string>, strict?: boolean): Header | undefined {
  const widest = Math.max(...rows.map((row) => row.filled));
  let index = strict ? 0 : rows.findIndex((row) => row.filled > widest / 2);
  let known = 0;
  for (const [candidate, { cells }] of rows.slice(0, strict ? 1 : undefined).entries()) {
    if (known === expected.size) break;
    const found = new Set(cells.map(nameKey).filter((key) => expected.has(key))).size;
    if (found <= known) continue;
    known = found;
    index = candidate;
  }
  const row = rows[index];
  return row && widest > 0
    ? { syntax, row, known, above: rows.slice(0, index), below: rows.slice(index + 1) }
    : undefined;
}

/** Refuses a header that would lose data or cannot be trusted. */
export function checkHeader({ row, above, below }: Header, { file, options }: TableSearch): void {
  checkColumnCount(row.cells.findLastIndex(isFilled) + 1, { file: file.name, line: row.line });
  const garbled = [...above, row, ...below].find(({ bytes }) => !isText(bytes));
  // UTF-16 without a byte order mark is valid UTF-8, but full of NULs.
  if (garbled || row.bytes.includes('\0')) {
    throw wrongEncoding({ file: file.name, line: (garbled ?? row).line }, options.encoding);
  }
  const stray = above.find(({ filled, cells }) => filled >= Math.max(row.filled, 3) && cells.some(isValue));
  if (!stray || row.filled === 0) return;
  throw new InputError({
    code: 'bad_row',
    at: { file: file.name, line: stray.line },
    problem: `this row looks like data, but stands above the header on line ${row.line}`,
    remedy: 'Move the header above all the data, or remove the row.',
  });
}

/** A header below the rows that are searched would otherwise be reported as missing columns. */
export function refuseLateHeader(head: Head, { file, expects = [] }: TableSearch): void {
  const expected = new Set(expects.map(nameKey));
  const isHeader = (line: string): boolean =>
    textOf(line)
      .split(/[,;\t|]/)
      .filter((cell) => expected.has(nameKey(cell))).length > Math.max(1, expected.size / 2);
  const line = head.bytes.split(/\r\n|\n|\r/).findIndex(isHeader) + 1;
  if (line <= HEAD_RECORDS) return;
  const problem = `the header stands below the limit of ${HEAD_RECORDS} rows`;
  throw pastLimit({ file: file.name, line }, problem, 'Remove the rows above it.');
}

const isValue = (cell: string): boolean => /^\s*-?\d/.test(cell);
