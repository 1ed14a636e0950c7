import type { Source } from '../mapping/mapping.js';
import { first, type KindRule, type Layout, money, type Overrides, type When } from './layout.js';

const processor = 'stripe';

const CHARGE_ID = /(ch|py)_.*/;
const DISPUTE_ID = /(dp|du)_.*/;
const RESERVES = /.*reserve.*|payout_minimum_balance_.*|unreconciled_customer_funds/;
const TRANSFERS = /(transfer|topup|platform_earning|application_fee|connect|advance|financing|issuing)(_.*)?/;
const ADJUSTMENTS = /(other_)?adjustment|contribution|(anticipation|climate|obligation|stripe_balance)_.*/;

/** A dispute and its reversal share a source, so only sales and payouts go by theirs. */
const bySource = (source: string, transaction: string): Overrides => ({ id: first(source, transaction) });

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
  cells: { type: 'reporting_category' },
  fields: {
    id: 'balance_transaction_id',
    alias: 'balance_transaction_id',
    order: first('payment_metadata[order_id]', 'order_id'),
    parent: first('charge_id', 'payment_intent_id'),
    payment: 'payment_intent_id',
    amount: [money('customer_facing_amount', 'customer_facing_currency'), money('gross', 'currency')],
    postedAt: created,
    batch: 'automatic_payout_id',
    reference: 'trace_id',
    dueOn: first('automatic_payout_effective_at_utc', 'automatic_payout_effective_at'),
    gross: [money('gross', 'currency')],
    fee: [money('fee', 'currency')],
    net: [money('net', 'currency')],
  },
  kinds: [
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
    { kind: 'dispute', when: { type: ['dispute'] }, fields: { payment: first('charge_id', 'source_id') } },
    {
      kind: 'dispute_reversal',
      when: { type: ['dispute_reversal'] },
      fields: { payment: first('charge_id', 'source_id') },
    },
    { kind: 'payout', when: { type: ['payout'] }, fields: itemizedSale },
    { kind: 'payout_reversal', when: { type: ['payout_reversal'] }, fields: { undoes: 'source_id' } },
    { kind: 'reserve', when: { type: RESERVES } },
    { kind: 'transfer', when: { type: TRANSFERS } },
    { kind: 'adjustment', when: { type: ADJUSTMENTS } },
  ],
});

const REFUND_TYPES = ['refund', 'payment_refund'];

/** This export calls a dispute an adjustment. */
const HIDDEN_DISPUTES: When[] = [
  { source: DISPUTE_ID },
  { type: ['adjustment'], description: /(chargeback|dispute) .*/ },
];

const transactions: Layout = {
  report: 'stripe-transactions',
  title: "Stripe's export of all transactions",
  processor,
  precedence: 2,
  needs: ['id', 'Type', 'Source', 'Amount', 'Fee', 'Net', 'Currency', 'Created (UTC)'],
  remedy: 'In Stripe, export all transactions with "All columns".',
  orderKeys: ['KEY (metadata)', 'KEY'],
  orderRemedy: 'add the column "order_id (metadata)" to the export',
  times: 'utc',
  namesPayouts: true,
  cells: { type: 'Type', source: 'Source', description: 'Description' },
  fields: {
    id: 'id',
    alias: 'id',
    order: 'order_id (metadata)',
    amount: [money('Customer Facing Amount', 'Customer Facing Currency'), money('Amount', 'Currency')],
    postedAt: 'Created (UTC)',
    batch: 'Transfer',
    dueOn: 'Transfer Date (UTC)',
    gross: [money('Amount', 'Currency')],
    fee: [money('Fee', 'Currency')],
    net: [money('Net', 'Currency')],
  },
  kinds: [
    { kind: 'capture', when: { type: ['charge', 'payment'] }, fields: bySource('Source', 'id') },
    { kind: 'refund', when: { type: REFUND_TYPES, source: CHARGE_ID }, fields: { parent: 'Source' } },
    { kind: 'refund', when: { type: REFUND_TYPES }, fields: bySource('Source', 'id') },
    { kind: 'refund_reversal', when: { type: ['refund_failure'] }, fields: { undoes: 'Source', parent: 'Source' } },
    { kind: 'capture_reversal', when: { type: ['payment_failure_refund'] }, fields: { undoes: 'Source' } },
    { kind: 'fee', when: { type: ['stripe_fee', 'stripe_fx_fee', 'network_cost', 'tax_fee'] } },
    ...HIDDEN_DISPUTES.flatMap((when): KindRule[] => [
      { kind: 'dispute', when: { ...when, sign: ['-', '0'] }, fields: { payment: 'Source' } },
      { kind: 'dispute_reversal', when, fields: { payment: 'Source' } },
    ]),
    { kind: 'payout', when: { type: ['payout'] }, fields: bySource('Source', 'id') },
    { kind: 'payout_reversal', when: { type: ['payout_failure', 'payout_cancel'] }, fields: { undoes: 'Source' } },
    { kind: 'reserve', when: { type: RESERVES } },
    { kind: 'transfer', when: { type: TRANSFERS } },
    { kind: 'adjustment', when: { type: ADJUSTMENTS } },
  ],
};

const created = first('Created date (UTC)', 'Created (UTC)');
const PAID = /paid|succeeded|(partially.)?refunded|partial refund|disputed/;

