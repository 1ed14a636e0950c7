import { type Relation, type Sql, sql } from '../../../core/sql.js';
import { BREAK_KINDS, type KindWords, type Overlap } from '../catalogue.js';
import { HAS_ENDED } from './model.js';

const kindsWith = (wanted: Overlap): string[] =>
  Object.entries<KindWords>(BREAK_KINDS).flatMap(([kind, { overlap }]) => (overlap === wanted ? [kind] : []));

const sumOf = (overlap: Overlap): Sql => sql`coalesce(sum(amount_minor) FILTER (kind IN ${kindsWith(overlap)}), 0)`;

/** False spares the query below, since no money can then be in two breaks. */
export function mayOverlap(kinds: readonly string[]): boolean {
  const has = (overlap: Overlap): boolean => kindsWith(overlap).some((kind) => kinds.includes(kind));
  return (has('lacking') && has('unplaced')) || (has('excess') && has('returned')) || has('lost');
}

/**
 * For each currency, the money that two open breaks both show:
 * - an order lacks an amount, and a payment of just that amount has no order;
 * - an order was paid too much, and the excess is also owed back or disputed;
 * - records are missing, and orders and payments lack their other halves.
 */
export const shownTwice = (triaged: Relation, orderOfBreak: Sql): Relation => sql`
  WITH open AS MATERIALIZED (
    SELECT kind, currency, amount_minor, ${orderOfBreak} AS order_id FROM ${triaged}
    WHERE standing = 'open' AND NOT ${HAS_ENDED} AND amount_minor IS NOT NULL
  ),
  paired AS MATERIALIZED (
    SELECT currency, least(${sumOf('lacking')}, ${sumOf('unplaced')}) AS minor FROM open GROUP BY currency, amount_minor
  ),
  twice AS (
    FROM paired
    UNION ALL
    SELECT currency, least(${sumOf('excess')}, ${sumOf('returned')}) FROM open GROUP BY currency, order_id
    UNION ALL
    SELECT currency, least(${sumOf('lost')}, ${sumOf('lacking')} + ${sumOf('unplaced')} - any_value(paired_minor))
    FROM open JOIN (SELECT currency, sum(minor) AS paired_minor FROM paired GROUP BY ALL) USING (currency)
    GROUP BY currency
  )
  SELECT currency, sum(minor) AS minor FROM twice GROUP BY currency`;
