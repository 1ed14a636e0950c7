// Puts into the fakes what a generated shop's downloads say, in the shapes that each vendor documents for its API.
import { inferSchema, initParser } from 'udsv';
import { isoTime } from './server.mjs';

const minor = (decimal) => Number(decimal.replace(/[.,]/g, ''));
const secondsOf = (utc) => Date.parse(`${utc.replace(' ', 'T')}Z`) / 1000;
const timeOf = (stated) => (stated ? isoTime(Date.parse(stated)) : null);

function rowsOf(file) {
  const text = file.replace(/^\uFEFF/, '');
  const rows = initParser(inferSchema(text, { col: ',' })).stringObjs(text);
  return rows.map((row) => new Proxy(row, { get: (cells, name) => cells[name] ?? '' }));
}

/** The balance history has no categories, and no ids of refunds. */
function asItemized(row) {
  const disputed = /^Chargeback (withdrawal|reversal) for (\w+)/.exec(row.Description);
  const isRefund = row.Type.startsWith('refund');
  const category =
    { withdrawal: 'dispute', reversal: 'dispute_reversal' }[disputed?.[1]] ?? row.Type.replace('stripe_', '');
  return {
    balance_transaction_id: row.id,
    created_utc: row['Created (UTC)'],
    reporting_category: category,
    source_id: isRefund ? row.id.replace('txn', 're') : row.Source,
    charge_id: disputed?.[2] ?? row.Source,
    gross: row.Amount,
    fee: row.Fee,
    currency: row.Currency,
    description: row.Description,
    automatic_payout_id: row.Transfer,
    automatic_payout_effective_at_utc: row['Transfer Date (UTC)'],
    customer_email: row['customer_email (metadata)'],
    customer_name: row['customer_name (metadata)'],
    'payment_metadata[order_id]': row['order_id (metadata)'],
  };
}

function stripeSource(row, created) {
  const order = row['payment_metadata[order_id]'];
  const amount = Math.abs(minor(row.customer_facing_amount || row.gross));
  const common = { id: row.source_id, amount, currency: row.customer_facing_currency || row.currency, created };
  const billing = { email: row.customer_email || null, name: row.customer_name || null };
  return {
    charge: {
      ...common,
      object: 'charge',
      amount_captured: amount,
      billing_details: billing,
      metadata: order ? { order_id: order } : {},
    },
    refund: { ...common, object: 'refund', charge: row.charge_id, status: 'succeeded' },
    refund_failure: { ...common, object: 'refund', charge: row.charge_id, status: 'failed' },
    dispute: { ...common, object: 'dispute', charge: row.charge_id, status: 'needs_response' },
    dispute_reversal: { ...common, object: 'dispute', charge: row.charge_id, status: 'won' },
  }[row.reporting_category];
}

function loadStripe(stripe, rows) {
  for (const row of rows.toSorted((one, other) => one.created_utc.localeCompare(other.created_utc))) {
    const [created, amount, fee] = [secondsOf(row.created_utc), minor(row.gross), minor(row.fee)];
    const source = stripeSource(row, created);
    if (source)
      stripe.objects.set(source.id, { ...source, created: stripe.objects.get(source.id)?.created ?? created });
    const { balance_transaction_id: id, automatic_payout_id: payout, reporting_category, currency } = row;
    stripe.transactions.set(id, {
      ...{ id, object: 'balance_transaction', amount, fee, net: amount - fee, currency, created, reporting_category },
      description: row.description || null,
      exchange_rate: source && source.currency !== currency ? Math.abs(amount) / source.amount : null,
      source: row.source_id || null,
      payout,
    });
    if (!payout || stripe.objects.has(payout)) continue;
    // A download names payouts that are still to come, which the API would only list once they are made.
    const arrival = secondsOf(row.automatic_payout_effective_at_utc);
    stripe.objects.set(payout, {
      ...{
        id: payout,
        object: 'payout',
        automatic: true,
        reconciliation_status: 'completed',
        currency,
        trace_id: null,
      },
      created: Math.min(arrival, stripe.now / 1000),
      arrival_date: arrival,
    });
  }
}

const EVENT_CODES = {
  'General Payment': 'T0000',
  'Express Checkout Payment': 'T0006',
  'General Withdrawal': 'T0400',
  'Payment Refund': 'T1107',
};
const OFFSETS = { GMT: '+0000', CET: '+0100', PST: '-0800' };

function loadPayPal(paypal, rows) {
  for (const row of rows) {
    const [first, second, year] = row.Date.split('/');
    const date = row.TimeZone === 'PST' ? `${year}-${first}-${second}` : `${year}-${second}-${first}`;
    const money = (decimal) => ({ currency_code: row.Currency, value: decimal.replaceAll(',', '') });
    paypal.transactions.set(row['Transaction ID'], {
      transaction_info: {
        transaction_id: row['Transaction ID'],
        transaction_event_code: EVENT_CODES[row.Type],
        transaction_initiation_date: `${date}T${row.Time}${OFFSETS[row.TimeZone]}`,
        transaction_status: 'S',
        transaction_amount: money(row.Gross),
        fee_amount: minor(row.Fee) === 0 ? undefined : money(row.Fee),
        paypal_reference_id: row['Reference Txn ID'] || undefined,
        invoice_id: row['Invoice Number'] || undefined,
        transaction_note: row.Note || undefined,
      },
      payer_info: {
        email_address: row['From Email Address'] || undefined,
        payer_name: { alternate_full_name: row.Name || undefined },
      },
    });
  }
}

/** Shopify writes 12.5 and 12.0. */
const shopifyMoney = (decimal, currencyCode) => ({
  amount: (decimal || '0.00').replace(/(\.\d)0$/, '$1'),
  currencyCode,
});
const moneyBag = (decimal, currency) => ({ shopMoney: shopifyMoney(decimal, currency) });

