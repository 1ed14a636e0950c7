import { InputError } from '../../../errors.js';
import { type Relation, sql } from '../../../tables/sql.js';

/** What one export holds of one kind of record, on one gateway. */
export interface Span {
  kind: string;
  gateway: string;
  records: number;
  /** How many name an order, or for a refund a capture, payment or order. */
  referenced: number;
  /** How many have an id that other reports would give them too. */
  identified: number;
  /** ISO times, which sort as text. */
  first: string;
  last: string;
}

export const spansOf = (entries: Relation): Relation => sql`
  SELECT kind, gateway, count(*)::INTEGER AS records,
    count(coalesce(parent_id, order_ref, order_name))::INTEGER AS referenced,
    count(*) FILTER (alias IS DISTINCT FROM record_id)::INTEGER AS identified,
    strftime(min(posted_at), '%Y-%m-%dT%H:%M') AS first, strftime(max(posted_at), '%Y-%m-%dT%H:%M') AS last
  FROM ${entries} WHERE kind IN ('capture', 'refund', 'refund_total') AND fault IS NULL AND state IS NULL
  GROUP BY ALL ORDER BY ALL`;

export interface FileSpan extends Span {
  file: string;
  report: string;
  processor: string;
}

// The same payment can be timed a little apart by the shop and by its gateway.
const day = (time: string): string => time.slice(0, 'YYYY-MM-DD'.length);
const overlap = (one: Span, other: Span): boolean =>
  one.gateway === other.gateway && day(one.first) <= day(other.last) && day(other.first) <= day(one.last);

/** Whether `other` may list the money of `blind`, which lacks the columns that would show it. */
function cannotBePaired(blind: FileSpan, other: FileSpan, all: readonly FileSpan[]): boolean {
  if (!overlap(blind, other)) return false;
  if (other.report === 'stripe-payments') {
    if (blind.kind === 'refund')
      return other.kind === 'refund_total' && blind.referenced === 0 && !isCompleted(blind, all);
    return other.kind === 'capture' && blind.identified === 0 && !isCompleted(blind, all);
  }
  const isSecondHand = other.processor !== other.gateway;
  return isSecondHand && other.kind === blind.kind && blind.referenced === 0 && !isCompleted(blind, all);
}

/** Whether a fuller download of the same processor covers the whole period, and so supplies what is lacking. */
function isCompleted(blind: FileSpan, all: readonly FileSpan[]): boolean {
  const completes = (span: FileSpan): boolean =>
    span.processor === blind.processor &&
    span.kind === blind.kind &&
    span.referenced > 0 &&
    span.identified > 0 &&
    (blind.identified > 0 || span.report !== 'stripe-payments');
  return all.some((span) => completes(span) && span.first <= blind.first && span.last >= blind.last);
}

/** Refuses two reports of the same money that share nothing by which to count it once. */
export function checkOverlaps(spans: readonly FileSpan[]): void {
  for (const blind of spans.filter(({ referenced, identified }) => referenced === 0 || identified === 0)) {
    const other = spans.find((span) => span.report !== blind.report && cannotBePaired(blind, span, spans));
    if (!other || blind.processor !== blind.gateway) continue;
    throw new InputError({
      code: 'overlapping_reports',
      problem:
        `${blind.file} and ${other.file} both list ${blind.gateway} ${blind.kind}s for the same days, ` +
        'and the first has no column by which to pair them, so money would be counted twice',
      remedy: `Give one of the two, or download ${blind.file} again with all its columns, the order's among them.`,
    });
  }
}
