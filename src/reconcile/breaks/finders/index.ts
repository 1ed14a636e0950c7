import { emptyRelation, joinSql, type Relation, sql, unionAll } from '../../../core/sql.js';
import { BREAK, LOSS_SOURCE } from '../rules/model.js';
import { breaksOfRecords } from '../rules/records.js';
import { balanceFinder, bankFinder } from './bank.js';
import type { Finder, Search } from './finder.js';
import { recordFinder } from './records.js';
import { refundFinder } from './refunds.js';
import { batchFinder, disputeFinder, payoutFinder } from './settlement.js';

/** Where breaks come from. Missing records are not here, since only other runs can show them: see `../losses`. */
const FINDERS: readonly Finder[] = [
  recordFinder,
  refundFinder,
  batchFinder,
  payoutFinder,
  disputeFinder,
  bankFinder,
  balanceFinder,
];

const sourcesWhere = (holds: (finder: Finder) => boolean | undefined): string[] =>
  FINDERS.filter(holds).flatMap(({ sources }) => sources);

export const NAMED_BY_PARENT = [...sourcesWhere((finder) => finder.isNamedByParent), LOSS_SOURCE];

export const EXPLAINED_BY_PARENT = sourcesWhere((finder) => finder.isExplainedByParent);

const orderCases = FINDERS.flatMap(({ sources, orderOf }) =>
  orderOf ? sql`WHEN source IN ${sources} THEN ${orderOf}` : [],
);

/** The id of the order that a break is about, or null. */
export const ORDER_OF_BREAK = sql`CASE ${joinSql(orderCases, ' ')} END`;

export async function findAll(search: Search): Promise<Relation> {
  const found = [emptyRelation(BREAK)];
  for (const finder of FINDERS) {
    const breaks = await finder.find(search);
    if (breaks) found.push(breaks);
  }
  return unionAll(found);
}

/** The earlier breaks that a daily run looks for again, given the (source, record_id) that it recomputed. */
export function lookedForAgain(breaks: Relation, recomputed: Relation): Relation {
  const foundWhole = sql`source IN ${sourcesWhere(({ scope }) => scope === 'whole')}`;
  return unionAll([breaksOfRecords(breaks, recomputed), sql`FROM ${breaks} WHERE ${foundWhole}`]);
}
