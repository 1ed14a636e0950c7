import { type Sql, sql } from '../../../core/sql.js';
import { CANCELLATIONS } from '../../../sources/layouts/layout.js';
import { byFeed, FEEDS, type Feed } from '../deliveries.js';
import { underFirstCapture } from './capture-groups.js';
import { IS_ZERO_ORDER, isOneOf } from './entries.js';
import { atRateOfPayment, IS_CONVERTED, inCurrencyOfOrder } from './foreign-currency.js';
import {
  coveredByTransfer,
  FROM_A_SPLIT,
  FROM_THE_BANK,
  refundsInShares,
  refundsOfMatchedNames,
  refundsOfShares,
  withMatchedOrders,
} from './matched.js';
import { cancelledOrders, editedOrders, freeOrders, IS_TEST, testMoney, testOrders } from './order-life.js';
import { namedOrders, withOrderIds, withOrdersOfCaptures } from './order-names.js';
import {
  coveredByAlias,
  coveredByGateway,
  coveredByOrderId,
  coveredByPayment,
  coveredByRelease,
  HAS_NAME_ALONE,
  IS_BARE,
  IS_SECOND_HAND,
} from './overlap.js';
import { checkedCaptureTotals, checkedOrderTotals, netOfItemized } from './refund-totals.js';
import { netOfChange, reversed } from './reversals.js';
import { counted, leftOutByState } from './revisions.js';
import type { ExportRule } from './rule.js';
import { splitAmongOrders } from './shares.js';

const MONEY_FEEDS = ['capture', 'refund'] as const;
type MoneyFeed = (typeof MONEY_FEEDS)[number];

/** The column in which a record names its order. */
const ORDER_COLUMN = { capture: 'parent_id', refund: 'order_ref' } as const;

const isKind = (...kinds: string[]): Sql => isOneOf(sql`kind`, kinds);
const HAS_ALIAS = sql`alias <> record_id`;
const HAS_ORDER_NAME = sql`order_name IS NOT NULL`;
const SOME_TEST = byFeed(() => IS_TEST);

const whichRecordsCount = (feed: Feed): ExportRule[] => [
  {
    name: 'leave out what is pending or has failed',
    feed,
    when: [{ [feed]: sql`state IS NOT NULL` }],
    changes: ({ eligible, amended }) => leftOutByState(eligible[feed], amended[feed]),
  },
  {
    name: 'count once what two downloads know by different ids',
    feed,
    when: [{ [feed]: HAS_ALIAS }, { [feed]: IS_BARE }],
    changes: ({ records }) => coveredByAlias(records[feed]),
  },
];

const ordersAndReversals = (feed: MoneyFeed): ExportRule[] => [
  {
    name: "count once what one download lists under an order's id and another under its name",
    feed,
    when: [{ [feed]: HAS_NAME_ALONE }],
    changes: ({ records }) => coveredByOrderId(records[feed], records.order),
  },
  {
    name: "replace an order's name with its id",
    feed,
    when: [{ order: sql`${HAS_ALIAS} OR ${HAS_ORDER_NAME}`, [feed]: HAS_ORDER_NAME }],
    changes: ({ records, eligible, amended }) =>
      withOrderIds(records[feed], namedOrders(eligible.order, amended.order), ORDER_COLUMN[feed]),
  },
  {
    name: 'apply reversals',
    feed,
    when: [{ [feed]: isKind(`${feed}_reversal`, 'partial_capture_reversal') }],
    changes: ({ records }) => reversed(records[feed], feed),
  },
];

const TESTS: ExportRule[] = [
  {
    name: 'set test orders aside',
    feed: 'order',
    when: [SOME_TEST],
    changes: ({ records }) => testOrders(records.order, records.capture),
  },
  ...MONEY_FEEDS.map(
    (feed): ExportRule => ({
      name: 'set test money aside',
      feed,
      when: [SOME_TEST],
      changes: ({ records, amended }) => testMoney(records[feed], ORDER_COLUMN[feed], amended.order),
    }),
  ),
];

// Refunds come first, since they are held against the payments as the export gives them.
const CURRENCIES = (['refund', 'capture'] as const).map(
  (feed): ExportRule => ({
    name: "count money that was paid out in another currency in its order's",
    feed,
    when: [{ [feed]: IS_CONVERTED }],
    changes: ({ records }) => inCurrencyOfOrder(records, feed),
  }),
);

const CAPTURES: ExportRule[] = [
  {
    name: "count once a capture that one report knows by its payment's id",
    feed: 'capture',
    when: [{ capture: sql`record_id = payment_id` }],
    changes: ({ records, eligible }) => coveredByPayment(records.capture, eligible.capture),
  },
  {
    name: 'take change off cash payments',
    feed: 'capture',
    when: [{ capture: isKind('change') }],
    changes: ({ records }) => netOfChange(records.capture),
  },
  {
    name: 'split a payment among the orders that it names',
    feed: 'capture',
    when: [{ capture: isKind('capture_share') }],
    changes: ({ records }) => splitAmongOrders(records.capture, records.order),
  },
  {
    name: 'give a matched payment its order',
    feed: 'capture',
    when: [],
    needsMatches: true,
    changes: ({ records, matches }) => withMatchedOrders(records.capture, matches),
  },
  {
    name: 'count once a payment that both the shop and its gateway list',
    feed: 'capture',
    when: [{ capture: IS_SECOND_HAND }],
    changes: ({ records }) =>
      coveredByGateway(sql`SELECT *, parent_id AS order_id FROM ${records.capture}`, ['capture'], ['reversed']),
  },
  {
    name: 'count once a transfer that both the shop and the bank list',
    feed: 'capture',
    when: [{ capture: IS_SECOND_HAND }, { capture: sql`report = ${FROM_THE_BANK}` }],
    changes: ({ records }) =>
      coveredByTransfer(sql`SELECT *, parent_id AS order_id FROM ${records.capture}`, 'capture'),
  },
];

