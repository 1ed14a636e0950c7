import { withTimesAsText } from '../../formats/write/text.js';
import type { ExceptionRow, LedgerRow, OrderRow } from '../../library/reconcile-rows.js';
import { DELIVERY_COLUMNS } from '../../results/reconcile/deliveries.js';
import { findingsOf, layerOf } from '../../results/reconcile/layers.js';
import { ledger } from '../../rules/reconcile/books.js';
import { byFeed, byFeedInTurn, type Feed } from '../../rules/reconcile/deliveries.js';
import type { ReconcileSettings } from '../../rules/reconcile/settings.js';
import type { Home } from '../../store/home.js';
import type { Run } from '../../store/runs.js';
import type { Session } from '../../tables/session.js';
import { type Relation, sql } from '../../tables/sql.js';
import { type Origin, originsOf, type Place, placedRows } from '../origins.js';
import { isAmong, type Relatives, relativesOf } from './relatives.js';
import { orderRuleOf, ruleOf } from './wording.js';

type DeliveryFields = Omit<ExceptionRow, 'deliveries' | 'reason'>;

export interface Fate {
  /** `unmatched` money is in the ledger, but belongs to no order. */
  outcome: 'counted' | 'duplicate' | 'unmatched' | 'left_out';
  /** The status or the reason, as the tables spell it. */
  label: string;
  /** The rule in words. */
  rule: string;
}

/** One row of one file, and what became of it. */
export interface TimelineEntry extends DeliveryFields, Fate, Origin {}

/** An order's row, with the terms of its sums. */
export interface OrderSums extends OrderRow {
  captures: { record_id: string; amount_minor: bigint }[];
  refunds: { record_id: string; amount_minor: bigint }[];
  rule: string;
}

export interface RecordStory {
  /** What the id names. One id can be both an order's and a capture's. */
  feeds: Feed[];
  /** In the order in which they were received. */
  timeline: TimelineEntry[];
  orders: OrderSums[];
  ledger: LedgerRow[];
  exceptions: ExceptionRow[];
  /** Whether some deliveries are not listed. An order's row is always whole. */
  truncated: boolean;
}

const MAX_DELIVERIES = 1000;

/** The story of an order, a capture or a refund. Every status in it is the stored one: no rule is applied again. */
export async function storyOf(
  home: Home,
  run: Run<ReconcileSettings>,
  session: Session,
  id: string,
): Promise<RecordStory | undefined> {
  const relatives = await relativesOf(session, await byFeedInTurn((feed) => placedRows(home, run, feed)), id);
  if (!relatives) return undefined;

  const deliveries = await session.materialize(relatives.deliveries);
  const results = await resultsOf(home, run, session, { ...relatives, deliveries });
  const rows = await readRows<DeliveryFields & Place>(
    session,
    sql`
      SELECT source, record_id, parent_id, currency, amount_minor, posted_at, received_at, file_position, record_number
      FROM ${deliveries} ORDER BY received_at NULLS LAST, posted_at, file_position, record_number
      LIMIT ${MAX_DELIVERIES + 1}`,
  );
  const listed = rows.slice(0, MAX_DELIVERIES);
  const origins = await originsOf(home, run, listed, session.signal);
  const seen = new Set<LedgerRow>();
  const timeline = listed.map(({ file_position: _file, record_number: _record, ...delivery }, index) => ({
    ...delivery,
    ...fateOf(delivery, results, seen),
    ...(origins[index] as Origin),
  }));
  return {
    feeds: relatives.feeds,
    timeline,
    ...results,
    orders: results.orders.map((order) => sumsOf(order, results.ledger)),
    truncated: relatives.truncated || rows.length > listed.length,
  };
}

const readRows = async <Row>(session: Session, rows: Relation): Promise<Row[]> =>
  session.all<Row>(await withTimesAsText(session, rows));

interface Results {
  orders: OrderRow[];
  ledger: LedgerRow[];
  exceptions: ExceptionRow[];
}

async function resultsOf(home: Home, run: Run, session: Session, { ids, deliveries }: Relatives): Promise<Results> {
  const layer = layerOf(home, run.id);
  const findings = await findingsOf(home, layer, sql`SELECT DISTINCT source, record_id FROM ${deliveries}`);
  const exceptions = await session.materialize(sql`
    SELECT exception.* FROM ${findings.exceptions} AS exception SEMI JOIN ${deliveries} AS delivery
    ON exception.source = delivery.source AND exception.record_id IS NOT DISTINCT FROM delivery.record_id
      AND (exception.record_id <> '' OR exception.parent_id = delivery.parent_id)`);
  const books = {
    ...findings,
    exceptions,
    repeated: await session.materialize(findings.repeated),
    cutoff: BigInt(layer.facts.cutoff),
    deliveries: byFeed((feed) => sql`SELECT ${DELIVERY_COLUMNS} FROM ${deliveries} WHERE source = ${feed}`),
  };
  return {
    orders: await session.all(sql`FROM ${books.orders} WHERE ${isAmong(sql`order_id`, ids.order)} ORDER BY order_id`),
    ledger: await readRows(session, sql`FROM ${ledger(books)} ORDER BY posted_at, source, record_id`),
    exceptions: await readRows(session, sql`FROM ${exceptions} ORDER BY ALL LIMIT ${MAX_DELIVERIES}`),
  };
}

const PAYLOAD = ['source', 'record_id', 'parent_id', 'currency', 'amount_minor', 'posted_at'] as const;

/** Finds the row of the results that accounts for a delivery. `seen` tells a record's first from its repeats. */
function fateOf(delivery: DeliveryFields, { ledger, exceptions }: Results, seen: Set<LedgerRow>): Fate {
  const fate = (outcome: Fate['outcome'], label: string): Fate => ({ outcome, label, rule: ruleOf(label) });
  const isSame = (row: DeliveryFields): boolean => PAYLOAD.every((field) => row[field] === delivery[field]);
  const record = ledger.find(isSame);
  const flags = exceptions.filter(
    (row) => isSame(row) && row.reason !== record?.status && row.reason !== 'over_refunded',
  );
  // A refused delivery has a row to itself; the deliveries of a conflicting variant share one.
  const refusal =
    flags.find((row) => row.received_at === delivery.received_at) ??
    flags.find((row) => row.reason === 'conflicting_id');
  if (refusal) return fate('left_out', refusal.reason);
  if (!record) return fate('left_out', 'superseded');
  if (seen.has(record)) return fate('duplicate', 'duplicate');
  seen.add(record);
  return fate(['attributed', 'active_order'].includes(record.status) ? 'counted' : 'unmatched', record.status);
}

function sumsOf(order: OrderRow, ledger: readonly LedgerRow[]): OrderSums {
  const termsUnder = (source: Feed, parents: readonly string[]): OrderSums['captures'] =>
    ledger
      .filter((row) => row.source === source && row.status === 'attributed' && parents.includes(row.parent_id ?? ''))
      .map(({ record_id, amount_minor }) => ({ record_id, amount_minor }));
  const captures = termsUnder('capture', [order.order_id]);
  const refunds = termsUnder(
    'refund',
    captures.map((capture) => capture.record_id),
  );
  return { ...order, captures, refunds, rule: orderRuleOf(order.status) };
}
