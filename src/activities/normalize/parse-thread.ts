import { type Column, ColumnFile } from '../../formats/column-file.js';
import { LINE_FEED, type LineRange, readLines } from '../../formats/line-range.js';
import { MAX_LINE_BYTES } from '../../rules/events/contract.js';
import type { Tokens } from '../../rules/events/tokens.js';
import { Validator, type Verdict } from '../../rules/events/validator.js';

export interface ParseTask {
  range: LineRange;
  /** Where to write each table. */
  records: string;
  items: string;
}

/** The rows written to each table, or the number of a line that is too long to keep. */
export type ParseOutcome = { records: number; items: number } | { overlongLine: number };

// `record` counts a piece's records from 0. Only a record without `reasons` has its other fields and its items.
const RECORDS = {
  record: 'int32',
  bytes: 'int32',
  raw: 'bytes',
  reasons: 'text',
  order_id: 'text',
  customer_id: 'text',
  currency: 'text',
  item_count: 'int32',
  gross_minor: 'int64',
} as const;
const ITEMS = {
  record: 'int32',
  order_id: 'text',
  line_id: 'text',
  sku: 'text',
  quantity: 'int32',
  unit_price_minor: 'int32',
} as const;

type RecordsFile = ColumnFile<keyof typeof RECORDS>;
type ItemsFile = ColumnFile<keyof typeof ITEMS>;

const NO_REASONS = Buffer.alloc(0);

/** A worker thread's whole job: judges each record of a piece, and writes the verdicts for DuckDB to read. */
export default function parseRange(task: ParseTask): ParseOutcome {
  const lines = readLines(task.range, MAX_LINE_BYTES);
  if ('overlongLine' in lines) return lines;

  const files: (RecordsFile | ItemsFile)[] = [];
  try {
    const records = new ColumnFile(task.records, RECORDS);
    files.push(records);
    const items = new ColumnFile(task.items, ITEMS);
    files.push(items);
    judgeAll(lines.bytes, task.range.from === 0, records, items);
    for (const file of files) file.finish();
    return { records: records.rows, items: items.rows };
  } finally {
    for (const file of files) file.close();
  }
}

function judgeAll(bytes: Buffer, opensFile: boolean, records: RecordsFile, items: ItemsFile): void {
  const validator = new Validator(bytes);
  const { columns } = records;
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    columns.record.addInt32(records.rows);
    columns.bytes.addInt32(end - start);
    columns.raw.addBytes(bytes, start, end);
    const verdict = validator.judge(start, end, opensFile && start === 0);
    addItems(items, validator.tokens, verdict, records.rows);
    addVerdict(records, validator.tokens, verdict);
    start = end;
  }
}

function addText(column: Column, tokens: Tokens, token: number): void {
  column.addBytes(tokens.bytes, tokens.start(token), tokens.end(token));
}

function addVerdict(records: RecordsFile, tokens: Tokens, verdict: Verdict): void {
  const { columns } = records;
  const reasons = verdict.reasons.length === 0 ? NO_REASONS : Buffer.from(verdict.reasons.join(' '));
  let grossMinor = 0n;
  for (const item of verdict.items) grossMinor += BigInt(item.quantity) * BigInt(item.unitPriceMinor);
  columns.reasons.addBytes(reasons, 0, reasons.length);
  addText(columns.order_id, tokens, verdict.orderId);
  addText(columns.customer_id, tokens, verdict.customerId);
  addText(columns.currency, tokens, verdict.currency);
  columns.item_count.addInt32(verdict.items.length);
  columns.gross_minor.addInt64(grossMinor);
  records.endRow();
}

function addItems(items: ItemsFile, tokens: Tokens, verdict: Verdict, record: number): void {
  const { columns } = items;
  for (const item of verdict.items) {
    columns.record.addInt32(record);
    addText(columns.order_id, tokens, verdict.orderId);
    addText(columns.line_id, tokens, item.lineId);
    addText(columns.sku, tokens, item.sku);
    columns.quantity.addInt32(item.quantity);
    columns.unit_price_minor.addInt32(item.unitPriceMinor);
    items.endRow();
  }
}
