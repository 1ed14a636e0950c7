import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { query } from '../../audit/index.js';
import { plainMoney } from '../../core/currencies.js';
import { InputError } from '../../core/errors.js';
import { identifier, joinSql, literalPath, sql } from '../../core/sql.js';
import { cell } from '../../core/terminal.js';
import type { Session } from '../../duckdb/session.js';
import { type OutputTable, writeOutput } from '../../files/write/output.js';
import { writeCsv } from '../../files/write/text.js';
import { outputOf } from '../../jobs/index.js';
import { type Break, type ListBreaksOptions, streamBreaksIn } from '../../library/breaks/list.js';
import { readableRun } from '../../runs/readable-run.js';
import { resultTable } from '../../runs/tables.js';
import type { Home } from '../../store/home.js';
import { chosenRows, isAsPublished, type RowChoice } from '../tables/conditions.js';
import { columnAt, derivedTable } from '../tables/table.js';

// Each of these writes one file into a folder that the caller removes, and gives the file's path.

interface Target {
  run: string;
  folder: string;
  signal: AbortSignal;
}

export const TABLE_DOWNLOAD_FORMATS = ['csv', 'jsonl', 'parquet'] as const;

export interface TableDownload extends RowChoice {
  table: string;
  format: (typeof TABLE_DOWNLOAD_FORMATS)[number];
}

/** The rows that were chosen, in the chosen order. */
export async function writeTable(home: Home, { run, folder, signal }: Target, request: TableDownload): Promise<string> {
  const { format } = request;
  const whole = await resultTable(home, run, request.table);
  await home.tables.withSession(async (session) => {
    const table = isAsPublished(request) ? whole : await narrowed(home, session, run, whole, request);
    await writeOutput(session, { tables: [table], attachments: [] }, folder, { format });
  }, signal);
  return join(folder, `${whole.name}.${format}`);
}

async function narrowed(
  home: Home,
  session: Session,
  run: string,
  whole: OutputTable,
  choice: RowChoice,
): Promise<OutputTable> {
  const table = await derivedTable(home, session, run, whole.name);
  const ownNames = (await session.columns(whole.rows)).map(
    ({ name }, at) => sql`${columnAt(at)} AS ${identifier(name)}`,
  );
  const placed = sql`SELECT *, row_number() OVER () AS place FROM ${table.rows}`;
  const rows = await session.materialize(sql`SELECT ${joinSql(ownNames)} FROM ${placed} ${chosenRows(table, choice)}`);
  const count = await session.count(rows);
  return { name: whole.name, names: whole.names, rows, count };
}

export async function writeReport(home: Home, { run, folder, signal }: Target): Promise<string> {
  const { attachments } = await outputOf(home, await readableRun(home, run, { signal }));
  const report = attachments.find(({ name }) => name === 'report.html');
  if (!report) {
    const remedy = 'Only a reconciliation has one.';
    throw new InputError({ code: 'unknown_report', problem: `run ${run} has no report`, remedy });
  }
  const path = join(folder, report.name);
  await writeFile(path, await home.tables.withSession((session) => report.render(session), signal));
  return path;
}

const BREAK_CELLS: Record<string, (each: Break) => string | number | bigint | null | undefined> = {
  id: (each) => each.id,
  kind: (each) => each.kind,
  subject: (each) => each.subject,
  parent: (each) => each.parent,
  currency: (each) => each.currency,
  amount: ({ amount, currency }) => (amount === null ? null : plainMoney(amount, currency ?? '')),
  amount_minor: (each) => each.amount,
  since: (each) => each.since,
  age_days: (each) => each.ageDays,
  change: (each) => each.change,
  standing: (each) => each.standing,
  outlook: (each) => each.outlook,
  accepted_by: (each) => each.acceptance?.by,
  accepted_at: (each) => each.acceptance?.at,
  accepted_reason: (each) => each.acceptance?.reason,
  missing_records: (each) => each.records,
  order_number: (each) => each.orderNumber,
  assignee: (each) => each.assignee,
  follow_up: (each) => each.followUp,
  note: (each) => each.notes.at(-1)?.text,
  account: (each) => each.acceptance?.account,
  why: (each) => each.why,
  waits_for: (each) => each.waitsFor,
};

type Cell = string | null;

const asLine = (cells: Cell[]): string => `${JSON.stringify({ cells })}\n`;

/** Turns a file of `asLine` into CSV, with the one writer that keeps text from becoming a formula. */
async function linesToCsv(home: Home, lines: string, names: string[], signal: AbortSignal): Promise<string> {
  const path = lines.replace(/\.jsonl$/, '.csv');
  const columns = names.map((_name, index) => sql`cells[${index + 1}] AS ${columnAt(index)}`);
  const rows = sql`
    SELECT ${joinSql(columns)}
    FROM read_ndjson(${literalPath(lines)}, columns = {cells: 'VARCHAR[]'}, hive_partitioning = false)`;
  await home.tables.withSession((session) => writeCsv(session, rows, path, names), signal);
  return path;
}

async function* linesOf(batches: AsyncIterable<Break[]>): AsyncGenerator<string> {
  const cellsOf = (each: Break): Cell[] => Object.values(BREAK_CELLS).map((cellOf) => cellOf(each)?.toString() ?? null);
  for await (const breaks of batches) yield breaks.map((each) => asLine(cellsOf(each))).join('');
}

/** Every break that matches, as CSV. */
export async function writeBreaks(home: Home, target: Target, filter: ListBreaksOptions): Promise<string> {
  const { run, folder, signal } = target;
  const lines = join(folder, 'breaks.jsonl');
  await streamBreaksIn(home, { ...filter, run, signal }, (_overview, batches) => writeFile(lines, linesOf(batches)));
  return linesToCsv(home, lines, Object.keys(BREAK_CELLS), signal);
}

const MAX_QUERY_ROWS = 1_000_000;

const asCell = (value: unknown): Cell => (value === null || value === undefined ? null : cell(value));

/** All the rows of a query, as CSV. A file that lacked some would pass for the whole, so there is then none. */
export async function writeQuery(home: Home, { run, folder, signal }: Target, text: string): Promise<string> {
  const { columns, rows, truncated } = await query(text, { run, home: home.path, limit: MAX_QUERY_ROWS, signal });
  if (truncated) {
    const remedy = 'Select less, or download a whole table from the page Tables.';
    throw new InputError({ code: 'query_limit', problem: 'the result has more than 1,000,000 rows', remedy });
  }
  const names = columns.map(({ name }) => name);
  const lines = join(folder, 'query.jsonl');
  await writeFile(lines, rows.map((row) => asLine(names.map((name) => asCell(row[name])))).join(''));
  return linesToCsv(home, lines, names, signal);
}
