import { type Relation, type Sql, sql, timestamp } from '../../core/sql.js';
import { allFeeds, type Books, ledgerOf } from '../rules/books.js';
import { eligible, type Feed, PAYLOAD } from '../rules/deliveries.js';

/** The two runs that are compared. In relations, `side` is -1 for what only `before` has, and 1 for `after`. */
export interface Sides<Value> {
  before: Value;
  after: Value;
}

export const bothSides = ({ before, after }: Sides<Relation>): Relation =>
  sql`SELECT *, -1 AS side FROM ${before} UNION ALL SELECT *, 1 AS side FROM ${after}`;

/** One of `of` parts of all ids. Comparing a share at a time keeps memory flat. */
export interface Share {
  index: number;
  of: number;
}

const within = ({ index, of }: Share, rows: Relation, id: Sql): Relation =>
  of === 1 ? rows : sql`FROM ${rows} WHERE hash(${id}) % ${of} = ${index}`;

/** A feed's records that make up the orders table, each with its order. */
function counted(books: Books, feed: Feed, share: Share): Relation {
  const counting = (source: Feed): Relation => sql`
    SELECT ${source} AS source, ${PAYLOAD} FROM ${ledgerOf(books, source)} WHERE status IN ('active_order', 'attributed')`;
  const records = within(share, counting(feed), sql`record_id`);
  if (feed !== 'refund') return sql`SELECT *, coalesce(parent_id, record_id) AS order_id FROM ${records}`;
  return sql`
    SELECT refund.*, capture.parent_id AS order_id
    FROM ${records} AS refund JOIN ${counting('capture')} AS capture ON capture.record_id = refund.parent_id`;
}

/** Each record that counts toward an order in one run and not, or differently, in the other. */
export const movements = ({ before, after }: Sides<Books>, feed: Feed, share: Share): Relation => sql`
  SELECT * EXCLUDE side, min(side) AS side
  FROM ${bothSides({ before: counted(before, feed, share), after: counted(after, feed, share) })}
  GROUP BY ALL HAVING count(*) = 1`;

/** Splits the change in net money. What the earlier run had never heard of is new or late; the rest is reclassified. */
export function movedMoney(moved: Relation, before: Books): Relation {
  const known = allFeeds((feed) => sql`SELECT record_id FROM ${eligible(before.deliveries[feed], before.cutoff)}`);
  return sql`
    WITH known AS (SELECT DISTINCT source, record_id, true AS was_known FROM ${known} SEMI JOIN ${moved} USING (source, record_id))
    SELECT currency,
      CASE
        WHEN was_known                               THEN 'reclassified'
        WHEN posted_at < ${timestamp(before.cutoff)} THEN 'late'
        ELSE 'new'
      END AS kind,
      sum(side * if(source = 'refund', -amount_minor, amount_minor)) AS minor
    FROM ${moved} LEFT JOIN known USING (source, record_id)
    WHERE source <> 'order'
    GROUP BY ALL`;
}

/** The orders whose rows differ, with each side's row or null. */
export const changedOrders = ({ before, after }: Sides<Books>, share: Share): Relation => sql`
  SELECT coalesce(earlier.order_id, later.order_id) AS order_id,
    if(earlier.order_id IS NULL, NULL, earlier) AS before, if(later.order_id IS NULL, NULL, later) AS after
  FROM ${within(share, before.orders, sql`order_id`)} AS earlier
  FULL JOIN ${within(share, after.orders, sql`order_id`)} AS later ON earlier.order_id = later.order_id
  WHERE earlier IS DISTINCT FROM later`;
