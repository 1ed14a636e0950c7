// The contract, written the slow and obvious way. It shares no code with the product.

const ID = /^[A-Za-z0-9._:-]+$/;
const isId = (value) => typeof value === 'string' && ID.test(value);
const sum = (rows, field = 'amount_minor') => rows.reduce((total, row) => total + row[field], 0n);

/** Comparable text for a time that may or may not have a fraction. */
const instant = (time) => time?.replace(/:(\d\d)Z$/, ':$1.000000Z') ?? null;

function compare(a, b) {
  if (a === b) return 0;
  if (a === null || b === null) return a === null ? -1 : 1;
  return a < b ? -1 : 1;
}

function sortBy(rows, ...fields) {
  const value = (row, field) => (field.endsWith('_at') ? instant(row[field]) : row[field]);
  const order = (a, b) => fields.map((field) => compare(value(a, field), value(b, field))).find(Boolean) ?? 0;
  return [...rows].sort(order);
}

function groupBy(rows, ...fields) {
  const groups = new Map();
  for (const row of rows) {
    const key = fields.map((field) => `${typeof row[field]}:${row[field]}`).join('|');
    groups.set(key, [...(groups.get(key) ?? []), row]);
  }
  return [...groups.values()];
}

function refusal(row, cutoff) {
  if (!isId(row.record_id) || (row.source !== 'order' && !isId(row.parent_id))) return 'invalid_id';
  if (!/^[A-Z]{3}$/.test(row.currency ?? '')) return 'invalid_currency';
  if (row.amount_minor === null || row.amount_minor < 1n || row.amount_minor > 10n ** 12n) return 'invalid_amount';
  if (row.posted_at === null || row.received_at === null) return 'invalid_timestamp';
  if (instant(row.received_at) >= instant(cutoff)) return 'not_yet_received';
  if (instant(row.posted_at) >= instant(cutoff)) return 'not_yet_posted';
  return null;
}

function stage(source, deliveries, parentColumn, cutoff) {
  const rows = deliveries.map(({ currency, amount_minor, posted_at, received_at, ...ids }) => ({
    source,
    record_id: ids[`${source}_id`],
    parent_id: ids[parentColumn] ?? null,
    currency,
    amount_minor,
    posted_at,
    received_at,
  }));
  const payload = ['record_id', 'parent_id', 'currency', 'amount_minor', 'posted_at'];
  const merged = (group) => ({ ...sortBy(group, 'received_at')[0], deliveries: BigInt(group.length) });
  const bad = rows.filter((row) => refusal(row, cutoff));
  const good = rows.filter((row) => !refusal(row, cutoff));

  const refused = groupBy(bad, ...payload, 'received_at').map(merged);
  const variants = groupBy(groupBy(good, ...payload).map(merged), 'record_id');
  const conflicts = variants.filter((group) => group.length > 1).flat();
  return {
    accepted: variants.filter((group) => group.length === 1).flat(),
    exceptions: [
      ...refused.map((row) => ({ ...row, reason: refusal(row, cutoff) })),
      ...conflicts.map((row) => ({ ...row, reason: 'conflicting_id' })),
    ],
  };
}

function captureStatus(capture, order) {
  if (!order) return 'missing_order';
  return order.currency === capture.currency ? 'attributed' : 'currency_mismatch';
}

function refundStatus(refund, capture) {
  if (!capture) return 'missing_capture';
  if (capture.currency !== refund.currency) return 'currency_mismatch';
  if (instant(refund.posted_at) < instant(capture.posted_at)) return 'refund_before_capture';
  return capture.status === 'attributed' ? 'attributed' : 'unmatched_capture_order';
}

function orderStatus(expected, captured, refunded) {
  if (captured === 0n) return 'unpaid';
  if (refunded > captured) return 'over_refunded';
  if (refunded === captured) return 'fully_refunded';
  if (refunded > 0n) return 'partially_refunded';
  if (captured < expected) return 'under_captured';
  return captured > expected ? 'over_captured' : 'paid';
}

const parentOf = (child, parents) => parents.find((parent) => parent.record_id === child.parent_id);
const childrenOf = (parent, rows) =>
  rows.filter((row) => row.status === 'attributed' && row.parent_id === parent.record_id);

function balance(order, allCaptures, allRefunds) {
  const captures = childrenOf(order, allCaptures);
  const refunds = captures.flatMap((capture) => childrenOf(capture, allRefunds));
  return {
    order_id: order.record_id,
    currency: order.currency,
    expected_minor: order.amount_minor,
    captured_minor: sum(captures),
    refunded_minor: sum(refunds),
    net_minor: sum(captures) - sum(refunds),
    balance_minor: order.amount_minor - sum(captures) + sum(refunds),
    capture_count: BigInt(captures.length),
    refund_count: BigInt(refunds.length),
    status: orderStatus(order.amount_minor, sum(captures), sum(refunds)),
  };
}

function account(rows) {
  return {
    source: rows[0].source,
    currency: rows[0].currency,
    records: BigInt(rows.length),
    deliveries: sum(rows, 'deliveries'),
    total_minor: sum(rows),
    attributed_minor: sum(rows.filter((row) => row.status === 'attributed')),
    unmatched_minor: sum(rows.filter((row) => row.status !== 'attributed')),
  };
}

export function reference(feeds, cutoff) {
  const staged = [
    stage('order', feeds.orders, undefined, cutoff),
    stage('capture', feeds.captures, 'order_id', cutoff),
    stage('refund', feeds.refunds, 'capture_id', cutoff),
  ];
  const orders = staged[0].accepted.map((row) => ({ ...row, status: 'active_order' }));
  const captures = staged[1].accepted.map((row) => ({ ...row, status: captureStatus(row, parentOf(row, orders)) }));
  const refunds = staged[2].accepted.map((row) => ({ ...row, status: refundStatus(row, parentOf(row, captures)) }));
  const transactions = [...captures, ...refunds];

  const unmatched = transactions.filter((row) => row.status !== 'attributed');
  const overRefunded = captures.filter((capture) => sum(childrenOf(capture, refunds)) > capture.amount_minor);
  const exceptions = [
    ...staged.flatMap((feed) => feed.exceptions),
    ...unmatched.map(({ status, ...row }) => ({ ...row, reason: status })),
    ...overRefunded.map(({ status: _, ...row }) => ({ ...row, reason: 'over_refunded' })),
  ];
  const payload = ['parent_id', 'currency', 'amount_minor', 'posted_at', 'received_at'];
  return {
    orders: sortBy(orders, 'record_id').map((order) => balance(order, captures, refunds)),
    ledger: sortBy([...orders, ...transactions], 'source', 'record_id'),
    exceptions: sortBy(exceptions, 'source', 'record_id', 'reason', ...payload),
    accounting: sortBy(groupBy(transactions, 'source', 'currency').map(account), 'source', 'currency'),
  };
}
