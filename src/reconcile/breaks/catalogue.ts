// Every kind of break, in words. The console bundles this file, so it imports nothing.

/**
 * How a kind's money may also be in another break, so that the total at stake can count it once. An order is `lacking`
 * what an `unplaced` payment may be. An order's `excess` may be what is to be `returned`. Records are `lost`.
 */
export type Overlap = 'lacking' | 'unplaced' | 'excess' | 'returned' | 'lost';

export interface KindWords {
  /** A few words, for a table or an alert. */
  title: string;
  /** What happened, as a sentence. */
  meaning: string;
  /** What the break's amount is. It completes the sentence "The amount is …". */
  amount: string;
  /** What a person does about it. */
  remedy: string;
  overlap?: Overlap;
}

const ORDER_KINDS = {
  unpaid: {
    title: 'Unpaid',
    meaning: 'No payment was found for the order.',
    amount: 'what was ordered',
    remedy: 'Add the file that has its payment. If there is none, ask the customer to pay, or cancel the order.',
    overlap: 'lacking',
  },
  under_captured: {
    title: 'Paid too little',
    meaning: 'Less was paid than was ordered.',
    amount: 'what was ordered, less what was paid',
    remedy: 'Collect the rest from the customer, or accept the break and write the difference off.',
    overlap: 'lacking',
  },
  over_captured: {
    title: 'Paid too much',
    meaning: 'More was paid than was ordered, and the excess was not refunded.',
    amount: 'what was paid and kept, beyond what was ordered',
    remedy: 'Look for a second charge, and refund the excess. If the order grew, download the orders again.',
    overlap: 'excess',
  },
  over_refunded: {
    title: 'Refunded too much',
    meaning: 'More was refunded than was paid.',
    amount: 'what was refunded, less what was paid',
    remedy: 'Look for a refund that was sent twice. Ask the customer to return the excess, or write it off.',
  },
} satisfies Record<string, KindWords>;

const OWED = 'what the customer is still owed';
const SENT_BEYOND = 'what was sent beyond the refunds that the shop shows';

const REFUND_KINDS = {
  cancelled_not_refunded: {
    title: 'Cancelled, not refunded',
    meaning: 'The customer is still owed money.',
    amount: 'what was paid and kept',
    remedy: 'Refund the customer. If the money was kept on purpose, as a fee or a credit, accept the break.',
  },
  refund_not_sent: {
    title: 'Refund not sent',
    meaning: "The shop shows a refund that the processor's report does not have.",
    amount: OWED,
    remedy:
      'Send the refund. If it went by bank transfer, match the bank line to the order with "daybook match". If it was paid in another way, accept the break.',
    overlap: 'returned',
  },
  refund_unconfirmed: {
    title: 'Refund not confirmed',
    meaning: "The shop shows a refund that the processor's files do not have, and they end before the cutoff.",
    amount: 'the refund',
    remedy: "Add the processor's missing days, or look the payment up there. Send the refund only if it is not there.",
    overlap: 'returned',
  },
  refund_failed: {
    title: 'Refund failed',
    meaning: 'A refund failed, and was not sent again.',
    amount: OWED,
    remedy: 'Ask the customer where the money should go, and send it again.',
    overlap: 'returned',
  },
  refund_owed: {
    title: 'Refund owed',
    meaning: 'The shop shows that it owes the customer money, which was not refunded.',
    amount: OWED,
    remedy: 'Refund the customer, or correct the order in the shop.',
    overlap: 'returned',
  },
  refund_sent_twice: {
    title: 'Refund sent twice',
    meaning: 'The processor sent a refund twice, and the shop shows it once.',
    amount: SENT_BEYOND,
    remedy: 'Ask the customer to return the second refund, or write it off.',
  },
  refund_not_in_shop: {
    title: 'Refund not in the shop',
    meaning: 'The processor sent a refund that the shop does not show.',
    amount: SENT_BEYOND,
    remedy: 'Find out who sent it and why. Then record it in the shop, and download the orders again.',
  },
} satisfies Record<string, KindWords>;

const ITS_OWN = "the record's own amount";
const IF_READABLE = "the row's own amount, if that can be read";

