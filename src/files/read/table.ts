import { InputError } from '../../core/errors.js';
import { option, type Words, words } from '../../core/phrases.js';
import { emptyRelation } from '../../core/sql.js';
import { decoded, gunzipped, type Head, readHead, UTF8_BOM, wrongEncoding } from './bytes.js';
import { withoutCutRow } from './csv/cut-row.js';
import { findHeader } from './csv/header.js';
import { openCsv } from './csv/open.js';
import { openJsonLines } from './json/lines.js';
import { isJsonList, openJsonList } from './json/list.js';
import type { LocatedRecord, Table, TableRequest } from './model.js';
import { isPages } from './pages.js';
import { openParquet } from './parquet.js';

const GZIP = '\x1F\x8B';
const ZIP = 'PK\x03\x04';
/** A comment or a code fence above the records is no JSON, and is best reported as that. */
const STARTS_JSON_LINES = /^(\xEF\xBB\xBF)?\s*(\{|(```|\/\/|#).*\r?\n\{")/;
const SAVE_AGAIN = 'Save the table as CSV or XLSX.';

/** Files that people bring in place of a table. */
const OTHER_FORMATS: readonly { start: RegExp; what: string; remedy: Words }[] = [
  { start: /^\xD0\xCF.\xE0/, what: 'an old .xls workbook, or one with a password', remedy: SAVE_AGAIN },
  { start: new RegExp(`^${GZIP}`), what: 'gzipped twice', remedy: 'Unpack it once.' },
  { start: /^%PDF-/, what: 'a PDF document', remedy: 'Download the report as CSV or XLSX.' },
  {
    start: /^(\x28\xB5\x2F\xFD|BZh\d1AY|\xFD7zXZ|7z\xBC\xAF|Rar!)/,
    what: 'packed, and not with gzip',
    remedy: 'Unpack it.',
  },
  { start: /^\s*OFXHEADER:/, what: 'an OFX statement', remedy: words`Give it to reconcile as ${option('bank')}.` },
  { start: /^\s*!Type:/, what: 'a QIF statement', remedy: 'Download it as OFX, CSV or XLSX.' },
  { start: /^(ARROW1|Obj.{1,4}avro\.)/s, what: 'an Arrow or Avro file', remedy: 'Write it as Parquet.' },
  { start: /^SQLite format 3/, what: 'an SQLite database', remedy: SAVE_AGAIN },
  { start: /^(\xEF\xBB\xBF)?\s*<(\?xml|!doctype|html|table)/i, what: 'a web page or XML', remedy: SAVE_AGAIN },
  {
    start: /^(\xEF\xBB\xBF)?\s*\[\s*[{\]]/,
    what: 'one JSON array',
    remedy: "Write one object on each line, as `jq -c '.[]'` does.",
  },
];

/**
 * Opens a CSV, XLSX, JSONL or Parquet file, gzipped or not, and hands it to `work`, which does all the scanning.
 * A CSV is scanned as it is. If that fails, `work` runs once more on a tidied copy, so it must be safe to repeat.
 */
export async function readTable<Result>(
  request: TableRequest,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  let table = await openTable(request);
  for (;;) {
    try {
      return await work(table);
    } catch (error) {
      const tidied = error instanceof InputError ? undefined : await table.recover?.(error);
      if (!tidied) throw error;
      const { rows, scan, sectionStarts, recover } = tidied;
      table = { ...table, rows, scan, sectionStarts, recover };
    }
  }
}

/** Where records stand in their file, and their original text. Give the request with which the file was read. */
export const locateRecords = (request: TableRequest, recordNumbers: readonly number[]): Promise<LocatedRecord[]> =>
  readTable(request, (table) => table.locate(recordNumbers));

const reading = (request: TableRequest, path: string): TableRequest => ({
  ...request,
  file: { ...request.file, path },
});

async function openTable(request: TableRequest): Promise<Table> {
  const head = readHead(request.file.path);
  if (!head.bytes.startsWith(GZIP)) return openUnpacked(request, head);
  const path = await gunzipped(request.session, request.file);
  const table = await openUnpacked(reading(request, path), readHead(path));
  return { ...table, how: `${table.how}, gzipped` };
}

async function openUnpacked(request: TableRequest, head: Head): Promise<Table> {
  if (request.openPages && isPages(head.bytes)) return request.openPages(request);
  if (head.bytes.startsWith('PAR1')) return openParquet(request);
  if (head.bytes.startsWith(ZIP)) {
    const { openWorkbook } = await import('./xlsx/workbook.js');
    return (await openWorkbook(request)) ?? emptyTable(request);
  }
  const other = OTHER_FORMATS.find(({ start }) => start.test(head.bytes));
  if (other) {
    const at = { file: request.file.name };
    throw new InputError({ code: 'unreadable_file', at, problem: `this is ${other.what}`, remedy: other.remedy });
  }
  // Decoders take plain "utf-16" for little-endian, whatever the byte order mark says.
  const isBigEndian = head.bytes.startsWith('\xFE\xFF') && /^utf-16$/i.test(request.options.encoding ?? '');
  const encoding = isBigEndian ? 'utf-16be' : request.options.encoding;
  if (encoding === undefined || head.bytes.startsWith(UTF8_BOM)) return openText(request, head);
  const path = await decoded(request.session, request.file, encoding);
  const table = await openText(reading(request, path), readHead(path));
  return { ...table, how: `${table.how}, in ${encoding}` };
}

async function openText(request: TableRequest, head: Head): Promise<Table> {
  if (/^(\xFF\xFE|\xFE\xFF)/.test(head.bytes)) throw wrongEncoding({ file: request.file.name });
  if (isJsonList(request, head)) return openJsonList(request, head);
  if (STARTS_JSON_LINES.test(head.bytes)) return openJsonLines(request, head);
  const header = findHeader(request, head);
  if (!header) return emptyTable(request);
  const whole = await withoutCutRow(request, header);
  if (!whole) return openCsv(request, head, header);
  const table = await openText(reading(request, whole.path), readHead(whole.path));
  return { ...table, notices: [...table.notices, whole.notice] };
}

const emptyTable = ({ session, file, options }: TableRequest): Table => ({
  session,
  file,
  options,
  format: 'jsonl',
  how: 'an empty file',
  notices: [],
  columns: [],
  rows: emptyRelation({ record_number: 'BIGINT', record: 'JSON' }),
  locate: async () => [],
});
