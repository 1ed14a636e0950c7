import { first, type Layout, money } from './layout.js';

export const SHOPIFY_ORDERS: Layout = {
  report: 'shopify-orders',
  title: "Shopify's orders export",
  processor: 'shopify',
  precedence: 0,
  needs: ['Name', 'Financial Status', 'Currency', 'Total', 'Created at'],
  remedy: 'Export it again from Shopify, and leave its columns as they are.',
  cells: { currency: 'Currency' },
  fields: {
    id: first('Id', 'Name'),
    alias: 'Name',
    orderName: first('Payment Reference', 'Payment ID'),
    amount: [money('Total', 'Currency')],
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
      fields: {
        alias: null,
        orderName: null,
        order: first('Id', 'Name'),
        amount: [money('Refunded Amount', 'Currency')],
      },
    },
  ],
};
