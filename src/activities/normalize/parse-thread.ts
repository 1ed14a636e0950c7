import { ColumnFile } from '../../formats/column-file.js';
import { LINE_FEED, type LineRange, readLines } from '../../formats/line-range.js';
import { MAX_LINE_BYTES, MAX_RECORD_BYTES } from '../../rules/events/contract.js';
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

// A row group is held whole, here and by DuckDB, so it is bounded both ways.
const GROUP_RECORDS = 2048;
const GROUP_BYTES = 1024 * 1024;
const NO_REASONS = new Uint8Array();

// Kept between pieces: memory that is new to the process costs more than the copy that fills it.
let spare = Buffer.alloc(0);

function workingCopy(bytes: Buffer): Buffer {
  if (spare.length < bytes.length) spare = Buffer.allocUnsafeSlow(bytes.length + MAX_RECORD_BYTES);
  return spare.subarray(0, bytes.copy(spare));
}

/** A worker thread's whole job: judges each record of a piece, and writes the verdicts for DuckDB to read. */
export default function parseRange(task: ParseTask): ParseOutcome {
  const lines = readLines(task.range, MAX_LINE_BYTES);
  if ('overlongLine' in lines) return lines;

  const { bytes } = lines;
  const { buffer, byteOffset } = bytes;
  const validator = new Validator(workingCopy(bytes));
  const records = new ColumnFile(task.records, RECORDS);
  const items = new ColumnFile(task.items, ITEMS);
  let groupBytes = 0;
  for (let start = 0, record = 0; start < bytes.length; record++) {
    const end = bytes.indexOf(LINE_FEED, start) + 1 || bytes.length;
    const verdict = validator.judge(start, end, task.range.from === 0 && start === 0);
    const raw = new Uint8Array(buffer, byteOffset + start, end - start);
    const reasons = verdict.reasons.length === 0 ? NO_REASONS : Buffer.from(verdict.reasons.join(' '));
    addRecord(records.columns, items.columns, validator.tokens, { record, raw, reasons, verdict });
    start = end;

    groupBytes += raw.length + reasons.length;
    if (groupBytes < GROUP_BYTES && records.columns.record.length < GROUP_RECORDS) continue;
    records.endRowGroup();
    items.endRowGroup();
    groupBytes = 0;
  }
  return { records: records.finish(), items: items.finish() };
}

function addRecord(
  records: ColumnFile<typeof RECORDS>['columns'],
  items: ColumnFile<typeof ITEMS>['columns'],
  tokens: Tokens,
  { record, raw, reasons, verdict }: { record: number; raw: Uint8Array; reasons: Uint8Array; verdict: Verdict },
): void {
  const orderId = tokens.text(verdict.orderId);
  let grossMinor = 0n;
  for (const item of verdict.items) {
    grossMinor += BigInt(item.quantity) * BigInt(item.unitPriceMinor);
    items.record.push(record);
    items.order_id.push(orderId);
    items.line_id.push(tokens.text(item.lineId));
    items.sku.push(tokens.text(item.sku));
    items.quantity.push(item.quantity);
    items.unit_price_minor.push(item.unitPriceMinor);
  }
  records.record.push(record);
  records.bytes.push(raw.length);
  records.raw.push(raw);
  records.reasons.push(reasons);
  records.order_id.push(orderId);
  records.customer_id.push(tokens.text(verdict.customerId));
  records.currency.push(tokens.text(verdict.currency));
  records.item_count.push(verdict.items.length);
  records.gross_minor.push(grossMinor);
}
