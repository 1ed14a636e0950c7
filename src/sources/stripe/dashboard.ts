import type { ColumnRef } from '../../files/mapping/mapping.js';
import {
  beforeConversion,
  first,
  type KindRule,
  type Layout,
  type Money,
  money,
  negated,
  type Overrides,
  type When,
} from '../layouts/layout.js';
import { bySource, CHARGE_ID, DISPUTE_ID, OTHER_KINDS, QUOTED_CHARGE, REFUND_ID, validation } from './types.js';

const processor = 'stripe';

/** How the dashboard's exports head their times. Older ones name no zone. */
interface Headings {
  times: Pick<Layout, 'times'>;
  created: ColumnRef;
  dated(name: string): string;
}

const IN_UTC: Headings = {
  times: { times: 'utc' },
  created: first('Created date (UTC)', 'Created (UTC)'),
  dated: (name) => `${name} (UTC)`,
};
const WITHOUT_ZONE: Headings = { times: {}, created: first('Created', 'Created date'), dated: (name) => name };

const REFUND_TYPES = ['refund', 'payment_refund'];

/** This export calls a dispute an adjustment. */
const HIDDEN_DISPUTES: When[] = [
  { source: DISPUTE_ID },
  { type: ['adjusted_for_overdraft_transaction', 'dispute', 'dispute_reversal'] },
  { type: ['adjustment'], description: /(chargeback|dispute) .*/ },
];

/** A refund that fails comes back under its own type, or as an adjustment. */
const FAILED_REFUNDS: When[] = [
  { type: ['refund_failure'] },
  { type: ['payment_refund'], net: /\+?[0-9.,]*[1-9][0-9.,]*/ },
  { type: ['adjustment'], source: REFUND_ID },
];

const disputed: Overrides = { payment: 'Source', paymentIn: 'Description' };

const transactions = ({ times, created, dated }: Headings): Layout => ({
  report: 'stripe-transactions',
  title: "Stripe's export of all transactions",
  processor,
  precedence: 2,
  needs: ['id', 'Type', 'Source', 'Amount', 'Fee', 'Net', 'Currency', created],
  remedy: 'In Stripe, export all transactions with "All columns".',
  orderKeys: ['KEY (metadata)', 'KEY'],
  orderRemedy: 'add the column "order_id (metadata)" to the export',
  ...times,
  namesPayouts: true,
  paymentPattern: QUOTED_CHARGE,
  cells: { type: 'Type', source: 'Source', description: 'Description', net: 'Net' },
  fields: {
    id: 'id',
    alias: 'id',
    order: 'order_id (metadata)',
    amount: [beforeConversion('Customer Facing Amount', 'Customer Facing Currency'), money('Amount', 'Currency')],
    postedAt: created,
    payerEmail: first('customer_email (metadata)', 'email (metadata)'),
    payerName: 'customer_name (metadata)',
    texts: ['Description'],
    batch: 'Transfer',
    dueOn: dated('Transfer Date'),
    gross: [money('Amount', 'Currency')],
    fee: [money('Fee', 'Currency')],
    net: [money('Net', 'Currency')],
  },
  kinds: [
    validation('charge', 'payment', 'validation'),
    { kind: 'capture', when: { type: ['charge', 'payment', 'validation'] }, fields: bySource('Source', 'id') },
    ...FAILED_REFUNDS.map(
      (when): KindRule => ({ kind: 'refund_reversal', when, fields: { undoes: 'Source', parent: 'Source' } }),
    ),
    { kind: 'refund', when: { type: REFUND_TYPES, source: CHARGE_ID }, fields: { parent: 'Source' } },
    { kind: 'refund', when: { type: REFUND_TYPES }, fields: bySource('Source', 'id') },
    {
      kind: 'capture_reversal',
      when: { type: ['payment_failure_refund', 'payment_reversal'] },
      fields: { undoes: 'Source' },
    },
    { kind: 'fee', when: { type: ['stripe_fee', 'stripe_fx_fee', 'network_cost', 'tax_fee'] } },
    ...HIDDEN_DISPUTES.flatMap((when): KindRule[] => [
      { kind: 'dispute', when: { ...when, sign: ['-', '0'] }, fields: disputed },
      { kind: 'dispute_reversal', when, fields: disputed },
    ]),
    { kind: 'payout', when: { type: ['payout'] }, fields: bySource('Source', 'id') },
    { kind: 'payout_reversal', when: { type: ['payout_failure', 'payout_cancel'] }, fields: { undoes: 'Source' } },
    ...OTHER_KINDS,
  ],
});

const PAID = /paid|succeeded|(partially.)?refunded|partial refund|disputed/;

const refundedAt = ({ created, dated }: Headings): ColumnRef => first(dated('Refunded date'), created);

