import { type Relation, type Sql, sql, timestamp, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Feed } from './deliveries.js';
import { keyOf } from './links.js';

// A family is all the records that links connect. No rule looks outside one, so the rules give the same rows on whole
// families as on everything.

// An ordinary family is three links wide. Only a long chain of conflicts is wider.
export const MAX_HOPS = 16;

/** The key of each delivery's record. */
export const keysOf = (deliveries: Relation, feed: Feed): Relation =>
  sql`SELECT ${keyOf(feed, sql`record_id`)} AS key FROM ${deliveries}`;

/** The deliveries of the records with these keys. */
export const deliveriesOf = (deliveries: Relation, feed: Feed, keys: Relation): Relation =>
  sql`SELECT delivery.* FROM ${deliveries} AS delivery SEMI JOIN ${keys} ON ${keyOf(feed, sql`record_id`)} = key`;

/** The deliveries that may be judged differently at one cutoff than at the other. */
export function betweenCutoffs(deliveries: Relation, one: bigint, other: bigint): Relation {
  const [from, to] = one < other ? [one, other] : [other, one];
  const isBetween = (time: Sql): Sql => sql`${time} >= ${timestamp(from)} AND ${time} < ${timestamp(to)}`;
  // Two scans, since Parquet's statistics can skip most of each but none of an OR.
  return unionAll([sql`received_at`, sql`posted_at`].map((time) => sql`FROM ${deliveries} WHERE ${isBetween(time)}`));
}

export interface Families {
  /** Each `key` that was reached, with the number of links that led to it as `hops`. */
  keys: Relation;
  /** False if the families are too wide to be followed to their ends. */
  areWhole: boolean;
}

/** Follows links, in both directions, from the records with these keys. */
export async function familiesOf(session: Session, links: Relation, keys: Relation): Promise<Families> {
  const link = await session.materialize(sql`SELECT child, parent FROM ${links} WHERE parent IS NOT NULL`);
  let newest = await session.materialize(sql`SELECT DISTINCT key, 0 AS hops FROM ${keys}`);
  const found = [newest];
  while (found.length <= MAX_HOPS) {
    newest = await session.materialize(sql`
      SELECT DISTINCT key, ${found.length} AS hops FROM (
        SELECT parent AS key FROM ${link} SEMI JOIN ${newest} ON child = key
        UNION ALL
        SELECT child FROM ${link} SEMI JOIN ${newest} ON parent = key
      ) ANTI JOIN ${unionAll(found)} USING (key)`);
    if (!(await session.hasRows(newest))) return { keys: unionAll(found), areWhole: true };
    found.push(newest);
  }
  return { keys: unionAll(found), areWhole: false };
}
