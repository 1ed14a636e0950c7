import { identifier, joinSql, type Relation, type Schema, type Sql, sql, unionAll } from '../../core/sql.js';
import type { Feed } from './deliveries.js';

// A link says that one record names another. Both are known by a key, which is a hash of the feed and the id. Should two
// keys collide, two families are taken for one, which changes no result.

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
export const REFERENCES: readonly Reference[] = [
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

const referencesIn = ({ feed, columns }: FeedRows): Reference[] =>
  REFERENCES.filter(({ from, column }) => from === feed && column in columns);

/** The key of each record that a delivery names, as a row each. It is null if the delivery names none. */
function parentKeys(deliveries: FeedRows): Sql {
  const references = referencesIn(deliveries);
  const keyIfGiven = (to: Feed, name: Sql): Sql => sql`CASE WHEN ${name} <> '' THEN ${keyOf(to, name)} END`;
  const keys = references.filter(({ isList }) => !isList).map(({ to, column }) => keyIfGiven(to, identifier(column)));
  if (references.length === keys.length && keys.length <= 1) return keys[0] ?? sql`NULL::UBIGINT`;

  const lists = references
    .filter(({ isList }) => isList)
    .map(({ to, column }) => sql`[${keyIfGiven(to, sql`name`)} FOR name IN ${namesIn(identifier(column))}]`);
  return sql`unnest(coalesce(nullif(list_distinct(list_concat(${joinSql([keys, ...lists])})), []), [NULL]))`;
}

/**
 * The links of some deliveries: `child` names `parent`. Every record is the `child` of a row, so the links also tell
 * which records there are. A link that `is_valid` denies affects no result, but is part of what `explain` tells. Each
 * link also has its delivery's `kept` columns.
 */
export function linksIn(deliveries: FeedRows, kept: readonly Sql[] = []): Relation {
  const { feed, rows } = deliveries;
  const others = joinSql([sql`fault IS NULL AS is_valid`, ...kept]);
  return unionAll([
    sql`SELECT ${deliveryKey(feed)} AS child, ${parentKeys(deliveries)} AS parent, ${others} FROM ${rows}`,
    sql`SELECT ${keyOf(feed, sql`record_id`)}, NULL, ${others} FROM ${rows} WHERE record_id IS NULL OR record_id = ''`,
  ]);
}

/** Each `name` that the deliveries have or give, with its `feed`. */
export function namesAmong(deliveries: FeedRows): Relation {
  const { feed, rows } = deliveries;
  const given = referencesIn(deliveries).map(({ column, to, isList }) => {
    const name = isList ? sql`unnest(${namesIn(identifier(column))})` : identifier(column);
    return sql`SELECT ${to}, ${name} FROM ${rows} WHERE ${identifier(column)} <> ''`;
  });
  return unionAll([sql`SELECT ${feed} AS feed, record_id AS name FROM ${rows} WHERE record_id <> ''`, ...given]);
}

/** A key that shows how keys are made. DuckDB does not promise the same hash in another version. */
export const KEY_SAMPLE: Relation = sql`SELECT ${keyOf('order', sql`'an id of ordinary length'`)}::VARCHAR AS sample`;