/** The export does not say when a dispute was decided, so its money returns on the day on which it left. */
const disputedAmount = ({ created, dated }: Headings, amount: Money): Overrides => ({
  payment: 'id',
  disputeStatus: 'Dispute Status',
  amount: [amount],
  postedAt: first(dated('Dispute Date'), created),
  gross: [amount],
  fee: null,
});

const payments = (headings: Headings): Layout => ({
  report: 'stripe-payments',
  title: "Stripe's export of payments",
  processor,
  precedence: 3,
  needs: ['id', 'Amount', 'Amount Refunded', 'Currency', 'Captured', 'Status', headings.created],
  knownBy: first('Amount Refunded', 'Captured'),
  remedy: 'In Stripe, export the payments with "All columns".',
  orderKeys: ['KEY (metadata)', 'KEY'],
  orderRemedy: 'add the column "order_id (metadata)" or "Client Reference ID" to the export',
  ...headings.times,
  isUnbatched: true,
  listsWholePayments: true,
  cells: { type: 'Status', id: 'id', captured: 'Captured', mode: 'Mode', dispute: 'Dispute Status' },
  fields: {
    id: 'id',
    order: first('order_id (metadata)', 'Client Reference ID'),
    payment: 'PaymentIntent ID',
    amount: [beforeConversion('Amount', 'Currency'), money('Converted Amount', 'Converted Currency')],
    postedAt: headings.created,
    payerEmail: first('Customer Email', 'customer_email (metadata)', 'email (metadata)'),
    payerName: first('Card Name', 'customer_name (metadata)', 'Shipping Name'),
    texts: ['Description', 'Invoice Number'],
    gross: [money('Converted Amount', 'Converted Currency')],
    fee: [{ currency: 'Converted Currency', plus: ['Fee', 'Taxes On Fee'] }],
  },
  kinds: [
    { kind: 'test', when: { mode: ['test'] }, fields: { gross: null } },
    { kind: 'attempt', when: { id: [''] }, fields: { id: null, idStem: ['Status', 'PaymentIntent ID'], gross: null } },
    { kind: 'capture', when: {} },
  ],
  states: [
    { state: 'failed', when: { type: ['failed', 'blocked'] } },
    { state: 'canceled', when: { type: ['canceled', 'cancelled', 'reversed', 'expired'] } },
    { state: 'pending', when: { type: /pending|processing|incomplete|requires_.*/ } },
    { state: 'authorized', when: { captured: ['false'] } },
    { state: null, when: { type: PAID, captured: ['true'] } },
    { state: 'unknown', when: { kind: ['capture'] } },
  ],
  also: [
    {
      kind: 'refund_total',
      suffix: ':refunded',
      when: {},
      fields: {
        parent: 'id',
        amount: [
          beforeConversion('Amount Refunded', 'Currency'),
          money('Converted Amount Refunded', 'Converted Currency'),
        ],
        postedAt: refundedAt(headings),
        stateAt: refundedAt(headings),
        gross: [negated('Converted Amount Refunded', 'Converted Currency')],
        fee: null,
      },
    },
    {
      kind: 'dispute',
      suffix: ':disputed',
      when: { dispute: /won|lost|(appeal.)?(needs.response|under.review)/ },
      fields: disputedAmount(headings, negated('Disputed Amount', 'Currency')),
    },
    {
      kind: 'dispute_reversal',
      suffix: ':won',
      when: { dispute: ['won'] },
      fields: disputedAmount(headings, money('Disputed Amount', 'Currency')),
    },
  ],
});

const payoutList = ({ times, created, dated }: Headings): Layout => ({
  report: 'stripe-payout-list',
  title: "Stripe's export of payouts",
  processor,
  precedence: 3,
  needs: ['id', 'Amount', 'Currency', 'Status', created, dated('Arrival Date')],
  knownBy: dated('Arrival Date'),
  remedy: 'In Stripe, export the payouts with "All columns".',
  ...times,
  cells: { type: 'Status', live: 'Livemode' },
  fields: {
    id: 'id',
    alias: 'Balance Transaction',
    amount: [negated('Amount', 'Currency')],
    postedAt: created,
    reference: 'Trace ID',
    dueOn: dated('Arrival Date'),
    gross: [negated('Amount', 'Currency')],
  },
  kinds: [
    { kind: 'test', when: { live: ['false'] }, fields: { gross: null } },
    { kind: 'payout', when: { type: /paid|pending|in.transit|failed|cancell?ed/ } },
  ],
  also: [
    {
      kind: 'payout_reversal',
      suffix: ':returned',
      when: { type: /failed|cancell?ed/ },
      fields: {
        alias: 'Failure Balance Transaction',
        undoes: 'id',
        amount: [money('Amount', 'Currency')],
        gross: [money('Amount', 'Currency')],
      },
    },
  ],
});

export const STRIPE_DASHBOARD = [IN_UTC, WITHOUT_ZONE].flatMap((headings) => [
  transactions(headings),
  payments(headings),
  payoutList(headings),
]);
