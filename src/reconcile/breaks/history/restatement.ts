import { formatMoney } from '../../../core/currencies.js';
import { type Relation, sql } from '../../../core/sql.js';
import { formatInstant } from '../../../core/time.js';
import { counted, someOf } from '../../../core/words.js';
import type { Session } from '../../../duckdb/session.js';
import type { Home } from '../../../store/home.js';
import type { Run } from '../../../store/runs.js';
import type { ReconcileSettings } from '../../settings.js';
import { settlementOf } from '../../settlement/stored.js';
import { findingsOf, layerOf } from '../../stored/layers.js';
import { cutoffOf, wasKnownTo } from './earlier.js';
import { hasIntactResults, isSound } from './soundness.js';

type Reconciliation = Run<ReconcileSettings>;

const ORDERS_NAMED = 3;
const FIGURES_NAMED = 12;

/** Where a total's name in JSON is not what the summary calls it. */
const MONEY_LABELS: Record<string, string> = {
  expected: 'ordered',
  unmatchedCaptures: 'unmatched captures',
  unmatchedRefunds: 'unmatched refunds',
};

/** These keys hold a run's files, cutoff and rules, but not the earlier result that it built on. */
const inputKeys = (home: Home, run: Run): string =>
  ['scope', 'settle'].flatMap((step) => home.steps.checkpoints(run.id, step).map(({ key }) => key)).join();

/** The job's last run for the same cutoff, if its figures can differ from this one's. */
export async function findReported(home: Home, run: Run, original: Reconciliation): Promise<Run | undefined> {
  const reported = home.runs
    .list<ReconcileSettings>({ job: run.job, series: original.series, status: 'completed' })
    .find((other) => cutoffOf(other) === cutoffOf(original) && wasKnownTo(original, other.finishedAt));
  if (!reported || !isSound(home, reported) || inputKeys(home, reported) === inputKeys(home, run)) return undefined;
  return (await hasIntactResults(home, reported)) ? reported : undefined;
}

/** A run's totals, by what they are called. Rows from after the cutoff are no figures of it. */
function figuresOf(home: Home, run: Run): Map<string, string> {
  const { orders, exceptions, money } = layerOf(home, run.id).facts.tally;
  const { batches = {}, deposits = {}, settled = [] } = settlementOf(home, run.id)?.facts ?? {};
  const amounts = (whose: string, currency: string, totals: Record<string, string>): [string, string][] =>
    Object.entries(totals)
      .filter(([, minor]) => minor !== '0')
      .map(([name, minor]) => [`${whose} ${MONEY_LABELS[name] ?? name}`, formatMoney(BigInt(minor), currency)]);
  const counts = (noun: string, byStatus: Record<string, number>): [string, string][] =>
    Object.entries(byStatus)
      .filter(([status]) => !status.startsWith('not_yet_'))
      .map(([status, count]) => [`${status} ${noun}`, String(count)]);
  return new Map([
    ...money.flatMap(({ currency, ...totals }) => amounts(currency, currency, totals)),
    ...counts('orders', orders),
    ...counts('exceptions', exceptions),
    ...settled.flatMap(({ processor, currency, ...totals }) => amounts(`${processor} ${currency}`, currency, totals)),
    ...counts('batches', batches),
    ...counts('payouts', deposits),
  ]);
}

/** Totals can stay the same while money moves from one order to another. */
async function describeOrders(home: Home, session: Session, runs: readonly [Run, Run]): Promise<string[]> {
  const balancesOf = async (run: Run): Promise<Relation> => sql`
    SELECT order_id, currency, expected_minor, captured_minor, refunded_minor, status
    FROM ${(await findingsOf(home, layerOf(home, run.id))).orders}`;
  const [before, now] = [await balancesOf(runs[0]), await balancesOf(runs[1])];
  const changed = await session.all<{ id: string; orders: bigint }>(sql`
    SELECT order_id AS id, count(*) OVER () AS orders
    FROM ${before} AS before FULL JOIN ${now} AS now USING (order_id)
    WHERE (before.currency, before.expected_minor, before.captured_minor, before.refunded_minor, before.status)
      IS DISTINCT FROM (now.currency, now.expected_minor, now.captured_minor, now.refunded_minor, now.status)
    ORDER BY id LIMIT ${ORDERS_NAMED}`);
  const orders = changed[0]?.orders;
  if (orders === undefined) return [];
  const ids = changed.map(({ id }) => id).join(', ');
  return [`${counted(orders, 'order')} changed (${orders > ORDERS_NAMED ? `first ${ids}` : ids})`];
}

/** Says what a run changes in the figures that were reported for its cutoff. Nothing, if they are the same. */
export async function describeRestatement(
  home: Home,
  session: Session,
  reported: Run,
  run: Reconciliation,
): Promise<string | undefined> {
  const [before, now] = [figuresOf(home, reported), figuresOf(home, run)];
  const totals = [...new Set([...now.keys(), ...before.keys()])]
    .filter((label) => before.get(label) !== now.get(label))
    .map((label) => `${label} from ${before.get(label) ?? 0} to ${now.get(label) ?? 0}`);
  const changes = [...(await describeOrders(home, session, [reported, run])), ...totals];
  if (changes.length === 0) return undefined;
  const cutoff = formatInstant(cutoffOf(run));
  return `These figures replace those that run ${reported.id} reported for ${cutoff}: ${someOf(changes, FIGURES_NAMED)}.`;
}
