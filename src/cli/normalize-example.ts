import { type NormalizeOptions, type NormalizeResult, normalize } from '../library/normalize/index.js';
import type { NormalizeTables } from '../normalize/rows.js';
import { printResults, withProgress } from './job.js';
import type { JobFlags } from './options.js';
import { count, style, table } from './text.js';

const ROWS_SHOWN = 20;

// The hash and the raw bytes are too wide for a terminal.
const COLUMNS_SHOWN = {
  orders: ['source_id', 'line_number', 'order_id', 'customer_id', 'currency', 'item_count', 'gross_minor'],
  lines: ['source_id', 'line_number', 'order_id', 'line_id', 'sku', 'quantity', 'unit_price_minor', 'gross_minor'],
  rejects: ['source_id', 'line_number', 'reasons', 'raw_json'],
} as const satisfies { [Name in keyof NormalizeTables]: (keyof NormalizeTables[Name])[] };
const RAW_CHARACTERS_SHOWN = 42;

function cellText(column: string, value: unknown): string {
  if (Array.isArray(value)) return value.join(', ');
  const text = String(value ?? '').trimEnd();
  return column === 'raw_json' && text.length > RAW_CHARACTERS_SHOWN ? `${text.slice(0, RAW_CHARACTERS_SHOWN)}…` : text;
}

async function preview(result: NormalizeResult, name: keyof NormalizeTables): Promise<string> {
  const columns = COLUMNS_SHOWN[name];
  const rows: string[][] = [];
  for await (const row of result.rows(name)) {
    if (rows.push(columns.map((column) => cellText(column, Reflect.get(row, column)))) === ROWS_SHOWN) break;
  }
  const hidden = result.summary.counts[name] - rows.length;
  return [style('bold', name), table(columns, rows), ...(hidden > 0 ? [`and ${count(hidden)} more`] : [])].join('\n');
}

/** Normalizes the built-in example and shows its tables. */
export async function showExample(flags: JobFlags, own: NormalizeOptions = {}): Promise<NormalizeResult> {
  const result = await withProgress(flags, (options) => normalize({ ...own, ...options }));
  if (!flags.json) {
    for (const name of ['orders', 'lines', 'rejects'] as const) console.log(`${await preview(result, name)}\n`);
  }
  printResults(flags, result);
  return result;
}
