import type { SourceDefinition } from '../layouts/source.js';
import { STRIPE_DASHBOARD } from './dashboard.js';
import { STRIPE_OBJECTS } from './objects.js';
import { STRIPE_REPORTS } from './reports.js';

export const STRIPE: SourceDefinition = {
  processor: 'stripe',
  name: 'Stripe',
  asGateway: /.*stripe.*/,
  asSender: /stripe/,
  // Objects come first, because a charge object has every column of the payments export.
  layouts: [STRIPE_OBJECTS, ...STRIPE_REPORTS, ...STRIPE_DASHBOARD],
};
