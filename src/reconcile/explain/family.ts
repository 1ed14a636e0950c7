import { joinSql, type Relation, relationOf, type Sql, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { type ByFeed, byFeed, FEEDS, type Feed } from '../rules/deliveries.js';
import { DETAILED_DELIVERY } from '../rules/exports/entries.js';
import { familiesOf } from '../rules/families.js';
import { deliveryKey, keyOf, namesAmong } from '../rules/links.js';

export interface Family {
  /** The deliveries that were reached, each with its `source` and its distance in `hops` from the id. */
  deliveries: Relation;
  /** The ids and other names that they have or give. */
  names: ByFeed<Set<string>>;
  /** The links among its records. */
  links: Relation;
  /** Whether some of the family is left out. */
  truncated: boolean;
}

/** Picks out deliveries that have no id to be asked for by. */
export interface Nameless {
  feed: Feed;
  where: Sql;
}

/** The most that a story lists. */
export const MAX_DELIVERIES = 1000;

// A placeholder such as "none" can be the parent of any number of records.
const MAX_NAMES = 2000;

export const isAmong = (column: Sql, ids: readonly string[]): Sql =>
  ids.length === 0 ? sql`false` : sql`${column} IN (${joinSql(ids)})`;

/**
 * All that links connect to some names. Unlike the daily run, it follows the links of invalid deliveries too, which
 * are part of the story. It keeps one more delivery of each feed than a story lists, however large the family is.
 */
export async function familyOf(
  session: Session,
  { deliveries: all, links }: { deliveries: ByFeed<Relation>; links: Relation },
  start: ByFeed<string[]>,
  nameless?: Nameless,
): Promise<Family> {
  const seeds = FEEDS.map(
    (feed) => sql`SELECT ${keyOf(feed, sql`name`)} AS key FROM unnest(${start[feed]}::VARCHAR[]) AS start(name)`,
  );
  if (nameless)
    seeds.push(sql`SELECT ${deliveryKey(nameless.feed)} FROM ${all[nameless.feed]} WHERE ${nameless.where}`);
  const { keys, areWhole } = await familiesOf(session, links, unionAll(seeds));

  const nearest = (feed: Feed): Relation => sql`
    SELECT ${feed} AS source, delivery.*, hops FROM ${all[feed]} AS delivery JOIN ${keys} ON key = ${deliveryKey(feed)}
    ORDER BY hops, record_id, file_position, record_number, kind LIMIT ${MAX_DELIVERIES + 1}`;
  const deliveries = await session.materialize(unionAll(FEEDS.map(nearest)));

  const given = await session.all<{ feed: Feed; name: string }>(namesOf(deliveries));
  const names = byFeed((feed) => new Set(start[feed]));
  for (const { feed, name } of given) names[feed].add(name);
  const own = sql`FROM ${links} SEMI JOIN ${keys} ON child = key WHERE parent IS NOT NULL`;
  return { deliveries, names, links: own, truncated: !areWhole || given.length === MAX_NAMES };
}

/** Divides the names of families that were found together: each start gets those that links connect to it. */
export async function namesApart(
  session: Session,
  { names, links }: Family,
  starts: readonly ByFeed<string[]>[],
): Promise<ByFeed<Set<string>>[]> {
  const seeds = FEEDS.map((feed) => {
    const rows = starts.flatMap((start, position) => start[feed].map((name) => ({ position, name })));
    return sql`SELECT position, ${keyOf(feed, sql`name`)} FROM ${relationOf({ position: 'INTEGER', name: 'VARCHAR' }, rows)}`;
  });
  const known = FEEDS.map(
    (feed) => sql`
      SELECT ${feed} AS feed, name, ${keyOf(feed, sql`name`)} AS key FROM unnest(${[...names[feed]]}::VARCHAR[]) AS known(name)`,
  );
  const found = await session.all<{ position: number; feed: Feed; name: string }>(sql`
    WITH RECURSIVE step AS MATERIALIZED (SELECT unnest([child, parent]) AS key, unnest([parent, child]) AS next FROM ${links}),
    reached(position, key) AS (FROM ${unionAll(seeds)} UNION SELECT position, next FROM reached JOIN step USING (key))
    SELECT position, feed, name FROM reached JOIN ${unionAll(known)} USING (key)`);
  const apart = starts.map(() => byFeed(() => new Set<string>()));
  for (const { position, feed, name } of found) apart[position]?.[feed].add(name);
  return apart;
}

/** Orders come first, so that the limit never costs a story its order. */
function namesOf(deliveries: Relation): Relation {
  const names = FEEDS.map((feed) =>
    namesAmong({ feed, rows: sql`FROM ${deliveries} WHERE source = ${feed}`, columns: DETAILED_DELIVERY }),
  );
  return sql`SELECT DISTINCT * FROM ${unionAll(names)} ORDER BY feed <> 'order', feed, name LIMIT ${MAX_NAMES}`;
}
