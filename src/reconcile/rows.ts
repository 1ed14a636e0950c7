import type { Kind } from '../sources/layouts/layout.js';
import type { MATCH_METHODS } from './bank/rules/payouts/matching.js';
import type { DEPOSIT_STATUSES } from './bank/rules/payouts/outcomes.js';
import type { LINE_STATUSES } from './bank/rules/places.js';
import type { Method } from './matching/rules/model.js';
import type { UNMATCHED_STATUSES } from './rules/classify.js';
import type { Feed } from './rules/deliveries.js';
import type { ORDER_STATUSES } from './rules/orders.js';
import type { BATCH_STATUSES } from './settlement/rules/batches.js';

export type * from './given-rows.js';

export type OrderStatus = (typeof ORDER_STATUSES)[number];
type UnmatchedStatus = (typeof UNMATCHED_STATUSES)[number];
export type LedgerStatus = 'active_order' | 'attributed' | UnmatchedStatus;
export type ExceptionReason =
  | `invalid_${'id' | 'currency' | 'amount' | 'timestamp'}`
  | 'not_yet_received'
  | 'not_yet_posted'
  | 'conflicting_id'
  | 'over_refunded'
  | 'unknown_kind'
  | 'unmatched_reversal'
  | 'unexplained_refund_total'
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

export interface SetAsideRow {
  processor: string;
  report: string;
  kind: Kind;
  /** The processor's own word for the row. */
  type: string | null;
  reason: string;
  record_id: string | null;
  parent_id: string | null;
  currency: string | null;
  amount_minor: bigint | null;
  posted_at: string | null;
  deliveries: bigint;
}

export interface SettlementRow {
  processor: string;
  account: string | null;
  payout_id: string | null;
  currency: string;
  gross_minor: bigint;
  refunds_minor: bigint;
  fees_minor: bigint;
  disputes_minor: bigint;
  other_minor: bigint;
  net_minor: bigint;
  paid_out_minor: bigint | null;
  difference_minor: bigint | null;
  status: (typeof BATCH_STATUSES)[number];
  last_posted_at: string;
}

export interface DepositRow {
  processor: string;
  account: string | null;
  payout_id: string;
  reference: string | null;
  currency: string;
  amount_minor: bigint;
  due_on: string;
  expected_by: string;
  status: (typeof DEPOSIT_STATUSES)[number];
  matched_by: (typeof MATCH_METHODS)[number] | null;
  candidates: bigint;
  credit_id: string | null;
  credited_on: string | null;
  credited_currency: string | null;
  credited_minor: bigint | null;
  difference_minor: bigint | null;
}

export interface BankRow {
  account: string | null;
  line_id: string;
  booked_on: string;
  currency: string;
  /** Positive for money in. */
  amount_minor: bigint;
  status: (typeof LINE_STATUSES)[number];
  processor: string | null;
  /** The ids of its payouts or orders, with spaces between them, or the label of its rule. */
  matched_to: string | null;
  matched_by: (typeof MATCH_METHODS)[number] | Method | null;
}

export interface BreakRow {
  id: string;
  order_number: string | null;
  kind: string;
  currency: string | null;
  amount_minor: bigint | null;
  since: string | null;
  age_days: bigint | null;
  standing: 'open' | 'waiting' | 'not_due' | 'carried_in' | 'young' | 'small' | 'accepted';
  change: 'new' | 'persisting';
  assignee: string | null;
  follow_up: string | null;
  /** The latest one. */
  note: string | null;
  accepted_by: string | null;
  accepted_reason: string | null;
  account: string | null;
  source: string;
  subject: string;
  parent_id: string | null;
  suggestions: string | null;
  /** Why it is carried in, not due or waiting; for a download, what that lacks. */
  why: string | null;
  /** The break under which a waiting one is counted. */
  waits_for: string | null;
}

export interface MatchRow {
  /** The id of the capture, or of the bank's line. */
  payment_id: string;
  order_id: string;
  currency: string;
  /** The part of the payment that is for this order. */
  amount_minor: bigint;
  method: Method;
  reason: string;
  source: 'capture' | 'bank';
  /** Its `record_id` in the ledger. */
  capture_id: string;
}

export interface ReconcileTables {
  orders: OrderRow;
  ledger: LedgerRow;
  exceptions: ExceptionRow;
  accounting: AccountingRow;
  breaks: BreakRow;
  /** These three are there if an export or a bank statement was given. */
  set_aside: SetAsideRow;
  settlement: SettlementRow;
  matches: MatchRow;
  /** These two are there if a bank statement was given. */
  deposits: DepositRow;
  bank: BankRow;
}
