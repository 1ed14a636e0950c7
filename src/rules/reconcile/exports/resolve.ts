import type { Session } from '../../../tables/session.js';
import { type Relation, sql } from '../../../tables/sql.js';
import { type ByFeed, FEEDS, type Feed } from '../deliveries.js';
import { withOrderIds } from './order-names.js';
import { coveredByAlias, coveredByGateway } from './overlap.js';
import { anchored, type Pools, poolDraws, poolMembers } from './pools.js';
import { checkedCaptureTotals, checkedOrderTotals, netOfItemized } from './refund-totals.js';
import { reversed } from './reversals.js';
import { asRecords, counted } from './revisions.js';

export interface Resolution {
  /** The records that are not simply their one delivery. */
  amended: ByFeed<Relation>;
  pools: Pools;
}

const replacing = (records: Relation, replacements: Relation): Relation =>
  sql`FROM ${records} ANTI JOIN ${replacements} USING (record_id) UNION ALL BY NAME FROM ${replacements}`;

/** Each refund with its `order_id`: that of its capture, or else the one that it names. */
const withOrders = (refunds: Relation, captures: Relation): Relation => sql`
  WITH capture AS (
    SELECT record_id, parent_id FROM ${counted(captures)} WHERE (record_id IN (SELECT parent_id FROM ${refunds})) IS TRUE
  )
  SELECT refund.*, coalesce(capture.parent_id, refund.order_ref) AS order_id
  FROM ${refunds} AS refund LEFT JOIN capture ON capture.record_id = refund.parent_id`;

/**
 * Turns what exports say into records that the contract's rules can take. Each rule gives the few records that it
 * changes, and sees the changes of those before it. Whatever a rule connects must be among the links of a family.
 */
export async function resolve(
  session: Session,
  eligible: ByFeed<Relation>,
  revised: ByFeed<Relation>,
): Promise<Resolution> {
  const amended = { ...revised };
  const records = (feed: Feed): Relation => replacing(asRecords(eligible[feed]), amended[feed]);
  const amend = async (feed: Feed, changed: Relation): Promise<void> => {
    const changes = await session.materialize(changed);
    if ((await session.all(sql`SELECT 1 FROM ${changes} LIMIT 1`)).length === 0) return;
    amended[feed] = await session.materialize(replacing(amended[feed], changes));
  };

  for (const feed of FEEDS) {
    await amend(feed, sql`FROM ${records(feed)} WHERE left_out IS NOT NULL AND deliveries = 1 AND report IS NOT NULL`);
    await amend(feed, coveredByAlias(records(feed)));
  }

  await amend('capture', withOrderIds(records('capture'), records('order'), 'parent_id'));
  await amend('capture', reversed(records('capture'), 'capture'));
  const capturesWithOrders = sql`SELECT *, parent_id AS order_id FROM ${records('capture')}`;
  await amend('capture', coveredByGateway(capturesWithOrders, ['capture'], ['reversed']));

  await amend('refund', withOrderIds(records('refund'), records('order'), 'order_ref'));
  await amend('refund', reversed(records('refund'), 'refund'));
  const members = await session.materialize(poolMembers(records('capture'), records('refund')));
  const pools = { members, draws: await session.materialize(poolDraws(members, records('refund'))) };
  await amend('refund', anchored(records('refund'), pools));
  await amend('refund', netOfItemized(records('refund')));
  const refundsWithOrders = (): Relation => withOrders(records('refund'), records('capture'));
  const standing = ['reversed', 'failed', 'pending'];
  await amend('refund', coveredByGateway(refundsWithOrders(), ['refund', 'refund_total'], standing));
  await amend('refund', checkedCaptureTotals(records('refund')));
  await amend('refund', checkedOrderTotals(refundsWithOrders()));
  return { amended, pools };
}
