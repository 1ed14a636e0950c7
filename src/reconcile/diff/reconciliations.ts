import { invariant } from '../../core/errors.js';
import { type Relation, sql, unionAll } from '../../core/sql.js';
import type { Session } from '../../duckdb/session.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { OrderRow } from '../rows.js';
import { byFeed, FEEDS } from '../rules/deliveries.js';
import type { ReconcileSettings } from '../settings.js';
import { deliveryCounts } from '../stored/deliveries.js';
import { booksOf, filesOf, layerOf } from '../stored/layers.js';
import { type Causes, causesOf } from './causes.js';
import { changedOrders, movedMoney, movements, type Share, type Sides } from './movements.js';

/** Net money (attributed captures less refunds) in minor units. The first four add up to `closing` exactly. */
export interface RollForward {
  currency: string;
  opening: bigint;
  /** Posted at or after the first run's cutoff. */
  new: bigint;
  /** Posted before that cutoff, and unknown to the first run. */
  late: bigint;
  /** Known to the first run, and now counted differently or not at all. */
  reclassified: bigint;
  closing: bigint;
}

export interface ChangedOrder extends Causes {
  order_id: string;
  before: OrderRow | null;
  after: OrderRow | null;
}

export interface ReconciliationDiff {
  rollForward: RollForward[];
  /** How many orders went from each status to each. Null is no row. */
  transitions: { before: string | null; after: string | null; orders: number }[];
  changedOrders: number;
  /** The first of them: those that both runs have, then those that went, then the new ones, each by id. */
  orders: ChangedOrder[];
}

type Runs = Sides<Run<ReconcileSettings>>;

// Each share costs a scan of both runs. Past the last, they grow, and in the end DuckDB spills to disk.
const RECORDS_PER_SHARE = 300_000;
const MAX_SHARES = 16;

function sharesOf(records: number): Share[] {
  const of = Math.min(Math.floor(records / RECORDS_PER_SHARE) + 1, MAX_SHARES);
  return Array.from({ length: of }, (_, index) => ({ index, of }));
}

async function inTurn(session: Session, parts: readonly Relation[]): Promise<Relation> {
  const held: Relation[] = [];
  for (const part of parts) held.push(await session.materialize(part));
  return unionAll(held);
}

export async function diffReconciliations(
  home: Home,
  runs: Runs,
  session: Session,
  limit: number,
): Promise<ReconciliationDiff> {
  const [before, after] = [layerOf(home, runs.before.id), layerOf(home, runs.after.id)];
  const books = { before: await booksOf(home, before), after: await booksOf(home, after) };
  const sizes = [before, after].map((layer) => deliveryCounts(filesOf(home, layer)));
  const shares = byFeed((feed) => sharesOf(Math.max(...sizes.map((size) => size[feed]))));
  const moved = await inTurn(
    session,
    FEEDS.flatMap((feed) => shares[feed].map((share) => movements(books, feed, share))),
  );
  const changed = await inTurn(
    session,
    sharesOf(Math.max(before.facts.counts.orders ?? 0, after.facts.counts.orders ?? 0)).map((share) =>
      changedOrders(books, share),
    ),
  );
  const transitions = await session.all<ReconciliationDiff['transitions'][number]>(sql`
    SELECT before.status AS before, after.status AS after, count(*)::DOUBLE AS orders
    FROM ${changed} GROUP BY 1, 2 ORDER BY 3 DESC, 1, 2`);

  const first = sql`FROM ${changed} ORDER BY before IS NULL, after IS NULL, order_id LIMIT ${limit}`;
  const listed = await session.all<Omit<ChangedOrder, keyof Causes>>(first);
  const theirs = await session.materialize(sql`
    SELECT DISTINCT order_id, source, record_id FROM ${moved} SEMI JOIN ${first} USING (order_id)`);
  const causes = await causesOf(home, runs, session, theirs);
  return {
    rollForward: await rollForward(home, runs, session, movedMoney(moved, books.before)),
    transitions,
    changedOrders: transitions.reduce((sum, { orders }) => sum + orders, 0),
    orders: listed.map((order) => ({ ...order, causes: [], causeCount: 0, ...causes.get(order.order_id) })),
  };
}

/** Opening and closing come from each run's own totals, so that their agreeing with the movements is a real check. */
async function rollForward(home: Home, runs: Runs, session: Session, money: Relation): Promise<RollForward[]> {
  const lines = await session.all<{ currency: string; kind: string; minor: bigint }>(money);
  const [openings, closings] = [runs.before, runs.after].map(
    (run) => new Map(layerOf(home, run.id).facts.tally.money.map(({ currency, net }) => [currency, BigInt(net)])),
  ) as [Map<string, bigint>, Map<string, bigint>];

  return [...new Set([...openings.keys(), ...closings.keys()])].sort().map((currency) => {
    const moved = (kind: string): bigint =>
      lines.find((line) => line.currency === currency && line.kind === kind)?.minor ?? 0n;
    const row = {
      currency,
      opening: openings.get(currency) ?? 0n,
      new: moved('new'),
      late: moved('late'),
      reclassified: moved('reclassified'),
      closing: closings.get(currency) ?? 0n,
    };
    invariant(row.opening + row.new + row.late + row.reclassified === row.closing, `${currency} rolls forward exactly`);
    return row;
  });
}
