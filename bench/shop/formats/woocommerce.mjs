import { DAY, dateAndTime } from '../calendar.mjs';
import { stateOf } from '../trade/orders.mjs';
import { csv, major } from './text.mjs';

const HEADER =
  'Order Number,Order Status,Order Date,Customer User ID,First Name (Billing),Last Name (Billing),Company (Billing),' +
  'Address 1&2 (Billing),Postcode (Billing),Email (Billing),Phone (Billing),Payment Method Title,Currency,' +
  'Order Subtotal Amount,Order Shipping Amount,Order Refund Amount,Order Total Amount,Item #,Item Name,Quantity,Item Cost';

function status(order, when) {
  const { isPaid, isCancelled, refunded } = stateOf(order, when);
  if (refunded === order.total) return 'Refunded';
  if (isCancelled) return 'Cancelled';
  if (isPaid) return order.paidAt + 2 * DAY < when ? 'Completed' : 'Processing';
  return order.method === 'transfer' ? 'On hold' : 'Pending payment';
}

/** Each item has a row, and every row repeats its order's totals. */
function rowsOf(order, profile, when) {
  const { customer } = order;
  return order.items.map((item, index) => ({
    'Order Number': order.name,
    'Order Status': status(order, when),
    'Order Date': dateAndTime(order.at).slice(0, 16),
    'Customer User ID': customer.number,
    'First Name (Billing)': customer.first,
    'Last Name (Billing)': customer.last,
    'Company (Billing)': customer.company,
    'Address 1&2 (Billing)': customer.street,
    'Postcode (Billing)': customer.postcode,
    'Email (Billing)': customer.email,
    'Phone (Billing)': customer.phone,
    'Payment Method Title': profile.methodTitles[order.method],
    Currency: profile.currency,
    'Order Subtotal Amount': major(order.total - order.shipping),
    'Order Shipping Amount': major(order.shipping),
    'Order Refund Amount': major(stateOf(order, when).refunded),
    'Order Total Amount': major(order.total),
    'Item #': index + 1,
    'Item Name': item.name,
    Quantity: item.quantity,
    'Item Cost': major(item.price),
  }));
}

export function woocommerceOrders(orders, profile, { end }) {
  const rows = orders.flatMap((order) => rowsOf(order, profile, end));
  return csv(HEADER, rows);
}
