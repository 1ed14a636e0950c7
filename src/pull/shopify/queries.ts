// Of a customer, these ask only for the e-mail address and the name, which matching uses.

export const API_VERSION = '2026-10';

const MONEY = '{ amount currencyCode }';
const SHOP_MONEY = `{ shopMoney ${MONEY} }`;
const PARAMETERS = '($first: Int!, $after: String, $query: String!)';
const PAGING = 'first: $first, after: $after, query: $query';
const PAGE_INFO = 'pageInfo { hasNextPage endCursor }';

export const ACCESS = 'query Access { currentAppInstallation { accessScopes { handle } } shop { ianaTimezone } }';

/** Each order comes whole, with its transactions. A cursor of their own would lose some. */
export const ORDERS = `query Orders${PARAMETERS} {
  orders(${PAGING}, sortKey: UPDATED_AT) {
    nodes {
      legacyResourceId name createdAt updatedAt cancelledAt displayFinancialStatus test paymentGatewayNames
      totalPriceSet ${SHOP_MONEY} totalTaxSet ${SHOP_MONEY}
      totalRefundedSet ${SHOP_MONEY} totalOutstandingSet ${SHOP_MONEY}
      email billingAddress { name }
      transactions { id kind status gateway manualPaymentGateway paymentId createdAt amountSet ${SHOP_MONEY} }
    }
    ${PAGE_INFO}
  }
}`;

export const PAYOUTS = `query Payouts${PARAMETERS} {
  shopifyPaymentsAccount {
    payouts(${PAGING}, sortKey: ISSUED_AT) {
      nodes { legacyResourceId issuedAt status externalTraceId }
      ${PAGE_INFO}
    }
  }
}`;

/** The export has no row for a payout itself either. */
export const BALANCE_TRANSACTIONS = `query BalanceTransactions${PARAMETERS} {
  shopifyPaymentsAccount {
    balanceTransactions(${PAGING}, sortKey: PROCESSED_AT, hideTransfers: true) {
      nodes {
        id type test transactionDate amount ${MONEY} fee ${MONEY} net ${MONEY}
        associatedOrder { name } adjustmentsOrders { name } associatedPayout { id status }
      }
      ${PAGE_INFO}
    }
  }
}`;
