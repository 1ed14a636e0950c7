import type { ColumnRef } from '../../files/mapping/mapping.js';
import { anyOf, first, type KindRule, type Layout, money } from '../layouts/layout.js';

/** A field of the object, whether it stands alone or inside an event. */
const field = (...paths: string[]): ColumnRef => first(...paths.flatMap((path) => [`data.object.${path}`, path]));

const captured = { amount: [money(field('amount_captured', 'amount'), field('currency'))] };
const SUCCEEDED = { object: ['charge'], status: ['succeeded'], captured: ['true'] };
const SAME_MONEY = anyOf(
  '(payment|setup)_intent|payment_(attempt_)?record',
  'checkout\\..*|invoice.*|credit_note|quote|order',
  '(cash_)?balance.*',
);
const NO_MONEY = anyOf(
  '(customer|subscription|account|tax|payment_(method|link)|radar|billing).*',
  '(terminal|reporting|identity|entitlements|financial_connections|test_helpers)\\..*',
  'price|product|plan|coupon|promotion_code|discount|shipping_rate',
  'card|bank_account|source|mandate|setup_attempt|review|file|person|capability|scheduled_query_run',
);
const TRANSFERS = anyOf(
  '(transfer|topup|application_fee|connect|issuing|treasury|reserve|climate)([._].*)?',
  'fee_refund',
);

/** An event says when its state began. A bare object shows the state on the day of the download, which it does not say. */
const bareOrInEvent = <Rule extends KindRule>(rule: Rule): Rule[] => [
  { ...rule, when: { ...rule.when, outer: ['charge', 'refund'] }, fields: { ...rule.fields, stateAt: null } },
  { ...rule, when: { ...rule.when, outer: ['event'] } },
];

export const STRIPE_OBJECTS: Layout = {
  report: 'stripe-objects',
  title: "Stripe's objects and events",
  processor: 'stripe',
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
    payerEmail: field('billing_details.email', 'receipt_email'),
    payerName: field('billing_details.name'),
    texts: [field('description')],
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
    {
      kind: 'dispute',
      when: { object: ['dispute'] },
      fields: { payment: field('charge.id', 'charge'), disputeStatus: field('status') },
    },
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
    { state: 'memo', when: { kind: ['dispute'], status: /warning_.*|prevented|charge_refunded/ } },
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