/** Shopify has a transaction for every payment, though the orders export shows only its method, reference and time. */
function paymentOf(row, gateway) {
  return {
    id: `gid://shopify/OrderTransaction/${row.Id}`,
    kind: 'SALE',
    status: row['Paid at'] ? 'SUCCESS' : 'PENDING',
    gateway,
    manualPaymentGateway: !/stripe|paypal|adyen|shopify/i.test(gateway),
    paymentId: row['Payment Reference'] || null,
    createdAt: timeOf(row['Paid at'] || row['Created at']),
    amountSet: moneyBag(row.Total, row.Currency),
  };
}

function loadOrders(shopify, rows) {
  const lastTimeIn = (row) =>
    Math.max(...['Created at', 'Paid at', 'Cancelled at'].map((name) => Date.parse(row[name]) || 0));
  const exportedAt = Math.max(...rows.map(lastTimeIn));
  for (const row of rows.filter(({ Total }) => Total !== '')) {
    const earlier = shopify.orders.get(row.Id);
    const methods = row['Payment Method'].split(' + ').filter(Boolean);
    const giftCards = earlier?.transactions.filter(({ gateway }) => gateway === 'gift_card') ?? [];
    const order = {
      legacyResourceId: row.Id,
      name: row.Name,
      createdAt: timeOf(row['Created at']),
      updatedAt: earlier?.updatedAt,
      cancelledAt: timeOf(row['Cancelled at']),
      displayFinancialStatus: row['Financial Status'].toUpperCase(),
      test: false,
      paymentGatewayNames: methods,
      totalPriceSet: moneyBag(row.Total, row.Currency),
      totalTaxSet: moneyBag(row.Taxes, row.Currency),
      totalRefundedSet: moneyBag(row['Refunded Amount'], row.Currency),
      totalOutstandingSet: moneyBag(row['Outstanding Balance'], row.Currency),
      email: row.Email || null,
      billingAddress: { name: row['Billing Name'] },
      transactions: [
        ...methods.filter((name) => name !== 'gift_card').map((name) => paymentOf(row, name)),
        ...giftCards,
      ],
    };
    if (JSON.stringify(order) === JSON.stringify(earlier)) continue;
    // An export does not say when an order was refunded or edited, so that is put as late as it can have been.
    const isUndated = earlier !== undefined || minor(row['Refunded Amount']) > 0;
    shopify.orders.set(row.Id, {
      ...order,
      updatedAt: isoTime(isUndated ? Math.max(exportedAt, shopify.loadedAt ?? 0) : lastTimeIn(row)),
    });
  }
  shopify.loadedAt = shopify.now;
}

function loadOrderTransactions(shopify, rows) {
  for (const [index, row] of rows.entries()) {
    shopify.orders.get(row.Order).transactions.push({
      id: `gid://shopify/OrderTransaction/${row.Order}${index}`,
      kind: row.Kind.toUpperCase(),
      status: row.Status.toUpperCase(),
      gateway: row.Gateway,
      manualPaymentGateway: false,
      paymentId: null,
      createdAt: timeOf(row['Created At']),
      amountSet: moneyBag(row.Amount, row.Currency),
    });
  }
}

const BALANCE_TYPES = { chargeback: 'DISPUTE_WITHDRAWAL', 'chargeback won': 'DISPUTE_REVERSAL' };

function loadShopifyPayments(shopify, rows) {
  for (const row of rows) {
    const [payout, status] = [row['Payout ID'], row['Payout Status'].toUpperCase()];
    const issuedAt = timeOf(`${row['Payout Date']} 20:00 ${row['Transaction Date'].slice(-5)}`);
    shopify.payouts.set(payout, { legacyResourceId: payout, issuedAt, status, externalTraceId: null });
    const id = `gid://shopify/ShopifyPaymentsBalanceTransaction/${shopify.balanceTransactions.size + 1}`;
    shopify.balanceTransactions.set(id, {
      id,
      type: BALANCE_TYPES[row.Type] ?? row.Type.toUpperCase().replaceAll(' ', '_'),
      test: false,
      transactionDate: timeOf(row['Transaction Date']),
      amount: shopifyMoney(row.Amount, row.Currency),
      fee: shopifyMoney(row.Fee, row.Currency),
      net: shopifyMoney(row.Net, row.Currency),
      associatedOrder: row.Order ? { name: row.Order } : null,
      adjustmentsOrders: [],
      associatedPayout: { id: `gid://shopify/ShopifyPaymentsPayout/${payout}`, status },
    });
  }
}

/** By the start of each download's header, in the order in which they are loaded. */
const LOADERS = [
  ['balance_transaction_id,', 'stripe', loadStripe],
  ['id,Type,Source,', 'stripe', (stripe, rows) => loadStripe(stripe, rows.map(asItemized))],
  ['"Date","Time",', 'paypal', loadPayPal],
  ['Name,Email,Financial Status,', 'shopify', loadOrders],
  ['Order,Name,Kind,', 'shopify', loadOrderTransactions],
  ['Transaction Date,Type,', 'shopify', loadShopifyPayments],
];

const fits = (text, header) => text.replace(/^\uFEFF/, '').startsWith(header);

/** The vendor whose API has what a download has, if there is one. */
export const vendorOf = (text) => LOADERS.find(([header]) => fits(text, header))?.[1];

/** Sets the clocks of the fakes, and adds the downloads' records to them. */
export function loadDownloads(fakes, files, now) {
  for (const fake of Object.values(fakes)) fake.now = now;
  for (const [header, vendor, load] of LOADERS) {
    for (const text of Object.values(files).filter((each) => fits(each, header))) load(fakes[vendor], rowsOf(text));
  }
}
