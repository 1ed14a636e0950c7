// Where the deliveries of one record disagree, a person may choose the version that counts.
import { type Relation, relationOf, sql } from '../../core/sql.js';
import { FEEDS, type Feed } from './deliveries.js';
import { keyOf } from './links.js';

export interface Choice {
  feed: Feed;
  record: string;
  /** The `VERSION` that counts. */
  version: string;
  /** The `STATEMENT` of each other delivery that the person saw. A version that comes later is a new conflict. */
  overruled: string[];
}

const CONTENT = sql`parent_id, currency, amount_minor, epoch_us(posted_at), order_ref`;

/** The same for all the deliveries of a record that say the same. Decisions store it, so it must never change. */
export const VERSION = sql`md5(json_array(${CONTENT}))`;

/** An order's version as one export states it. An export that reaches further is news, and no choice overrules it. */
export const STATEMENT = sql`md5(json_array(${CONTENT}, if(kind = 'order', epoch_us(as_of), NULL)))`;

export const choicesIn = (feed: Feed, choices: readonly Choice[] = []): Choice[] =>
  choices.filter((choice) => choice.feed === feed);

function choiceRows(choices: readonly Choice[]): Relation {
  const rows = choices.map(({ record, version, overruled }) => ({ record_id: record, chosen: version, overruled }));
  return relationOf({ record_id: 'VARCHAR', chosen: 'VARCHAR', overruled: 'VARCHAR[]' }, rows);
}

/** The deliveries of the chosen records that are not overruled. A choice holds only while its version is among them. */
export const upheld = (deliveries: Relation, choices: readonly Choice[]): Relation => sql`
  SELECT delivery.* FROM ${deliveries} AS delivery JOIN ${choiceRows(choices)} USING (record_id)
  QUALIFY NOT (list_contains(overruled, ${STATEMENT}) AND bool_or(${VERSION} = chosen) OVER (PARTITION BY record_id))`;

/** One feed's deliveries, without those that its choices overrule. */
export function withoutOverruled(deliveries: Relation, choices: readonly Choice[]): Relation {
  if (choices.length === 0) return deliveries;
  return sql`
    FROM ${deliveries} ANTI JOIN ${choiceRows(choices)} USING (record_id) UNION ALL FROM ${upheld(deliveries, choices)}`;
}

/**
 * Puts each record that a choice has settled in the place of its variants. `chosen` are the records made of the upheld
 * deliveries. The overruled ones stay in the count of deliveries, like those that a later export revises.
 */
export const withChosen = (records: Relation, chosen: Relation, deliveries: Relation): Relation => sql`
  WITH settled AS MATERIALIZED (
    SELECT record.* REPLACE (delivered AS deliveries) FROM ${chosen} AS record
    JOIN (SELECT record_id, count(*) AS delivered FROM ${deliveries} GROUP BY ALL) USING (record_id)
    WHERE left_out IS DISTINCT FROM 'conflicting_id'
  )
  FROM (FROM ${records} ANTI JOIN settled USING (record_id) UNION ALL BY NAME FROM settled)`;

/** The choices that only one of two runs has. */
export function choicesThatDiffer(one: readonly Choice[] = [], other: readonly Choice[] = []): Choice[] {
  const missingFrom = (choices: readonly Choice[]): ((choice: Choice) => boolean) => {
    const known = new Set(choices.map((choice) => JSON.stringify(choice)));
    return (choice) => !known.has(JSON.stringify(choice));
  };
  return [...one.filter(missingFrom(other)), ...other.filter(missingFrom(one))];
}

/** The key of each chosen record, in a relation for each feed that has some. */
export function keysOfChosen(choices: readonly Choice[]): Relation[] {
  return FEEDS.filter((feed) => choicesIn(feed, choices).length > 0).map(
    (feed) => sql`SELECT ${keyOf(feed, sql`record_id`)} AS key FROM ${choiceRows(choicesIn(feed, choices))}`,
  );
}
