// The table of breaks, and the standings, changes and ids that a break can have.
import { CURRENCY, ORDER_NUMBER, type TableDescription } from '../../core/descriptions.js';
import type { BreakKind } from '../breaks/catalogue.js';
import type { CHANGES, STANDINGS } from '../breaks/rules/model.js';
import type { BreakRow } from '../rows.js';

/** The first that applies decides. */
export const STANDING_MEANINGS: Record<(typeof STANDINGS)[number], string> = {
  accepted: 'Somebody accepted the break as it is.',
  decided: 'Somebody has settled it by hand since the run. The next run takes that decision in.',
  carried_in: 'It belongs before the day on which the books begin, which `--from` gives.',
  not_due: 'The customer still has time to pay, as `--terms` says.',
  waiting: 'It waits for a file, and is counted under the break about that file.',
  small: "Its amount is at most its currency's `--tolerance`.",
  young: 'It is younger than `--grace-days`.',
  open: 'It needs a person.',
};

export const CHANGE_MEANINGS: Record<(typeof CHANGES)[number], string> = {
  new: 'The break was not there at the earlier cutoff, or it was not open then and is now.',
  persisting: 'It was there already, perhaps with another kind or amount.',
  resolved: 'It was there, and has been put right.',
  gone: 'It was there, and its records have left the inputs.',
};

export const BREAKS_TABLE: TableDescription<BreakRow> = {
  about:
    'It has a row for each break that stood at the cutoff, with the decisions that the run knew. The open breaks come first, largest first.',
  columns: {
    id: "The break's id, such as `order:1001`. It stays the same while the kind and the amount change.",
    order_number: ORDER_NUMBER,
    kind: 'What is wrong, as one of the [kinds of break](breaks.md).',
    currency: CURRENCY,
    amount_minor: 'The money that is concerned. Each kind says what that is.',
    since: 'When the break began.',
    age_days: 'The whole days from then to the cutoff.',
    standing: 'Whether it is open, as one of the [standings](breaks.md#standings).',
    change: "Whether it is `new` or `persisting` since the job's earlier cutoff.",
    assignee: 'Who is to deal with it.',
    follow_up: 'The day on which to look at it again.',
    note: 'The latest note on it.',
    accepted_by: 'Who accepted it, if that acceptance still holds.',
    accepted_reason: 'Why it was accepted.',
    account: 'The account to which the acceptance writes it off.',
    source: 'The first part of its id, such as `order` or `payout`.',
    subject: 'The rest of its id.',
    parent_id: 'The record that it names, such as the order of a payment.',
    suggestions: 'The orders that a likely match may be for, with the reasons.',
    why: 'Why it is carried in, not due or waiting. For a download, it says what that lacks.',
    waits_for: 'The break under which it waits.',
  },
};

interface Identity {
  /** The forms that its id takes. */
  ids: string[];
  /** It ends the sentence "Its age counts from …". */
  since: string;
}

const OF_ORDER: Identity = { ids: ['order:ID'], since: 'the order' };
const OF_REFUNDS: Identity = { ids: ['refunds:ORDER'], since: 'the cancellation, the refund or the order' };
const OF_RECORD: Identity = { ids: ['order:ID', 'capture:ID', 'refund:ID'], since: "the record's own time" };
const OF_PAYMENT_OR_REFUND: Identity = { ...OF_RECORD, ids: ['capture:ID', 'refund:ID'] };
const OF_REFUND: Identity = { ...OF_RECORD, ids: ['refund:ID'] };
const OF_PAYOUT: Identity = { ids: ['payout:PROCESSOR:ID:CURRENCY'], since: 'the day on which the payout was due' };
const OF_DISPUTE: Identity = { ids: ['dispute:PROCESSOR:PAYMENT:CURRENCY'], since: 'the dispute' };
const OF_BALANCE: Identity = { ids: ['balance:ACCOUNT:CURRENCY:DAYS'], since: 'the first of those days' };

export const BREAK_IDENTITIES: Record<BreakKind, Identity> = {
  unpaid: OF_ORDER,
  under_captured: OF_ORDER,
  over_captured: OF_ORDER,
  over_refunded: { ids: ['order:ID', 'capture:ID'], since: "the order, or from the payment's last refund" },
  cancelled_not_refunded: OF_REFUNDS,
  refund_not_sent: OF_REFUNDS,
  refund_unconfirmed: OF_REFUNDS,
  refund_failed: OF_REFUNDS,
  refund_owed: OF_REFUNDS,
  refund_sent_twice: OF_REFUNDS,
  refund_not_in_shop: OF_REFUNDS,
  missing_order: { ...OF_RECORD, ids: ['capture:ID'] },
  missing_capture: OF_REFUND,
  currency_mismatch: OF_PAYMENT_OR_REFUND,
  refund_before_capture: OF_REFUND,
  conflicting_id: OF_RECORD,
  unmatched_reversal: OF_PAYMENT_OR_REFUND,
  unexplained_refund_total: OF_REFUND,
  unknown_kind: OF_PAYMENT_OR_REFUND,
  invalid_id: OF_RECORD,
  invalid_currency: OF_RECORD,
  invalid_amount: OF_RECORD,
  invalid_timestamp: OF_RECORD,
  batch_differs: { ids: ['batch:PROCESSOR:ID:CURRENCY'], since: "the batch's last row" },
  payout_missing: OF_PAYOUT,
  payout_waiting: OF_PAYOUT,
  payout_ambiguous: OF_PAYOUT,
  payout_failed: OF_PAYOUT,
  payout_differs: OF_PAYOUT,
  payout_credited_twice: OF_PAYOUT,
  payout_reversed: OF_PAYOUT,
  dispute_open: OF_DISPUTE,
  dispute_lost: OF_DISPUTE,
  likely_match: { ids: ['capture:ID', 'bank:LINE_ID'], since: 'the payment' },
  unexplained_credit: { ids: ['bank:LINE_ID'], since: 'the day on which the credit was booked' },
  statement_differs: OF_BALANCE,
  statement_gap: OF_BALANCE,
  balance_gap: OF_BALANCE,
  download_incomplete: {
    ids: ['download:PROCESSOR', 'download:bank', 'download:orders'],
    since: 'the end of the files, or the oldest record that waits for earlier days',
  },
  records_missing: { ids: ['file:FILE:CURRENCY'], since: 'the first cutoff that lacked the records' },
};
