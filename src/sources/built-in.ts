import { ADYEN } from './adyen/index.js';
import { type KnownSources, sourcesInWords } from './layouts/source.js';
import { PAYPAL } from './paypal/index.js';
import { SHOPIFY, SHOPIFY_PAYMENTS } from './shopify/index.js';
import { STRIPE } from './stripe/index.js';
import { WOOCOMMERCE } from './woocommerce/index.js';

export const BUILT_IN_SOURCES: KnownSources = [SHOPIFY, SHOPIFY_PAYMENTS, STRIPE, PAYPAL, ADYEN, WOOCOMMERCE];

/** For help and hints. */
export const BUILT_IN_NAMES = sourcesInWords(BUILT_IN_SOURCES);
