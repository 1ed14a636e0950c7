// Pages of Shopify's Admin API are read as the rows of its three exports.
import { cutoffInZone } from '../../core/time.js';
import { BUILT_IN_SOURCES } from '../built-in.js';
import { KEPT_BY_THE_SHOP } from '../payment-methods.js';
import { SHOPIFY_ORDERS } from '../shopify/orders.js';
import { SHOPIFY_PAYMENTS_TRANSACTIONS, SHOPIFY_TRANSACTIONS } from '../shopify/transactions.js';
import { type Cells, jsonOf, type PulledReport, type Title } from './report.js';

interface Money {
  amount: string;
  currencyCode: string;
}

interface MoneyBag {
  shopMoney: Money;
}

interface OrderTransaction {
  id: string;
  kind: string;
  status: string;
  gateway: string | null;
  manualPaymentGateway: boolean;
  paymentId: string | null;
  createdAt: string;
  amountSet: MoneyBag;
}

interface ShopifyOrder {
  legacyResourceId: string;
  name: string;
  createdAt: string;
  updatedAt: string;
  cancelledAt: string | null;
  displayFinancialStatus: string | null;
  test: boolean;
  paymentGatewayNames: string[];
  totalPriceSet: MoneyBag;
  totalRefundedSet: MoneyBag;
  totalOutstandingSet: MoneyBag;
  totalTaxSet: MoneyBag | null;
  email: string | null;
  billingAddress: { name: string | null } | null;
  transactions: OrderTransaction[];
}

export interface ShopifyPayout {
  legacyResourceId: string;
  issuedAt: string;
  status: string;
  externalTraceId: string | null;
}

interface ShopifyBalanceTransaction {
  id: string;
  type: string;
  test: boolean;
  transactionDate: string;
  amount: Money;
  fee: Money;
  net: Money;
  associatedOrder: { name: string } | null;
  adjustmentsOrders: { name: string }[];
  associatedPayout: { id: string | null; status: string | null };
}

export interface Connection<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

export interface OrdersData {
  orders: Connection<ShopifyOrder>;
}

export interface PaymentsData {
  shopifyPaymentsAccount: {
    payouts?: Connection<ShopifyPayout>;
    balanceTransactions?: Connection<ShopifyBalanceTransaction>;
  };
}

const ordersIn = (page: { body: Buffer }): ShopifyOrder[] => jsonOf<{ data: OrdersData }>(page).data.orders.nodes;

/** Rows without ids are numbered by their occurrence in the file, so one that two pages list must be given once. */
function firstSights(): (key: string) => boolean {
  const seen = new Set<string>();
  return (key) => !seen.has(key) && Boolean(seen.add(key));
}

function orderCells(order: ShopifyOrder): Cells {
  const payments = order.transactions.filter(({ kind }) => ['SALE', 'CAPTURE', 'AUTHORIZATION'].includes(kind));
  const paid = payments.filter(({ kind, status }) => kind !== 'AUTHORIZATION' && status === 'SUCCESS');
  const status = order.displayFinancialStatus?.toLowerCase();
  const isPaid = ['paid', 'partially_refunded', 'refunded'].includes(status ?? '');
  return {
    Id: order.legacyResourceId,
    Name: order.name,
    'Financial Status': status,
    Currency: order.totalPriceSet.shopMoney.currencyCode,
    Total: order.totalPriceSet.shopMoney.amount,
    Taxes: order.totalTaxSet?.shopMoney.amount,
    'Refunded Amount': order.totalRefundedSet.shopMoney.amount,
    'Outstanding Balance': order.totalOutstandingSet.shopMoney.amount,
    'Created at': order.createdAt,
    'Updated at': order.updatedAt,
    'Paid at': isPaid ? paid.map(({ createdAt }) => createdAt).sort()[paid.length - 1] : undefined,
    'Cancelled at': order.cancelledAt,
    'Payment Method': order.test ? '(for testing)' : order.paymentGatewayNames.join(' + '),
    'Payment ID': payments.flatMap(({ paymentId }) => paymentId ?? []).join(' + '),
    Email: order.email,
    'Billing Name': order.billingAddress?.name,
  };
}

const ORDERS: PulledReport = {
  layout: { ...SHOPIFY_ORDERS, title: "Shopify's orders", snapshotTimes: ['Updated at'], listsChanges: true },
  lists: ['orders'],
  columns: [
    ...['Id', 'Name', 'Financial Status', 'Currency', 'Total', 'Taxes', 'Refunded Amount', 'Outstanding Balance'],
    ...['Created at', 'Updated at', 'Paid at', 'Cancelled at', 'Payment Method', 'Payment ID', 'Email', 'Billing Name'],
  ],
  reader: () => (page) => ordersIn(page).map((original) => ({ cells: orderCells(original), original })),
};

