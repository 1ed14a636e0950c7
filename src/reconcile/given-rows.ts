// The rows that a program may give in place of a file.
import { isStream, type Source } from '../core/options/paths.js';

type Id = string | number | bigint | null;

/** A null or an out-of-range value is allowed here, and becomes an exception. */
interface DeliveryFields {
  currency: string | null;
  /** Text must be a whole number. */
  amount_minor: bigint | number | string | null;
  /** ISO 8601 text keeps microseconds. */
  posted_at: string | Date | null;
  received_at: string | Date | null;
}

export interface OrderDelivery extends DeliveryFields {
  order_id: Id;
}

export interface CaptureDelivery extends DeliveryFields {
  capture_id: Id;
  order_id: Id;
}

export interface RefundDelivery extends DeliveryFields {
  refund_id: Id;
  capture_id: Id;
}

const ID_COLUMNS = ['order_id', 'capture_id', 'refund_id'];
const DIGITS = /^-?[0-9]+$/;

/** Database drivers give a whole number as a number if its column is narrow, and as text if it is wide. */
function asDelivery(row: unknown): unknown {
  if (typeof row !== 'object' || row === null || Array.isArray(row)) return row;
  let delivery = row as Record<string, unknown>;
  for (const column of ID_COLUMNS) {
    const id = delivery[column];
    if (typeof id === 'bigint' || Number.isSafeInteger(id)) delivery = { ...delivery, [column]: String(id) };
  }
  const amount = delivery.amount_minor;
  return typeof amount === 'string' && DIGITS.test(amount) ? { ...delivery, amount_minor: BigInt(amount) } : delivery;
}

async function* asStreamOfDeliveries(rows: AsyncIterable<unknown>): AsyncGenerator<unknown> {
  for await (const row of rows) yield asDelivery(row);
}

/** Gives rows the types of daybook's own layouts. Anything else stays as it is. */
export function withDeliveryTypes(input: Source | undefined): Source | undefined {
  if (Array.isArray(input)) return input.map(asDelivery) as Source;
  return isStream(input) ? (asStreamOfDeliveries(input) as Source) : input;
}
