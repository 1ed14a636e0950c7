// The tables about orders, their payments and their refunds.
import { CURRENCY, type TableDescriptions } from '../../core/descriptions.js';
import type { ReconcileTables } from '../rows.js';

const UNMATCHED = {
  missing_order: 'The payment names no order that counts.',
  missing_capture: 'The refund names no payment that counts.',
  currency_mismatch: 'Its order or its payment is in another currency.',
  refund_before_capture: 'The refund is dated before its payment.',
  unmatched_capture_order: "The refund's payment is not attributed to an order.",
};

const AFTER_THE_CUTOFF = {
  not_yet_received: 'You learnt of it at or after the cutoff.',
  not_yet_posted: 'It happened at or after the cutoff.',
};

const RECORD = {
  record_id: 'The id of the order, the payment or the refund.',
  parent_id: "A payment's order, or a refund's payment.",
  currency: CURRENCY,
  amount_minor: 'Its amount.',
  posted_at: 'When it happened.',
};
const SOURCE = 'Whether it is an `order`, a `capture` (a payment) or a `refund`.';
const RECEIVED_AT = 'When you first learnt of it.';
const DELIVERIES = 'How many rows of the files state it.';

type Names = 'orders' | 'ledger' | 'exceptions' | 'accounting' | 'matches' | 'set_aside';

export const ORDER_TABLES: TableDescriptions<Pick<ReconcileTables, Names>> = {
  orders: {
    about: 'It has a row for each order that counts, sorted by `order_id`.',
    columns: {
      order_id: "The order's id.",
      currency: CURRENCY,
      expected_minor: 'What was ordered.',
      captured_minor: 'What was paid.',
      refunded_minor: 'What was paid back.',
      net_minor: 'What was paid, less what was paid back.',
      balance_minor: 'What was ordered, less the net.',
      capture_count: 'How many payments it has.',
      refund_count: 'How many refunds it has.',
      status: {
        holds: 'Where the order stands. The first status that fits decides.',
        labels: {
          cancelled: 'Nothing was paid, and the shop shows that the order was cancelled.',
          unpaid: 'Nothing was paid.',
          over_refunded: 'More was refunded than was paid.',
          fully_refunded: 'All that was paid was refunded.',
          partially_refunded: 'Something was refunded.',
          under_captured: 'Less was paid than was ordered.',
          over_captured: 'More was paid than was ordered.',
          paid: 'Exactly what was ordered was paid.',
        },
      },
    },
  },
  ledger: {
    about: 'It has a row for each order, payment and refund that counts, sorted by `source` and `record_id`.',
    columns: {
      source: SOURCE,
      ...RECORD,
      received_at: RECEIVED_AT,
      deliveries: DELIVERIES,
      status: {
        holds: 'Whether its money counts towards an order.',
        labels: { active_order: 'It is an order.', attributed: 'Its money counts towards an order.', ...UNMATCHED },
      },
    },
  },
  exceptions: {
    about:
      'It has a row for each row that was refused, each version of a conflicting record, and each record that is unmatched or refunded too much. It is sorted by `source`, `record_id` and `reason`.',
    columns: {
      source: SOURCE,
      ...RECORD,
      received_at: RECEIVED_AT,
      deliveries: DELIVERIES,
      reason: {
        holds: 'Why it is listed.',
        labels: {
          invalid_id: 'An id is empty, or has a character that ids cannot have, such as a quote or a comma.',
          invalid_currency: 'The currency is not three capital letters.',
          invalid_amount: 'The amount is not from 1 to 10¹² minor units.',
          invalid_timestamp: 'A time is missing.',
          ...AFTER_THE_CUTOFF,
          conflicting_id: 'Rows with this id disagree, so none counts until a person chooses one.',
          ...UNMATCHED,
          over_refunded: "The payment's refunds exceed it. Its money still counts.",
          unknown_kind:
            "daybook does not know the row's type or status. Its source is `refund` for money out, and otherwise `capture`.",
          unmatched_reversal: 'The row reverses a record that no file has.',
          unexplained_refund_total: 'A download states this much more refunded than the listed refunds add up to.',
        },
      },
    },
  },
  accounting: {
    about: 'It has a row for the payments of each currency, and one for its refunds.',
    columns: {
      source: 'Whether the row totals each `capture` (a payment) or each `refund`.',
      currency: CURRENCY,
      records: 'How many there are.',
      deliveries: 'How many rows of the files state them.',
      total_minor: 'All their money. It is always the sum of the next two columns.',
      attributed_minor: 'The money that counts towards an order.',
      unmatched_minor: 'The money that counts towards none.',
    },
  },
  matches: {
    about:
      'It has a row for each link between a payment and an order that was not made by id. A run has it if a download or a bank statement was given.',
    columns: {
      payment_id: "The payment's id, or the bank line's.",
      order_id: "The order's id.",
      currency: CURRENCY,
      amount_minor: 'The part of the payment that is for this order. A refund by transfer is negative.',
      method: {
        holds: 'How the link was made.',
        labels: {
          decision: 'A person made the link.',
          reference: "The payment's text has the order's number, and enough else agrees.",
          customer: "The payer is the order's customer, and the amount and the time fit just one order.",
          amount_and_time: 'The two fit only each other in amount and time, and that is too unlikely to be chance.',
        },
      },
      reason: 'Why, in words.',
      source: "Whether the payment is a processor's `capture` or a line at the `bank`.",
      capture_id: "The payment's `record_id` in the ledger.",
    },
  },
  set_aside: {
    about:
      'It lists the rows of downloads that count as no order, payment or refund. A run has it if a download or a bank statement was given.',
    columns: {
      processor: 'The processor or the shop whose download has the row.',
      report: 'The layout of that download.',
      kind: 'What daybook takes the row for, such as `fee` or `payout`.',
      type: "The processor's own word for the row.",
      reason: {
        holds: 'Why it does not count.',
        labels: {
          not_a_sale: 'It is a fee, a dispute, a payout, a reserve, a line item or the like. Its `kind` says which.',
          pending: 'It was still pending at the cutoff.',
          authorized: 'The payment was authorised, and had not been taken by the cutoff.',
          failed: 'It failed.',
          canceled: 'It was cancelled.',
          denied: 'It was denied.',
          won: 'It is a dispute that was won.',
          memo: 'It only informs, and moves no money.',
          reversed: 'Another row undid it.',
          applied: 'It is a reversal that undid or reduced a record, or a cancellation that cancels its order.',
          not_applied: 'It is a cancellation that does not cancel its order.',
          split: 'It is a payment for several orders, whose shares count in its place.',
          not_split: 'It is a share of a payment that stays whole.',
          covered: 'A more detailed report counts the same money.',
          test: 'It is a test order, or the payment or the refund of one.',
          unexplained: 'The shop shows this much more refunded than the refunds that count add up to.',
          ...AFTER_THE_CUTOFF,
        },
      },
      ...RECORD,
      record_id: "The row's id.",
      deliveries: DELIVERIES,
    },
  },
};