/**
 * Whether a processor's report, a carrier's or the bank's statement should show the money. Shopify's record of it is
 * then only the shop's word, and counting that would hide a payment that never came.
 */
function hasOtherWitness({ gateway, manualPaymentGateway }: OrderTransaction): boolean {
  const name = gateway?.toLowerCase() ?? '';
  if (manualPaymentGateway) return !KEPT_BY_THE_SHOP.test(name);
  return BUILT_IN_SOURCES.some(({ asGateway }) => asGateway?.test(name));
}

const transactionCells = (order: ShopifyOrder, transaction: OrderTransaction): Cells => ({
  Order: order.legacyResourceId,
  Name: order.name,
  Kind: transaction.kind.toLowerCase(),
  Gateway: transaction.gateway,
  'Created At': transaction.createdAt,
  Status: transaction.status.toLowerCase(),
  Amount: transaction.amountSet.shopMoney.amount,
  Currency: transaction.amountSet.shopMoney.currencyCode,
});

const TRANSACTIONS: PulledReport = {
  layout: { ...SHOPIFY_TRANSACTIONS, title: "Shopify's transactions" },
  lists: ['orders'],
  columns: ['Order', 'Name', 'Kind', 'Gateway', 'Created At', 'Status', 'Amount', 'Currency'],
  reader({ hasAllTransactions }) {
    const isNew = firstSights();
    const rowsOf = (order: ShopifyOrder) =>
      order.transactions
        .filter((each) => (hasAllTransactions || !hasOtherWitness(each)) && isNew(`${each.id} ${each.status}`))
        .map((original) => ({ cells: transactionCells(order, original), original }));
    return (page) => ordersIn(page).flatMap((order) => (order.test ? [] : rowsOf(order)));
  },
};

/** A row's id is made from its type, so that must be spelt as the export spells it. */
const EXPORTED_TYPES: Record<string, string> = { DISPUTE_WITHDRAWAL: 'chargeback', DISPUTE_REVERSAL: 'chargeback won' };

/** `gid://shopify/ShopifyPaymentsPayout/12` is the payout that an export calls 12. */
const payoutIdOf = ({ associatedPayout }: ShopifyBalanceTransaction): string | undefined =>
  associatedPayout.id?.split('/').at(-1);

function balanceCells(row: ShopifyBalanceTransaction, payout: ShopifyPayout | undefined, { timezone }: Title): Cells {
  const orders = row.associatedOrder ? [row.associatedOrder] : row.adjustmentsOrders;
  return {
    'Transaction Date': row.transactionDate,
    Type: EXPORTED_TYPES[row.type] ?? row.type.toLowerCase(),
    Order: orders.map(({ name }) => name).join(', '),
    'Payout Status': (row.associatedPayout.status ?? 'pending').toLowerCase(),
    'Payout Date': payout && cutoffInZone(payout.issuedAt, timezone ?? null).slice(0, 'YYYY-MM-DD'.length),
    'Payout ID': payoutIdOf(row),
    'Trace ID': payout?.externalTraceId,
    Amount: row.amount.amount,
    Fee: row.fee.amount,
    Net: row.net.amount,
    Currency: row.amount.currencyCode,
  };
}

const PAYMENTS: PulledReport = {
  layout: {
    ...SHOPIFY_PAYMENTS_TRANSACTIONS,
    title: 'the balance transactions of Shopify Payments',
    fields: { ...SHOPIFY_PAYMENTS_TRANSACTIONS.fields, reference: 'Trace ID' },
  },
  lists: ['payouts', 'balance transactions'],
  columns: [
    ...['Transaction Date', 'Type', 'Order', 'Payout Status', 'Payout Date', 'Payout ID', 'Trace ID'],
    ...['Amount', 'Fee', 'Net', 'Currency'],
  ],
  reader(title) {
    // The pages of payouts come first.
    const payouts = new Map<string | undefined, ShopifyPayout>();
    const isNew = firstSights();
    const isWanted = (row: ShopifyBalanceTransaction): boolean =>
      !row.test && Date.parse(row.transactionDate) >= Date.parse(title.since) && isNew(row.id);
    return (page) => {
      const account = jsonOf<{ data: PaymentsData }>(page).data.shopifyPaymentsAccount;
      for (const payout of account.payouts?.nodes ?? []) payouts.set(payout.legacyResourceId, payout);
      return (account.balanceTransactions?.nodes ?? [])
        .filter(isWanted)
        .map((original) => ({ cells: balanceCells(original, payouts.get(payoutIdOf(original)), title), original }));
    };
  },
};

export const SHOPIFY_PAGES = {
  'shopify-orders': ORDERS,
  'shopify-transactions': TRANSACTIONS,
  'shopify-payments': PAYMENTS,
};
