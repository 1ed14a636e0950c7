import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { formatMoney } from '../../core/currencies.js';
import { InputError } from '../../core/errors.js';
import { identifier, joinSql, literalPath, sql } from '../../core/sql.js';
import { writeOutput } from '../../files/write/output.js';
import { writeCsv } from '../../files/write/text.js';
import { outputOf } from '../../jobs/index.js';
import { type Break, type ListBreaksOptions, streamBreaksIn } from '../../library/breaks/list.js';
import { readableRun } from '../../runs/readable-run.js';
import { resultTable } from '../../runs/tables.js';
import type { Home } from '../../store/home.js';

// Each of these writes one file into a folder that the caller removes, and gives the file's path.

interface Target {
  run: string;
  folder: string;
  signal: AbortSignal;
}

export const TABLE_DOWNLOAD_FORMATS = ['csv', 'jsonl', 'parquet'] as const;

export async function writeTable(
  home: Home,
  { run, folder, signal }: Target,
  name: string,
  format: (typeof TABLE_DOWNLOAD_FORMATS)[number],
): Promise<string> {
  const table = await resultTable(home, run, name);
  const output = { tables: [table], attachments: [] };
  await home.tables.withSession((session) => writeOutput(session, output, folder, { format }), signal);
  return join(folder, `${table.name}.${format}`);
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
  amount: ({ amount, currency }) => (amount === null ? null : formatMoney(amount, currency ?? '').replaceAll(',', '')),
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

async function* linesOf(batches: AsyncIterable<Break[]>): AsyncGenerator<string> {
  const cellsOf = (each: Break): (string | null)[] =>
    Object.values(BREAK_CELLS).map((cell) => cell(each)?.toString() ?? null);
  for await (const breaks of batches)
    yield breaks.map((each) => `${JSON.stringify({ cells: cellsOf(each) })}\n`).join('');
}

/** Every break that matches, as CSV. It goes through the one CSV writer, which keeps text from becoming a formula. */
export async function writeBreaks(home: Home, target: Target, filter: ListBreaksOptions): Promise<string> {
  const { run, folder, signal } = target;
  const [lines, path] = [join(folder, 'breaks.jsonl'), join(folder, 'breaks.csv')];
  await streamBreaksIn(home, { ...filter, run, signal }, (_overview, batches) => writeFile(lines, linesOf(batches)));
  const columns = Object.keys(BREAK_CELLS).map((name, index) => sql`cells[${index + 1}] AS ${identifier(name)}`);
  const rows = sql`
    SELECT ${joinSql(columns)}
    FROM read_ndjson(${literalPath(lines)}, columns = {cells: 'VARCHAR[]'}, hive_partitioning = false)`;
  await home.tables.withSession((session) => writeCsv(session, rows, path), signal);
  return path;
}
