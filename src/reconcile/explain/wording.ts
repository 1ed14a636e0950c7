/** Each status and reason in words. The rules themselves are in `src/reconcile/rules`. */
const RULES: Record<string, string> = {
  active_order: 'the order is valid, and was known before the cutoff',
  attributed: 'it matches its parent, and was known before the cutoff',
  duplicate: 'it repeats an earlier delivery, and a record counts once',
  superseded: 'a later state of the record, or a more detailed report of it, decides',
  not_chosen: 'a person chose another version of the record',

  invalid_id: 'an id is empty, was rounded by a spreadsheet, or has a character that ids cannot have, such as a quote',
  invalid_currency: 'the currency is not three capital letters',
  invalid_amount: 'the amount is not a whole number of minor units from 1 to 1,000,000,000,000',
  invalid_timestamp: 'a time is empty or cannot be read',
  filtered: 'the "where" of the mapping leaves it out, so it was not read',
  not_yet_received: 'it was not received before the cutoff',
  not_yet_posted: 'it was not posted before the cutoff',
  conflicting_id: 'deliveries under this id disagree, so none of them counts',

  missing_order: 'no accepted order has the id that it names',
  missing_capture: 'no accepted capture has the id that it names',
  currency_mismatch: "its currency is not its parent's",
  refund_before_capture: 'it was posted before its capture',
  unmatched_capture_order: 'its capture belongs to no order',

  unknown_kind: 'daybook does not know its type or status',
  unmatched_reversal: 'it reverses a record that no file has',
  unexplained_refund_total: 'it states more refunded than the listed refunds come to',
  unexplained: 'it states more refunded than the refunds that were known before the cutoff',
  explained: 'it is a stated total, and the listed refunds agree with it',
  exceeded: 'it states less refunded than the refunds that were known before the cutoff',
  restated: 'another export describes the order at the time of the cutoff better',
  not_applied: 'the order does not count, or was not void at the cutoff',
  test: 'it belongs to a test, and no money moved',
  applied: 'it cancels or reduces an earlier record, and does not count itself',
  split: 'it pays for several orders, and the share of each counts in its place',
  not_split: 'what the orders of this payment lack does not add up to it, so it stays whole',
  reversed: 'a later row reverses it',
  covered: 'a more detailed report lists the same money',
  not_a_sale: "it changes no order's figures; fees, payouts and disputes count in the settlement",
  pending: 'the last state known before the cutoff is pending',
  authorized: 'the money was authorized, and not captured before the cutoff',
  failed: 'the last state known before the cutoff is failed',
  canceled: 'the last state known before the cutoff is canceled',
  won: 'the dispute was won',
  denied: 'the last state known before the cutoff is denied',
  settled: "it moved the processor's balance before the cutoff",
  listed_again: 'another row lists the same movement, and that one decides',
};

const ORDER_RULES: Record<string, string> = {
  cancelled: 'it was cancelled before the cutoff, and nothing was captured',
  unpaid: 'nothing was captured',
  over_refunded: 'more was refunded than captured',
  fully_refunded: 'all that was captured was refunded',
  partially_refunded: 'part of what was captured was refunded',
  under_captured: 'less was captured than ordered, and nothing was refunded',
  over_captured: 'more was captured than ordered, and nothing was refunded',
  paid: 'what was ordered was captured, and nothing was refunded',
};

const CANCELLED_ORDER_RULES: Record<string, string> = {
  over_captured: 'it was cancelled, and nothing of what was captured was refunded',
  partially_refunded: 'it was cancelled, and only part of what was captured was refunded',
  fully_refunded: 'it was cancelled, and all that was captured was refunded',
};

const BATCH_RULES: Record<string, string> = {
  closed: 'what was paid out is exactly the net of its rows',
  differs: 'what was paid out is not the net of its rows',
  open: 'no payout for it was known before the cutoff',
  unstated: 'the report names the payout but does not state its amount',
};

const DEPOSIT_RULES: Record<string, string> = {
  matched: 'the bank shows exactly its money',
  differs: 'the bank shows another amount',
  credited_twice: 'the bank shows it more than once',
  reversed: 'the bank took it back',
  in_transit: 'no credit matches, and its window is still open',
  waiting: 'no credit matches, and no statement covers all the days of its window',
  missing: 'no credit matches, and its window has passed',
  failed: "its money came back to the processor's balance",
  ambiguous: 'several credits fit it, or its credit fits another payout too',
};

const MATCH_RULES: Record<string, string> = {
  reference: "the bank quotes the payout's id or reference",
  amount: 'the amount is the same, on a day within the window',
  sum: 'the line names the processor, and the amounts add up exactly',
  nearest: 'the line names the processor, and no other is nearly as close in amount',
};

const LINE_RULES: Record<string, string> = {
  possible_payout: "it has the payout's amount, but it has rivals or lies outside the payout's window",
  rule: 'it is no payout, and has the text of one of the bank rules',
  other_debit: 'it brought no money in, is no payout, and has the text of no bank rule',
  customer_payment: 'it is a transfer from or to the customer of that order',
  unexplained: "it is no payout nor an order's payment, and has the text of no bank rule",
};

const inWords = (label: string): string => label.replaceAll('_', ' ');

export const ruleOf = (label: string): string => RULES[label] ?? inWords(label);

export const orderRuleOf = (status: string, isCancelled: boolean): string =>
  (isCancelled ? CANCELLED_ORDER_RULES[status] : undefined) ?? ORDER_RULES[status] ?? inWords(status);

export const batchRuleOf = (status: string): string => BATCH_RULES[status] ?? inWords(status);

type Matched = { status: string; matched_by: string | null };

export const depositRuleOf = ({ status, matched_by }: Matched): string =>
  [DEPOSIT_RULES[status] ?? inWords(status), ...(matched_by ? [MATCH_RULES[matched_by]] : [])].join('; ');

export const lineRuleOf = ({ status, matched_by }: Matched): string =>
  LINE_RULES[status] ?? MATCH_RULES[matched_by ?? ''] ?? inWords(status);
