import { first, type Layout, money, TEST_GATEWAY } from '../layouts/layout.js';

/** How Shopify's exports name the gateways that have reports of their own, and the one that moves no money. */
export const SHOPIFY_GATEWAYS = {
  shopify_payments: /.*shop(ify.payments|(ify|.pay).installments|.cash).*/,
  stripe: /.*stripe.*/,
  paypal: /.*paypal.*/,
  adyen: /.*adyen.*/,
  [TEST_GATEWAY]: /.*(bogus|\(for testing\)|test payment gateway).*/,
};

const ORDER = first('Id', 'Name');

/** The fields of an entry that says something about its row's order. */
const ABOUT_THE_ORDER = { alias: null, paymentNames: null, order: ORDER };

export const SHOPIFY_ORDERS: Layout = {
  report: 'shopify-orders',
  title: "Shopify's orders export",
  processor: 'shopify',
  precedence: 0,
  needs: ['Name', 'Financial Status', 'Currency', 'Total', 'Created at'],
  remedy: 'Export it again from Shopify, and leave its columns as they are.',
  cells: { type: 'Financial Status', gateway: 'Payment Method', currency: 'Currency', cancelled: 'Cancelled at' },
  gateways: SHOPIFY_GATEWAYS,
  snapshotTimes: ['Created at', 'Paid at', 'Fulfilled at', 'Cancelled at'],
  fields: {
    id: ORDER,
    alias: 'Name',
    paymentNames: ['Payment Reference', 'Payment References', 'Payment ID'],
    amount: [money('Total', 'Currency')],
    statedRefunds: [money('Refunded Amount', 'Currency')],
    outstanding: [money('Outstanding Balance', 'Currency')],
    postedAt: 'Created at',
  },
  kinds: [
    {
      kind: 'line_item',
      when: { sign: [''], currency: [''] },
      fields: { id: null, idStem: ['Name'], alias: null, order: 'Name' },
    },
    { kind: 'free_order', when: { sign: ['0'] } },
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
