import { PAYPAL_SEARCH } from './paypal.js';
import { SHOPIFY_PAGES } from './shopify.js';
import { STRIPE_BALANCE } from './stripe.js';

/** By the names that files of pages have in their titles. Stored files keep those, so never change one. */
export const PULLED_REPORTS = { 'stripe-balance': STRIPE_BALANCE, 'paypal-search': PAYPAL_SEARCH, ...SHOPIFY_PAGES };

export type PulledReportName = keyof typeof PULLED_REPORTS;
