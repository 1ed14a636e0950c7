// Pages are read from a copy that has their records as CSV. Files of one report then have the same columns, so a year
// of them is parsed with a few queries.
import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.js';
import { damaged, writeScratch } from '../../files/read/bytes.js';
import type { LocatedRecord, SourceFile, Table, TableRequest } from '../../files/read/model.js';
import { pagesIn, titleBytes, titleOf } from '../../files/read/pages.js';
import { csvCell } from '../../files/read/records.js';
import { readTable } from '../../files/read/table.js';
import { PULLED_REPORTS, type PulledReportName } from './index.js';
import type { Cells, PulledReport, PulledRow, Title } from './report.js';

/** An API spells its values in one way, whatever the run's options say of the user's own files. */
const READING = { decimalMark: 'point', inputTimezone: 'UTC' } as const;

export async function openPages({ session, file }: TableRequest): Promise<Table> {
  const title = titleOf(file.path) as Title | undefined;
  if (!title || !Object.hasOwn(PULLED_REPORTS, title.report)) {
    const problem = 'these are pulled pages of a kind that this daybook does not know';
    throw new InputError({ code: 'unknown_layout', at: { file: file.name }, problem, remedy: 'Upgrade daybook.' });
  }
  const report = PULLED_REPORTS[title.report as PulledReportName];
  const pages = (): Iterable<RowsOfPage> => rowsByPage(file, report, title);
  const path = await writeScratch(session, asCsv(report.columns, pages()));
  const request = { session, file: { ...file, path }, options: READING, expects: report.columns };
  return {
    ...(await readTable(request, async (table) => table)),
    how: 'pages of an API',
    pulled: title,
    recover: undefined,
    locate: async (recordNumbers) => locate(pages(), recordNumbers),
  };
}

interface RowsOfPage {
  line: number;
  rows: PulledRow[];
}

function* rowsByPage(file: SourceFile, report: PulledReport, title: Title): Generator<RowsOfPage> {
  const rowsOf = report.reader(title);
  let end = titleBytes(title).length;
  for (const page of pagesIn(file.path)) {
    end = page.end;
    if (page.status === 200 && report.lists.includes(page.list)) yield { line: page.line, rows: rowsOf(page) };
  }
  if (end !== statSync(file.path).size)
    throw damaged(file, 'file of pages', 'one of its pages is cut short or altered');
}

async function* asCsv(columns: readonly string[], pages: Iterable<RowsOfPage>): AsyncGenerator<string> {
  const cellOf = (value: Cells[string]): string =>
    csvCell(
      String(value ?? '')
        .toWellFormed()
        .replace(/\p{Cc}/gu, ' '),
    );
  const lineOf = ({ cells }: PulledRow): string => `${columns.map((name) => cellOf(cells[name])).join(',')}\n`;
  yield `${columns.join(',')}\n`;
  for (const { rows } of pages) yield rows.map(lineOf).join('');
}

/** A record's line is the one on which its page starts. */
function locate(pages: Iterable<RowsOfPage>, recordNumbers: readonly number[]): LocatedRecord[] {
  const wanted = new Set(recordNumbers);
  const found: LocatedRecord[] = [];
  let recordNumber = 0;
  for (const { line, rows } of pages) {
    for (const { original } of rows) {
      if (wanted.has(++recordNumber)) found.push({ recordNumber, line, text: JSON.stringify(original) });
    }
    if (found.length === wanted.size) break;
  }
  return found;
}
