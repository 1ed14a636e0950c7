import { type Relation, type Schema, type Sql, sql, timestamp } from '../../core/sql.js';
import { together } from '../../core/together.js';
import { FEED_ROW } from '../../files/read/model.js';
import { isId } from '../../files/read/values/ids.js';
import type { Deliveries, Feed } from '../../sources/feeds/read.js';

export type { Feed };

export const FEEDS: readonly Feed[] = ['order', 'capture', 'refund'];

export type ByFeed<Value> = Record<Feed, Value>;

export const byFeed = <Value>(of: (feed: Feed) => Value): ByFeed<Value> => ({
  order: of('order'),
  capture: of('capture'),
  refund: of('refund'),
});

export async function byFeedTogether<Value>(of: (feed: Feed) => Promise<Value>): Promise<ByFeed<Value>> {
  const [order, capture, refund] = await together([of('order'), of('capture'), of('refund')]);
  return { order, capture, refund };
}

/** A delivery is one row of one file. A record is what all the deliveries under one id describe. */
export const DELIVERY: Schema = { ...FEED_ROW, fault: 'VARCHAR' };

/** What two deliveries must share to be the same record. */
export const PAYLOAD = sql`record_id, parent_id, currency, amount_minor, posted_at`;

const MAX_AMOUNT_MINOR = 1_000_000_000_000n;

export const isCurrency = (text: Sql): Sql => sql`(${text} GLOB '[A-Z][A-Z][A-Z]')`;
export const isAmount = (minor: Sql): Sql => sql`(${minor} BETWEEN 1 AND ${MAX_AMOUNT_MINOR})`;

/** Each delivery with its `fault`, or null. The first rule that applies decides. */
export function validated({ rows, idCheck }: Deliveries, feed: Feed): Relation {
  const hasId = isId(sql`record_id`, idCheck);
  const hasParent = feed === 'order' ? true : isId(sql`parent_id`, idCheck);
  return sql`
    SELECT *,
      CASE
        WHEN (${hasId} AND ${hasParent}) IS NOT TRUE                 THEN 'invalid_id'
        WHEN ${isCurrency(sql`currency`)} IS NOT TRUE                 THEN 'invalid_currency'
        WHEN ${isAmount(sql`amount_minor`)} IS NOT TRUE               THEN 'invalid_amount'
        WHEN posted_at IS NULL OR received_at IS NULL                 THEN 'invalid_timestamp'
      END AS fault
    FROM ${rows}`;
}

const isEligible = (cutoff: bigint): Sql =>
  sql`fault IS NULL AND received_at < ${timestamp(cutoff)} AND posted_at < ${timestamp(cutoff)}`;

/** The valid deliveries that were known, and had happened, strictly before the cutoff. */
export const eligible = (deliveries: Relation, cutoff: bigint): Relation =>
  sql`FROM ${deliveries} WHERE ${isEligible(cutoff)}`;

/** All the others, with identical ones counted together. */
export const refused = (deliveries: Relation, cutoff: bigint): Relation => sql`
  SELECT ${PAYLOAD}, received_at, count(*) AS deliveries,
    CASE
      WHEN fault IS NOT NULL                   THEN fault
      WHEN received_at >= ${timestamp(cutoff)} THEN 'not_yet_received'
      ELSE 'not_yet_posted'
    END AS reason
  FROM ${deliveries}
  WHERE NOT (${isEligible(cutoff)})
  GROUP BY ALL`;
