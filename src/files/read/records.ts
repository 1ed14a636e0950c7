// DuckDB parses the cells, but cannot say on which line a record stands or what its text was.
// This finds the records' bounds. It works on bytes, held as one character each, so that bad UTF-8 can be located too.
// csv-parse can give lines and raw text as well, but takes several times as long, and an untidy file passes here whole.
import { isUtf8 } from 'node:buffer';
import { InputError } from '../../core/errors.js';
import { chunksOf } from './bytes.js';
import { lineTooLong, MAX_LINE_BYTES } from './limits.js';
import type { LocatedRecord, SourceFile } from './model.js';

export interface RawRecord {
  bytes: string;
  lineEnd: string;
  line: number;
  /** It is the first record below a repeated header. */
  startsSection?: boolean;
}

export interface Syntax {
  /** Sticky. Its groups are a record and its line end. */
  record: RegExp;
  /** How many lines a record covers. */
  height(bytes: string): number;
}

export const JSON_LINES: Syntax = { record: /([^\n]*)(\n|$)/y, height: () => 1 };

const QUOTED = '"[^"]*(?:""[^"]*)*"(?!")';
const LINE_END = /\r\n|\n|\r/;

export class CsvSyntax implements Syntax {
  readonly delimiter: string;
  /** The delimiter, as a pattern spells it. */
  readonly pattern: string;
  readonly record: RegExp;
  readonly #cell: RegExp;
  readonly #mayBeBlank: RegExp;

  constructor(delimiter: string) {
    const mark = `\\x${delimiter.charCodeAt(0).toString(16).padStart(2, '0')}`;
    const cell = `(?: *${QUOTED}|(?! *"))[^${mark}\\r\\n]*`;
    this.delimiter = delimiter;
    this.pattern = mark;
    this.record = new RegExp(`(${cell}(?:${mark}${cell})*)(\\r\\n|\\n|\\r|$)`, 'y');
    this.#cell = new RegExp(`${mark}(?: *(${QUOTED}))?([^${mark}]*)`, 'g');
    this.#mayBeBlank = new RegExp(`^[ \\t"${mark}]*$`);
  }

  height(bytes: string): number {
    return bytes.includes('\n') || bytes.includes('\r') ? bytes.split(LINE_END).length : 1;
  }

  cells(record: string): string[] {
    if (!record.includes('"')) return record.split(this.delimiter);
    return Array.from((this.delimiter + record).matchAll(this.#cell), ([, inQuotes, rest = '']) =>
      inQuotes === undefined ? rest : inQuotes.slice(1, -1).replaceAll('""', '"') + rest.trimEnd(),
    );
  }

  isBlank(record: string): boolean {
    return this.#mayBeBlank.test(record) && this.cells(record).every((cell) => /^[ \t]*$/.test(cell));
  }
}

/** A cell as CSV with commas spells it. */
export const csvCell = (text: string): string => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

export const isAscii = (bytes: string): boolean => !/[\x80-\uFFFF]/.test(bytes);

export const textOf = (bytes: string): string => Buffer.from(bytes, 'latin1').toString();

export const isText = (bytes: string): boolean => isAscii(bytes) || isUtf8(Buffer.from(bytes, 'latin1'));

export interface Split {
  records: RawRecord[];
  /** What is left over, and the line on which it starts. */
  rest: string;
  line: number;
}

/** The records that are surely complete, up to `limit`. */
export function split(bytes: string, syntax: Syntax, isWhole: boolean, firstLine = 1, limit = Infinity): Split {
  const records: RawRecord[] = [];
  let line = firstLine;
  let offset = 0;
  while (offset < bytes.length && records.length < limit) {
    syntax.record.lastIndex = offset;
    const match = syntax.record.exec(bytes);
    if (!match || (!isWhole && syntax.record.lastIndex === bytes.length)) break;
    const [whole, record = '', lineEnd = ''] = match;
    records.push({ bytes: record, lineEnd, line });
    line += syntax.height(record);
    offset += whole.length;
  }
  return { records, rest: bytes.slice(offset), line };
}

/** The part of a file that holds its data. */
export interface Body {
  file: SourceFile;
  syntax: Syntax;
  offset: number;
  line: number;
  /** Rows for which this holds are not records. */
  isBlank(bytes: string): boolean;
  /** Leaves out other rows that are not. */
  sift?: ((batches: AsyncIterable<RawRecord[]>) => AsyncIterable<RawRecord[]>) | undefined;
}

export const recordBatches = (body: Body): AsyncIterable<RawRecord[]> =>
  body.sift ? body.sift(filledRows(body)) : filledRows(body);

async function* filledRows({ file, syntax, offset, line, isBlank }: Body): AsyncGenerator<RawRecord[]> {
  let progress: Split = { records: [], rest: '', line };
  const advance = (bytes: string, isWhole: boolean): RawRecord[] => {
    progress = split(progress.rest + bytes, syntax, isWhole, progress.line);
    const long = progress.records.find((record) => record.bytes.length > MAX_LINE_BYTES);
    if (long || progress.rest.length > MAX_LINE_BYTES)
      throw lineTooLong({ file: file.name, line: (long ?? progress).line });
    return progress.records.filter((record) => !isBlank(record.bytes));
  };
  for await (const chunk of chunksOf(file.path, offset)) yield advance(chunk.toString('latin1'), false);
  yield advance('', true);
  if (progress.rest !== '') throw unclosedQuote(file, progress.line);
}

export const unclosedQuote = (file: SourceFile, line: number): InputError =>
  new InputError({
    code: 'bad_row',
    at: { file: file.name, line },
    problem: 'a quoted cell in this row is not closed properly',
    remedy:
      'End the cell at its closing quote, and double any quote inside it. If the file is cut short, get it again.',
  });

/** The records with these numbers, in the file's order. */
export async function findRecords(body: Body, recordNumbers: readonly number[]): Promise<Map<number, RawRecord>> {
  const wanted = new Set(recordNumbers);
  const found = new Map<number, RawRecord>();
  let recordNumber = 0;
  for await (const records of recordBatches(body)) {
    for (const record of records) {
      if (wanted.has(++recordNumber)) found.set(recordNumber, record);
    }
    if (found.size === wanted.size) break;
  }
  return found;
}

export async function locateIn(body: Body, recordNumbers: readonly number[]): Promise<LocatedRecord[]> {
  return Array.from(await findRecords(body, recordNumbers), ([recordNumber, { line, bytes }]) => ({
    recordNumber,
    line,
    text: textOf(bytes).replace(/\r$/, ''),
  }));
}
