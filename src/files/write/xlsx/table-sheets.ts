import { rm } from 'node:fs/promises';
import { invariant } from '../../../core/errors.js';
import { joinSql, parquetFiles, type Relation, sql } from '../../../core/sql.js';
import { together } from '../../../core/together.js';
import type { Session } from '../../../duckdb/session.js';
import { chunksOf } from '../../read/bytes.js';
import { type Field, fieldsOf } from '../fields.js';
import { writeParquet } from '../parquet.js';
import { assertAllWritten, assertColumnsFit, type OutputTable, WIDE_GROUP_BYTES } from '../table.js';
import { writeLines } from '../text.js';
import { type Cell, rowSql, rowsXml } from './cells.js';
import { type SheetColumn, sheetColumns } from './columns.js';
import type { Sheet } from './package.js';
import { HEADER, type Styles } from './styles.js';
import { columnLetters, columnsXml, DECLARATION, frozenRows, idsStayText, SPREADSHEET_NAMESPACE } from './xml.js';

/** One more row holds the header. */
const ROWS_PER_SHEET = 1_048_575;
/** Keeps a usual sheet's XML under the archive's limit. */
const CELLS_PER_SHEET = 40_000_000;
const MAX_COLUMNS = 16_384;
const MAX_NAME_LENGTH = 31;
const MAX_WIDTH = 60;
const FILTER_BUTTON_WIDTH = 4;
const CELLS_PER_SPAN = 1_000_000;

const FROZEN_HEADER = `<sheetViews><sheetView workbookViewId="0">${frozenRows(1)}</sheetView></sheetViews>`;

export interface TableSheet extends Sheet {
  rows: number;
}

/** Parquet would turn the widest integers into floats, and change some rarer types. */
const isHeldAsText = ({ kind }: Field): boolean => kind === 'decimal' || kind === 'bytes' || kind === 'text';

/** Computes the table once, into a file whose rows are numbered, since it is read a column and then a sheet at a time. */
async function hold(session: Session, table: OutputTable): Promise<{ fields: Field[]; rows: Relation }> {
  const { fields, rows } = await fieldsOf(session, table.rows);
  const values = fields.map((field) => sql`${isHeldAsText(field) ? field.text : field.value} AS ${field.value}`);
  const path = session.scratchFile('parquet');
  const held = sql`SELECT ${joinSql(values)} FROM ${rows}`;
  assertAllWritten(table, await writeParquet(session, held, path, 'snappy', WIDE_GROUP_BYTES));
  return {
    fields: fields.map((field, position) => ({
      ...field,
      name: table.names?.[position] ?? field.name,
      text: isHeldAsText(field) ? field.value : field.text,
    })),
    rows: sql`SELECT *, file_row_number AS position FROM ${parquetFiles([path])}`,
  };
}

const widthOf = ({ header, length }: SheetColumn): number =>
  Math.min(Math.max(header.length + FILTER_BUTTON_WIDTH, Math.ceil(length * 1.1) + 2), MAX_WIDTH);

function sheetName(table: string, part: number): string {
  const suffix = part === 0 ? '' : ` (${part + 1})`;
  return table.slice(0, MAX_NAME_LENGTH - suffix.length) + suffix;
}

/** Rows of a table, counted from 0. */
interface Span {
  first: number;
  rows: number;
}

function spansOf({ first, rows }: Span, maxRows: number): Span[] {
  return Array.from({ length: Math.ceil(rows / maxRows) || 1 }, (_, index) => ({
    first: first + index * maxRows,
    rows: Math.min(rows - index * maxRows, maxRows),
  }));
}

/** DuckDB writes each span's XML to a file while the one before it is packed, and only bytes pass through JavaScript. */
async function* streamed(session: Session, spans: Span[], xmlOf: (span: Span) => Relation): AsyncGenerator<Buffer> {
  const write = async (span: Span | undefined): Promise<string | undefined> => {
    if (!span) return undefined;
    const path = session.scratchFile('xml');
    const written = await session.alongside((own) => writeLines(own, xmlOf(span), path));
    invariant(written === span.rows, `a part of a sheet gets its ${span.rows} rows, not ${written}`);
    return path;
  };
  let path = await write(spans.shift());
  while (path) {
    const next = write(spans.shift());
    const settled = Promise.allSettled([next]);
    try {
      yield* chunksOf(path);
      await rm(path);
    } finally {
      await settled;
    }
    path = await next;
  }
}

/** As many sheets as the table needs, and notes on the columns that a spreadsheet cannot hold in the usual way. */
export async function tableSheets(
  session: Session,
  table: OutputTable,
  styles: Styles,
): Promise<{ sheets: TableSheet[]; notes: string[] }> {
  const held = await hold(session, table);
  const columns = (await together(held.fields.map((field) => sheetColumns(session, held.rows, field)))).flat();
  assertColumnsFit(table, columns.length, MAX_COLUMNS, 'a sheet');

  const headers = columns.map(({ header }): Cell => ({ type: 'text', content: header, look: HEADER }));
  const [header] = await rowsXml(session, [headers], styles);
  const rowXml = rowSql(columns, sql`sheet_row`, styles);
  const rowsPerSheet = Math.min(ROWS_PER_SHEET, Math.floor(CELLS_PER_SHEET / columns.length));
  const rowsPerSpan = Math.ceil(CELLS_PER_SPAN / columns.length);

  const sheets = spansOf({ first: 0, rows: table.count }, rowsPerSheet).map((sheet, part): TableSheet => {
    const filtered = `A1:${columnLetters(columns.length - 1)}${sheet.rows + 1}`;
    const xmlOf = ({ first, rows }: Span): Relation => sql`
      SELECT ${rowXml} FROM (
        SELECT *, (position - ${sheet.first} + 2)::VARCHAR AS sheet_row
        FROM ${held.rows} WHERE position >= ${first} AND position < ${first + rows})`;

    async function* xml(): AsyncGenerator<string | Buffer> {
      yield `${DECLARATION}<worksheet xmlns="${SPREADSHEET_NAMESPACE}"><dimension ref="${filtered}"/>${FROZEN_HEADER}`;
      yield `${columnsXml(columns.map(widthOf))}<sheetData><row r="1">${header}</row>`;
      yield* streamed(session, spansOf(sheet, rowsPerSpan), xmlOf);
      yield `</sheetData><autoFilter ref="${filtered}"/>`;
      yield `${idsStayText(filtered)}</worksheet>`;
    }
    return { name: sheetName(table.name, part), rows: sheet.rows, filtered, xml };
  });
  return { sheets, notes: columns.flatMap(({ note }) => (note ? `In ${table.name}, ${note}` : [])) };
}
