import { identifier, joinSql, type Relation, type Schema, type Sql, sql, unionAll } from '../../core/sql.js';
import type { Feed } from './deliveries.js';

// A link says that one record names another. Both are known by a key, which is a hash of the feed and the id. Should two
// keys collide, two families are taken for one, which changes no result.

/** `child` names `parent`. A link from an invalid delivery affects no result, but is part of what `explain` tells. */
export const LINK: Schema = { child: 'UBIGINT', parent: 'UBIGINT', is_valid: 'BOOLEAN' };

export const keyOf = (feed: Feed, id: Sql): Sql => sql`hash(${feed}, ${id})`;

/** Deliveries with no id are not one record, so each is known by its place and by what it names. */
export const deliveryKey = (feed: Feed): Sql =>
  sql`if(record_id <> '', ${keyOf(feed, sql`record_id`)}, hash(${feed}, record_number, parent_id, posted_at))`;

/** An order has a name for each of its payments. Its `order_name` lists them with commas, which no id can hold. */
export const namesIn = (list: Sql): Sql => sql`string_split(${list}, ',')`;

/** A column of one feed that holds ids of another feed, or of the same. */
interface Reference {
  from: Feed;
  column: string;
  to: Feed;
  isList?: true;
}

/** Every way in which a delivery names a record. A rule may connect records only through these. */
const REFERENCES: readonly Reference[] = [
  { from: 'order', column: 'alias', to: 'order' },
  { from: 'order', column: 'order_name', to: 'order', isList: true },
  { from: 'order', column: 'order_ref', to: 'order' },
  { from: 'capture', column: 'parent_id', to: 'order' },
  { from: 'capture', column: 'order_name', to: 'order' },
  { from: 'capture', column: 'alias', to: 'capture' },
  { from: 'capture', column: 'payment_id', to: 'capture' },
  { from: 'capture', column: 'undoes', to: 'capture' },
  { from: 'refund', column: 'parent_id', to: 'capture' },
  { from: 'refund', column: 'order_ref', to: 'order' },
  { from: 'refund', column: 'order_name', to: 'order' },
  { from: 'refund', column: 'alias', to: 'refund' },
  { from: 'refund', column: 'alias', to: 'capture' },
  { from: 'refund', column: 'undoes', to: 'refund' },
];

/** Some deliveries to one feed, and the columns that they have. */
export interface FeedRows {
  feed: Feed;
  rows: Relation;
  columns: Schema;
}

/** For each reference that the rows can hold: each `name` given in it, with the feed `to` which that name belongs. */
function namesGiven({ feed, rows, columns }: FeedRows): { to: Feed; names: Relation }[] {
  return REFERENCES.filter(({ from, column }) => from === feed && column in columns).map(({ column, to, isList }) => {
    const name = isList ? sql`unnest(${namesIn(identifier(column))})` : identifier(column);
    const names = sql`
      SELECT *, ${name} AS name FROM ${rows} WHERE ${identifier(column)} <> ''`;
    return { to, names };
  });
}

/** The links of some deliveries, in parts to be joined by `unionAll`. Each link also has its delivery's `kept` columns. */
export function linksIn(deliveries: FeedRows, kept: readonly Sql[] = []): Relation[] {
  const others = joinSql([sql`fault IS NULL AS is_valid`, ...kept]);
  return namesGiven(deliveries).map(
    ({ to, names }) => sql`
      SELECT ${deliveryKey(deliveries.feed)} AS child, ${keyOf(to, sql`name`)} AS parent, ${others} FROM ${names}
      WHERE ${to !== deliveries.feed} OR name IS DISTINCT FROM record_id`,
  );
}

/** Each `name` that the deliveries have or give, with its `feed`. */
export const namesAmong = (deliveries: FeedRows): Relation =>
  unionAll([
    sql`SELECT ${deliveries.feed} AS feed, record_id AS name FROM ${deliveries.rows} WHERE record_id <> ''`,
    ...namesGiven(deliveries).map(({ to, names }) => sql`SELECT ${to}, name FROM ${names}`),
  ]);

/** A key that shows how keys are made. DuckDB does not promise the same hash in another version. */
export const KEY_SAMPLE: Relation = sql`SELECT ${keyOf('order', sql`'an id of ordinary length'`)}::VARCHAR AS sample`;
