// The jobs as the package exports them.
import { namingKeys, withKeys } from './callers.js';
import * as card from './card/index.js';
import * as inspection from './inspect.js';
import * as events from './normalize/index.js';
import * as orders from './reconcile/index.js';

/** Tells, as of a cutoff, which orders were paid, refunded or wrong. */
export const reconcile = namingKeys(orders.reconcile);

/** Splits order events into orders and their lines, and keeps each rejected record with its bytes and its reasons. */
export const normalize = namingKeys(events.normalize);

/** Gives each transaction a factor that scales its day up to the total expected once all have arrived. */
export const cardLag = namingKeys(card.cardLag);

/** Spreads the debits that banks posted after a weekend or holiday back over those days, as credit cards show. */
export const cardRedate = namingKeys(card.cardRedate);

/** Shows how a file would be read. It runs no job and stores nothing. */
export const inspect: typeof inspection.inspect = namingKeys(async (file, options) =>
  inspection.rewordedInspection(await inspection.inspect(file, options), withKeys),
);
