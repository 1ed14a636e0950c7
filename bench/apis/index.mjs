// Stand-ins for the vendors' APIs, made from their documents. No live account was at hand to compare them with.
import { fakePayPal } from './paypal.mjs';
import { fakeShopify } from './shopify.mjs';
import { fakeStripe } from './stripe.mjs';

export async function startFakes() {
  return { stripe: await fakeStripe(), shopify: await fakeShopify(), paypal: await fakePayPal() };
}

export const secretsOf = ({ stripe, shopify, paypal }) => ({
  STRIPE_KEY: stripe.key,
  SHOPIFY_ID: shopify.clientId,
  SHOPIFY_SECRET: shopify.clientSecret,
  PAYPAL_ID: paypal.clientId,
  PAYPAL_SECRET: paypal.clientSecret,
});

/** What `pull:` holds for each fake. Every source has its fake's `host`, so nothing leaves this machine. */
export const sourcesOf = ({ stripe, shopify, paypal }) => ({
  stripe: { host: stripe.host, keyEnv: 'STRIPE_KEY' },
  shopify: { host: shopify.host, clientIdEnv: 'SHOPIFY_ID', clientSecretEnv: 'SHOPIFY_SECRET' },
  paypal: { host: paypal.host, clientIdEnv: 'PAYPAL_ID', clientSecretEnv: 'PAYPAL_SECRET' },
});