const ORDERS: ExportRule[] = [
  {
    name: 'choose the total of an edited order',
    feed: 'order',
    when: [{ order: sql`as_of IS NOT NULL` }],
    changes: ({ records, eligible, cutoff }) => editedOrders(records.order, eligible.order, records.capture, cutoff),
  },
  {
    name: 'set free orders aside',
    feed: 'order',
    when: [{ order: IS_ZERO_ORDER }],
    changes: ({ records, eligible }) => freeOrders(records.order, eligible.order),
  },
  {
    name: "replace a cancelled order's name with its id",
    feed: 'order',
    when: [{ order: isKind(...CANCELLATIONS) }, { order: IS_BARE }],
    changes: ({ records, eligible, amended }) =>
      withOrderIds(counted(records.order, CANCELLATIONS), namedOrders(eligible.order, amended.order), 'order_ref'),
  },
];

const CANCELLING: ExportRule = {
  name: 'apply cancellations',
  feed: 'order',
  when: [{ order: isKind(...CANCELLATIONS) }],
  changes: ({ records }) => cancelledOrders(records.order, records.capture),
};

const REFUNDS: ExportRule[] = [
  {
    name: 'give a refund the order of the matched payment that knew it by the same name',
    feed: 'refund',
    when: [{ refund: sql`order_ref IS NOT NULL` }],
    needsMatches: true,
    changes: ({ records, eligible, matches }) => refundsOfMatchedNames(records.refund, eligible.capture, matches),
  },
  {
    name: 'divide the full refund of a split payment among its shares',
    feed: 'refund',
    when: [{ refund: sql`report = ${FROM_A_SPLIT}` }],
    changes: ({ records }) => refundsInShares(records.refund),
  },
  {
    name: 'give the refund of a split payment its share',
    feed: 'refund',
    when: [{ capture: sql`report = ${FROM_A_SPLIT}` }],
    changes: ({ records }) => refundsOfShares(records.refund, records.capture),
  },
  {
    name: 'take the release of a partial capture for no refund',
    feed: 'refund',
    when: [{ capture: isKind('partial_capture_reversal') }, { refund: isKind('refund') }],
    changes: ({ records }) => coveredByRelease(records.refund, records.capture),
  },
  {
    name: 'find the capture of a refund that names a payment or an order',
    feed: 'refund',
    when: [{ refund: isKind('refund') }],
    changes: async ({ records, groupCaptures }) => underFirstCapture(records.refund, await groupCaptures()),
  },
  {
    name: 'take itemized refunds off a running total',
    feed: 'refund',
    when: [{ refund: isKind('refund_total') }],
    changes: ({ records }) => netOfItemized(records),
  },
  {
    name: 'count once a refund that both the shop and its gateway list',
    feed: 'refund',
    when: [{ refund: IS_SECOND_HAND }],
    changes: ({ records }) =>
      coveredByGateway(withOrdersOfCaptures(records), ['refund', 'refund_total'], ['reversed', 'failed', 'pending']),
  },
  {
    name: 'count once a refund that both the shop and the bank list',
    feed: 'refund',
    when: [{ refund: IS_SECOND_HAND }, { refund: sql`report = ${FROM_THE_BANK}` }],
    changes: ({ records }) => coveredByTransfer(withOrdersOfCaptures(records), 'refund'),
  },
  {
    name: "count a foreign buyer's full refund at the rate of the payment",
    feed: 'refund',
    when: [{ refund: IS_CONVERTED }],
    changes: ({ records }) => atRateOfPayment(records),
  },
  {
    name: "check a charge's stated refund total",
    feed: 'refund',
    when: [{ refund: isKind('capture_refund_check') }],
    changes: ({ records }) => checkedCaptureTotals(records),
  },
  {
    name: "check an order's stated refund total",
    feed: 'refund',
    when: [{ refund: isKind('order_refund_check') }],
    changes: ({ records }) => checkedOrderTotals(withOrdersOfCaptures(records)),
  },
];

/** Matching must know what an order was for, also if it was cancelled since. */
export const RULES_BEFORE_MATCHING: readonly ExportRule[] = [
  ...FEEDS.flatMap(whichRecordsCount),
  ...MONEY_FEEDS.flatMap(ordersAndReversals),
  ...TESTS,
  ...CURRENCIES,
  ...CAPTURES,
  ...ORDERS,
];

/** The rules that turn what exports say into plain records, in the order in which they apply. */
export const EXPORT_RULES: readonly ExportRule[] = [...RULES_BEFORE_MATCHING, CANCELLING, ...REFUNDS];