/** These have the names of their reasons in the table `exceptions`. */
const RECORD_KINDS = {
  missing_order: {
    title: 'Payment without an order',
    meaning: 'The payment names no order that is in the files.',
    amount: 'the payment',
    remedy:
      'Link it to its order with "daybook match", or add the file that has that order, which may be from an earlier month. If it is no sale, accept the break.',
    overlap: 'unplaced',
  },
  missing_capture: {
    title: 'Refund without a payment',
    meaning: 'The refund names no payment that is in the files.',
    amount: 'the refund',
    remedy: 'Add the report that has the payment, which may be from an earlier month.',
  },
  currency_mismatch: {
    title: 'Wrong currency',
    meaning: 'The payment is not in the currency of its order, or the refund is not in that of its payment.',
    amount: ITS_OWN,
    remedy: 'Check that it names the right order or payment, and correct the record that is wrong.',
  },
  refund_before_capture: {
    title: 'Refund before its payment',
    meaning: 'The refund is dated before the payment that it returns.',
    amount: 'the refund',
    remedy: 'Check that it names the right payment, and that both files were read in the right time zone.',
  },
  conflicting_id: {
    title: 'Conflicting rows',
    meaning: 'Rows with the same id disagree, so none of them counts.',
    amount: 'that of the largest of the rows',
    remedy: 'Find out which version is right, and pick it with "daybook choose". The files can stay as they are.',
  },
  unmatched_reversal: {
    title: 'Reversal without its original',
    meaning: 'The row reverses a record that no file has.',
    amount: ITS_OWN,
    remedy: 'Add the earlier report, which has the record that was reversed.',
  },
  unexplained_refund_total: {
    title: 'Refund not listed',
    meaning: 'An export states more refunded than the listed refunds add up to.',
    amount: 'the stated total, less the listed refunds',
    remedy: 'Add the report that lists each refund, up to the cutoff.',
  },
  unknown_kind: {
    title: 'Unknown type of row',
    meaning: "daybook does not know the row's type or status, so the row does not count.",
    amount: IF_READABLE,
    remedy: 'Look the row up at the processor, book it by hand, and accept the break.',
    overlap: 'unplaced',
  },
  invalid_id: {
    title: 'Unreadable id',
    meaning: 'An id is empty, was rounded by a spreadsheet, or has a character that ids cannot have.',
    amount: IF_READABLE,
    remedy: 'Download the file again and do not save it from a spreadsheet, or correct the id.',
    overlap: 'unplaced',
  },
  invalid_currency: {
    title: 'Unreadable currency',
    meaning: 'The currency is not a code of three letters.',
    amount: 'not known',
    remedy: 'Correct the currency, or deliver the row again with the same id.',
  },
  invalid_amount: {
    title: 'Unreadable amount',
    meaning: 'The amount is empty, cannot be read, or is out of range.',
    amount: 'not known',
    remedy: 'Correct the amount, or deliver the row again with the same id.',
  },
  invalid_timestamp: {
    title: 'Unreadable time',
    meaning: 'A time is empty or cannot be read.',
    amount: IF_READABLE,
    remedy: 'Correct the time, or deliver the row again with the same id.',
    overlap: 'unplaced',
  },
} satisfies Record<string, KindWords>;

const SETTLEMENT_KINDS = {
  batch_differs: {
    title: 'Payout differs from its rows',
    meaning: 'What the processor paid out is not the net of the rows in that payout.',
    amount: 'the difference',
    remedy: 'Download a report that covers the whole payout. If it still differs, ask the processor.',
  },
  payout_missing: {
    title: 'Payout not at the bank',
    meaning: 'The processor sent a payout, and the bank has not credited it in time.',
    amount: 'the payout',
    remedy:
      "Check that the statement is of the account that is paid. Then ask the processor for the payout's trace id.",
  },
  payout_waiting: {
    title: 'Payout without a statement',
    meaning: 'The processor sent a payout, and no statement covers the days on which it should arrive.',
    amount: 'the payout',
    remedy: "Add the bank's statement for those days.",
  },
  payout_ambiguous: {
    title: 'Payout fits several credits',
    meaning: 'Several credits at the bank fit the payout, or its credit fits another payout too.',
    amount: 'by how much the payouts and the credits differ, or the payout if they do not',
    remedy: "Use a statement that has each credit's reference, or check them by hand and accept the break.",
  },
  payout_failed: {
    title: 'Payout failed',
    meaning: "The payout's money came back to the processor's balance.",
    amount: 'the payout',
    remedy: 'Correct the bank details at the processor, and accept the break once the money is paid out again.',
  },
  payout_differs: {
    title: 'Bank credited another amount',
    meaning: 'The bank credited the payout with another amount than the processor sent.',
    amount: 'the difference',
    remedy: "Ask the bank. If it is the bank's charge, accept the break and write it off.",
  },
  payout_credited_twice: {
    title: 'Payout credited twice',
    meaning: 'The bank shows the payout more than once.',
    amount: 'what the bank shows beyond the payout',
    remedy: 'Ask the bank and the processor. Expect the second one to be taken back, and do not book it as income.',
  },
  payout_reversed: {
    title: 'Payout reversed',
    meaning: 'The bank took the payout back, and the processor does not show that it has the money again.',
    amount: 'the payout',
    remedy:
      "Download the processor's report again. If the money is not back in its balance, ask the bank where it went.",
  },
  dispute_open: {
    title: 'Dispute open',
    meaning: 'The payment is disputed. The money is withheld, and no file shows a decision yet.',
    amount: 'what was disputed, less what was won back',
    remedy: 'Answer the dispute at the processor before its deadline.',
    overlap: 'returned',
  },
  dispute_lost: {
    title: 'Dispute lost',
    meaning: 'The payment was disputed, and this much of it is lost.',
    amount: 'what was disputed, less what was won back',
    remedy: 'Collect it from the customer, or accept the break and write it off.',
    overlap: 'returned',
  },
} satisfies Record<string, KindWords>;

