import { InputError } from '../../../core/errors.js';
import { type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { reportsThat } from '../../../sources/layouts/source.js';
import type { FileSpan } from './coverage.js';
import { isOneOf } from './entries.js';
import { HAS_NAME_ALONE } from './overlap.js';

// A shop's transactions may have no ids. One export may know their orders by id alone and another by name alone, and then
// only a third file can tell that two like rows are the same money.

interface Twins {
  id: string;
  name: string;
  kind: string;
  /** As a span gives it. */
  time: string;
}

/** Whether the files are such that `refuseUnlinkedTwins` can find anything. */
export function mayHaveUnlinkedTwins(spans: readonly FileSpan[]): boolean {
  const own = spans.filter(({ unpairedRemedy }) => unpairedRemedy);
  return own.some(({ named }) => named === 0) && own.some(({ named }) => named > 0);
}

/** The first two rows that are alike but for their order, where no entry says which name that id has. */
const firstTwins = (entries: Relation, reports: readonly string[]): Relation => sql`
  WITH money AS (
    SELECT *, coalesce(order_ref, parent_id) AS given FROM ${entries}
    WHERE ${isOneOf(sql`report`, reports)} AND kind IN ('capture', 'refund') AND fault IS NULL AND state IS NULL
  ),
  link AS MATERIALIZED (
    SELECT record_id AS id, alias AS name FROM ${entries} WHERE kind = 'order' AND alias <> record_id
    UNION
    SELECT given, order_name FROM money WHERE given <> order_name
  ),
  by_id AS (FROM money ANTI JOIN link ON id = given WHERE order_name IS NULL),
  by_name AS (FROM money ANTI JOIN link ON name = given WHERE ${HAS_NAME_ALONE})
  SELECT by_id.given AS id, by_name.given AS name, kind, strftime(posted_at, '%Y-%m-%dT%H:%M') AS time
  FROM by_id JOIN by_name USING (kind, type, gateway, currency, amount_minor, posted_at)
  ANTI JOIN (SELECT record_id AS same FROM by_name) ON same = by_id.record_id
  ORDER BY ALL LIMIT 1`;

export async function refuseUnlinkedTwins(
  session: Session,
  entries: Relation,
  spans: readonly FileSpan[],
): Promise<void> {
  const [twins] = await session.all<Twins>(firstTwins(entries, reportsThat(spans, 'unpairedRemedy')));
  if (!twins) return;
  const { id, name, kind, time } = twins;
  const covering = spans.filter((span) => span.unpairedRemedy && span.first <= time && time <= span.last);
  const byId = covering.find(({ named }) => named === 0)?.file;
  const byName = covering.find(({ named }) => named > 0)?.file;
  throw new InputError({
    code: 'overlapping_reports',
    problem:
      `${byId} has a ${kind} for the order with the id ${id}, and ${byName} has one of the same time and amount for ` +
      `the order named ${name}; no file tells whether that is one order, so money could be counted twice`,
    remedy: covering[0]?.unpairedRemedy ?? 'Give one of the two files.',
  });
}
