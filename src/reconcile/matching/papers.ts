// Reads what the rules of matching work on.

import { emptyRelation, type Relation, sql, unionAll } from '../../core/sql.js';
import { together } from '../../core/together.js';
import type { Session } from '../../duckdb/session.js';
import { wholeLines } from '../../files/read/bytes.js';
import { writeLines } from '../../files/write/text.js';
import type { StepContext } from '../../steps/step.js';
import { choicesIn, withoutOverruled } from '../rules/choices.js';
import { type ByFeed, byFeed, byFeedTogether, eligible } from '../rules/deliveries.js';
import { DETAILED_DELIVERY } from '../rules/exports/entries.js';
import { recordsOfRepeatedIds, resolve } from '../rules/exports/resolve.js';
import { RULES_BEFORE_MATCHING } from '../rules/exports/rule-list.js';
import type { ReconcileSettings } from '../settings.js';
import { entriesOf, settlementOf } from '../settlement/stored.js';
import {
  allDeliveries,
  deliveryCount,
  deliveryCounts,
  isExport,
  type ParsedFile,
  parsedFiles,
} from '../stored/deliveries.js';
import { reportsAmong } from '../stored/reports.js';
import {
  capturesToMatch,
  linesToMatch,
  namelessDeliveries,
  numberedOrders,
  orderRows,
  paymentRows,
  seriesRows,
} from './rules/candidates.js';
import type { Papers } from './rules/desk.js';
import { NO_DECISIONS, type Order, type Payment, type Series } from './rules/model.js';

type Context = StepContext<ReconcileSettings>;

export interface Gathered {
  papers: Papers;
  /** The same payments, with their exact times. */
  payments: Relation;
}

/** Rows come out of DuckDB several times more quickly as a file of JSON. Their amounts are text until here. */
async function readRows<Row>(session: Session, rows: Relation): Promise<Row[]> {
  const path = session.scratchFile('jsonl');
  await writeLines(session, sql`SELECT to_json(row)::VARCHAR FROM ${rows} AS row`, path);
  const batches: Row[][] = [];
  for await (const lines of wholeLines(path)) {
    session.signal.throwIfAborted();
    batches.push(JSON.parse(`[${lines.toString().trimEnd().replaceAll('\n', ',')}]`));
  }
  return batches.flat();
}

export async function readPayments(session: Session, rows: Relation): Promise<Payment[]> {
  const payments = await readRows<Payment>(session, rows);
  for (const payment of payments) payment.amount = BigInt(payment.amount);
  return payments;
}

export async function readOrders(session: Session, rows: Relation): Promise<Order[]> {
  const orders = await readRows<Order>(session, rows);
  for (const order of orders) {
    order.total = BigInt(order.total);
    order.paid = BigInt(order.paid);
    for (const record of order.shopRecords) record.amount = BigInt(record.amount);
  }
  return orders;
}

/** The bank's lines that may be transfers from or to customers, if there are any. */
async function transfersOf({ home, run }: Context, session: Session, decided: string[]): Promise<Relation | undefined> {
  const settlement = settlementOf(home, run.id);
  const hasExports = parsedFiles(home, run.id).some(isExport);
  const mayMatch = (status: string): boolean =>
    status === 'unexplained' || decided.length > 0 || (status === 'other_debit' && hasExports);
  if (!settlement?.facts.bank?.some(({ status }) => mayMatch(status))) return undefined;
  const clues = await home.checkpoints.read(settlement, 'bank_clues');
  const placed = await home.checkpoints.read(settlement, 'bank');
  const lines = linesToMatch(clues, placed, decided, run.request.settings.timezone);
  return (await session.hasRows(lines)) ? lines : undefined;
}

/** The orders and captures as they count, with what each order is owed before any is cancelled. */
async function recordsOf(
  session: Session,
  files: ParsedFile[],
  deliveries: ByFeed<Relation>,
  settings: ReconcileSettings,
): Promise<ByFeed<Relation>> {
  const [cutoff, choices] = [BigInt(settings.cutoff), settings.choices];
  const withoutRefunds = { ...deliveries, refund: emptyRelation(DETAILED_DELIVERY) };
  const timely = byFeed((feed) => eligible(withoutRefunds[feed], cutoff));
  const repeated = await byFeedTogether(async (feed) => {
    const how = { cutoff, reports: reportsAmong(files), choices: choicesIn(feed, choices) };
    return session.materialize(await recordsOfRepeatedIds(session, timely[feed], how));
  });
  const unresolved = { eligible: timely, repeated, cutoff, choices, size: deliveryCount(files) };
  return (await resolve(session, unresolved, RULES_BEFORE_MATCHING)).records;
}

/** Nothing, if there is no payment to match or no order to match it with. */
export async function gatherPapers(context: Context, session: Session): Promise<Gathered | undefined> {
  const { home, run } = context;
  const { timezone, matchDecisions: decisions = NO_DECISIONS } = run.request.settings;
  const cutoff = BigInt(run.request.settings.cutoff);
  const files = parsedFiles(home, run.id);
  if (deliveryCounts(files).order === 0) return undefined;

  const decided = decisions.links.map(({ payment }) => payment);
  const deliveries = await allDeliveries(home, files);
  const transfers = await transfersOf(context, session, decided);
  const nameless = namelessDeliveries(eligible(deliveries.capture, cutoff), deliveries.order);
  if (!transfers && decided.length === 0 && !(files.some(isExport) && (await session.hasRows(nameless))))
    return undefined;

  const records = await recordsOf(session, files, deliveries, run.request.settings);
  const entries = await byFeedTogether(async (feed) =>
    withoutOverruled(
      eligible(await entriesOf(home, files, [feed]), cutoff),
      choicesIn(feed, run.request.settings.choices),
    ),
  );
  const captures = capturesToMatch({
    records: records.capture,
    entries: entries.capture,
    orderDeliveries: deliveries.order,
    decided,
  });
  const [payments, orders] = await together([
    session.materialize(unionAll(transfers ? [captures, transfers] : [captures])),
    session.materialize(numberedOrders(records.order)),
  ]);
  if (!(await session.hasRows(payments))) return undefined;

  const wanted = orderRows({
    orders,
    captures: records.capture,
    entries: entries.order,
    payments,
    processors: [...new Set(files.flatMap(({ facts }) => facts.export?.processor ?? []))],
    decided: decisions.links.flatMap((link) => link.orders.map(({ order }) => order)),
    timezone,
  });
  const [paymentsRead, ordersRead, series] = await together([
    readPayments(session, paymentRows(payments, timezone)),
    readOrders(session, wanted),
    readRows<Series>(session, seriesRows(orders)),
  ]);
  return { papers: { payments: paymentsRead, orders: ordersRead, series, decisions }, payments };
}
