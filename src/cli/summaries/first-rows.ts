import type { AnyTables, JobResult } from '../../runs/run-job.js';
import { count, style, table } from '../text.js';

const ROWS_SHOWN = 20;
const CHARACTERS_SHOWN = 42;

function cellText(value: unknown): string {
  if (Array.isArray(value)) return value.join(', ');
  const text = String(value ?? '').trimEnd();
  return text.length > CHARACTERS_SHOWN ? `${text.slice(0, CHARACTERS_SHOWN)}…` : text;
}

export async function describeFirstRows(
  result: JobResult<AnyTables, unknown>,
  name: string,
  columns: readonly string[],
): Promise<string> {
  const rows: string[][] = [];
  for await (const row of result.rows(name)) {
    if (rows.push(columns.map((column) => cellText(Reflect.get(row, column)))) === ROWS_SHOWN) break;
  }
  const hidden = (result.counts[name] ?? 0) - rows.length;
  return [style('bold', name), table(columns, rows), ...(hidden > 0 ? [`and ${count(hidden)} more`] : [])].join('\n');
}
