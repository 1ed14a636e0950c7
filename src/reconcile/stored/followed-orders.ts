// A pull brings only the orders that have changed. So an order that later pulls leave out is still as it was last shown.
import { type Relation, sql } from '../../core/sql.js';
import type { PagesTitle } from '../../files/read/pages.js';
import type { Checkpoint } from '../../store/checkpoints.js';
import type { Home } from '../../store/home.js';
import { storedEntries } from './deliveries.js';

/** What parsing stores of a file that lists changes. */
export interface ChangeFacts {
  changes?: Omit<PagesTitle, 'report'>;
}

const changesOf = (file: Checkpoint): ChangeFacts['changes'] => (file.facts as ChangeFacts).changes;

/** Each pulled order, with the time `until` which the shop would have told of a change to it. */
export async function followedOrders(home: Home, files: readonly Checkpoint[]): Promise<Relation | undefined> {
  const pulled = files.filter((file) => changesOf(file) && 'order' in file.tables);
  const [latest] = pulled
    .flatMap((file) => changesOf(file) ?? [])
    .sort((one, other) => other.through.localeCompare(one.through));
  if (!latest) return undefined;
  return sql`
    SELECT record_id AS order_id,
      least(${latest.through}::TIMESTAMP, min(posted_at) + to_days(${latest.visibleDays ?? null}::INTEGER)) AS until
    FROM ${await storedEntries(home, pulled, 'order')} WHERE kind = 'order' GROUP BY record_id`;
}
