// A shop that downloads each day's files on the next morning: WooCommerce, Stripe, PayPal and its bank.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, during, isoDate, JANUARY } from './calendar.mjs';
import { mt940 } from './formats/mt940.mjs';
import { paypalActivity } from './formats/paypal.mjs';
import { stripeHistory } from './formats/stripe.mjs';
import { woocommerceOrders } from './formats/woocommerce.mjs';
import { PROFILES } from './profiles.mjs';
import { simulate } from './trade/simulate.mjs';

/**
 * Gives a function that puts the next day's downloads into the inbox, and tells the cutoff of that day. Every day has
 * about as many orders. The shop's clock is UTC.
 */
export function dailyDownloads(inbox, { days, ordersADay, seed }) {
  const profile = PROFILES.uk;
  const books = simulate(profile, seed, days * ordersADay, { end: JANUARY + days * DAY, hasSale: false });
  const sources = [
    ['orders', 'csv', books.orders, woocommerceOrders],
    ['stripe', 'csv', books.card, stripeHistory],
    ['paypal', 'csv', books.paypal, paypalActivity],
    ['bank', 'sta', books.bank, mt940],
  ];
  let start = JANUARY;
  return () => {
    const day = { start, end: start + DAY };
    for (const [folder, extension, rows, write] of sources) {
      const listed = during(rows, day);
      if (listed.length === 0) continue;
      mkdirSync(join(inbox, folder), { recursive: true });
      writeFileSync(join(inbox, folder, `${isoDate(start)}.${extension}`), write(listed, profile, day));
    }
    start = day.end;
    return isoDate(start);
  };
}
