import { InputError } from '../../../core/errors.js';
import { type Relation, sql } from '../../../core/sql.js';
import type { Report } from '../../../sources/layouts/source.js';

/** What one export holds of one kind of record, on one gateway. */
export interface Span {
  kind: string;
  gateway: string;
  records: number;
  /** How many name an order, or for a refund a capture, payment or order. */
  referenced: number;
  /** How many have an id that other reports would give them too. */
  identified: number;
  /** How many give their order's name. */
  named: number;
  /** ISO times, which sort as text. */
  first: string;
  last: string;
}

/** The spans of each `member`, which is the file that an entry is from. */
export const spansOf = (entries: Relation): Relation => sql`
  SELECT member, kind, gateway, count(*)::INTEGER AS records,
    count(coalesce(parent_id, order_ref, order_name))::INTEGER AS referenced,
    count(*) FILTER (alias IS DISTINCT FROM record_id)::INTEGER AS identified, count(order_name)::INTEGER AS named,
    strftime(min(posted_at), '%Y-%m-%dT%H:%M') AS first, strftime(max(posted_at), '%Y-%m-%dT%H:%M') AS last
  FROM ${entries} WHERE kind IN ('capture', 'refund', 'refund_total') AND fault IS NULL AND state IS NULL
  GROUP BY ALL ORDER BY ALL`;

export interface FileSpan extends Span, Report {
  file: string;
}

// The same payment can be timed a little apart by the shop and by its gateway.
const day = (time: string): string => time.slice(0, 'YYYY-MM-DD'.length);
const overlap = (one: Span, other: Span): boolean =>
  one.gateway === other.gateway && day(one.first) <= day(other.last) && day(other.first) <= day(one.last);

type Link = 'referenced' | 'identified';

/** What `span` must have to be paired with `other`, if the two can list the same money under different ids. */
function linkNeeded(span: FileSpan, other: FileSpan): Link | undefined {
  if (span.report === other.report || span.processor !== span.gateway || !overlap(span, other)) return undefined;
  if (other.processor !== other.gateway) return other.kind === span.kind ? 'referenced' : undefined;
  if (!other.listsWholePayments) return undefined;
  if (span.kind === 'refund') return other.kind === 'refund_total' ? 'referenced' : undefined;
  return other.kind === 'capture' ? 'identified' : undefined;
}

/** Whether a fuller download covers the whole period, shares ids with the span, and has what it lacks. */
const isSupplied = (span: FileSpan, link: Link, all: readonly FileSpan[]): boolean =>
  all.some(
    (fuller) =>
      fuller.processor === span.processor &&
      fuller.kind === span.kind &&
      fuller[link] > 0 &&
      (span.identified > 0 || !fuller.listsWholePayments) &&
      fuller.first <= span.first &&
      fuller.last >= span.last,
  );

/**
 * Refuses two reports of the same money that share nothing by which to count it once. Given the orders, matching pairs a
 * gateway's captures with the shop's records of them.
 */
export function checkOverlaps(spans: readonly FileSpan[], hasOrders: boolean): void {
  for (const span of spans.filter(({ referenced, identified }) => referenced === 0 || identified === 0)) {
    const other = spans.find((candidate) => {
      const link = linkNeeded(span, candidate);
      if (hasOrders && link === 'referenced' && span.kind === 'capture') return false;
      return link && span[link] === 0 && !isSupplied(span, link, spans);
    });
    if (!other) continue;
    throw new InputError({
      code: 'overlapping_reports',
      problem:
        `${span.file} and ${other.file} both list ${span.gateway} ${span.kind}s for the same days, ` +
        'and the first has no column by which to pair them, so money would be counted twice',
      remedy: `Give one of the two, or download ${span.file} again with all its columns, the order's among them.`,
    });
  }
}