const payments: Layout = {
  report: 'stripe-payments',
  title: "Stripe's export of payments",
  processor,
  precedence: 3,
  needs: ['id', 'Amount', 'Amount Refunded', 'Currency', 'Captured', 'Status', created],
  remedy: 'In Stripe, export the payments with "All columns".',
  orderKeys: ['KEY (metadata)', 'KEY'],
  orderRemedy: 'add the column "order_id (metadata)" or "Client Reference ID" to the export',
  times: 'utc',
  isUnbatched: true,
  cells: { type: 'Status', id: 'id', captured: 'Captured', mode: 'Mode', dispute: 'Dispute Status' },
  fields: {
    id: 'id',
    order: first('order_id (metadata)', 'Client Reference ID'),
    payment: 'PaymentIntent ID',
    amount: [money('Amount', 'Currency')],
    postedAt: created,
    gross: [money('Converted Amount', 'Converted Currency')],
    fee: [money('Fee', 'Converted Currency')],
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
        amount: [money('Amount Refunded', 'Currency')],
        postedAt: first('Refunded date (UTC)', created),
        stateAt: first('Refunded date (UTC)', created),
        gross: [{ minus: ['Converted Amount Refunded'], currency: 'Converted Currency' }],
        fee: null,
      },
    },
    {
      kind: 'dispute',
      suffix: ':disputed',
      when: { dispute: /lost|needs.response|under.review/ },
      fields: {
        payment: 'id',
        amount: [{ minus: ['Disputed Amount'], currency: 'Currency' }],
        postedAt: first('Dispute Date (UTC)', created),
        gross: [{ minus: ['Disputed Amount'], currency: 'Currency' }],
        fee: null,
      },
    },
  ],
};

/** A field of the object, whether it stands alone or inside an event. */
const field = (...paths: string[]): Source => first(...paths.flatMap((path) => [`data.object.${path}`, path]));

const captured = { amount: [money(field('amount_captured', 'amount'), field('currency'))] };
const SUCCEEDED = { object: ['charge'], status: ['succeeded'], captured: ['true'] };
const SAME_MONEY = /(payment|setup)_intent|checkout\..*|invoice.*|credit_note|balance.*|quote|order/;
const NO_MONEY =
  /(customer|subscription|account|tax|payment_(method|link)|radar|billing).*|price|product|plan|coupon|promotion_code|discount|card|source|mandate|review|file/;

/** An event says when its state began. A bare object shows the state on the day of the download, which it does not say. */
const bareOrInEvent = <Rule extends KindRule>(rule: Rule): Rule[] => [
  { ...rule, when: { ...rule.when, outer: ['charge', 'refund'] }, fields: { ...rule.fields, stateAt: null } },
  { ...rule, when: { ...rule.when, outer: ['event'] } },
];

const objects: Layout = {
  report: 'stripe-objects',
  title: "Stripe's objects and events",
  processor,
  precedence: 1,
  needs: ['object', 'id', 'created'],
  remedy: 'Write each charge, refund or event whole, on a line of its own.',
  orderKeys: ['data.object.metadata.KEY', 'metadata.KEY'],
  orderRemedy: 'set the metadata order_id on each payment',
  times: 'unix',
  exponents: { ISK: 2, UGX: 2, MGA: 0 },
  cells: {
    type: first('type', 'object'),
    outer: 'object',
    object: field('object'),
    status: field('status'),
    captured: field('captured'),
    live: field('livemode'),
  },
  fields: {
    id: field('id'),
    order: field('metadata.order_id'),
    parent: field('charge.id', 'charge', 'payment_intent.id', 'payment_intent'),
    payment: field('payment_intent.id', 'payment_intent'),
    alias: field('balance_transaction.id', 'balance_transaction'),
    amount: [money(field('amount'), field('currency'))],
    postedAt: field('created'),
    receivedAt: 'created',
    stateAt: 'created',
  },
  kinds: [
    { kind: 'test', when: { live: ['false'] } },
    {
      kind: 'capture',
      when: { ...SUCCEEDED, type: ['charge.captured'] },
      fields: { ...captured, postedAt: 'created' },
    },
    ...bareOrInEvent({ kind: 'capture', when: SUCCEEDED, fields: captured }),
    ...bareOrInEvent({ kind: 'capture', when: { object: ['charge'] } }),
    ...bareOrInEvent({ kind: 'refund', when: { object: ['refund'] } }),
    { kind: 'dispute', when: { object: ['dispute'] }, fields: { payment: field('charge.id', 'charge') } },
    { kind: 'payout', when: { object: ['payout'] } },
    { kind: 'transfer', when: { object: TRANSFERS } },
    { kind: 'memo', when: { object: SAME_MONEY } },
    { kind: 'memo', when: { object: NO_MONEY } },
  ],
  states: [
    { state: 'failed', when: { status: ['failed'] } },
    { state: 'canceled', when: { status: ['canceled'] } },
    { state: 'won', when: { kind: ['dispute'], status: ['won'] } },
    // An inquiry takes no money.
    { state: 'memo', when: { kind: ['dispute'], status: /warning_.*|prevented/ } },
    { state: 'pending', when: { status: ['pending', 'requires_action'] } },
    { state: 'authorized', when: { kind: ['capture'], status: ['succeeded'], captured: ['false'] } },
    { state: null, when: SUCCEEDED },
    { state: null, when: { kind: ['refund'], status: ['succeeded'] } },
    { state: 'unknown', when: { kind: ['capture', 'refund'] } },
  ],
  also: bareOrInEvent({
    kind: 'capture_refund_check',
    suffix: ':amount_refunded',
    when: {},
    fields: {
      parent: field('id'),
      alias: null,
      amount: [money(field('amount_refunded'), field('currency'))],
      postedAt: 'created',
    },
  }),
};

export const STRIPE = [itemized('created_utc', 'utc'), itemized('created', 'local'), transactions, payments, objects];
