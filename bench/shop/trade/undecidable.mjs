import { byTime, DAY, JANUARY, MINUTE } from '../calendar.mjs';

/** How close two payments must be for their times to say nothing about which order is whose. */
const TOO_CLOSE = { card: 3 * MINUTE, paypal: 4 * MINUTE, transfer: 12 * DAY };

/**
 * Marks the payments that name no order and have a rival: one for another order, with the same method, amount and
 * payer (or likewise none), at nearly the same time. Any other can be found by ruling out the orders that are paid.
 */
export function markUndecidable(books) {
  const latest = new Map();
  const undecidable = new Set();
  for (const candidate of books.candidates.toSorted(byTime)) {
    const { order, at, amount, who } = candidate;
    const likeness = `${order.method} ${amount} ${who}`;
    const rival = latest.get(likeness);
    if (rival && rival.order !== order && at - rival.at <= TOO_CLOSE[order.method]) {
      undecidable.add(rival).add(candidate);
    }
    // Nothing shows that this one is for an order from before the downloads.
    if (order.at < JANUARY) undecidable.add(candidate);
    latest.set(likeness, candidate);
  }
  for (const { order, at, amount } of undecidable) {
    books.oddity('undecidable', order.at < JANUARY ? at : order.at, order.keys, amount);
  }
}
