// A preview parses a file with the run's own code, and adds up the tables that the run would store.
import { type Fault, InputError } from '../../core/errors.js';
import { joinSql, type Relation, sql } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Findings } from '../../files/read/findings.js';
import type { SourceFile, Table } from '../../files/read/model.js';
import { readTable } from '../../files/read/table.js';
import { sheetsOf } from '../../files/read/xlsx/workbook.js';
import { statementFileOf } from '../../sources/banks/read.js';
import { type LayoutFile, processorOf } from '../../sources/own/layout-file.js';
import { withOwnReading } from '../../sources/own/reading.js';
import { type LayoutSuggestion, suggestLayout } from '../../sources/own/suggestion.js';
import { inputRequest, recognise } from '../../sources/recognise.js';
import { type Reading, readingOf, sourcesOf } from '../file-reading.js';
import type { ReconcileSettings, Role } from '../settings.js';
import { parseFile } from '../steps/parse-file.js';
import { locateOriginals } from '../stored/originals.js';
import { CONTENT_TABLES, contentsOf, type Days, daysOf, type FileTotal, refusalsOf, totalsOf } from './contents.js';

const ROWS_SHOWN = 5;

/** What a run makes of a file. */
interface Outcome extends Findings {
  /** The dialect in words, with the report that it was recognised as. */
  how: string;
  isStatement: boolean;
  totals: FileTotal[];
  /** The rows that a run leaves out, with the line of the first. */
  refused: { reason: string; rows: bigint; line: number | null }[];
  days: Days | null;
}

/** A file as it stands. */
interface Outline {
  columns: string[];
  rows: (string | null)[][];
  /** Which of the run's own layouts fits it, from 0. */
  layout: number | null;
  suggestion: LayoutSuggestion;
}

export interface FilePreview {
  /** Null if a run would refuse the whole file, for the reason in `fault`. */
  read: Outcome | null;
  fault: Fault | null;
  /** Null if it is no table, or cannot be opened. */
  table: Outline | null;
  /** The sheets of a workbook. */
  sheets: string[];
}

export type GivenFile = SourceFile & { role: Role };

async function outcomeOf(session: Session, file: GivenFile, settings: ReconcileSettings): Promise<Outcome> {
  const saved = new Map<string, Relation>();
  async function save(table: string, rows: Relation): Promise<Relation> {
    const stored = await session.materialize(rows);
    saved.set(table, stored);
    return stored;
  }
  const { how, unreadable, notices } = await parseFile({ session, save }, file, readingOf(settings, file));
  const tables = CONTENT_TABLES.filter((table) => saved.has(table));
  const contents = contentsOf(
    tables.map((table) => [table, saved.get(table) as Relation]),
    settings.timezone,
  );
  const isStatement = saved.has('bank_lines');

  const refusals = await refusalsOf(session, contents);
  const firsts = refusals.map(({ firstRecord }) => Number(firstRecord));
  const located = firsts.length > 0 ? await locateOriginals(session, { ...file, isStatement }, settings, firsts) : [];
  const refused = refusals.map(({ firstRecord, ...refusal }) => {
    return { ...refusal, line: located.find((each) => each.recordNumber === Number(firstRecord))?.line ?? null };
  });
  const [span] = await daysOf(session, contents);
  const days = span ? { first: span.first, last: span.last } : null;
  return { how, unreadable, notices, isStatement, totals: await totalsOf(session, contents), refused, days };
}

async function firstRows({ session, columns, rows }: Table): Promise<Outline['rows']> {
  const found = await session.all<{ cells: (string | null)[] }>(sql`
    SELECT [${joinSql(columns.map(({ text }) => text))}]::VARCHAR[] AS cells FROM ${rows} LIMIT ${ROWS_SHOWN}`);
  return found.map(({ cells }) => cells);
}

function ownLayoutOf(table: Table, reading: Reading): number | null {
  const sources = sourcesOf(reading);
  const layout = recognise(table, sources);
  const source = sources.find(({ layouts }) => layout?.header && layouts.includes(layout));
  if (!layout || !source) return null;
  const { layouts = [] } = reading;
  const ofSource = layouts.filter(({ name }) => processorOf(name) === source.processor);
  return layouts.indexOf(ofSource[source.layouts.indexOf(layout)] as LayoutFile);
}

async function outlineOf(session: Session, file: SourceFile, reading: Reading): Promise<Outline | null> {
  if (await statementFileOf({ session, file })) return null;
  const sources = sourcesOf(reading);
  const request = await withOwnReading({ session, file, options: reading.options, mapping: undefined }, sources);
  return readTable(inputRequest(request, sources), async (table) => {
    if (table.columns.length === 0) return null;
    return {
      columns: table.columns.map(({ name }) => name),
      rows: await firstRows(table),
      layout: await unlessRefused(async () => ownLayoutOf(table, reading)),
      suggestion: await suggestLayout(table, request.mapping),
    };
  });
}

/** For what only helps a person to choose. Why the file is refused is told by the reading itself. */
async function unlessRefused<Result>(work: () => Promise<Result>): Promise<Result | null> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

export async function previewFile(
  session: Session,
  file: GivenFile,
  settings: ReconcileSettings,
): Promise<FilePreview> {
  const table = await unlessRefused(() => outlineOf(session, file, readingOf(settings, file)));
  const sheets = (await unlessRefused(() => sheetsOf(file))) ?? [];
  try {
    return { read: await outcomeOf(session, file, settings), fault: null, table, sheets };
  } catch (error) {
    if (error instanceof InputError) return { read: null, fault: error.fault, table, sheets };
    throw error;
  }
}
