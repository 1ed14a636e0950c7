import { first, type Layout, money } from '../layouts/layout.js';

/** What the shop's own exports have in common. */
export const FROM_THE_SHOP = {
  processor: 'shopify',
  namesOwnOrders: true,
  testGateway: /.*(bogus|\(for testing\)|test payment gateway).*/,
};

const ORDER = first('Id', 'Name');

/** The fields of an entry that says something about its row's order. */
const ABOUT_THE_ORDER = { alias: null, paymentNames: null, order: ORDER };

export const SHOPIFY_ORDERS: Layout = {
  report: 'shopify-orders',
  title: "Shopify's orders export",
  ...FROM_THE_SHOP,
  precedence: 0,
  needs: ['Name', 'Financial Status', 'Currency', 'Total', 'Created at'],
  remedy: 'Export it again from Shopify, and leave its columns as they are.',
  cells: { type: 'Financial Status', gateway: 'Payment Method', currency: 'Currency', cancelled: 'Cancelled at' },
  snapshotTimes: ['Created at', 'Paid at', 'Fulfilled at', 'Cancelled at'],
  fields: {
    id: ORDER,
    alias: 'Name',
    paymentNames: ['Payment Reference', 'Payment References', 'Payment ID'],
    amount: [money('Total', 'Currency')],
    statedRefunds: [money('Refunded Amount', 'Currency')],
    outstanding: [money('Outstanding Balance', 'Currency')],
    tax: [money('Taxes', 'Currency')],
    postedAt: 'Created at',
    payerEmail: 'Email',
    payerName: first('Billing Name', 'Shipping Name'),
    paymentMethod: 'Payment Method',
    paidAt: 'Paid at',
  },
  awaitsPayment: [{ type: ['pending', 'unpaid', 'authorized', 'partially_paid', 'partially paid', 'expired'] }],
  kinds: [
    {
      kind: 'line_item',
      when: { sign: [''], currency: [''] },
      fields: { id: null, idStem: ['Name'], alias: null, order: 'Name' },
    },
    {
      kind: 'order',
      when: { type: ['refunded'] },
      // Without a figure, the status says that it was all.
      fields: { statedRefunds: [money('Refunded Amount', 'Currency'), money('Total', 'Currency')] },
    },
    { kind: 'order', when: {} },
  ],
  also: [
    {
      kind: 'order_refund_check',
      suffix: ':refunded',
      when: {},
      fields: { ...ABOUT_THE_ORDER, amount: [money('Refunded Amount', 'Currency')] },
    },
    {
      kind: 'cancellation',
      suffix: ':cancelled',
      when: { cancelled: /.+/ },
      fields: { ...ABOUT_THE_ORDER, postedAt: 'Cancelled at' },
    },
    { kind: 'void', suffix: ':voided', when: { type: ['voided'], cancelled: [''] }, fields: ABOUT_THE_ORDER },
  ],
};
