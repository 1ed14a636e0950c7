import { type ByFeed, byFeed, FEEDS, type Feed } from '../../rules/reconcile/deliveries.js';
import type { Session } from '../../tables/session.js';
import { joinSql, type Relation, type Sql, sql, unionAll } from '../../tables/sql.js';

// A placeholder such as "none" can be the parent of any number of records.
export const MAX_RECORDS = 1000;

export interface Relatives {
  /** What the id is: a record of these feeds, or else only named as a parent of that feed. */
  feeds: Feed[];
  ids: ByFeed<string[]>;
  /** Every delivery of those ids, with its `source`. */
  deliveries: Relation;
  /** Whether there were more than `MAX_RECORDS` of one feed. */
  truncated: boolean;
}

interface Link {
  source: Feed;
  record_id: string | null;
  parent_id: string | null;
}

const PARENT: Partial<ByFeed<Feed>> = { capture: 'order', refund: 'capture' };
const CHILD: Partial<ByFeed<Feed>> = { order: 'capture', capture: 'refund' };

export const isAmong = (column: Sql, ids: readonly string[]): Sql =>
  ids.length === 0 ? sql`false` : sql`${column} IN (${joinSql(ids)})`;

/**
 * Walks up from an id to its orders, and down again to all that names them. Unlike a family, this takes in invalid
 * deliveries, which are part of the story. Each step filters on literal ids, so that Parquet skips what it can.
 */
export async function relativesOf(session: Session, all: ByFeed<Relation>, id: string): Promise<Relatives | undefined> {
  const walk = new Walk(session, all);
  const own = await walk.fetch(
    'record_id',
    byFeed(() => [id]),
  );
  const naming = own.length > 0 ? [] : await walk.fetch('parent_id', { capture: [id], refund: [id] });
  const feeds = [
    ...new Set([...own.map((link) => link.source), ...naming.flatMap((link) => PARENT[link.source] ?? [])]),
  ];
  if (feeds.length === 0) return undefined;

  for (const feed of feeds) walk.ids[feed].add(id);
  for (const feed of ['refund', 'capture'] as const) {
    const parents = walk.links.filter((link) => link.source === feed && walk.ids[feed].has(link.record_id ?? ''));
    await walk.include(
      PARENT[feed] as Feed,
      parents.map((link) => link.parent_id),
    );
  }
  for (const feed of ['order', 'capture'] as const) {
    const child = CHILD[feed] as Feed;
    await walk.fetch('parent_id', { [child]: [...walk.ids[feed]] });
    const children = walk.links.filter((link) => link.source === child && walk.ids[feed].has(link.parent_id ?? ''));
    await walk.include(
      child,
      children.map((link) => link.record_id),
    );
  }
  return {
    feeds,
    ids: byFeed((feed) => [...walk.ids[feed]]),
    deliveries: walk.deliveries(),
    truncated: walk.truncated,
  };
}

class Walk {
  readonly ids = byFeed(() => new Set<string>());
  readonly links: Link[] = [];
  truncated = false;
  readonly #session: Session;
  readonly #all: ByFeed<Relation>;
  readonly #fetched: Relation[] = [];
  readonly #asked = new Set<string>();

  constructor(session: Session, all: ByFeed<Relation>) {
    this.#session = session;
    this.#all = all;
  }

  /** Reads the deliveries that have one of the ids in a column. No id is looked for twice. */
  async fetch(column: 'record_id' | 'parent_id', ids: Partial<ByFeed<string[]>>): Promise<Link[]> {
    const scans = FEEDS.flatMap((feed) => {
      const unasked = (ids[feed] ?? []).filter((id) => !this.#asked.has(`${column} ${feed} ${id}`));
      for (const id of unasked) this.#asked.add(`${column} ${feed} ${id}`);
      const matches = isAmong(column === 'record_id' ? sql`record_id` : sql`parent_id`, unasked);
      return unasked.length > 0 ? [sql`SELECT ${feed} AS source, * FROM ${this.#all[feed]} WHERE ${matches}`] : [];
    });
    if (scans.length === 0) return [];

    const rows = await this.#session.materialize(unionAll(scans));
    const links = await this.#session.all<Link>(sql`
      SELECT DISTINCT source, record_id, parent_id FROM ${rows} ORDER BY ALL LIMIT ${MAX_RECORDS + 1}`);
    this.truncated ||= links.length > MAX_RECORDS;
    this.#fetched.push(rows);
    this.links.push(...links.slice(0, MAX_RECORDS));
    return links;
  }

  async include(feed: Feed, ids: readonly (string | null)[]): Promise<void> {
    for (const id of ids) if (id) this.ids[feed].add(id);
    await this.fetch('record_id', { [feed]: [...this.ids[feed]] });
  }

  /** A delivery with no id is part of the story if it names something that is. */
  deliveries(): Relation {
    const belongs = FEEDS.map((feed) => {
      const parents = [...this.ids[PARENT[feed] ?? feed]];
      const isNameless = sql`coalesce(record_id, '') = '' AND ${isAmong(sql`parent_id`, parents)}`;
      return sql`source = ${feed} AND (${isAmong(sql`record_id`, [...this.ids[feed]])} OR ${isNameless})`;
    });
    return sql`SELECT DISTINCT * FROM ${unionAll(this.#fetched)} WHERE ${joinSql(belongs, ' OR ')}`;
  }
}
