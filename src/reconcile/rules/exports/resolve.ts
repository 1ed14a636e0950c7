import { type Relation, sql } from '../../../core/sql.js';
import type { Session } from '../../../duckdb/session.js';
import { CANCELLATIONS, TEST_GATEWAY } from '../../../sources/layouts/layout.js';
import { type ByFeed, byFeed, byFeedInTurn, FEEDS, type Feed } from '../deliveries.js';
import { cancelledOrders, editedOrders, testMoney, testOrders } from './order-life.js';
import { namedOrders, withOrderIds } from './order-names.js';
import {
  coveredByAlias,
  coveredByGateway,
  coveredByOrderId,
  coveredByPayment,
  coveredByRelease,
  HAS_NAME_ALONE,
  IS_BARE,
  IS_SECOND_HAND,
} from './overlap.js';
import { anchored, type Pools, poolDraws, poolMembers } from './pools.js';
import { checkedCaptureTotals, checkedOrderTotals, netOfItemized } from './refund-totals.js';
import { netOfChange, reversed } from './reversals.js';
import { asRecords, counted } from './revisions.js';
import { splitAmongOrders } from './shares.js';

export interface Resolution {
  /** The records that are not simply their one delivery. */
  amended: ByFeed<Relation>;
  pools: Pools;
}

const ORDER_COLUMNS = [
  ['capture', 'parent_id'],
  ['refund', 'order_ref'],
] as const;

const replacing = (records: Relation, replacements: Relation): Relation =>
  sql`FROM ${records} ANTI JOIN ${replacements} USING (record_id) UNION ALL BY NAME FROM ${replacements}`;

/** Each refund with its `order_id`: that of its capture, or else the one that it names. */
const withOrders = (refunds: Relation, captures: Relation): Relation => sql`
  WITH capture AS (
    SELECT record_id, parent_id FROM ${counted(captures)} WHERE (record_id IN (SELECT parent_id FROM ${refunds})) IS TRUE
  )
  SELECT refund.*, coalesce(capture.parent_id, refund.order_ref) AS order_id
  FROM ${refunds} AS refund LEFT JOIN capture ON capture.record_id = refund.parent_id`;

/** What a feed's deliveries hold: their kinds, and the traits named here. Most rules have nothing to do in most runs. */
async function traitsOf(session: Session, deliveries: Relation): Promise<Set<string | null>> {
  const found = await session.all<Record<string, string | null>>(sql`
    SELECT DISTINCT kind, if(state IS NULL, NULL, 'state') AS state, if(${IS_SECOND_HAND}, 'second-hand', NULL) AS hand,
      if(alias <> record_id, 'alias', NULL) AS aliased, if(${IS_BARE}, 'bare', NULL) AS bare,
      if(order_name IS NULL, NULL, 'order name') AS named, if(record_id = payment_id, 'whole payment', NULL) AS whole,
      if(${HAS_NAME_ALONE}, 'name alone', NULL) AS alone, if(gateway = ${TEST_GATEWAY}, 'test gateway', NULL) AS test,
      if(as_of IS NULL, NULL, 'snapshot') AS snapshot
    FROM ${deliveries}`);
  return new Set(found.flatMap(Object.values));
}

/**
 * Turns what exports say into records that the contract's rules can take. Each rule gives the few records that it
 * changes, and sees the changes of those before it. Whatever a rule connects must be among the links of a family.
 */
export async function resolve(
  session: Session,
  eligible: ByFeed<Relation>,
  revised: ByFeed<Relation>,
  cutoff: bigint,
): Promise<Resolution> {
  const traits = await byFeedInTurn((feed) => traitsOf(session, eligible[feed]));
  const has = (feed: Feed, ...any: string[]): boolean => any.some((trait) => traits[feed].has(trait));
  const amended = { ...revised };
  const records = (feed: Feed): Relation => replacing(asRecords(eligible[feed]), amended[feed]);
  const amend = async (feed: Feed, applies: boolean, changed: Relation): Promise<void> => {
    if (applies)
      amended[feed] = await session.materialize(replacing(amended[feed], await session.materialize(changed)));
  };

  const uncounted = (feed: Feed): Relation =>
    sql`FROM ${asRecords(eligible[feed])} ANTI JOIN ${revised[feed]} USING (record_id) WHERE left_out IS NOT NULL`;
  for (const feed of FEEDS) {
    await amend(feed, has(feed, 'state'), uncounted(feed));
    await amend(feed, has(feed, 'alias') && has(feed, 'bare'), coveredByAlias(records(feed)));
  }
  const orderNames = namedOrders(eligible.order, amended.order);
  for (const [feed, column] of ORDER_COLUMNS) {
    await amend(feed, has(feed, 'name alone'), coveredByOrderId(records(feed), records('order')));
    const hasNames = has('order', 'alias', 'order name') || has(feed, 'order name');
    await amend(feed, hasNames, withOrderIds(records(feed), orderNames, column));
    await amend(feed, has(feed, `${feed}_reversal`, 'partial_capture_reversal'), reversed(records(feed), feed));
  }
  const hasTests = FEEDS.some((feed) => has(feed, 'test gateway'));
  await amend('order', hasTests, testOrders(records('order'), records('capture')));
  for (const [feed, column] of ORDER_COLUMNS) {
    await amend(feed, hasTests, testMoney(records(feed), column, amended.order));
  }
  await amend('capture', has('capture', 'whole payment'), coveredByPayment(records('capture'), eligible.capture));
  await amend('capture', has('capture', 'change'), netOfChange(records('capture')));
  await amend('capture', has('capture', 'capture_share'), splitAmongOrders(records('capture'), records('order')));
  const capturesWithOrders = sql`SELECT *, parent_id AS order_id FROM ${records('capture')}`;
  await amend(
    'capture',
    has('capture', 'second-hand'),
    coveredByGateway(capturesWithOrders, ['capture'], ['reversed']),
  );

  const edited = editedOrders(records('order'), eligible.order, records('capture'), cutoff);
  await amend('order', has('order', 'snapshot'), edited);
  const cancellations = withOrderIds(counted(records('order'), CANCELLATIONS), orderNames, 'order_ref');
  await amend('order', has('order', ...CANCELLATIONS) && has('order', 'bare'), cancellations);
  await amend('order', has('order', ...CANCELLATIONS), cancelledOrders(records('order'), records('capture')));

  const releases = coveredByRelease(records('refund'), records('capture'));
  await amend('refund', has('capture', 'partial_capture_reversal') && has('refund', 'refund'), releases);

  const members = await session.materialize(poolMembers(records('capture'), records('refund')));
  const pools = { members, draws: await session.materialize(poolDraws(members, records('refund'))) };
  const amendRefunds = (trait: string, changed: Relation): Promise<void> =>
    amend('refund', has('refund', trait), changed);
  const refundsWithOrders = (): Relation => withOrders(records('refund'), records('capture'));
  await amendRefunds('refund', anchored(records('refund'), pools));
  await amendRefunds('refund_total', netOfItemized(byFeed(records)));
  await amendRefunds(
    'second-hand',
    coveredByGateway(refundsWithOrders(), ['refund', 'refund_total'], ['reversed', 'failed', 'pending']),
  );
  await amendRefunds('capture_refund_check', checkedCaptureTotals(byFeed(records)));
  await amendRefunds('order_refund_check', checkedOrderTotals(refundsWithOrders()));
  return { amended, pools };
}
