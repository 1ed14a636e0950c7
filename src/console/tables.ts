// How the console presents each table of a reconciliation.

export interface TableTraits {
  about: string;
  /** The columns that lead, so that what a reader came for is on screen. The others follow as they are published. */
  first?: string[];
  /** A column of days or times. Until another order is chosen, the newest row comes first. */
  newestBy?: string;
}

export const RECONCILIATION_TABLES: Record<string, TableTraits> = {
  orders: {
    about: 'A row for each order: what was ordered, captured and refunded, and the balance that is left.',
    first: ['order_id', 'status', 'balance_minor', 'currency'],
  },
  ledger: {
    about: 'Every order, capture and refund that counts. A capture or refund is attributed if it matches its order.',
    first: ['record_id', 'status', 'amount_minor', 'currency', 'source', 'parent_id', 'posted_at'],
  },
  exceptions: {
    about: 'Every row that was refused, conflicts with another or matches no order, with the reason.',
    first: ['record_id', 'reason', 'amount_minor', 'currency', 'source', 'posted_at'],
  },
  accounting: {
    about: 'The proof that no money was lost: each total is what was attributed plus what was not matched.',
    first: ['source', 'currency', 'unmatched_minor', 'attributed_minor', 'total_minor'],
  },
  breaks: {
    about: 'The breaks as they stood when the run finished. The page Breaks also has the decisions made since.',
    first: ['id', 'standing', 'amount_minor', 'currency', 'kind', 'order_number'],
  },
  set_aside: {
    about: 'Rows of the exports that are no sale or refund, or that did not go through.',
    first: ['record_id', 'reason', 'amount_minor', 'currency', 'kind', 'processor', 'posted_at'],
  },
  settlement: {
    about: "Whether each of a processor's payouts equals its charges, less refunds, fees and disputes.",
    first: [
      'payout_id',
      'status',
      'difference_minor',
      'paid_out_minor',
      'net_minor',
      'currency',
      'last_posted_at',
      'processor',
    ],
    newestBy: 'last_posted_at',
  },
  deposits: {
    about: 'Whether each payout reached the bank. The difference is the payout less what the bank shows.',
    first: [
      'payout_id',
      'status',
      'difference_minor',
      'amount_minor',
      'currency',
      'due_on',
      'credited_on',
      'processor',
    ],
    newestBy: 'due_on',
  },
  bank: {
    about: 'Every line of the bank statements, and what it was taken for.',
    first: ['line_id', 'status', 'amount_minor', 'currency', 'booked_on', 'matched_to'],
    newestBy: 'booked_on',
  },
  matches: {
    about: 'Each payment that named no order, with the order that it was matched to, and why.',
    first: ['payment_id', 'order_id', 'amount_minor', 'currency', 'method', 'reason'],
  },
};
