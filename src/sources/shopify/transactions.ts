import { first, type Layout, money } from '../layouts/layout.js';
import { FROM_THE_SHOP } from './orders.js';

const remedy = 'Export it again from Shopify, and leave its columns as they are.';

export const SHOPIFY_TRANSACTIONS: Layout = {
  report: 'shopify-transactions',
  title: "Shopify's transactions export",
  ...FROM_THE_SHOP,
  precedence: 0,
  needs: [first('Order', 'Name'), 'Kind', 'Gateway', 'Created At', 'Status', 'Amount', 'Currency'],
  remedy,
  cells: { type: 'Kind', status: 'Status', gateway: 'Gateway' },
  unpairedRemedy: `Add Shopify's orders export for those days, with its "Id" column, or give one of the two files.`,
  fields: {
    // A pending row stays beside its later success, so the two must not share an id.
    idStem: [first('Order', 'Name'), 'Kind', 'Status', 'Gateway'],
    order: first('Order', 'Name'),
    orderName: 'Name',
    amount: [money('Amount', 'Currency')],
    postedAt: 'Created At',
  },
  kinds: [
    { kind: 'free_order', when: { type: ['sale', 'capture', 'refund', 'change'], sign: ['0'] } },
    { kind: 'capture', when: { type: ['sale', 'capture'] } },
    { kind: 'refund', when: { type: ['refund'] } },
    { kind: 'authorization', when: { type: ['authorization', 'emv_authorization', 'void'] } },
    { kind: 'change', when: { type: ['change'] } },
    { kind: 'memo', when: { type: ['suggested_refund'] } },
  ],
  states: [
    { state: null, when: { status: ['success'] } },
    { state: 'pending', when: { status: ['pending', 'awaiting_response'] } },
    { state: 'failed', when: { status: ['failure', 'error'] } },
    { state: 'unknown', when: {} },
  ],
};

/** The export spells some types with underscores, and others with spaces. */
const typed = (pattern: string): RegExp => new RegExp(pattern.replaceAll('_', '[_ ]'));

const DISPUTES = typed('chargeback(_won|_reversal)?|dispute(_withdrawal|_reversal)?');

export const SHOPIFY_PAYMENTS_TRANSACTIONS: Layout = {
  report: 'shopify-payments',
  title: 'a Shopify Payments transactions export',
  processor: 'shopify_payments',
  precedence: 0,
  needs: ['Transaction Date', 'Type', 'Order', 'Payout Status', 'Amount', 'Fee', 'Net', 'Currency'],
  remedy,
  namesOwnOrders: true,
  namesPayouts: true,
  sharesCaptures: true,
  cells: { type: 'Type', amount: 'Amount' },
  fields: {
    idStem: ['Order', 'Type'],
    order: 'Order',
    orderName: 'Order',
    // Orders are exported in the shop's currency, and Presentment Amount may be that of the order and not of the row.
    amount: [money('Amount', 'Currency')],
    buyerCurrency: 'Presentment Currency',
    buyerAmount: [money('Presentment Amount', 'Presentment Currency')],
    postedAt: 'Transaction Date',
    batch: first('Payout ID', 'Payout Date'),
    payoutStatus: 'Payout Status',
    dueOn: 'Payout Date',
    gross: [money('Amount', 'Currency')],
    fee: [money('Fee', 'Currency')],
    net: [money('Net', 'Currency')],
  },
  kinds: [
    { kind: 'capture', when: { type: ['charge'] } },
    { kind: 'capture', when: { type: typed('shop_cash_credit') }, fields: { payment: 'Order' } },
    { kind: 'capture_reversal', when: { type: typed('shop_cash_credit_reversal') }, fields: { payment: 'Order' } },
    { kind: 'refund', when: { type: typed('refund|shop_cash_refund(_debit)?') } },
    { kind: 'refund_reversal', when: { type: typed('refund_failure|shop_cash_refund(_debit)?_reversal') } },
    { kind: 'fee', when: { type: typed('.*fee(_refund|_tax)?|.*billing.*|shipping_label.*') } },
    { kind: 'dispute', when: { type: DISPUTES, amount: /-.*/ } },
    { kind: 'dispute_reversal', when: { type: DISPUTES } },
    { kind: 'payout', when: { type: ['payout', 'transfer'] } },
    { kind: 'payout_reversal', when: { type: typed('(payout|transfer)_(failure|cancel(lation)?)') } },
    { kind: 'reserve', when: { type: typed('reserve.*|chargeback_hold.*|risk_.*') } },
    { kind: 'transfer', when: { type: typed('balance_transfer_.*|transfer_refund|advance(_funding)?|lending_.*') } },
    { kind: 'adjustment', when: { type: typed('.*(adjustment|credit|debit)(_reversal)?') } },
    { kind: 'adjustment', when: { type: typed('marketplace_(sales_)?tax.*|customs_duty|import_tax.*') } },
  ],
};
