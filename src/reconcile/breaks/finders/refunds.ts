import { type Relation, sql } from '../../../core/sql.js';
import { choicesIn, withoutOverruled } from '../../rules/choices.js';
import { byFeed } from '../../rules/deliveries.js';
import { settlementTable } from '../../settlement/stored.js';
import { allDeliveries, isExport, isShopExport, parsedFiles } from '../../stored/deliveries.js';
import { followedOrders } from '../../stored/followed-orders.js';
import { findingsOf, layerOf } from '../../stored/layers.js';
import { deliverersOf } from '../../stored/matches.js';
import { HAS_FAILED } from '../rules/refund-evidence.js';
import { type RefundSources, refundBreaks } from '../rules/refunds.js';
import type { Finder, Search } from './finder.js';

/** Nothing, without a shop's export of its orders or a refund that failed: no refund can then be a break. */
export async function refundSourcesOf({ home, session, run }: Search): Promise<RefundSources | undefined> {
  const files = parsedFiles(home, run.id);
  const exports = files.flatMap(({ facts }) => facts.export ?? []);
  const disputes = await settlementTable(home, run.id, 'disputes');
  if (exports.length === 0 || !disputes) return undefined;

  const layer = layerOf(home, run.id);
  const findings = await findingsOf(home, layer);
  const failed = sql`FROM ${findings.repeated} WHERE ${HAS_FAILED}`;
  if (!files.some(isShopExport) && !(await session.hasRows(failed))) return undefined;

  const all = await allDeliveries(home, deliverersOf(home, run.id));
  const deliveries = byFeed((feed) => withoutOverruled(all[feed], choicesIn(feed, layer.facts.choices)));
  return {
    books: { cutoff: BigInt(layer.facts.cutoff), deliveries, ...findings },
    disputes,
    spans: exports.flatMap(({ processor, spans }) => spans.map(({ first, last }) => ({ processor, first, last }))),
    followed: await followedOrders(home, files),
    hasRefundsFeed: files.some((file) => !isExport(file) && 'refund' in file.tables),
    materialize: (rows) => session.materialize(rows),
  };
}

async function find(search: Search): Promise<Relation | undefined> {
  const sources = await refundSourcesOf(search);
  return sources && refundBreaks(sources);
}

export const refundFinder: Finder = { sources: ['refunds'], scope: 'whole', orderOf: sql`subject`, find };
