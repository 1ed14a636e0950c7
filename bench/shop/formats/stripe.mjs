import { dateAndTime } from '../calendar.mjs';
import { csv, major } from './text.mjs';

const HEADER =
  'id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Description,Customer Facing Amount,' +
  'Customer Facing Currency,Transfer,Transfer Date (UTC),order_id (metadata),customer_email (metadata),' +
  'customer_name (metadata)';
const TYPES = { dispute: 'adjustment', dispute_reversal: 'adjustment', fee: 'stripe_fee' };

const minutes = (at) => dateAndTime(at).slice(0, 16);

function description({ kind, order, clue, quoted, charge }) {
  if (kind === 'refund') return `REFUND FOR CHARGE (${description(charge)})`;
  if (kind === 'dispute') return `Chargeback withdrawal for ${charge.id}`;
  if (kind === 'dispute_reversal') return `Chargeback reversal for ${charge.id}`;
  if (kind !== 'charge') return { payout: 'STRIPE PAYOUT', fee: 'Billing - Usage Fee' }[kind];
  // The shop's name holds a number too.
  return order && ['metadata', 'description'].includes(clue) ? `Tealeaf 2020 - Order ${quoted || order.name}` : '';
}

/** A refund has its charge as its source. */
function source({ kind, id, charge, undoes }) {
  if (kind.startsWith('refund')) return charge.id;
  return kind === 'fee' ? '' : (undoes?.id ?? id);
}

function rowOf(row, profile) {
  const { kind, at, gross, fee, batch, order, clue } = row;
  const currency = profile.currency.toLowerCase();
  const customer = clue === 'amount_time' ? undefined : order?.customer;
  const isWithCustomer = ['charge', 'refund'].includes(kind);
  return {
    id: row.id.replace(/^[a-z]+/, 'txn'),
    Type: TYPES[kind] ?? kind,
    Source: source(row),
    Amount: major(gross),
    Fee: major(fee),
    Net: major(gross - fee),
    Currency: currency,
    'Created (UTC)': minutes(at - profile.zone.offset),
    'Available On (UTC)': minutes(batch.due),
    Description: description(row),
    'Customer Facing Amount': isWithCustomer ? major(gross) : '',
    'Customer Facing Currency': isWithCustomer ? currency : '',
    Transfer: batch.id,
    'Transfer Date (UTC)': minutes(batch.due),
    'order_id (metadata)': clue === 'metadata' ? order.name : '',
    'customer_email (metadata)': customer?.email,
    'customer_name (metadata)': customer?.name,
  };
}

/** The balance history: newest first, with times to the minute. */
export function stripeHistory(rows, profile) {
  return csv(HEADER, rows.map((row) => rowOf(row, profile)).reverse());
}
