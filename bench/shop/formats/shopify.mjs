import { dateAndTime, isoDate } from '../calendar.mjs';
import { stateOf } from '../trade/orders.mjs';
import { csv, major } from './text.mjs';

const ORDERS =
  'Name,Email,Financial Status,Paid at,Fulfillment Status,Currency,Subtotal,Shipping,Total,Created at,' +
  'Lineitem quantity,Lineitem name,Lineitem price,Billing Name,Billing Street,Billing Company,Billing Zip,' +
  'Billing Phone,Cancelled at,Payment Method,Payment Reference,Refunded Amount,Outstanding Balance,Id,Source,Payment ID';
const PAYMENTS =
  'Transaction Date,Type,Order,Card Brand,Card Source,Payout Status,Payout Date,Payout ID,Available On,Amount,Fee,' +
  'Net,Payment Method Name,Presentment Amount,Presentment Currency,Currency';
const TYPES = { dispute: 'chargeback', dispute_reversal: 'chargeback won', fee: 'shipping label' };

const time = (at, { zone }) => `${dateAndTime(at)} ${zone.suffix}`;

function financialStatus(order, { isPaid, isCancelled, refunded }) {
  if (refunded > 0) return refunded === order.total ? 'refunded' : 'partially_refunded';
  if (isPaid) return 'paid';
  return isCancelled ? 'voided' : 'pending';
}

/** Each item has a row, and only the first has the order's totals. */
function orderRows(order, profile, when) {
  const { customer } = order;
  const state = stateOf(order, when);
  const { isPaid, isCancelled, refunded } = state;
  const rows = order.items.map((item) => ({
    Name: order.name,
    Email: customer.email,
    'Created at': time(order.at, profile),
    'Lineitem quantity': item.quantity,
    'Lineitem name': item.name,
    'Lineitem price': major(item.price),
  }));
  rows[0] = {
    'Financial Status': financialStatus(order, state),
    'Paid at': isPaid ? time(Math.max(order.paidAt, order.at), profile) : '',
    'Fulfillment Status': isPaid && !isCancelled ? 'fulfilled' : 'unfulfilled',
    Currency: profile.currency,
    Subtotal: major(order.total - order.shipping),
    Shipping: major(order.shipping),
    Total: major(order.total),
    'Billing Name': customer.name,
    'Billing Street': customer.street,
    'Billing Company': customer.company,
    'Billing Zip': customer.postcode,
    'Billing Phone': customer.phone,
    'Cancelled at': isCancelled ? time(order.cancelledAt, profile) : '',
    'Payment Method': profile.methodTitles[order.method],
    'Payment Reference': order.paymentReference,
    'Refunded Amount': major(refunded),
    'Outstanding Balance': major(isPaid || isCancelled ? 0 : order.total),
    Id: order.id,
    Source: 'web',
    'Payment ID': order.paymentReference,
    ...rows[0],
  };
  return rows;
}

export function shopifyOrders(orders, profile, { end }) {
  const rows = orders.toReversed().flatMap((order) => orderRows(order, profile, end));
  return csv(ORDERS, rows);
}

function paymentRow({ kind, at, gross, fee, batch, order, charge }, profile, when) {
  const name = (order ?? charge?.order)?.name;
  return {
    'Transaction Date': time(at, profile),
    Type: TYPES[kind] ?? kind,
    Order: name,
    'Card Brand': name && 'visa',
    'Card Source': name && 'online',
    'Payout Status': batch.due < when ? 'paid' : 'scheduled',
    'Payout Date': isoDate(batch.due),
    'Payout ID': batch.id,
    'Available On': isoDate(batch.due),
    Amount: major(gross),
    Fee: major(fee),
    Net: major(gross - fee),
    'Payment Method Name': name && 'card',
    'Presentment Amount': name && major(Math.abs(gross)),
    'Presentment Currency': name && profile.currency,
    Currency: profile.currency,
  };
}

/** A payout has no row of its own here. */
export function shopifyPayments(rows, profile, { end }) {
  const listed = rows.filter(({ kind }) => kind !== 'payout').map((row) => paymentRow(row, profile, end));
  return csv(PAYMENTS, listed.reverse());
}
