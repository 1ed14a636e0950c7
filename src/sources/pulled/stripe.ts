// Stripe's balance transactions, each with the object that caused it, are read as the rows of its itemized report.
import { first } from '../layouts/layout.js';
import { STRIPE_OBJECTS } from '../stripe/objects.js';
import { ITEMIZED_IN_UTC } from '../stripe/reports.js';
import { type Cells, jsonOf, type PulledReport } from './report.js';

/** The parts of a charge, a refund, a dispute or a payout that are read. */
export interface StripeSource {
  id: string;
  object?: string;
  amount?: number;
  amount_captured?: number;
  currency?: string;
  status?: string;
  created?: number;
  charge?: string | null;
  payment_intent?: string | null;
  metadata?: Record<string, string> | null;
  billing_details?: { email: string | null; name: string | null };
  receipt_email?: string | null;
  automatic?: boolean;
  reconciliation_status?: string;
  arrival_date?: number;
  trace_id?: { value: string | null } | null;
}

export interface BalanceTransaction {
  id: string;
  created: number;
  balance_type?: string;
  reporting_category: string;
  amount: number;
  fee: number;
  net: number;
  currency: string;
  exchange_rate: number | null;
  description: string | null;
  source: StripeSource | string | null;
}

export interface StripeList<Item> {
  data: Item[];
  has_more: boolean;
}

export const sourceOf = ({ source }: BalanceTransaction): Partial<StripeSource> =>
  typeof source === 'string' ? { id: source } : (source ?? {});

const timeOf = (seconds: number | undefined): string | undefined =>
  seconds === undefined ? undefined : new Date(seconds * 1000).toISOString();

/** What the buyer paid or got back, in their own currency. */
function customerFacing(transaction: BalanceTransaction): Cells {
  const { object, amount, amount_captured: captured = amount, currency } = sourceOf(transaction);
  if (amount === undefined || captured === undefined || !['charge', 'refund', 'dispute'].includes(object ?? ''))
    return {};
  // A partial capture is booked either for what was captured, or in full with a reversal beside it.
  const distance = (minor: number): number =>
    Math.abs(minor * (transaction.exchange_rate ?? 1) - Math.abs(transaction.amount));
  const minor = distance(captured) < distance(amount) ? captured : amount;
  return { customer_facing_amount: transaction.amount < 0 ? -minor : minor, customer_facing_currency: currency };
}

/** The list has the rows of these balances too, though no payout draws on them. A reserve would cancel itself out. */
const OTHER_BALANCES = ['issuing', 'risk_reserved'];

/** `listedUnder` is the payout whose transactions the page lists. A transaction does not name it. */
function cellsOf(transaction: BalanceTransaction, listedUnder: Record<string, string> = {}): Cells {
  const source = sourceOf(transaction);
  const isCharge = source.object === 'charge';
  const payout = transaction.reporting_category === 'payout' ? source : {};
  return {
    balance_transaction_id: transaction.id,
    created_utc: timeOf(transaction.created),
    reporting_category: transaction.reporting_category,
    gross: transaction.amount,
    fee: transaction.fee,
    net: transaction.net,
    currency: transaction.currency,
    source_id: source.id,
    charge_id: isCharge ? source.id : source.charge,
    payment_intent_id: source.payment_intent,
    description: transaction.description,
    ...customerFacing(transaction),
    automatic_payout_id: payout.automatic ? payout.id : listedUnder.payout,
    automatic_payout_effective_at_utc: timeOf(payout.arrival_date) ?? listedUnder.arrival,
    trace_id: payout.trace_id?.value,
    dispute_status: source.object === 'dispute' ? source.status : undefined,
    customer_email: source.billing_details?.email ?? source.receipt_email,
    customer_name: source.billing_details?.name,
    metadata: JSON.stringify((isCharge && source.metadata) || {}),
  };
}

export const STRIPE_BALANCE: PulledReport = {
  layout: {
    ...ITEMIZED_IN_UTC,
    title: "Stripe's balance transactions",
    orderKeys: ['metadata.KEY'],
    exponents: STRIPE_OBJECTS.exponents ?? {},
    fields: {
      ...ITEMIZED_IN_UTC.fields,
      order: 'metadata.order_id',
      disputeStatus: 'dispute_status',
      payerEmail: first('customer_email', 'metadata.customer_email', 'metadata.email'),
      payerName: first('customer_name', 'metadata.customer_name'),
    },
  },
  lists: ['balance transactions'],
  columns: [
    ...['balance_transaction_id', 'created_utc', 'reporting_category', 'gross', 'fee', 'net', 'currency', 'source_id'],
    ...['charge_id', 'payment_intent_id', 'description', 'customer_facing_amount', 'customer_facing_currency'],
    ...['automatic_payout_id', 'automatic_payout_effective_at_utc', 'trace_id', 'dispute_status'],
    ...['customer_email', 'customer_name', 'metadata'],
  ],
  reader:
    ({ since }) =>
    (page) =>
      jsonOf<StripeList<BalanceTransaction>>(page)
        // The first payouts also hold money from before the books began.
        .data.filter(({ created }) => created * 1000 >= Date.parse(since))
        .filter(({ balance_type: balance = 'payments' }) => !OTHER_BALANCES.includes(balance))
        .map((original) => ({ cells: cellsOf(original, page.about), original })),
};
