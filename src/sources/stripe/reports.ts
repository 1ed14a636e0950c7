import { beforeConversion, first, type Layout, money, negated, type Overrides } from '../layouts/layout.js';
import { bySource, OTHER_KINDS, QUOTED_CHARGE, validation } from './types.js';

const processor = 'stripe';

const itemizedDispute: Overrides = { payment: first('charge_id', 'source_id'), paymentIn: 'description' };
const itemizedSale = bySource('source_id', 'balance_transaction_id');

/** `created` is in whatever zone was chosen for the download. */
const itemized = (created: string, times: 'utc' | 'local'): Layout => ({
  report: 'stripe-itemized',
  title: 'a Stripe itemized report',
  processor,
  precedence: 0,
  needs: ['balance_transaction_id', 'reporting_category', 'gross', 'fee', 'net', 'currency', created],
  remedy: 'In Stripe, download the report as "Itemized" with "All columns".',
  orderKeys: ['payment_metadata[KEY]', 'KEY'],
  orderRemedy: 'add the columns source_id, charge_id and payment_metadata[order_id] to the download',
  times,
  namesPayouts: true,
  paymentPattern: QUOTED_CHARGE,
  cells: { type: 'reporting_category' },
  fields: {
    id: 'balance_transaction_id',
    alias: 'balance_transaction_id',
    order: first('payment_metadata[order_id]', 'order_id'),
    parent: first('charge_id', 'payment_intent_id'),
    payment: 'payment_intent_id',
    amount: [beforeConversion('customer_facing_amount', 'customer_facing_currency'), money('gross', 'currency')],
    postedAt: created,
    payerEmail: 'customer_email',
    payerName: 'customer_name',
    texts: ['description', 'invoice_number'],
    batch: 'automatic_payout_id',
    reference: 'trace_id',
    dueAt: first('automatic_payout_effective_at_utc', 'automatic_payout_effective_at'),
    gross: [money('gross', 'currency')],
    fee: [money('fee', 'currency')],
    net: [money('net', 'currency')],
  },
  kinds: [
    validation('charge'),
    { kind: 'capture', when: { type: ['charge'] }, fields: itemizedSale },
    { kind: 'refund', when: { type: ['refund'] }, fields: itemizedSale },
    { kind: 'refund_reversal', when: { type: ['refund_failure'] }, fields: { undoes: 'source_id' } },
    {
      kind: 'capture_reversal',
      when: { type: ['charge_failure'] },
      fields: { undoes: first('charge_id', 'source_id') },
    },
    {
      kind: 'partial_capture_reversal',
      when: { type: ['partial_capture_reversal'] },
      fields: { undoes: first('charge_id', 'source_id') },
    },
    { kind: 'fee', when: { type: ['fee', 'network_cost', 'tax'] } },
    { kind: 'dispute', when: { type: ['dispute'] }, fields: itemizedDispute },
    { kind: 'dispute_reversal', when: { type: ['dispute_reversal'] }, fields: itemizedDispute },
    { kind: 'payout', when: { type: ['payout'] }, fields: itemizedSale },
    { kind: 'payout_reversal', when: { type: ['payout_reversal'] }, fields: { undoes: 'source_id' } },
    ...OTHER_KINDS,
  ],
});

const turned = { gross: [negated('gross', 'currency')] };

/** The balance change report leaves payouts to this one. Only the category says which way their money went. */
const payouts = (effective: string, times: 'utc' | 'local'): Layout => ({
  report: 'stripe-payouts',
  title: "Stripe's itemized payouts",
  processor,
  precedence: 1,
  needs: ['payout_id', 'balance_transaction_id', 'reporting_category', 'gross', 'fee', 'currency', effective],
  remedy: 'In Stripe, download the payouts as "Itemized" with "All columns".',
  times,
  cells: { type: 'reporting_category' },
  fields: {
    id: 'payout_id',
    alias: 'balance_transaction_id',
    amount: [money('gross', 'currency')],
    postedAt: effective,
    reference: 'trace_id',
    dueAt: 'payout_expected_arrival_date',
    gross: [money('gross', 'currency')],
    fee: [money('fee', 'currency')],
  },
  kinds: [
    { kind: 'payout', when: { type: ['payout'], sign: ['+'] }, fields: turned },
    { kind: 'payout', when: { type: ['payout'] } },
    {
      kind: 'payout_reversal',
      when: { type: ['payout_reversal'], sign: ['-'] },
      fields: { ...turned, undoes: 'payout_id' },
    },
    { kind: 'payout_reversal', when: { type: ['payout_reversal'] }, fields: { undoes: 'payout_id' } },
  ],
});

export const ITEMIZED_IN_UTC = itemized('created_utc', 'utc');

export const STRIPE_REPORTS = [
  ITEMIZED_IN_UTC,
  itemized('created', 'local'),
  payouts('effective_at_utc', 'utc'),
  payouts('effective_at', 'local'),
];
