import { labelInWords } from '../reconcile/results/plain-words.js';
import type { OpeningBasis } from './month.js';
import type { CorrectionCause, PostingEvent } from './postings.js';

/** As the description of an entry. */
export const EVENT_TITLES: Record<PostingEvent, string> = {
  opening: 'Opening balances',
  order: 'Orders',
  cancellation: 'Cancellations',
  payment: 'Payments',
  refund: 'Refunds',
  fee: 'Fees',
  dispute: 'Disputes',
  other: 'Other movements at processors',
  payout: 'Payouts',
  deposit: 'Payouts credited by the bank',
  bank_line: 'Other bank lines',
  write_off: 'Write-offs',
  owed: 'Money owed to customers',
};

export const CAUSE_TITLES: Record<CorrectionCause, string> = {
  late_file: 'Late file',
  changed_row: 'Changed row',
  removed_row: 'Removed row',
  decision: 'Decision',
  rematched: 'Matched anew',
  opening: 'Opening balance',
};

export const BASIS_TITLES: Record<OpeningBasis, string> = {
  last_close: 'From the last close',
  stated: 'Stated in the files',
  implied: 'Implied by the files',
  given: 'Given by hand',
  unknown: 'Not known',
};

/** By a payout's status in the table `deposits`. The last two are the pack's own. */
export const IN_TRANSIT_TITLES = {
  in_transit: 'On its way',
  matched: 'Credited before it was sent',
  waiting: 'No statement for its days',
  missing: 'Overdue',
  differs: 'Credited with another amount',
  credited_twice: 'Credited twice',
  reversed: 'Taken back by the bank',
  ambiguous: 'Fits several credits',
  no_statement: 'No bank statement was given',
  other: 'Belongs to no listed payout',
};

/** A label that has no title only loses its underscores. */
export const titleIn =
  (titles: Readonly<Record<string, string>>) =>
  (label: string): string =>
    Object.hasOwn(titles, label) ? (titles[label] as string) : labelInWords(label);
