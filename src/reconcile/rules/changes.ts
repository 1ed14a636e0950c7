export type ReconcileStep =
  'parse' | 'scope' | 'stage' | 'classify' | 'aggregate' | 'settle' | 'match' | 'feeds' | 'breaks';

export interface RuleChange {
  /** The first step whose checkpoint it alters. */
  step: ReconcileStep;
  /** The release that brought it. */
  release: string;
  /** What holds since, in one plain sentence. */
  rule: string;
  /**
   * The files without which it changes nothing: `exports`, `bank` or a processor's id. A replay of a run that has none
   * does not quote it.
   */
  only?: string;
}

/**
 * Every change to the rules of `reconcile` that can alter a result. An entry raises its step's version, so that no
 * checkpoint outlives the rules that made it, and a replay quotes it. Add at the end; never edit a released entry.
 */
export const RULE_CHANGES: readonly RuleChange[] = [
  {
    step: 'parse',
    release: '0.2.0',
    rule: 'Outside typed feeds, an id may have letters of any script, spaces and slashes, and its # is dropped.',
  },
  { step: 'parse', release: '0.2.0', rule: 'An intact id column stands in for one that a spreadsheet has rounded.' },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'bank',
    rule: 'A bank line without a sign is a credit only if the statement shows that it is.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'bank',
    rule: 'A credit whose text points to someone else matches no payout by its amount.',
  },
  { step: 'feeds', release: '0.2.0', rule: 'A feed that was never given, or had not begun, is not silent.' },
  { step: 'parse', release: '0.2.0', rule: 'A last row with no line end is left out if its last cell was cut short.' },
  { step: 'parse', release: '0.2.0', rule: 'If every refund in a mapped file is negative, that is their sign.' },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'exports',
    rule: "A Shopify Payments row counts for its Amount, and elsewhere the buyer's amount counts only if it was converted.",
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'exports',
    rule: 'Shop Cash is a payment, and more of the ordinary types of Shopify, Stripe and PayPal are known.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'adyen',
    rule: "A chargeback in Adyen's payment accounting takes from the balance what Payable says.",
  },
  { step: 'parse', release: '0.2.0', only: 'stripe', rule: "Stripe's Taxes On Fee are fees." },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'exports',
    rule: 'Change lessens a cash payment, and a payment for several orders is split by what each lacks.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'exports',
    rule: "An instant payout is a payout of its own, and Shopify's Payout Status says if a payout is pending or failed.",
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'shopify',
    rule: "A shop's export gives each order's cancellation, payment method, balance and every payment's name.",
  },
  {
    step: 'stage',
    release: '0.2.0',
    only: 'exports',
    rule: 'Of exports that differ on an order, the one that describes the time of the cutoff best decides.',
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'exports',
    rule: 'A cancelled or voided order owes nothing from the time of its cancellation.',
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'exports',
    rule: 'A test order is set aside with its payments and refunds.',
  },
  {
    step: 'breaks',
    release: '0.2.0',
    rule: 'Money that is owed to a customer, and a refund that the shop does not show, are breaks.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'exports',
    rule: 'A dispute that is won in full is no loss, even at another exchange rate.',
  },
  {
    step: 'breaks',
    release: '0.2.0',
    only: 'exports',
    rule: 'A dispute is open until it is decided, and names its order.',
  },
  {
    step: 'breaks',
    release: '0.2.0',
    rule: 'Records that leave the inputs are a break of their file, and their own breaks are gone, not resolved.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'bank',
    rule: 'Every booked line of a bank statement is read, debits too, with its account and its balances.',
  },
  { step: 'parse', release: '0.2.0', only: 'shopify', rule: 'An export may state that the total of an order is zero.' },
  { step: 'classify', release: '0.2.0', only: 'shopify', rule: 'An order that was edited down to zero owes nothing.' },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'woocommerce',
    rule: 'An order owes nothing while the shop shows it as cancelled.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    rule: 'Payers, customers and the texts of payments are kept as hashes, for matching.',
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'exports',
    rule: 'A payment that names no known order is linked to one by a reference, by its customer, or by a rare amount.',
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'bank',
    rule: "A customer's transfer on the bank's statement is a payment of its order.",
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'shopify',
    rule: "Shopify's Presentment Amount is kept beside a row's own amount.",
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'shopify',
    rule: "Presentment Amount counts if it alone is in the order's currency, and its exchange rate is plausible.",
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'shopify',
    rule: 'A foreign buyer who got everything back is refunded in full, even at another exchange rate.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'bank',
    rule: 'A bank line whose text speaks of a reversal is one, and a line may have the label of a bank rule.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'bank',
    rule: 'A payout may arrive with others, short, long, twice or a day early, may be reversed, and may be debited.',
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'bank',
    rule: "Business days follow the currency's calendar, and a payout whose days no statement covers is waiting.",
  },
  {
    step: 'breaks',
    release: '0.2.0',
    rule: 'A bank credit that nothing explains, and a gap in a stated balance, are breaks.',
  },
  { step: 'parse', release: '0.2.0', only: 'paypal', rule: "PayPal's running balance is read." },
  {
    step: 'breaks',
    release: '0.2.0',
    rule: 'A payment and the order that it is likely to be for are one break, with suggestions.',
  },
  { step: 'settle', release: '0.2.0', only: 'paypal', rule: "A gap in PayPal's running balance is found." },
  { step: 'breaks', release: '0.2.0', rule: 'The money of the open breaks counts each cause once.' },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'exports',
    rule: "Whether the shop awaits an order's payment, and when it was paid, are read.",
  },
  {
    step: 'breaks',
    release: '0.2.0',
    rule: 'What is not yet due, is carried in, or waits for a download is not open, and that download is one break.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'bank',
    rule: "A bank table's columns are found by their headings or their cells, and its totals and balances are no lines.",
  },
  {
    step: 'settle',
    release: '0.2.0',
    only: 'bank',
    rule: "A payout's reference may hold hyphens, and a short number on a stranger's line is no reference.",
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'exports',
    rule: 'An order with the status "refunded" and no refunded amount states that its whole total was refunded.',
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'shopify',
    rule: 'A refund as store credit may draw on a payment of any kind.',
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'exports',
    rule: "An order's sales tax is read where its file states it.",
  },
  {
    step: 'parse',
    release: '0.2.0',
    only: 'bank',
    rule: "A debit that quotes an order, and that went to its customer or speaks of a refund, is that order's refund.",
  },
  {
    step: 'classify',
    release: '0.2.0',
    only: 'exports',
    rule: 'The refund of a split payment is divided among its orders, or follows the one that the shop shows as refunded.',
  },
  { step: 'breaks', release: '0.2.0', only: 'bank', rule: 'A refund by transfer counts as sent.' },
  {
    step: 'breaks',
    release: '0.2.0',
    only: 'exports',
    rule: 'A break about refunds is gone, and not resolved, if an older download of the orders has replaced a newer one.',
  },
  {
    step: 'breaks',
    release: '0.2.0',
    only: 'bank',
    rule: 'An order that the shop shows as paid by transfer waits, if no statement covers that day.',
  },
  {
    step: 'breaks',
    release: '0.2.0',
    only: 'exports',
    rule: "What waits for days that a shop's or a processor's downloads lack is counted under one break.",
  },
];