const UNLISTED = 'what the balance moved by, and no line lists';

const BANK_KINDS = {
  likely_match: {
    title: 'Likely match',
    meaning: 'The payment is likely to be for a suggested order, but that is not certain.',
    amount: 'the payment',
    remedy:
      'Check the suggested orders. Link the payment to the right one with "daybook match", or turn them down with "daybook reject".',
  },
  unexplained_credit: {
    title: 'Unexplained credit',
    meaning: 'Money came into the bank account, and nothing in the files explains it.',
    amount: 'the credit',
    remedy: `If a customer sent it, link it to the order with "daybook match". If a processor did, add that processor's report. If it is interest, a tax refund or the like, add a bank rule.`,
  },
  statement_differs: {
    title: 'Statement does not add up',
    meaning: "The statement's opening balance and its lines do not come to its closing balance.",
    amount: UNLISTED,
    remedy: 'Download the statement again, with no filter, and use it in place of this one.',
  },
  statement_gap: {
    title: 'Statement missing',
    meaning: 'A statement does not open with the balance at which the one before it closed.',
    amount: UNLISTED,
    remedy: "Add the statement for the days in the break's id.",
  },
  balance_gap: {
    title: 'Gap in the running balance',
    meaning: 'The running balance moves by more or less than the rows explain.',
    amount: UNLISTED,
    remedy: "Download the days in the break's id again, with no filter, and add that file.",
  },
} satisfies Record<string, KindWords>;

const FILE_KINDS = {
  download_incomplete: {
    title: 'Download incomplete',
    meaning:
      'The files of a processor, the bank or the shop lack days before the cutoff, and other records wait for them.',
    amount: 'the money that waits, counted once where a payout holds that of the orders',
    remedy: 'Download the missing days, up to the cutoff, and add that file.',
  },
  records_missing: {
    title: 'Records missing',
    meaning: 'An earlier run counted records that are no longer among the inputs.',
    amount: 'the money of the missing records',
    remedy: 'Put the file back, or download it again. If the records were meant to go, accept the break.',
    overlap: 'lost',
  },
} satisfies Record<string, KindWords>;

export const BREAK_KINDS = {
  ...ORDER_KINDS,
  ...REFUND_KINDS,
  ...RECORD_KINDS,
  ...SETTLEMENT_KINDS,
  ...BANK_KINDS,
  ...FILE_KINDS,
};

/** Each standing of a break, in a few words. */
export const STANDING_TITLES = {
  open: 'Open',
  waiting: 'Waiting for a file',
  not_due: 'Not yet due',
  carried_in: 'Carried in',
  young: 'In grace period',
  small: 'Within tolerance',
  accepted: 'Accepted',
  decided: 'Decided',
};

export type BreakKind = keyof typeof BREAK_KINDS;

/** A stored run may have a kind that today's rules no longer find. It is shown by its name. */
export function wordsOf(kind: string): KindWords {
  if (Object.hasOwn(BREAK_KINDS, kind)) return BREAK_KINDS[kind as BreakKind];
  return {
    title: kind.replaceAll('_', ' '),
    meaning: 'Another version of daybook found this break.',
    amount: 'as that version measured it',
    remedy: 'Run the job again.',
  };
}
