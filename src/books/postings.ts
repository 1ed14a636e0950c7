// Postings are the lines of double entries, one entry for each record. The journal, the balances and the accountant's
// pack are all sums of them, so they cannot disagree.
import type { Schema } from '../core/sql.js';

/** What an account is for. Its name is the user's to choose. */
export const ROLES = [
  /** A processor's balance. `party` is the processor. */
  'clearing',
  /** Payouts that have left a processor and are not at the bank. `party` is the processor. */
  'in_transit',
  /** `party` is the account, if the statement names it. */
  'bank',
  'receivable',
  'owed_to_customers',
  /** Money that came or went, and that no order or payout explains yet. */
  'unmatched',
  /** Payments that no processor's report or statement shows, such as gift cards. `party` is the gateway, if known. */
  'other_payments',
  /** Money for orders and payouts from before the books began. */
  'carried_in',
  /** The other side of the opening balances. */
  'opening',
  'sales',
  'sales_tax',
  /** Refunds and cancellations. */
  'refunds',
  /** `party` is the processor. */
  'fees',
  /** `party` is the processor. */
  'disputes',
  /** `party` is the account that the acceptance names. */
  'write_offs',
  /** Both sides of money that a processor or the bank changed into another currency. */
  'exchange',
  /** Reserves, transfers, purchases and the like. `party` is the processor. */
  'processor_other',
  /** Bank lines that have nothing to do with sales. `party` is the label of the bank rule, if one fits. */
  'bank_other',
] as const;
export type Role = (typeof ROLES)[number];

/** The roles whose balances go on from month to month. */
export const CARRIED_ROLES: readonly Role[] = [
  'clearing',
  'in_transit',
  'bank',
  'receivable',
  'owed_to_customers',
  'unmatched',
];

/** What happened. */
export const EVENTS = [
  'opening',
  'order',
  'cancellation',
  'payment',
  'refund',
  'fee',
  'dispute',
  /** Any other row that moved a processor's balance. */
  'other',
  'payout',
  /** A payout reached the bank. */
  'deposit',
  /** Any bank line that is neither a payout nor a customer's payment. */
  'bank_line',
  'write_off',
  /** Brings what is owed to customers up to date, on the month's last day. */
  'owed',
] as const;
export type PostingEvent = (typeof EVENTS)[number];

/** Why a posting that belongs to a closed month stands in a later one. */
const CAUSES = ['late_file', 'changed_row', 'removed_row', 'decision', 'rematched', 'opening'] as const;
export type CorrectionCause = (typeof CAUSES)[number];

/** The postings with one `day`, `event`, `record`, `belongs_to` and `cause` are an entry. Each currency of it sums to zero. */
export const POSTING: Schema = {
  /** The local day on which it is booked. A correction is booked on the first day of its month. */
  day: 'DATE',
  event: 'VARCHAR',
  /** Written like a break's id: `order:ID`, `capture:ID`, `refund:ID`, `bank:LINE_ID`, `payout:…`, `fee:ID`. */
  record: 'VARCHAR',
  role: 'VARCHAR',
  party: 'VARCHAR',
  currency: 'VARCHAR',
  /** Positive for a debit. Never zero. */
  amount_minor: 'BIGINT',
  order_id: 'VARCHAR',
  /** As staff know it, or else the id. */
  order_number: 'VARCHAR',
  /** Where its row is. Null for an entry that no single row gives, such as a write-off. */
  file: 'VARCHAR',
  line: 'BIGINT',
  /** The day on which it happened. Only a correction's is not its `day`. */
  belongs_to: 'DATE',
  /** Null unless it is a correction. */
  cause: 'VARCHAR',
};
