import { type Relation, type Sql, sql, unionAll } from '../../../core/sql.js';
import { BREAK_KINDS, type KindWords, type Overlap } from '../catalogue.js';
import { HAS_ENDED } from './model.js';

const kindsWith = (wanted: Overlap): string[] =>
  Object.entries<KindWords>(BREAK_KINDS).flatMap(([kind, { overlap }]) => (overlap === wanted ? [kind] : []));

const sumOf = (overlap: Overlap): Sql => sql`coalesce(sum(amount_minor) FILTER (kind IN ${kindsWith(overlap)}), 0)`;

const withOverlap = (breaks: Relation, ...overlaps: Overlap[]): Relation =>
  sql`FROM ${breaks} WHERE kind IN ${overlaps.flatMap(kindsWith)}`;

/**
 * For each currency, the money that two open breaks both show:
 * - an order lacks an amount, and a payment of just that amount has no order;
 * - an order was paid too much, and the excess is also owed back or disputed;
 * - records are missing, and orders and payments lack their other halves.
 *
 * Nothing, if none of that can be so with the `kinds` that are open.
 */
export function shownTwice(triaged: Relation, kinds: readonly string[], orderOfBreak: Sql): Relation | undefined {
  const has = (overlap: Overlap): boolean => kindsWith(overlap).some((kind) => kinds.includes(kind));
  const open = sql`FROM ${triaged} WHERE standing = 'open' AND NOT ${HAS_ENDED} AND amount_minor IS NOT NULL`;
  const paired = sql`
    SELECT currency, least(${sumOf('lacking')}, ${sumOf('unplaced')}) AS minor
    FROM ${withOverlap(open, 'lacking', 'unplaced')} GROUP BY currency, amount_minor`;
  const returned = sql`
    SELECT currency, least(${sumOf('excess')}, ${sumOf('returned')}) AS minor
    FROM (SELECT *, ${orderOfBreak} AS order_id FROM ${withOverlap(open, 'excess', 'returned')}) GROUP BY currency, order_id`;
  const lost = sql`
    SELECT currency,
      least(${sumOf('lost')}, ${sumOf('lacking')} + ${sumOf('unplaced')} - coalesce(any_value(paired_minor), 0)) AS minor
    FROM ${open} LEFT JOIN (SELECT currency, sum(minor) AS paired_minor FROM ${paired} GROUP BY ALL) USING (currency)
    GROUP BY currency`;
  const twice = [
    ...(has('lacking') && has('unplaced') ? [paired] : []),
    ...(has('excess') && has('returned') ? [returned] : []),
    ...(has('lost') ? [lost] : []),
  ];
  return twice.length > 0
    ? sql`SELECT currency, sum(minor) AS minor FROM ${unionAll(twice)} GROUP BY currency`
    : undefined;
}
