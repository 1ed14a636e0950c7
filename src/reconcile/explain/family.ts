import { identifier, joinSql, type Relation, type Sql, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import { type ByFeed, byFeed, FEEDS, type Feed } from '../rules/deliveries.js';
import { listsNames, type Naming, nameGiven, namesIn, namings } from '../rules/families.js';
import type { Sources } from './origins.js';

export interface Family {
  /** The deliveries that were reached, each with its `source` and its distance in `hops` from the id. */
  deliveries: Relation;
  /** The ids and other names that they have or give. */
  names: ByFeed<Set<string>>;
  /** Whether the walk stopped short. */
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
const MAX_HOPS = 16;

export const isAmong = (column: Sql, ids: readonly string[]): Sql =>
  ids.length === 0 ? sql`false` : sql`${column} IN (${joinSql(ids)})`;

function givesOneOf(naming: Naming, names: readonly string[]): Sql {
  const column = identifier(naming[1]);
  return listsNames(naming) ? sql`list_has_any(${namesIn(column)}, ${names})` : isAmong(column, names);
}

/**
 * All that is connected to some names, by the links of a family. Unlike `familyKeys` it follows invalid deliveries,
 * which are part of the story, and it filters on literal ids, which for one family is several times quicker.
 * Each scan stops one past what a story lists, so a huge family costs no more than that.
 */
export async function familyOf(
  session: Session,
  sources: Sources,
  start: ByFeed<string[]>,
  nameless?: Nameless,
): Promise<Family> {
  const all = await sources.deliveries();
  const links: Naming[] = [...FEEDS.map((feed): Naming => [feed, 'record_id', feed]), ...namings(sources.hasExports)];
  const names = byFeed((feed) => new Set(start[feed]));
  const found: Relation[] = [];
  let newest = start;
  let truncated = false;

  while (FEEDS.some((feed) => newest[feed].length > 0) && found.length < MAX_HOPS) {
    const scan = (feed: Feed, isWanted: Sql): Relation => sql`
      SELECT ${feed} AS source, *, ${found.length} AS hops FROM ${all[feed]} WHERE ${isWanted}
      ORDER BY record_id, file_position, record_number, kind LIMIT ${MAX_DELIVERIES + 1}`;
    // A scan for each column, since Parquet can skip by a list of values but not by an OR.
    const scans = links
      .filter(([, , named]) => newest[named].length > 0)
      .map((naming) => scan(naming[0], givesOneOf(naming, newest[naming[2]])));
    if (nameless && found.length === 0) scans.push(scan(nameless.feed, nameless.where));
    const rows = await session.materialize(unionAll(scans));
    found.push(rows);

    const given = await session.all<{ feed: Feed; name: string }>(namesGivenBy(rows, links));
    truncated ||= given.length === MAX_NAMES;
    newest = byFeed(() => []);
    for (const { feed, name } of given.filter(({ feed, name }) => !names[feed].has(name))) {
      names[feed].add(name);
      newest[feed].push(name);
    }
  }
  const deliveries = sql`SELECT * EXCLUDE hops, min(hops) AS hops FROM ${unionAll(found)} GROUP BY ALL`;
  return {
    deliveries: await session.materialize(deliveries),
    names,
    truncated: truncated || found.length === MAX_HOPS,
  };
}

/** Orders come first, so that the limit never costs a story its order. */
function namesGivenBy(rows: Relation, links: readonly Naming[]): Relation {
  const given = links.map((naming) => {
    const [feed, , named] = naming;
    return sql`SELECT ${named} AS feed, ${nameGiven(naming)} AS name FROM ${rows} WHERE source = ${feed}`;
  });
  return sql`SELECT DISTINCT * FROM ${unionAll(given)} WHERE name <> '' ORDER BY feed <> 'order', feed, name LIMIT ${MAX_NAMES}`;
}
