import type { Connector } from './connector.js';
import type { PullSource } from './options.js';

/** Loads the code of this kind of source alone, and reads its secrets from the environment. */
export async function connect(source: PullSource, signal: AbortSignal): Promise<Connector> {
  switch (source.kind) {
    case 'stripe':
      return new (await import('./stripe.js')).Stripe(source, signal);
    case 'shopify':
      return new (await import('./shopify/index.js')).Shopify(source, signal);
    case 'paypal':
      return new (await import('./paypal.js')).PayPal(source, signal);
    case 'postgres':
      return new (await import('./postgres.js')).Postgres(source, signal);
  }
}
