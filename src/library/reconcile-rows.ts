import type { UNMATCHED_STATUSES } from '../rules/reconcile/classify.js';
import type { Feed } from '../rules/reconcile/deliveries.js';
import type { ORDER_STATUSES } from '../rules/reconcile/orders.js';

/** A null or an out-of-range value is allowed here, and becomes an exception. */
interface DeliveryFields {
  currency: string | null;
  amount_minor: bigint | number | null;
  /** ISO 8601 text keeps microseconds. */
  posted_at: string | Date | null;
  received_at: string | Date | null;
}

export interface OrderDelivery extends DeliveryFields {
  order_id: string | null;
}

export interface CaptureDelivery extends DeliveryFields {
  capture_id: string | null;
  order_id: string | null;
}

export interface RefundDelivery extends DeliveryFields {
  refund_id: string | null;
  capture_id: string | null;
}

export type OrderStatus = (typeof ORDER_STATUSES)[number];
type UnmatchedStatus = (typeof UNMATCHED_STATUSES)[number];
export type LedgerStatus = 'active_order' | 'attributed' | UnmatchedStatus;
export type ExceptionReason =
  | `invalid_${'id' | 'currency' | 'amount' | 'timestamp'}`
  | 'not_yet_received'
  | 'not_yet_posted'
  | 'conflicting_id'
  | 'over_refunded'
  | UnmatchedStatus;

export interface OrderRow {
  order_id: string;
  currency: string;
  expected_minor: bigint;
  captured_minor: bigint;
  refunded_minor: bigint;
  net_minor: bigint;
  balance_minor: bigint;
  capture_count: bigint;
  refund_count: bigint;
  status: OrderStatus;
}

export interface LedgerRow {
  source: Feed;
  record_id: string;
  parent_id: string | null;
  currency: string;
  amount_minor: bigint;
  posted_at: string;
  received_at: string;
  deliveries: bigint;
  status: LedgerStatus;
}

export interface ExceptionRow {
  source: Feed;
  record_id: string | null;
  parent_id: string | null;
  currency: string | null;
  amount_minor: bigint | null;
  posted_at: string | null;
  received_at: string | null;
  deliveries: bigint;
  reason: ExceptionReason;
}

export interface AccountingRow {
  source: 'capture' | 'refund';
  currency: string;
  records: bigint;
  deliveries: bigint;
  total_minor: bigint;
  attributed_minor: bigint;
  unmatched_minor: bigint;
}

export interface ReconcileTables {
  orders: OrderRow;
  ledger: LedgerRow;
  exceptions: ExceptionRow;
  accounting: AccountingRow;
}
