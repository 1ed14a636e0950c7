import { identifier, type Relation, type Sql, sql, timestamp, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { type ByFeed, FEEDS, type Feed } from './deliveries.js';

// A family is everything connected through any variant of any delivery. No rule looks outside one, so the rules give
// the same rows on whole families as on everything. Records are known here by a hash: a collision only joins two.

const keyOf = (feed: Feed, id: Sql): Sql => sql`hash(${feed}, ${id})`;

/** The key of each delivery's record. */
export const keysOf = (deliveries: ByFeed<Relation>): Relation =>
  unionAll(FEEDS.map((feed) => sql`SELECT ${keyOf(feed, sql`record_id`)} AS key FROM ${deliveries[feed]}`));

/** The deliveries of the records with these keys. */
export const deliveriesOf = (deliveries: Relation, feed: Feed, keys: Relation): Relation =>
  sql`SELECT delivery.* FROM ${deliveries} AS delivery SEMI JOIN ${keys} ON ${keyOf(feed, sql`record_id`)} = key`;

/** A feed, one of its columns, and the feed among whose ids that column's values stand. */
export type Naming = readonly [Feed, string, Feed];

const PARENTS: readonly Naming[] = [
  ['capture', 'parent_id', 'order'],
  ['refund', 'parent_id', 'capture'],
];

const NAMES_IN_EXPORTS: readonly Naming[] = [
  ['order', 'alias', 'order'],
  ['order', 'order_name', 'order'],
  ['order', 'order_ref', 'order'],
  ['capture', 'order_name', 'order'],
  ['capture', 'alias', 'capture'],
  ['capture', 'payment_id', 'capture'],
  ['capture', 'undoes', 'capture'],
  ['refund', 'order_ref', 'order'],
  ['refund', 'order_name', 'order'],
  ['refund', 'alias', 'refund'],
  ['refund', 'alias', 'capture'],
  ['refund', 'undoes', 'refund'],
];

export const namings = (isDetailed: boolean): readonly Naming[] => [
  ...PARENTS,
  ...(isDetailed ? NAMES_IN_EXPORTS : []),
];

/** An order has a name for each of its payments. Its `order_name` lists them with commas, which no id can hold. */
export const namesIn = (list: Sql): Sql => sql`string_split(${list}, ',')`;

export const listsNames = ([feed, column]: Naming): boolean => feed === 'order' && column === 'order_name';

/** The name that a row gives, as a column to select. A row that gives several becomes as many rows. */
export function nameGiven(naming: Naming): Sql {
  const column = identifier(naming[1]);
  return listsNames(naming) ? sql`unnest(${namesIn(column)})` : column;
}

/** Who names whom. An invalid delivery affects nothing else, so it links nothing. */
function links(deliveries: ByFeed<Relation>, isDetailed: boolean): Relation {
  const from = (naming: Naming): Relation => {
    const [feed, column, named] = naming;
    return sql`
      SELECT ${keyOf(feed, sql`record_id`)} AS child, ${keyOf(named, nameGiven(naming))} AS parent
      FROM ${deliveries[feed]} WHERE fault IS NULL AND ${identifier(column)} IS NOT NULL`;
  };
  return unionAll(namings(isDetailed).map(from));
}

/** The deliveries that may be judged differently at one cutoff than at the other. */
export function betweenCutoffs(deliveries: Relation, one: bigint, other: bigint): Relation {
  const [from, to] = one < other ? [one, other] : [other, one];
  const isBetween = (time: Sql): Sql => sql`${time} >= ${timestamp(from)} AND ${time} < ${timestamp(to)}`;
  // Two scans, since Parquet's statistics can skip most of each but none of an OR.
  return unionAll([sql`received_at`, sql`posted_at`].map((time) => sql`FROM ${deliveries} WHERE ${isBetween(time)}`));
}

/** The keys of the whole families of the given keys; or nothing, if that takes more than `maxHops` steps. */
export async function familyKeys(
  session: Session,
  deliveries: ByFeed<Relation>,
  keys: Relation,
  { maxHops, isDetailed }: { maxHops: number; isDetailed: boolean },
): Promise<Relation | undefined> {
  const link = await session.materialize(links(deliveries, isDetailed));
  let newest = await session.materialize(sql`SELECT DISTINCT key FROM ${keys}`);
  const found = [newest];
  while (found.length <= maxHops) {
    newest = await session.materialize(sql`
      SELECT DISTINCT key FROM (
        SELECT parent AS key FROM ${link} SEMI JOIN ${newest} ON child = key
        UNION ALL
        SELECT child FROM ${link} SEMI JOIN ${newest} ON parent = key
      ) ANTI JOIN ${unionAll(found)} USING (key)`);
    if ((await session.all(sql`FROM ${newest} LIMIT 1`)).length === 0) return unionAll(found);
    found.push(newest);
  }
  return undefined;
}
