import { DAY, SECOND } from '../calendar.mjs';
import { feeOn } from './card.mjs';
import { inventedName, respelledName } from './customers.mjs';
import { spellReference } from './transfer-text.mjs';

export const PAYPAL_FEE = { points: 290, fixed: 30 };
const CLUES = { invoice_number: 76, note: 8, customer_amount_time: 10, name_amount_time: 6 };

export function paypalRow(books, kind, at, gross, details = {}) {
  const row = { kind, at, gross, fee: 0, id: books.luck.letters(17).toUpperCase(), ...details };
  books.paypal.push(row);
  return row;
}

/** Shopify sends its own payment reference. WooCommerce puts a prefix of the shop's before the order number. */
function invoiceNumber({ luck, profile }, order) {
  if (profile.storefront === 'woocommerce') return `tealeaf-${order.name}`;
  order.paymentReference = `r${luck.letters(24)}`;
  return order.paymentReference;
}

/** A wallet often has another address than the order, and may be somebody else's if the order is named. */
function wallet({ luck }, { customer }, clue) {
  const otherAddress = `${luck.letters(9).toLowerCase()}@example.com`;
  if (clue === 'name_amount_time') return { name: respelledName(luck, customer), email: otherAddress };
  if (clue !== 'customer_amount_time' && luck.chance(0.15)) return { name: inventedName(luck), email: otherAddress };
  return {
    name: respelledName(luck, customer),
    email: luck.chance(0.2) ? customer.email.toUpperCase() : customer.email,
  };
}

export function payByPaypal(books, order) {
  const { luck } = books;
  const amount = order.total;
  const at = order.at + luck.delay(10 * SECOND, 200 * SECOND);
  const clue = luck.weighted(CLUES);
  const payer = wallet(books, order, clue);
  const invoice = clue === 'invoice_number' ? invoiceNumber(books, order) : '';
  const note = clue === 'note' ? `Order ${spellReference(books, order)}` : '';
  const paid = paypalRow(books, 'charge', at, amount, { fee: feeOn(amount, PAYPAL_FEE), order, payer, invoice, note });
  order.paidAt = at;
  books.link(order, { source: 'paypal', id: paid.id, at, amount, clue });
  if (!invoice && !note) books.candidates.push({ order, at, amount, who: order.customer.name });

  if (!luck.chance(0.04)) return;
  const returned = { at: at + luck.delay(DAY, 25 * DAY), amount: luck.pick([amount, 300]) };
  const { id } = paypalRow(books, 'refund', returned.at, -returned.amount, { payer, invoice, charge: paid });
  order.refunds.push(returned);
  books.link(order, { source: 'paypal', id, kind: 'refund', ...returned, clue: 'charge' });
}
