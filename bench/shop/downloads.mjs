import { during, EARLY_END, FEBRUARY, JANUARY } from './calendar.mjs';
import { adyenSettlement } from './formats/adyen.mjs';
import { bai2 } from './formats/bai2.mjs';
import { camt053 } from './formats/camt.mjs';
import { carrierAdvice } from './formats/carrier.mjs';
import { mt940 } from './formats/mt940.mjs';
import { paypalActivity } from './formats/paypal.mjs';
import { shopifyOrders, shopifyPayments } from './formats/shopify.mjs';
import { stripeHistory } from './formats/stripe.mjs';
import { woocommerceOrders } from './formats/woocommerce.mjs';

const FORMATS = {
  woocommerce: ['orders.csv', woocommerceOrders],
  shopify: ['orders_export.csv', shopifyOrders],
  stripe: ['balance_history.csv', stripeHistory],
  adyen: ['settlement_detail_report.csv', adyenSettlement],
  shopify_payments: ['payment_transactions_export.csv', shopifyPayments],
  paypal: ['Download.CSV', paypalActivity],
  carrier: ['cod-remittance.csv', carrierAdvice],
  mt940: ['statement.sta', mt940],
  camt: ['statement.xml', camt053],
  bai2: ['statement.bai', bai2],
};

/** The files that are downloaded for a month's close, by name. Orders are exported from January on each time. */
export function downloads(books, month) {
  const { profile } = books;
  const moved = (boundary) => (boundary === FEBRUARY ? EARLY_END : boundary);
  const spanOf = (source) =>
    source === profile.endsEarly ? { start: moved(month.start), end: moved(month.end) } : month;
  const sources = [
    [profile.storefront, books.orders, { start: JANUARY, end: month.end }],
    [profile.card.processor, books.card, spanOf('card')],
    ['paypal', books.paypal, spanOf('paypal')],
    [profile.bank.format, books.bank, spanOf('bank')],
  ];
  if (profile.methods.cod) sources.push(['carrier', books.parcels, month]);

  const files = {};
  for (const [format, rows, span] of sources) {
    const [name, write] = FORMATS[format];
    files[name] = write(during(rows, span), profile, span);
  }
  return files;
}
