import { first, type Layout, money } from './layout.js';
import { SHOPIFY_ORDERS } from './shopify-orders.js';

const remedy = 'Export it again from Shopify, and leave its columns as they are.';

const transactions: Layout = {
  report: 'shopify-transactions',
  title: "Shopify's transactions export",
  processor: 'shopify',
  precedence: 0,
  needs: [first('Order', 'Name'), 'Kind', 'Gateway', 'Created At', 'Status', 'Amount', 'Currency'],
  remedy,
  cells: { type: 'Kind', status: 'Status', gateway: 'Gateway' },
  gateways: {
    shopify_payments: /shopify.(payments|installments)/,
    stripe: /.*stripe.*/,
    paypal: /.*paypal.*/,
    adyen: /.*adyen.*/,
  },
  fields: {
    // A pending row stays beside its later success, so the two must not share an id.
    idStem: [first('Order', 'Name'), 'Kind', 'Status', 'Gateway'],
    order: first('Order', 'Name'),
    orderName: 'Name',
    amount: [money('Amount', 'Currency')],
    postedAt: 'Created At',
  },
  kinds: [
    { kind: 'free_order', when: { type: ['sale', 'capture', 'refund'], sign: ['0'] } },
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

const DISPUTES = /chargeback(.won)?|dispute(_withdrawal|_reversal)?/;

const payments: Layout = {
  report: 'shopify-payments',
  title: 'a Shopify Payments transactions export',
  processor: 'shopify_payments',
  precedence: 0,
  needs: ['Transaction Date', 'Type', 'Order', 'Payout Status', 'Amount', 'Fee', 'Net', 'Currency'],
  remedy,
  namesPayouts: true,
  cells: { type: 'Type', amount: 'Amount' },
  fields: {
    idStem: ['Order', 'Type'],
    order: 'Order',
    orderName: 'Order',
    amount: [money('Presentment Amount', 'Presentment Currency'), money('Amount', 'Currency')],
    postedAt: 'Transaction Date',
    batch: first('Payout ID', 'Payout Date'),
    dueOn: 'Payout Date',
    gross: [money('Amount', 'Currency')],
    fee: [money('Fee', 'Currency')],
    net: [money('Net', 'Currency')],
  },
  kinds: [
    { kind: 'capture', when: { type: ['charge'] } },
    { kind: 'refund', when: { type: ['refund'] } },
    { kind: 'refund_reversal', when: { type: ['refund_failure'] } },
    { kind: 'fee', when: { type: /.*fee(_refund)?|.*billing.*|shipping_label.*/ } },
    { kind: 'dispute', when: { type: DISPUTES, amount: /-.*/ } },
    { kind: 'dispute_reversal', when: { type: DISPUTES } },
    { kind: 'payout', when: { type: ['payout', 'transfer'] } },
    { kind: 'payout_reversal', when: { type: /(payout|transfer)_(failure|cancel(lation)?)/ } },
    { kind: 'reserve', when: { type: /reserve.*|chargeback_hold.*|risk_.*/ } },
    { kind: 'transfer', when: { type: /balance_transfer_.*|transfer_refund|advance(_funding)?|lending_.*/ } },
    { kind: 'adjustment', when: { type: /.*(adjustment|credit|debit)(_reversal)?|customs_duty|import_tax.*/ } },
  ],
};

export const SHOPIFY = [SHOPIFY_ORDERS, transactions, payments];
