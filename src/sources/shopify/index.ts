import type { SourceDefinition } from '../layouts/source.js';
import { SHOPIFY_ORDERS } from './orders.js';
import { SHOPIFY_PAYMENTS_TRANSACTIONS, SHOPIFY_TRANSACTIONS } from './transactions.js';

export const SHOPIFY: SourceDefinition = {
  processor: 'shopify',
  name: 'Shopify',
  layouts: [SHOPIFY_ORDERS, SHOPIFY_TRANSACTIONS],
};

export const SHOPIFY_PAYMENTS: SourceDefinition = {
  processor: 'shopify_payments',
  name: 'Shopify',
  asGateway: /.*shop(ify.payments|(ify|.pay).installments|.cash).*/,
  // In many countries it sends its payouts through Stripe.
  asSender: /shopify|stripe/,
  layouts: [SHOPIFY_PAYMENTS_TRANSACTIONS],
};
