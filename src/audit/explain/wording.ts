/** Each status and reason in words. The rules themselves are in `src/rules`. */
const RULES: Record<string, string> = {
  active_order: 'the order is valid, and was known before the cutoff',
  attributed: 'it matches its parent, and was known before the cutoff',
  duplicate: 'it repeats an earlier delivery, and a record counts once',
  superseded: 'a later state of the record was known before the cutoff',

  invalid_id: 'an id is empty, or has a character other than letters, digits and . _ : -',
  invalid_currency: 'the currency is not three capital letters',
  invalid_amount: 'the amount is not a whole number of minor units from 1 to 1,000,000,000,000',
  invalid_timestamp: 'a time is empty or cannot be read',
  not_yet_received: 'it was not received before the cutoff',
  not_yet_posted: 'it was not posted before the cutoff',
  conflicting_id: 'deliveries under this id disagree, so none of them counts',

  missing_order: 'no accepted order has the id that it names',
  missing_capture: 'no accepted capture has the id that it names',
  currency_mismatch: "its currency is not its parent's",
  refund_before_capture: 'it was posted before its capture',
  unmatched_capture_order: 'its capture belongs to no order',
};

const ORDER_RULES: Record<string, string> = {
  unpaid: 'nothing was captured',
  over_refunded: 'more was refunded than captured',
  fully_refunded: 'all that was captured was refunded',
  partially_refunded: 'part of what was captured was refunded',
  under_captured: 'less was captured than ordered, and nothing was refunded',
  over_captured: 'more was captured than ordered, and nothing was refunded',
  paid: 'what was ordered was captured, and nothing was refunded',
};

const inWords = (label: string): string => label.replaceAll('_', ' ');

export const ruleOf = (label: string): string => RULES[label] ?? inWords(label);

export const orderRuleOf = (status: string): string => ORDER_RULES[status] ?? inWords(status);
