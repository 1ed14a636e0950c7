import { messageOf } from '../../../core/errors.js';
import { identifier, joinSql, literalPath, type Relation, sql } from '../../../core/sql.js';
import { quoted } from '../../../core/words.js';
import { chunksOf, type Head, hasHugeLine, readTail, UTF8_BOM, withoutBom, writeScratch } from '../bytes.js';
import { MAX_LINE_BYTES } from '../limits.js';
import { MEMBER_BITS, type Table, type TableColumn, type TableRequest } from '../model.js';
import { type Body, locateIn } from '../records.js';
import { checkHeader, type Header, isAbsent, isFilled, type Row, refuseLateHeader } from './header.js';
import { END_OF_FILE, isRecord, ROW_IN_DOUBT } from './is-record.js';
import { withoutRepeats } from './repeated-header.js';
import { type CsvLayout, explainScanFailure, tidyCopy } from './tidy.js';

const SEPARATOR_NAMES: Record<string, string> = { ',': 'commas', ';': 'semicolons', '\t': 'tabs', '|': 'pipes' };
const LINE_END_NAMES: Record<string, string> = { '\r\n': '\\r\\n', '\r': '\\r' };
const SCAN_FAILURE = new RegExp(`CSV Error on Line|CSV Parser|Parallel CSV Reader|Maximum line size|${ROW_IN_DOUBT}`);

/** A file for DuckDB to scan. */
interface Scan {
  path: string;
  lineEnd: string;
  hasHeader: boolean;
  /** It holds the records and nothing else. */
  isTidy: boolean;
}

export async function openCsv(request: TableRequest, head: Head, header: Header, isSheet = false): Promise<Table> {
  checkHeader(header, request);
  if (header.known === 0 && request.expects?.length) refuseLateHeader(head, request);
  const { session, file, options } = request;
  const { syntax, row, above } = header;
  const columns = columnsOf(header, options.strict);
  const isStrict = options.strict === true;
  const bomLength = head.bytes.startsWith(UTF8_BOM) ? UTF8_BOM.length : 0;
  const body: Body = {
    file,
    syntax,
    offset: [...above, row].reduce((sum, { bytes, lineEnd }) => sum + bytes.length + lineEnd.length, bomLength),
    line: row.line + syntax.height(row.bytes),
    isBlank: (bytes) =>
      isStrict && columns.length > 1 ? bytes === '' : bytes === END_OF_FILE || syntax.isBlank(withoutBom(bytes)),
    sift: isStrict ? undefined : (batches) => withoutRepeats(header, batches),
  };
  const allowsShortRows = isSheet || (request.hasDatedRows === true && !isStrict);
  const tail = readTail(file.path, body.offset);
  const layout: CsvLayout = { header, columns, body, isStrict, allowsShortRows, tail };
  const tableOver = (scan: Scan, recover: NonNullable<Table['recover']>): Table => ({
    session,
    file,
    options,
    format: 'csv',
    how: describe(header),
    notices: [],
    columns,
    headerLine: isAbsent(header) ? row.line + 1 : row.line,
    preamble: above.map(({ cells }) => cells),
    tail,
    separator: isSheet ? undefined : syntax.delimiter,
    rows: rowsOf([scan.path], scan, layout),
    scan: { path: scan.path, of: (paths) => rowsOf(paths, scan, layout) },
    locate: (recordNumbers) => locateIn(body, recordNumbers),
    recover: async (error) => (SCAN_FAILURE.test(messageOf(error)) ? recover(error) : undefined),
  });
  const tidied = async (): Promise<Table> => {
    const { path, sectionStarts } = await tidyCopy(session, layout);
    const table = tableOver({ path, lineEnd: '\n', hasHeader: false, isTidy: true }, async (error) => {
      throw await explainScanFailure(error, layout, request);
    });
    // Its sections are known by record numbers that hold only while it is scanned alone.
    return sectionStarts.length > 0 ? { ...table, sectionStarts, scan: undefined } : table;
  };

  // DuckDB passes over one space before an opening quote, but takes the quote for text after more.
  const isPadded = ({ bytes }: Row): boolean => bytes.includes(`${syntax.delimiter}  `) && bytes.includes('  "');
  if (header.below.some(isPadded)) return tidied();
  // DuckDB's parallel scan drops a last line that is longer than its buffer, and says nothing.
  if (hasHugeLine(file.path)) return tidied();
  // DuckDB miscounts what it skips when line ends or quotes are odd, so it is given only a plain header to skip.
  const hasHeader = above.length === 0 && !isAbsent(header) && !/[\r\n]/.test(row.bytes);
  const path = hasHeader ? file.path : await writeScratch(session, chunksOf(file.path, body.offset));
  return tableOver(
    { path, lineEnd: row.lineEnd || (header.below[0]?.lineEnd ?? ''), hasHeader, isTidy: false },
    tidied,
  );
}

function columnsOf({ row, below }: Header, strict: boolean | undefined): TableColumn[] {
  const columns = row.cells.map((name, index): TableColumn => {
    const value = identifier(`cell_${index}`);
    const sample = below.map(({ cells }) => cells[index] ?? '').filter(Boolean);
    const unnamed = !isFilled(name);
    return { name: unnamed ? `column ${index + 1}` : name, unnamed, type: 'VARCHAR', value, text: value, sample };
  });
  if (strict) return columns;
  // DuckDB passes over empty cells beyond the last column, and fails on a filled one.
  return columns.slice(0, columns.findLastIndex(({ unnamed, sample }) => !unnamed || sample?.some(isFilled)) + 1);
}

function describe(header: Header): string {
  const { syntax, row } = header;
  const separators = SEPARATOR_NAMES[syntax.delimiter] ?? quoted(syntax.delimiter);
  if (isAbsent(header)) return `CSV with ${separators}, without a header`;
  return `CSV with ${separators}${row.line > 1 ? `, header on line ${row.line}` : ''}`;
}

// Strict mode is the default and must stay unsaid: named beside a line end of CRLF, it makes DuckDB 2.0 read no rows.
function rowsOf(paths: readonly string[], { lineEnd, hasHeader, isTidy }: Scan, layout: CsvLayout): Relation {
  const { header, columns, allowsShortRows } = layout;
  return sql`
    SELECT (file_index::BIGINT << ${MEMBER_BITS}) + row_number() OVER () AS record_number, *
    FROM read_csv(${paths.map(literalPath)}, auto_detect = false, hive_partitioning = false, compression = 'none',
      header = ${hasHeader}, delim = ${header.syntax.delimiter}, new_line = ${LINE_END_NAMES[lineEnd] ?? '\\n'},
      quote = '"', escape = '"', null_padding = ${allowsShortRows}, parallel = ${!isTidy && !allowsShortRows},
      max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${4 * MAX_LINE_BYTES},
      columns = {${joinSql(columns.map(({ value }) => sql`${value}: 'VARCHAR'`))}})
    WHERE ${isTidy || isRecord(layout)}`;
}
