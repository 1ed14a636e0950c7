import { type Relation, sql } from '../../core/sql.js';
import { type Books, IS_UNMATCHED, ledger } from './books.js';
import { EXPLAINED, IS_SET_ASIDE } from './exports/set-aside.js';

/** A line of totals. They add up across families, so a daily run corrects them without reading every record. */
export interface Total {
  topic: 'orders' | 'ledger' | 'exceptions' | 'set_aside';
  source: string;
  currency: string | null;
  /** A status, a reason, or the kind of what is set aside. */
  label: string;
  records: bigint;
  deliveries: bigint;
  amount_minor: bigint;
}

export const totalsOf = (books: Books): Relation => sql`
  SELECT 'ledger' AS topic, source, currency, status AS label,
    count(*) AS records, sum(deliveries)::BIGINT AS deliveries, sum(amount_minor)::BIGINT AS amount_minor
  FROM ${ledger(books)} GROUP BY ALL
  UNION ALL
  SELECT 'orders', 'order', currency, status, count(*), 0, sum(net_minor)::BIGINT
  FROM ${books.orders} GROUP BY ALL
  UNION ALL
  -- Only an unmatched record's currency and amount are known to be valid.
  SELECT 'exceptions', source, if(${IS_UNMATCHED}, currency, NULL), reason,
    count(*), sum(deliveries)::BIGINT, sum(if(${IS_UNMATCHED}, amount_minor, 0))::BIGINT
  FROM ${books.exceptions} GROUP BY ALL
  UNION ALL
  SELECT 'set_aside', source, NULL, if(left_out IN (${EXPLAINED}, 'test'), left_out, kind),
    count(*), sum(deliveries)::BIGINT, 0
  FROM ${books.repeated} WHERE ${IS_SET_ASIDE} GROUP BY ALL`;

/** The totals of the whole, after one part of it changed from `before` to `after`. */
export const correctedTotals = (whole: Relation, before: Relation, after: Relation): Relation => sql`
  WITH signed AS (
    SELECT *, 1 AS sign FROM ${whole} UNION ALL SELECT *, -1 FROM ${before} UNION ALL SELECT *, 1 FROM ${after}
  )
  SELECT topic, source, currency, label, sum(sign * records)::BIGINT AS records,
    sum(sign * deliveries)::BIGINT AS deliveries, sum(sign * amount_minor)::BIGINT AS amount_minor
  FROM signed GROUP BY ALL HAVING sum(sign * signed.records) <> 0`;

export const accounting = (totals: Relation): Relation => sql`
  SELECT source, currency, sum(records)::BIGINT AS records, sum(deliveries)::BIGINT AS deliveries,
    sum(amount_minor)::BIGINT AS total_minor,
    sum(if(label = 'attributed', amount_minor, 0))::BIGINT AS attributed_minor,
    sum(if(label = 'attributed', 0, amount_minor))::BIGINT AS unmatched_minor
  FROM ${totals}
  WHERE topic = 'ledger' AND source <> 'order'
  GROUP BY ALL`;

/** The sum of one measure over the lines that match. */
export function sumOf(totals: readonly Total[], measure: Measure, match: Partial<Total>): bigint {
  const conditions = Object.entries(match) as [keyof Total, unknown][];
  const lines = totals.filter((total) => conditions.every(([field, value]) => total[field] === value));
  return lines.reduce((sum, total) => sum + total[measure], 0n);
}

type Measure = 'records' | 'deliveries' | 'amount_minor';

/** The lines of each currency, in order of currency. */
export function totalsByCurrency(totals: readonly Total[]): [string, Total[]][] {
  const lines = new Map<string, Total[]>();
  for (const total of totals) {
    if (total.currency !== null) lines.set(total.currency, [...(lines.get(total.currency) ?? []), total]);
  }
  return [...lines].sort(([a], [b]) => (a < b ? -1 : 1));
}
