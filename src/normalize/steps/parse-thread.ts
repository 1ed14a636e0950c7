import { MAX_LINE_BYTES, MAX_RECORD_BYTES } from '../rules/contract.js';
import type { Tokens } from '../rules/tokens.js';
import { Validator, type Verdict } from '../rules/validator.js';
import { ColumnFile } from './column-file.js';
import { LINE_FEED, type LineRange, readLines } from './line-range.js';

export interface ParseTask {
  ranges: LineRange[];
  /** Where to write each table. */
  records: string;
  items: string;
}

/** What was written, or where a line is too long to keep. */
export type ParseOutcome = { recordsByRange: number[]; items: number } | { range: number; overlongLine: number };

// `range` counts a piece's ranges from 0, and `record` a range's records. Only a record without `reasons` has its
// other fields and its items.
const RECORDS = {
  range: 'int32',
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
  range: 'int32',
  record: 'int32',
  order_id: 'text',
  line_id: 'text',
  sku: 'text',
  quantity: 'int32',
  unit_price_minor: 'int32',
} as const;

interface Tables {
  records: ColumnFile<typeof RECORDS>;
  items: ColumnFile<typeof ITEMS>;
}

interface Place {
  range: number;
  record: number;
}

// A row group is held whole, here and by DuckDB.
const GROUP_BYTES = 1024 * 1024;
const NO_REASONS = new Uint8Array();

// Kept between pieces: memory that is new to the process costs more than the copy that fills it.
let spare = Buffer.alloc(0);

function workingCopy(bytes: Buffer): Buffer {
  if (spare.length < bytes.length) spare = Buffer.allocUnsafeSlow(bytes.length + MAX_RECORD_BYTES);
  return spare.subarray(0, bytes.copy(spare));
}

/** A worker thread's whole job: judges each record of a piece, and writes the verdicts for DuckDB to read. */
export default function parsePiece(task: ParseTask): ParseOutcome {
  const tables = { records: new ColumnFile(task.records, RECORDS), items: new ColumnFile(task.items, ITEMS) };
  const recordsByRange: number[] = [];
  for (const [range, lineRange] of task.ranges.entries()) {
    const lines = readLines(lineRange, MAX_LINE_BYTES);
    if ('overlongLine' in lines) return { range, ...lines };
    recordsByRange.push(addRecords(tables, lines.bytes, range, lineRange.from === 0));
  }
  tables.records.finish();
  return { recordsByRange, items: tables.items.finish() };
}

/** Gives the number of records. */
function addRecords({ records, items }: Tables, bytes: Buffer, range: number, opensFile: boolean): number {
  const validator = new Validator(workingCopy(bytes));
  const { raw, reasons } = records.columns;
  let record = 0;
  for (let start = 0; start < bytes.length; record++) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    const verdict = validator.judge(start, end, opensFile && start === 0);
    raw.appendRange(bytes, start, end);
    records.columns.bytes.appendInt32(end - start);
    addVerdict(records, { range, record }, verdict, validator.tokens);
    addItems(items, { range, record }, verdict, validator.tokens);
    start = end;

    if (raw.index + reasons.index < GROUP_BYTES) continue;
    records.endRowGroup();
    items.endRowGroup();
  }
  return record;
}

function addVerdict(records: Tables['records'], place: Place, verdict: Verdict, tokens: Tokens): void {
  const { columns } = records;
  const reasons = verdict.reasons.length === 0 ? NO_REASONS : Buffer.from(verdict.reasons.join(' '));
  let grossMinor = 0n;
  // One product is at most 10^15, which is exact; only their sum needs `bigint`.
  for (const item of verdict.items) grossMinor += BigInt(item.quantity * item.unitPriceMinor);
  columns.range.appendInt32(place.range);
  columns.record.appendInt32(place.record);
  columns.reasons.appendRange(reasons, 0, reasons.length);
  tokens.copy(verdict.orderId, columns.order_id);
  tokens.copy(verdict.customerId, columns.customer_id);
  tokens.copy(verdict.currency, columns.currency);
  columns.item_count.appendInt32(verdict.items.length);
  columns.gross_minor.appendInt64(grossMinor);
  records.endRow();
}

function addItems(items: Tables['items'], place: Place, verdict: Verdict, tokens: Tokens): void {
  const { columns } = items;
  for (const item of verdict.items) {
    columns.range.appendInt32(place.range);
    columns.record.appendInt32(place.record);
    tokens.copy(verdict.orderId, columns.order_id);
    tokens.copy(item.lineId, columns.line_id);
    tokens.copy(item.sku, columns.sku);
    columns.quantity.appendInt32(item.quantity);
    columns.unit_price_minor.appendInt32(item.unitPriceMinor);
    items.endRow();
  }
}
