// What a break is, written the slow and obvious way on top of the contract's reference.

import { reference } from '../reconcile/reference.js';

export const micros = (time) =>
  time === null ? null : BigInt(Date.parse(`${time.slice(0, 19)}Z`)) * 1000n + fraction(time);
const fraction = (time) => BigInt(time.slice(20, -1) || 0);
const sum = (rows) => rows.reduce((total, row) => total + row.amount_minor, 0n);
const extreme = (values, isBetter) =>
  values.filter((value) => value !== null).reduce((a, b) => (a === null || isBetter(b, a) ? b : a), null);
const least = (values) => extreme(values, (a, b) => a < b);
const greatest = (values) => extreme(values, (a, b) => a > b);

function orderBreak(order, conflicts) {
  const { order_id, expected_minor: expected, captured_minor: captured, net_minor: net } = order;
  const naming = conflicts.filter(
    (row) => row.source === 'capture' && row.parent_id === order_id && row.currency === order.currency,
  );
  const heldUp = [...new Set(naming.map((row) => row.record_id))]
    .map((id) => greatest(naming.filter((row) => row.record_id === id).map((row) => row.amount_minor)))
    .reduce((a, b) => a + b, 0n);
  if (net < 0n) return ['over_refunded', -net];
  if (net > expected) return ['over_captured', net - expected];
  if (order.status === 'fully_refunded') return [null, 0n];
  return [captured === 0n ? 'unpaid' : 'under_captured', expected - captured - heldUp];
}

/** The exception as a break sees it, or nothing if it is no break. */
function asVariant(row, { orders, ledger, conflicts }, cutoff) {
  const has = (rows, source, id) => rows.some((other) => other.source === source && other.record_id === id);
  const since = micros(row.posted_at ?? row.received_at);
  if (['not_yet_received', 'not_yet_posted', 'unmatched_capture_order'].includes(row.reason)) return [];
  if (row.reason === 'missing_order' && has(conflicts, 'order', row.parent_id)) return [];
  if (row.reason === 'missing_capture' && has(conflicts, 'capture', row.parent_id)) return [];
  if (row.reason === 'over_refunded') {
    if (orders.find((order) => order.order_id === row.parent_id).net_minor < 0n) return [];
    const refunds = ledger.filter(
      (other) => other.source === 'refund' && other.parent_id === row.record_id && other.status === 'attributed',
    );
    const posted_at = refunds.map((each) => each.posted_at).sort((a, b) => Number(micros(b) - micros(a)))[0];
    return { ...row, amount_minor: sum(refunds) - row.amount_minor, posted_at, since: micros(posted_at) };
  }
  if (!row.reason.startsWith('invalid_')) return { ...row, since };
  if (has([...ledger, ...conflicts], row.source, row.record_id)) return [];
  if ([row.posted_at, row.received_at].some((time) => time !== null && micros(time) >= micros(cutoff))) return [];
  const record_id = row.record_id ?? `?${[row.parent_id, row.currency, row.amount_minor, row.posted_at].map(String)}`;
  const isMoney = /^[A-Z]{3}$/.test(row.currency ?? '') && row.amount_minor >= 1n && row.amount_minor <= 10n ** 12n;
  return { ...row, record_id, since, ...(isMoney ? {} : { currency: null, amount_minor: null }) };
}

/** Each break by its id. */
export function referenceBreaks(deliveries, cutoff) {
  const { orders, ledger, exceptions } = reference(deliveries, cutoff);
  const conflicts = exceptions.filter((row) => row.reason === 'conflicting_id');
  const breaks = new Map();
  for (const order of orders) {
    const [kind, amount] = orderBreak(order, conflicts);
    if (amount <= 0n) continue;
    const since = micros(ledger.find((row) => row.source === 'order' && row.record_id === order.order_id).posted_at);
    const facts = [kind, order.currency, amount, order.expected_minor, order.captured_minor, order.refunded_minor];
    breaks.set(`order:${order.order_id}`, { kind, currency: order.currency, amount, since, facts: facts.join() });
  }
  const variants = exceptions.flatMap((row) => asVariant(row, { orders, ledger, conflicts }, cutoff));
  for (const id of new Set(variants.map((row) => `${row.source}:${row.record_id}`))) {
    const own = variants.filter((row) => `${row.source}:${row.record_id}` === id);
    const amount = greatest(own.map((row) => row.amount_minor));
    const rank = (row) => [row.reason, row.parent_id ?? '~', row.currency ?? '~'].join('\0');
    const largest = own.filter((row) => row.amount_minor === amount).sort((a, b) => (rank(a) < rank(b) ? 1 : -1))[0];
    const payloads = own.map((row) =>
      [row.reason, row.parent_id, row.currency, row.amount_minor, row.posted_at].join(),
    );
    const since = least(own.map((row) => row.since));
    const facts = [...new Set(payloads)].sort().join(';');
    breaks.set(id, { kind: largest.reason, currency: largest.currency, amount, since, facts });
  }
  return breaks;
}

function standingOf(id, found, { cutoff, policy }, accepted) {
  if (accepted.has(`${id} ${found.facts}`)) return 'accepted';
  if (found.kind === 'records_missing') return 'open';
  if (found.currency === 'USD' && found.amount <= policy.cents) return 'small';
  const isYoung = found.since !== null && micros(cutoff) - found.since < BigInt(policy.graceDays) * 86_400_000_000n;
  return isYoung ? 'young' : 'open';
}

/** A line for each break of a run, and for each that ended with it. `earlier` is every run before it, oldest first. */
export function referenceLines(run, earlier, accepted) {
  const lower = earlier.filter(({ cutoff }) => micros(cutoff) < micros(run.cutoff));
  const greatestCutoff = greatest(lower.map(({ cutoff }) => micros(cutoff)));
  const before = lower.findLast(({ cutoff }) => micros(cutoff) === greatestCutoff);
  const line = (id, { kind, amount }, standing, change) => `${id} ${kind} ${amount ?? '-'} ${standing} ${change}`;
  const lines = [];
  for (const [id, found] of run.breaks) {
    const standing = standingOf(id, found, run, accepted);
    const was = before?.breaks.has(id) ? standingOf(id, before.breaks.get(id), before, accepted) : undefined;
    const isNew = was === undefined || (standing === 'open' && was !== 'open');
    lines.push(line(id, found, standing, isNew ? 'new' : 'persisting'));
  }
  for (const [id, found] of before?.breaks ?? []) {
    const ending = run.isGone(id, before) ? 'gone' : 'resolved';
    if (!run.breaks.has(id)) lines.push(line(id, found, standingOf(id, found, before, accepted), ending));
  }
  return lines;
}
