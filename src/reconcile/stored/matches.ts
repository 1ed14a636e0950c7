import { type Relation, sql, unionAll } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { keyOf } from '../rules/links.js';
import { parsedFiles } from './deliveries.js';

/**
 * The match step's checkpoint, if the run has one. It stores a table only if that has rows: `matches`, `suggestions`,
 * `for_earlier_orders`, and in `capture` and `refund` the deliveries that it adds to those of the files. Its `bank` and `disputes`
 * take the place of the settle step's.
 */
export const matchedOf = (home: Home, run: string): Checkpoint | undefined => home.steps.checkpoints(run, 'match')[0];

/** The same, if it has linked anything, as a list to put beside the parsed files. */
export function linkingOf(home: Home, run: string): Checkpoint[] {
  const matched = matchedOf(home, run);
  return matched && 'matches' in matched.tables ? [matched] : [];
}

/** The checkpoints that deliver a run's records. */
export const deliverersOf = (home: Home, run: string): Checkpoint[] => [
  ...parsedFiles(home, run),
  ...linkingOf(home, run),
];

/** The links of some match steps, as the family's links that they make. */
export async function linksOfMatches(home: Home, linking: readonly Checkpoint[]): Promise<Relation> {
  return sql`
    SELECT ${keyOf('capture', sql`if(source = 'bank', capture_id, payment_id)`)} AS child,
      ${keyOf('order', sql`order_id`)} AS parent, true AS is_valid
    FROM ${await home.checkpoints.read(linking, 'matches')}`;
}

/** The keys of the records that two runs' match steps link or deliver differently. Each list has one step at most. */
export async function keysMatchedDifferently(home: Home, one: Checkpoint[], other: Checkpoint[]): Promise<Relation[]> {
  const differing = async (table: string, columns: Relation): Promise<Relation | undefined> => {
    const having = [...one, ...other].filter(({ tables }) => table in tables);
    if (having.length === 0) return undefined;
    const sides = await together(having.map((step) => home.checkpoints.read(step, table)));
    return sql`SELECT ${columns} FROM ${unionAll(sides)} GROUP BY ALL HAVING count(*) = 1`;
  };
  const matches = await differing('matches', sql`capture_id, payment_id, order_id, method = 'decision' AS is_decided`);
  const captures = await differing('capture', sql`*`);
  const refunds = await differing('refund', sql`*`);
  const keys = [
    matches &&
      sql`SELECT unnest([${keyOf('capture', sql`payment_id`)}, ${keyOf('order', sql`order_id`)}]) AS key FROM ${matches}`,
    captures && sql`SELECT ${keyOf('capture', sql`record_id`)} AS key FROM ${captures}`,
    refunds && sql`SELECT ${keyOf('refund', sql`record_id`)} AS key FROM ${refunds}`,
  ];
  return keys.filter((each) => each !== undefined);
}
